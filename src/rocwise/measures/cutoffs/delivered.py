"""The interval for the true rate at the very threshold that a sample chose."""

from dataclasses import replace

from rocwise.i18n import N_
from rocwise.results.estimate import Interval
from rocwise.results.method import Method

WIDEST = 1.3  # times the width of the interval that takes a proportion's threshold as fixed


def delivered_interval(
    value: float, apparent: Interval, corrected: Interval, *, capped: bool
) -> Interval:
    """Span the usual intervals of the apparent table and of the table less its optimism.

    Choosing a threshold biases its rates, but hardly changes their spread about the true rates
    there. If ``capped``, any width beyond `WIDEST` comes off the flattering end first, which keeps
    at least half of its distance from the ``value``.

    >>> usual, lower = Interval(0.6, 0.8), Interval(0.5, 0.72)
    >>> found = delivered_interval(0.7, usual, lower, capped=True)
    >>> round(found.low, 2), round(found.high, 2)
    (0.5, 0.76)
    """
    if apparent.low is None or apparent.high is None:
        return apparent
    if corrected.low is None or corrected.high is None:
        corrected = apparent
    assert corrected.low is not None and corrected.high is not None
    low, high = min(apparent.low, corrected.low), max(apparent.high, corrected.high)
    most = WIDEST * (apparent.high - apparent.low)
    if capped and high - low > most:
        if corrected.low + corrected.high < apparent.low + apparent.high:
            high = max((value + apparent.high) / 2, low + most)
            low = high - most
        else:
            low = min((value + apparent.low) / 2, high - most)
            high = low + most
    method = Method(
        "{test}, extended for the choice of the cut-off",
        prose=N_(
            "{test}, extended by us to take in the interval of the optimism-corrected rate (for a "
            "proportion, to at most {widest:g} times its width)"
        ),
        test=apparent.method,
        widest=WIDEST,
    )
    return replace(apparent, low=low, high=high, method=method)
