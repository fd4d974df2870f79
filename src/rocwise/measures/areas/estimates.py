"""The areas of a Curve, and its other one-number summaries."""

from dataclasses import replace
from typing import TYPE_CHECKING, get_args

from rocwise.errors import UnsupportedError
from rocwise.i18n import N_, Option
from rocwise.inference import influence, intervals
from rocwise.inference.backlog import holding
from rocwise.measures.areas.auc import AUC, delong_interval
from rocwise.measures.areas.estimating import (
    check_interval,
    estimate,
    interval_of,
    pr_statistic,
    scaled,
)
from rocwise.measures.choices import (
    Alternative,
    AreaInterval,
    AucInterval,
    CutoffInterval,
    PartialScale,
    PrInterval,
    PrMethod,
)
from rocwise.ranking.source import Sizes, Source
from rocwise.ranking.tally import Tally
from rocwise.results.caution import Caution
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.pr_estimate import PrEstimate
from rocwise.validation.options import check_choice, check_proportion

if TYPE_CHECKING:
    from rocwise.curve import Curve
    from rocwise.measures.areas.partial_auc import PartialAuc
    from rocwise.results.comparison import Test

_AUC_INTERVALS = (*get_args(AucInterval), None)


def auc(
    curve: "Curve", ci: AucInterval | None, level: float, replicates: int, seed: int
) -> Estimate:
    """Estimate the AUC, with an interval that is computed when first used."""
    check_interval(ci, _AUC_INTERVALS, level, replicates, seed)
    source = curve.source
    value = AUC.value(source)

    def interval() -> Interval:
        if ci is None or ci == "bootstrap":
            return interval_of(source, AUC, value, ci, level, replicates, seed)
        return delong_interval(value, *_delong(source, value), level, ci)

    def cautions() -> tuple[Caution, ...]:
        return curve.cautions + ((below_chance(),) if value < 0.5 else ())

    return holding(Estimate(AUC.name, value, interval, level, cautions), source)


def gini(auc: Estimate) -> Estimate:
    """Turn an AUC into Somers' D (Somers 1962)."""
    return scaled(auc, N_("Gini coefficient"), 2, -1)


def auc_test(
    curve: "Curve",
    null: float,
    alternative: Alternative,
    ci: AucInterval,
    replicates: int,
    seed: int,
) -> "Test":
    """Test the AUC against ``null`` by inverting the interval that ``ci`` names."""
    from rocwise.inference.bootstrap import Bootstrap
    from rocwise.measures.areas import one_auc

    check_proportion("null", null)
    check_choice("alternative", alternative, get_args(Alternative))
    check_choice("ci", ci, get_args(AucInterval))
    source, auc, bootstrap = curve.source, curve.auc(ci=None), Bootstrap(replicates, seed)
    if ci == "bootstrap":
        test = one_auc.resampled(source, null, bootstrap, alternative)
    else:
        test = one_auc.against(auc.value, null, *_delong(source, auc.value), alternative, ci)
    return replace(test, cautions=auc.cautions + test.cautions)


def partial_auc(
    curve: "Curve",
    statistic: "PartialAuc",
    scale: PartialScale,
    ci: AreaInterval | None,
    level: float,
    replicates: int,
    seed: int,
) -> Estimate:
    """Estimate a partial AUC on one of the scales of McClish (1989)."""
    from rocwise.measures.areas.partial_auc import NAMES

    check_choice("scale", scale, NAMES)
    mean = estimate(curve, statistic, ci, level, replicates, seed)
    why = Caution(
        "below-chance-in-range",
        "The curve is below chance in this range: on average it lies under the diagonal.",
    )
    cautions = (why,) if mean.value < statistic.chance - 1e-12 else ()
    return scaled(mean, NAMES[scale], *statistic.scaling(scale), cautions)


def pr_auc(
    curve: "Curve",
    method: PrMethod,
    prevalence: float | None,
    ci: PrInterval | None,
    level: float,
    replicates: int,
    seed: int,
) -> PrEstimate:
    """Estimate the area under the precision-recall curve."""
    statistic, source = pr_statistic(method, prevalence), curve.source
    if method == "davis-goadrich" and source.weighted:
        raise UnsupportedError(
            "The Davis-Goadrich area takes one step per positive, so it cannot honour "
            "{weight} or soft labels. Use {option}.",
            weight=Option("weight"),
            option=Option("method", "integral"),
            about="method",
        )
    area = estimate(curve, statistic, ci, level, replicates, seed)
    baseline = prevalence or (lambda: source.map(_prevalence)[0])
    found = PrEstimate(
        baseline, area.name, area.value, lambda: area.interval, level, lambda: curve.cautions
    )
    return holding(found, source)


def ks(
    curve: "Curve", ci: CutoffInterval | None, level: float, replicates: int, seed: int
) -> Estimate:
    """Estimate the Kolmogorov-Smirnov distance as the Youden index of the farthest point."""
    from rocwise.measures.areas.ks import KS, farthest, under_diagonal

    fpr, sensitivity = farthest(curve.source)
    side, criterion = (1, None) if sensitivity >= fpr else (-1, under_diagonal)  # None: Youden
    youden = curve.cutoff(criterion, ci=ci, level=level, replicates=replicates, seed=seed).youden

    def limits() -> Interval:
        found = intervals.scaled(youden.interval, side)
        return replace(found, low=found.low and max(0.0, found.low))

    found = Estimate(KS.name, abs(youden.value), limits, level, lambda: curve.cautions)
    return found if ci else holding(found, curve.source)  # a value never costs a bootstrap


def below_chance() -> Caution:
    return Caution(
        "below-chance",
        "The AUC is below 0.5. Check the direction ({lower}) and the positive class ({positive}); "
        "neither is ever changed to fit the data.",
        lower=Option("lower"),
        positive=Option("positive"),
    )


def _delong(source: Source, auc: float) -> tuple[influence.StandardError, Sizes]:
    placements = AUC.influence(source, auc)
    error = intervals.inside(auc, influence.standard_error(source, placements))
    return error, influence.worth(source, placements, error.se)


def _prevalence(block: Tally) -> float:
    return float(block.positives / (block.positives + block.negatives))
