"""One reader's AUC, sensitivity or specificity, and the influence of each case on it."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, TypedDict, get_args

import numpy as np

from rocwise.analyses.readers.compute import Fixed
from rocwise.analyses.readers.layout import Ratings
from rocwise.analyses.readers.names import find
from rocwise.curve import Curve
from rocwise.errors import InputError
from rocwise.i18n import N_, Option
from rocwise.inference import influence
from rocwise.inference.proportion import proportion
from rocwise.measures.areas.auc import AUC
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Bools, Floats
from rocwise.results.estimate import Estimate
from rocwise.validation.options import check_choice, check_proportion

Metric = Literal["auc", "sensitivity", "specificity"]
Effect = Literal["random", "fixed"]
Covariance = Literal["jackknife", "delong"]
ReaderInterval = Literal["auto", "standard"]

NAMES = {"auc": N_("AUC"), "sensitivity": N_("Sensitivity"), "specificity": N_("Specificity")}


class ReaderKeywords(TypedDict, total=False):
    """The keywords that the methods of a `ReaderStudy` share."""

    metric: Metric
    threshold: float | str | None
    algorithm_threshold: float | str | None
    readers: Effect
    cases: Effect
    covariance: Covariance
    ci: ReaderInterval
    level: float


@dataclass(frozen=True, kw_only=True)
class Request:
    """Those keywords, checked."""

    metric: Metric = "auc"
    threshold: float | str | None = None
    algorithm_threshold: float | str | None = None
    readers: Effect = "random"
    cases: Effect = "random"
    covariance: Covariance = "jackknife"
    ci: ReaderInterval = "auto"
    level: float = 0.95

    def __post_init__(self) -> None:
        check_choice("metric", self.metric, NAMES)
        check_choice("readers", self.readers, get_args(Effect))
        check_choice("cases", self.cases, get_args(Effect))
        check_choice("covariance", str(self.covariance).lower(), get_args(Covariance))
        check_choice("ci", self.ci, get_args(ReaderInterval))
        check_proportion("level", self.level)
        if self.readers == self.cases == "fixed":
            raise InputError(
                "With both readers and cases fixed, nothing is left to chance.", about="cases"
            )
        if (self.metric == "auc") != (self.threshold is None):
            raise InputError(
                "Sensitivity and specificity need the rating that counts as positive in "
                "{option}, and the AUC takes none.",
                option=Option("threshold"),
                about="threshold",
            )

    @property
    def fixed(self) -> Fixed:
        return (
            "readers"
            if self.readers == "fixed"
            else "cases"
            if self.cases == "fixed"
            else "nothing"
        )


def own_estimate(curve: Curve, request: Request) -> Estimate:
    """Give one reader's accuracy with the interval of a single score, for which only cases vary."""
    if request.metric == "auc":
        return curve.auc(ci="hybrid" if request.ci == "auto" else "delong", level=request.level)
    is_right = _calls(curve, request)[1]
    value = float(is_right.mean())
    interval = proportion(value, len(is_right), request.level)
    return Estimate(NAMES[request.metric], value, interval, request.level)


def value_and_influence(ratings: Ratings, request: Request, n_cases: int) -> tuple[float, Floats]:
    """Give the accuracy and each case's influence, whose products add up to covariances.

    Those of DeLong, DeLong and Clarke-Pearson (1988) are the deviations of the placement values
    over ``sqrt(m (m - 1))`` in a class of m cases. Leaving a case out moves the AUC by its
    deviation over ``m - 1``, so the jackknife needs no second ranking. For a rate it leaves out
    only cases of the one class, and the two methods agree.
    """
    curve, truth = ratings.curve, _rows(ratings.curve).truth
    if request.metric == "auc":
        value = AUC.value(curve.source)
        units = influence.units(curve.source, AUC.influence(curve.source, value))
    else:
        counted, is_right = _calls(curve, request)
        value, n = float(is_right.mean()), len(is_right)
        units = np.zeros(len(truth))
        units[counted] = (is_right - value) / math.sqrt(n * (n - 1))
    if request.covariance.lower() == "jackknife" and request.metric == "auc":
        factors = (math.sqrt(each * (1 - 1 / n_cases)) for each in curve.source.sizes.corrections)
        units = units * np.where(truth, *factors)
    of_cases = np.zeros(n_cases)
    of_cases[ratings.cases] = units
    return value, of_cases


def levels_of(curve: Curve) -> list[Any]:
    """List the distinct ratings, lowest first."""
    return np.unique(_rows(curve).score).tolist()


def _rows(curve: Curve) -> Rows:
    assert curve.source.rows is not None
    return curve.source.rows


def _calls(curve: Curve, request: Request) -> tuple[Bools, Bools]:
    """Mark the rows of the class that the rate is about, and those of them called right."""
    rows, threshold = _rows(curve), _as_rating(curve, request.threshold)
    called = rows.score <= threshold if curve.lower else rows.score >= threshold
    counted = rows.truth if request.metric == "sensitivity" else ~rows.truth
    return counted, (called == rows.truth)[counted]


def _as_rating(curve: Curve, threshold: Any) -> Any:
    """Give the number behind a threshold, which for text ratings is one of their words."""
    numbers = {word: number for number, word in curve.reading.words.items()}
    if numbers and (isinstance(threshold, str) or set(levels_of(curve)) <= set(numbers.values())):
        return numbers[find(threshold, list(numbers), "threshold")]
    if not isinstance(threshold, Real) or math.isnan(threshold):
        raise InputError(
            "{option} takes a number, not {value!r}.",
            option=Option("threshold"),
            value=threshold,
            about="threshold",
        )
    return threshold
