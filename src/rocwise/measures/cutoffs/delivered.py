"""The interval for the true rate at the very threshold that a sample chose."""

from dataclasses import replace

from rocwise.i18n import N_
from rocwise.results.estimate import Interval
from rocwise.results.method import Method

WIDEST = 1.3  # times the width of the interval that takes a proportion's threshold as fixed


def delivered_interval(
    value: float, apparent: Interval, corrected: Interval, *, is_proportion: bool, refitted: bool
) -> Interval:
    """Extend the usual interval of the apparent table to that of the table less its optimism.

    Choosing a threshold biases its rates, but hardly changes their spread about the true rates
    there. A proportion's extension stops at `WIDEST`. A model that was ``refitted`` to find the
    optimism may have far more of it, so there the excess comes off the flattering end instead,
    which keeps at least half of its distance from the ``value``.

    >>> usual, lower = Interval(0.6, 0.8), Interval(0.5, 0.72)
    >>> for refitted in (False, True):
    ...     found = delivered_interval(0.7, usual, lower, is_proportion=True, refitted=refitted)
    ...     print(round(found.low, 2), round(found.high, 2))
    0.54 0.8
    0.5 0.76
    """
    if apparent.low is None or apparent.high is None:
        return apparent
    low = apparent.low if corrected.low is None else min(apparent.low, corrected.low)
    high = apparent.high if corrected.high is None else max(apparent.high, corrected.high)
    below, above = apparent.low - low, high - apparent.high
    excess = below + above - (WIDEST - 1) * (apparent.high - apparent.low)
    if is_proportion and excess > 0:
        if not refitted:
            low += excess * below / (below + above)
            high -= excess * above / (below + above)
        elif below > above:
            high = max((value + apparent.high) / 2, high - excess)
        else:
            low = min((value + apparent.low) / 2, low + excess)
    method = Method(
        "{test}, extended for the choice of the cut-off",
        prose=N_("{test}, extended by us towards the interval of the optimism-corrected rate"),
        test=apparent.method,
    )
    return replace(apparent, low=low, high=high, method=method)
