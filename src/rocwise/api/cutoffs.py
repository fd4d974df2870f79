"""The cut-offs of a Curve."""

from rocwise.api.base import CurveBase


class CutoffMethods(CurveBase):
    __slots__ = ()
