"""From the options of a Curve's method to an Estimate."""

from typing import TYPE_CHECKING, Any, get_args

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.inference import influence, intervals
from rocwise.inference.backlog import holding
from rocwise.inference.statistic import Statistic
from rocwise.measures.areas import average_precision
from rocwise.measures.choices import AreaInterval, PrInterval
from rocwise.ranking.source import Source
from rocwise.results.caution import Caution
from rocwise.results.estimate import NO_INTERVAL, Estimate, Interval
from rocwise.validation.options import check_choice, check_proportion, only_one

if TYPE_CHECKING:
    from rocwise.curve import Curve
    from rocwise.measures.areas.partial_auc import PartialAuc

_AREA_INTERVALS, _PR_INTERVALS = (*get_args(AreaInterval), None), (*get_args(PrInterval), None)


def partial_statistic(fpr: Any, sensitivity: Any, specificity: Any) -> "PartialAuc":
    """Check the range of a partial AUC."""
    from rocwise.measures.areas.partial_auc import PartialAuc

    if fpr is None and sensitivity is None and specificity is None:
        raise InputError(
            "A partial AUC needs one range, such as {fpr} or {sensitivity}.",
            fpr=Option("fpr", (0, 0.1)),
            sensitivity=Option("sensitivity", (0.9, 1)),
            about="fpr",
        )
    name, limits = only_one({"fpr": fpr, "sensitivity": sensitivity, "specificity": specificity})
    try:
        low, high = limits
        valid = 0 <= low < high <= 1 and high - low > 1e-14
    except (TypeError, ValueError):
        valid = False
    if not valid:
        raise InputError(
            "{option} must be a range (low, high) with 0 <= low < high <= 1, not {value!r}.",
            option=Option(name),
            value=limits,
            about=name,
        )
    if name == "specificity":
        low, high = 1 - high, 1 - low
    return PartialAuc(float(low), float(high), sensitivity is not None)


def pr_statistic(method: str, prevalence: float | None) -> average_precision.PrArea:
    """Check the options of a precision-recall area."""
    check_choice("method", method, average_precision.NAMES)
    if prevalence is not None:
        check_proportion("prevalence", prevalence)
    return average_precision.PrArea(method, prevalence)


def check_interval(
    ci: Any, choices: tuple[Any, ...], level: float, replicates: int, seed: int
) -> None:
    """Check the options of an interval now, although it is computed later."""
    check_choice("ci", ci, choices)
    check_proportion("level", level)
    if ci == "bootstrap" or replicates != 2000 or seed != 0:  # a plain call loads no bootstrap
        from rocwise.inference.bootstrap import Bootstrap

        Bootstrap(replicates, seed)


def interval_of(
    source: Source,
    statistic: Statistic,
    value: float,
    ci: str | None,
    level: float,
    replicates: int,
    seed: int,
) -> Interval:
    """Give the interval that ``ci`` names."""
    if ci is None:
        return NO_INTERVAL
    from rocwise.inference.bootstrap import Bootstrap
    from rocwise.measures.areas import bounded
    from rocwise.measures.areas.partial_auc import PartialAuc

    if ci == "bootstrap":
        return bounded.resampled(source, statistic, Bootstrap(replicates, seed), level)
    of_subjects = statistic.influence(source, value)
    error = influence.standard_error(source, of_subjects)
    sizes = influence.worth(source, of_subjects, error.se)
    if not isinstance(statistic, PartialAuc | average_precision.PrArea):
        return bounded.of_errors(value, error, sizes, level)
    # Boyd's interval counts positives, so it is for independent rows that all weigh the same.
    as_sampled = isinstance(statistic, average_precision.PrArea) and statistic.prevalence is None
    if ci == "auto" and as_sampled and not (source.weighted or sizes.clusters):
        return bounded.binomial(value, error, sizes.n_positive, level)
    return bounded.of_tail(source, statistic, value, error, sizes, level)


def value_cautions(estimate: Estimate) -> tuple[Caution, ...]:
    """Give the cautions of an estimate that do not come from its interval."""
    return tuple(why for why in estimate.cautions if why not in estimate.interval.cautions)


def scaled(
    estimate: Estimate, name: str, factor: float, offset: float, more: tuple[Caution, ...] = ()
) -> Estimate:
    """Give ``factor * estimate + offset`` under another name, with any ``more`` cautions."""

    def cautions() -> tuple[Caution, ...]:
        return value_cautions(estimate) + more

    def interval() -> Interval:
        return intervals.scaled(estimate.interval, factor, offset)

    return Estimate(name, factor * estimate.value + offset, interval, estimate.level, cautions)


def estimate(
    curve: "Curve", statistic: Statistic, ci: str | None, level: float, replicates: int, seed: int
) -> Estimate:
    """Give a statistic between 0 and 1, with an interval that is computed when first used."""
    is_pr = isinstance(statistic, average_precision.PrArea)
    check_interval(ci, _PR_INTERVALS if is_pr else _AREA_INTERVALS, level, replicates, seed)
    value = statistic.value(curve.source)

    def interval() -> Interval:
        return interval_of(curve.source, statistic, value, ci, level, replicates, seed)

    found = Estimate(statistic.name, value, interval, level, lambda: curve.cautions)
    return holding(found, curve.source)
