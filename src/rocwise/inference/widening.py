"""Allowing for a subject that a sample happens to lack."""

import math
from dataclasses import replace

from rocwise.inference.references import ZOU_2008
from rocwise.results.estimate import Interval
from rocwise.results.method import Method


def widened(interval: Interval, value: float, down: float, up: float = 0.0) -> Interval:
    """Widen each margin of a proportion, in quadrature, by the effect of one more subject."""
    if interval.low is None or interval.high is None:
        return interval
    low = max(0.0, value - math.hypot(value - interval.low, down))
    high = min(1.0, value + math.hypot(interval.high - value, up))
    method = Method("{method}, widened by one subject", cites=[ZOU_2008], method=interval.method)
    return replace(interval, low=low, high=high, method=method)
