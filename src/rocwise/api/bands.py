"""Confidence bands around a Curve."""

from rocwise.api.base import CurveBase


class BandMethods(CurveBase):
    __slots__ = ()
