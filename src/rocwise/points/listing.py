"""The points of a Curve, as a table."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.frames import make_table
from rocwise.results.arrays import Array
from rocwise.validation.options import check_proportion, check_whole

if TYPE_CHECKING:
    from rocwise.curve import Curve

RATE_COLUMNS = ("sensitivity", "specificity", "fpr", "ppv", "npv", "accuracy")


def point_table(
    curve: "Curve", rates: Sequence[str], most: int | None, prevalence: float | None, costs: Any
) -> Any:
    """Give the table of `Curve.points`, in the kind of frame that the data came in."""
    columns = _columns(curve, most, rates, prevalence, costs)
    return make_table(columns | _readable(columns, curve.reading.words), curve.frame_kind)


def point_columns(
    curve: "Curve", most: int | None = None, rates: Sequence[str] = ()
) -> dict[str, Array]:
    """Give the columns of `Curve.points` as arrays, with all scores as floats."""
    columns = _columns(curve, most, rates, None, None)
    return columns | {"observed": _as_floats(columns)}


def _columns(
    curve: "Curve", most: int | None, rates: Sequence[str], prevalence: float | None, costs: Any
) -> dict[str, Array]:
    from rocwise.points.coordinates import points, rate_columns
    from rocwise.points.rates import own_rate

    for name in rates:
        own_rate(name)
    if most is not None:
        check_whole("most", most, 20)
    if prevalence is not None:
        check_proportion("prevalence", prevalence)
    if costs is not None:
        _check_costs(costs)
    wanted = partial(rate_columns, rates or RATE_COLUMNS, prevalence, costs)
    return points(curve.source, curve.reading.words, most, wanted)


def _check_costs(costs: Any) -> None:
    try:
        false_positive, false_negative = costs
        valid = 0 <= false_positive < math.inf and 0 <= false_negative < math.inf
    except (TypeError, ValueError):
        valid = False
    if not valid:
        raise InputError(
            "{option} must be two numbers from 0 up, the costs of a false positive and of a false "
            "negative, not {value!r}.",
            option=Option("costs"),
            value=costs,
            about="costs",
        )


def _as_floats(columns: dict[str, Array]) -> Array:
    observed = columns["observed"].astype(float, copy=False)
    observed[0] = columns["threshold"][0]
    return observed


def _readable(columns: dict[str, Array], words: Mapping[Any, str]) -> dict[str, Any]:
    """Give ``observed``, and if need be ``threshold``, in a type that loses nothing."""
    observed, nobody = columns["observed"], columns["threshold"][0]
    if words:
        scores = observed[1:].tolist()
        text = [str(nobody), *(words.get(score, str(score)) for score in scores)]
        is_rating = all(score in words for score in scores)
        return {"observed": text, "threshold": text} if is_rating else {"observed": text}
    if observed.dtype.kind == "f" or max(abs(int(observed[1])), abs(int(observed[-1]))) <= 2**53:
        return {"observed": _as_floats(columns)}
    # Floats cannot tell these integers apart. The next integer stands in for the infinity.
    beyond, limits = int(observed[1]) + (1 if nobody > 0 else -1), np.iinfo(observed.dtype)
    if limits.min <= beyond <= limits.max:
        observed[0] = beyond
        return {"observed": observed, "threshold": observed.copy()}
    text = [str(nobody), *map(str, observed[1:].tolist())]
    return {"observed": text, "threshold": text}
