"""The likelihood ratio and the post-test probability of each grade of a result."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from rocwise.analyses.two_by_two.result import TwoByTwo
from rocwise.curve import Curve
from rocwise.errors import InputError, UnsupportedError
from rocwise.i18n import Option, _
from rocwise.io.frames import make_table
from rocwise.points.table_columns import estimate_columns
from rocwise.points.two_by_two import Table
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate
from rocwise.validation.convert import as_numbers
from rocwise.validation.options import check_proportion
from rocwise.validation.sample import require_complete

MOST_GRADES = 30


@dataclass(frozen=True, slots=True)
class Grade:
    """One rating, or one band of a measurement.

    Attributes
    ----------
    name : str
    positives, negatives : float
        The subjects in it who have the condition, and those who do not.
    likelihood_ratio : Estimate
        The share of the positives who are in it, over that share of the negatives.
    probability : Estimate
        The probability of the condition after this result.
    """

    name: str
    positives: float
    negatives: float
    likelihood_ratio: Estimate
    probability: Estimate


@dataclass(frozen=True, eq=False, repr=False)
class Grades:
    """What each grade of a result says. Make it with `grades`.

    Attributes
    ----------
    grades : tuple of Grade
        From the lowest up. A band that holds nobody is left out.
    prevalence : float
        The probability before the test: the one given, or else the sample's.
    """

    grades: tuple[Grade, ...]
    prevalence: float
    frame_kind: str = "polars"

    @property
    def cautions(self) -> tuple[Caution, ...]:
        found = (each.likelihood_ratio.cautions for each in self.grades)
        return tuple(dict.fromkeys(why for each in found for why in each))

    def table(self) -> Any:
        """List the grades.

        Returns
        -------
        DataFrame
        """
        columns: dict[str, list[Any]] = {"grade": [each.name for each in self.grades]}
        for key in ("positives", "negatives"):
            columns[key] = [float(getattr(each, key)) for each in self.grades]
        for key in ("likelihood_ratio", "probability"):
            columns |= estimate_columns(key, (getattr(each, key) for each in self.grades))
        return make_table(columns, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
        """
        listed = [
            {"name": each.name, "positives": each.positives, "negatives": each.negatives}
            | {key: getattr(each, key).to_dict() for key in ("likelihood_ratio", "probability")}
            for each in self.grades
        ]
        return {"prevalence": self.prevalence, "grades": listed}

    def __repr__(self) -> str:
        lines = [_("At a prevalence of {share:g}%:", share=round(100 * self.prevalence, 4))]
        lines += [f"{g.name}: {g.likelihood_ratio}; {g.probability}" for g in self.grades]
        return with_cautions("\n".join(lines), self.cautions)


def grades(
    curve: Curve,
    limits: Sequence[float] | None = None,
    *,
    prevalence: float | None = None,
    exact: bool = False,
    level: float = 0.95,
) -> Grades:
    """Give the likelihood ratio and the post-test probability of each grade of a score.

    Parameters
    ----------
    curve
        From `roc` or `roc_from_counts`.
    limits
        Cut a measurement into bands, each of which holds its lower limit. By default each value
        is a grade, and there may be 30.
    prevalence
        The probability before the test; by default the sample's prevalence.
    exact
        Give the post-test probabilities Clopper and Pearson's interval in place of Wilson's.

    Returns
    -------
    Grades

    References
    ----------
    Simel, Samsa and Matchar (1993). Journal of Clinical Epidemiology 46, 85-93.

    Examples
    --------
    >>> import rocwise as rw
    >>> found = grades(rw.roc_from_counts([1, 2, 3], [5, 15, 30], [60, 30, 10]))
    >>> [round(each.likelihood_ratio, 3) for each in found.grades]
    [0.167, 1.0, 6.0]
    """
    if not isinstance(curve, Curve):
        raise InputError("Give a Curve, as rw.roc() makes it.", about="curve")
    check_proportion("level", level)
    if prevalence is not None:
        check_proportion("prevalence", prevalence)
    rows = curve.source.rows
    if rows is None or getattr(rows, "censored", False):
        raise UnsupportedError("Grades need the rows in memory, with a known outcome for each.")
    codes, names = _bands(rows.score, limits) if limits is not None else _values(curve, rows.score)
    found = []
    for code in np.unique(codes).tolist():
        counts = Table.of_rows(rows, codes == code)
        test = TwoByTwo(counts, "", prevalence, "exact" if exact else "wilson", level)
        ratio = Estimate(
            "Likelihood ratio", test.lr_positive.value, test.lr_positive.interval, level
        )
        after = Estimate("Post-test probability", test.ppv.value, test.ppv.interval, level)
        found.append(Grade(names[code], test.tp, test.fp, ratio, after))
    before = (test.tp + test.fn) / counts.cells.sum().item() if prevalence is None else prevalence
    return Grades(tuple(found), before, curve.frame_kind)


def _values(curve: Curve, score: Any) -> tuple[Any, list[str]]:
    values, codes = np.unique(score, return_inverse=True)
    _check_count(len(values))
    return codes, [curve.reading.words.get(v, f"{v:.10g}") for v in values.tolist()]


def _bands(score: Any, limits: Sequence[float]) -> tuple[Any, list[str]]:
    given = as_numbers(np.atleast_1d(limits), "limits")
    require_complete(given)
    cuts = np.unique(given.values)
    if not len(cuts):
        raise InputError("Give at least one limit between the bands.", about="limits")
    _check_count(len(cuts) + 1)
    shown = [f"{cut:.10g}" for cut in cuts.tolist()]
    between = [f"≥ {low}, < {high}" for low, high in pairwise(shown)]
    # A limit of 0.7 means the score that is written 0.7, in whatever precision it is stored.
    cuts = cuts.astype(score.dtype) if score.dtype.kind == "f" else cuts
    return np.searchsorted(cuts, score, "right"), [f"< {shown[0]}", *between, f"≥ {shown[-1]}"]


def _check_count(n: int) -> None:
    if n > MOST_GRADES:
        raise InputError(
            "There would be {n:,} grades, and the most is {most}. Cut the score into a few bands "
            "with {option}.",
            n=n,
            most=MOST_GRADES,
            option=Option("limits"),
            about="limits",
        )
