"""Shapes derived from a Curve: its hull and its smoothed form."""

from rocwise.api.base import CurveBase


class ShapeMethods(CurveBase):
    __slots__ = ()
