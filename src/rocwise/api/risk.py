"""A Curve whose scores are probabilities: calibration and net benefit."""

from rocwise.api.base import CurveBase


class RiskMethods(CurveBase):
    __slots__ = ()
