"""What makes a cut-off the best, and the search for it."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import N_, Message
from rocwise.measures.choices import CriterionName
from rocwise.measures.cutoffs.references import YOUDEN_1950
from rocwise.points import rates
from rocwise.points.operating_points import OperatingPoints
from rocwise.ranking.source import CORNERS, EVERY_SCORE, Need
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Array, Bools, Ints
from rocwise.results.method import Method


@dataclass(frozen=True, slots=True)
class Criterion:
    """A merit to maximise: ``merit(tp, fp, positives, negatives, weight)``.

    Merits use only the four operations, so that fractions pass through them exactly. ``mixed``
    says that the choice depends on the prevalence. A merit that never gains by a false positive
    peaks at a corner of the curve, and needs no more.
    """

    label: Message
    merit: Callable[..., Any]
    mixed: bool = False
    need: Need = CORNERS
    weight: Fraction = Fraction(1)
    exact: bool = True

    def leads(self, tp: Array, fp: Array, positives: Any, negatives: Any) -> Bools:
        """Mark the points, along the last axis, whose merit is the highest up to rounding."""
        floats = (np.asarray(x, float) for x in (tp, fp, positives, negatives))
        merit = self.merit(*floats, float(self.weight))
        best = merit.max(axis=-1, keepdims=True)
        return merit >= best - np.minimum(abs(best) * 1e-12 + 4e-15, 1e300)

    def lead(self, *points: Any) -> tuple[Ints, Bools]:
        """Give the place of the most sensitive of the best points, and mark them all."""
        marks = self.leads(*points)
        return ends(marks)[1], marks

    def holds(self, tp: Any, fp: Any, tn: Any, fn: Any) -> bool:
        """Tell whether the merit of a table is defined."""
        point = np.array([[tp], [fp], [tp + fn], [fp + tn]], float)
        return bool(self.merit(*point, float(self.weight)) > -np.inf)

    def shortlist(self, block: Tally) -> Ints:
        points = block.tp[1:], block.fp[1:], block.positives, block.negatives
        return np.flatnonzero(self.leads(*points))

    def settle(self, points: OperatingPoints) -> OperatingPoints:
        """Keep the points that tie for the best, the most sensitive first."""
        points = points.take(self.leads(points.tp, points.fp, points.positives, points.negatives))
        if self.exact and len(points) > 1 and points.tp.dtype.kind == "i":
            totals = Fraction(points.positives), Fraction(points.negatives)
            merit = self.merit(
                points.tp.astype(object), points.fp.astype(object), *totals, self.weight
            )
            points = points.take(merit == merit.max())
        return points.take(np.lexsort([points.fp, -points.tp]))


@dataclass(frozen=True, slots=True)
class Floor:
    """The best point whose ``rate`` is at least ``target``, or at most that if it is a ceiling.

    A floor on sensitivity or NPV leaves specificity to maximise, and any other sensitivity. Of
    points that tie in that, the one that is better in the other rate is the only optimum. A
    predictive value of 0/0 meets its floor, so that there is always some point. A ceiling on the
    share called positive is used up as far as ties allow.
    """

    rate: str
    target: float
    need: Need = CORNERS

    @property
    def mixed(self) -> bool:
        return rates.RATES[self.rate].mixed

    @property
    def is_ceiling(self) -> bool:
        return self.rate in ("fpr", "positive_rate")

    def lead(self, tp: Array, fp: Array, positives: Any, negatives: Any) -> tuple[Ints, Bools]:
        """Give the place of the best point, and mark those that match it in the maximised rate."""
        reached = rates.rate(self.rate, tp, fp, negatives - fp, positives - tp)
        short = reached - self.target if self.is_ceiling else self.target - reached
        fails = short > (1e-15 if tp.dtype.kind == "i" else 1e-12)
        for_specificity = self.rate in ("sensitivity", "npv")
        gain = tp + fp if self.rate == "positive_rate" else -fp if for_specificity else tp
        merit = np.where(fails, -np.inf, gain)
        marks = merit == merit.max(axis=-1, keepdims=True)
        return ends(marks)[for_specificity], marks

    def holds(self, *cells: Any) -> bool:
        """Tell whether the best table meets the floor with a real rate, rather than with 0/0."""
        return not np.isnan(rates.rate(self.rate, *cells))

    def shortlist(self, block: Tally) -> Ints:
        return self.lead(block.tp[1:], block.fp[1:], block.positives, block.negatives)[0][None]

    def settle(self, points: OperatingPoints) -> OperatingPoints:
        return points.take([self.lead(points.tp, points.fp, points.positives, points.negatives)[0]])


Rule = Criterion | Floor


def ends(marks: Bools) -> tuple[Ints, Ints]:
    """Give the first and the last marked place along the last axis."""
    return marks.argmax(axis=-1), marks.shape[-1] - 1 - marks[..., ::-1].argmax(axis=-1)


def as_typed(number: float) -> Fraction:
    """Give the fraction that a float stands for: 0.4 is 2/5, and 1 / 3 is one third."""
    simple = Fraction(float(number)).limit_denominator(10**9)
    return simple if float(simple) == number else Fraction(float(number))


def _youden(tp: Any, fp: Any, m: Any, n: Any, weight: Any) -> Any:
    """Youden (1950), Cancer 3, 32-35."""
    return tp / m - fp / (n / weight)


def _top_left(tp: Any, fp: Any, m: Any, n: Any, weight: Any) -> Any:
    """Perkins and Schisterman (2006), American Journal of Epidemiology 163, 670-675."""
    return -(((m - tp) / m) ** 2) - (fp / n) ** 2 * weight


def _equal(tp: Any, fp: Any, m: Any, n: Any, weight: Any) -> Any:
    return -abs(tp / m - (n - fp) / n)


def _product(tp: Any, fp: Any, m: Any, n: Any, weight: Any) -> Any:
    """Liu (2012), Statistics in Medicine 31, 2676-2686."""
    return tp / m * ((n - fp) / n)


def _saving(tp: Any, fp: Any, m: Any, n: Any, cost: Any) -> Any:
    return (tp * cost - fp) / (m * cost)


def _f_score(tp: Any, fp: Any, m: Any, n: Any, beta: Any) -> Any:
    return rates.f_score(tp, fp, n - fp, m - tp, beta)


def _kappa(tp: Any, fp: Any, m: Any, n: Any, weight: Any) -> Any:
    return rates.kappa(tp, fp, n - fp, m - tp)


def _squared_g_score(tp: Any, fp: Any, m: Any, n: Any, weight: Any) -> Any:
    return tp / m * tp / _or_one(tp + fp)


def _squared_mcc(tp: Any, fp: Any, m: Any, n: Any, weight: Any) -> Any:
    youden = _youden(tp, fp, m, n, 1)
    return youden * abs(youden) * m * n / _or_one((tp + fp) * ((m - tp) + (n - fp)))


def _or_one(denominator: Any) -> Any:
    """Make 0/0 a merit of zero."""
    return denominator + (denominator == 0)


_YOUDEN = Method(
    "maximum Youden index", cites=[YOUDEN_1950], prose=N_("maximising the Youden index")
)
CRITERIA: dict[CriterionName, Criterion] = {
    "youden": Criterion(_YOUDEN, _youden),
    "top-left": Criterion(Message("closest to the top-left corner"), _top_left),
    "equal": Criterion(Message("sensitivity closest to specificity"), _equal, need=EVERY_SCORE),
    "product": Criterion(Message("maximum sensitivity × specificity"), _product),
    "accuracy": Criterion(Message("maximum accuracy"), _saving, mixed=True),
    "cost": Criterion(Message("lowest total cost"), _saving, mixed=True),
    "f_score": Criterion(Message("maximum F-score"), _f_score, mixed=True),
    "g_score": Criterion(Message("maximum G-score"), _squared_g_score, mixed=True),
    "kappa": Criterion(Message("maximum kappa"), _kappa, mixed=True),
    "mcc": Criterion(Message("maximum MCC"), _squared_mcc, mixed=True),
}


def own_criterion(function: Callable[..., Any]) -> Criterion:
    """Maximise a user's ``function(tp, fp, tn, fn)`` of arrays, passing over any NaN."""
    merit = partial(_own_merit, function)
    return Criterion(
        Message("maximum of the given function"), merit, True, EVERY_SCORE, exact=False
    )


def _own_merit(function: Any, tp: Array, fp: Array, m: Any, n: Any, weight: float) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        merit = np.asarray(function(tp, fp, n - fp, m - tp), float)
    if merit.shape != tp.shape:
        raise InputError(
            "The criterion must take the arrays tp, fp, tn and fn, and give a number for each of "
            "their elements.",
            about="cutoff",
        )
    return np.where(np.isnan(merit), -np.inf, merit)
