"""Allowing for a subject that a sample happens to lack."""

import math
from dataclasses import replace

from rocwise.i18n import Message
from rocwise.results.estimate import Interval


def widened(interval: Interval, value: float, down: float, up: float = 0.0) -> Interval:
    """Join to each margin of a share, in quadrature, how far one more subject could move it."""
    if interval.low is None or interval.high is None:
        return interval
    low = max(0.0, value - math.hypot(value - interval.low, down))
    high = min(1.0, value + math.hypot(interval.high - value, up))
    method = Message("{method}, widened by one subject", method=interval.method)
    return replace(interval, low=low, high=high, method=method)
