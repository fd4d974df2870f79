"""Warnings that a caller's filters for scikit-learn's also catch."""

import sys
import warnings
from functools import cache


class UndefinedMetricWarning(UserWarning):
    """A metric has no value on this input, and a conventional one stands in."""


def warn_undefined(text: str) -> None:
    theirs = getattr(sys.modules.get("sklearn.exceptions"), "UndefinedMetricWarning", None)
    warn(text, UndefinedMetricWarning if theirs is None else _both(theirs))


def warn(text: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the line that called into this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, category, stacklevel=level)


@cache
def _both(theirs: type[Warning]) -> type[Warning]:
    # It pickles as our own class, so that a worker can hand it back.
    members = {"__reduce__": lambda self: (UndefinedMetricWarning, self.args)}
    return type("UndefinedMetricWarning", (UndefinedMetricWarning, theirs), members)
