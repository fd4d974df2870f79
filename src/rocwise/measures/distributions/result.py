"""The scores of each class of a Curve, summarised."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rocwise.measures.distributions.compute import summarise

if TYPE_CHECKING:
    from rocwise.curve import Curve


@dataclass(frozen=True, slots=True)
class Distribution:
    """The scores of one class. A quantile that falls on a rating or a limit is its text."""

    label: Any
    n: float
    low: float | str
    q1: float | str
    median: float | str
    q3: float | str
    high: float | str
    mean: float | None
    sd: float | None


def distributions(curve: "Curve") -> tuple[Distribution, ...]:
    """Give the range, quartiles, mean and SD of the positives, then of the negatives.

    Quartiles interpolate as R and NumPy do (Hyndman and Fan's type 7); with weights they invert
    the weighted distribution function (type 2). Scores with ratings or limits have no mean.

    >>> import rocwise as rw
    >>> distributions(rw.roc([1, 1, 1, 1, 0], [1, 2, 3, 10, 0]))[0].q3
    4.75
    """
    classes = (curve.positive, curve.n_positive), (curve.negative, curve.n_negative)
    summaries = summarise(curve.source, curve.reading.words)
    return tuple(
        Distribution(label, n, low, q1, median, q3, high, mean, sd)
        for (label, n), ((low, q1, median, q3, high), mean, sd) in zip(
            classes, summaries, strict=True
        )
    )
