"""The areas of a Curve, and its other one-number summaries."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from rocwise.errors import UnsupportedError
from rocwise.i18n import N_, Option
from rocwise.inference import influence, intervals
from rocwise.inference.backlog import holding
from rocwise.measures.areas.auc import AUC, INTERVALS, delong_interval
from rocwise.measures.areas.equal_error import EQUAL_ERROR
from rocwise.measures.areas.estimating import (
    check_interval,
    estimate,
    interval_of,
    partial_statistic,
    pr_statistic,
    scaled,
)
from rocwise.points.base import CurveBase
from rocwise.ranking.source import Sizes, Source
from rocwise.ranking.tally import Tally
from rocwise.results.caution import Caution
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.pr_estimate import PrEstimate
from rocwise.validation.options import check_choice, check_share

if TYPE_CHECKING:
    from rocwise.curve import Curve
    from rocwise.results.comparison import Test


class AreaMethods(CurveBase):
    __slots__ = ()

    def auc(
        self,
        *,
        ci: str | None = "hybrid",
        level: float = 0.95,
        replicates: int = 2000,
        seed: int = 0,
    ) -> Estimate:
        """Give the area under the ROC curve.

        It is the chance that a random positive outscores a random negative, a tie counting half.

        Parameters
        ----------
        ci
            ``"logit"`` is DeLong's variance on the logit scale. ``"hybrid"`` extends that towards
            0.5 to Newcombe's score limit, which small samples of good markers need. ``"delong"``
            is the symmetric interval that pROC prints, ``"bootstrap"`` the percentile interval,
            and ``None`` none.
        replicates, seed
            For the bootstrap.

        References
        ----------
        DeLong, DeLong and Clarke-Pearson (1988). Biometrics 44, 837-845.
        Newcombe (2006). Statistics in Medicine 25, 559-573.

        Examples
        --------
        >>> import rocwise as rw
        >>> rw.roc([0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]).auc(ci="delong")
        AUC 0.938 (95% CI 0.764 to 1.000, DeLong)
        """
        check_interval(ci, (*INTERVALS, "bootstrap", None), level, replicates, seed)
        source = self.source
        value = AUC.value(source)

        def interval() -> Interval:
            if ci is None or ci == "bootstrap":
                return interval_of(source, AUC, value, ci, level, replicates, seed)
            return delong_interval(value, *_delong(source, value), level, ci)

        def cautions() -> tuple[Caution, ...]:
            return self.cautions + ((below_chance(),) if value < 0.5 else ())

        return holding(Estimate(AUC.name, value, interval, level, cautions), source)

    def gini(self, **interval: Any) -> Estimate:
        """Give the Gini coefficient or Somers' D, ``2 * AUC - 1``. The options are `auc`'s.

        >>> import rocwise as rw
        >>> rw.roc([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6]).gini(ci=None)
        Gini coefficient 0.778
        """
        return scaled(self.auc(**interval), N_("Gini coefficient"), 2, -1)

    def auc_test(
        self,
        null: float = 0.5,
        *,
        alternative: str = "two-sided",
        ci: str = "hybrid",
        replicates: int = 2000,
        seed: int = 0,
    ) -> "Test":
        """Test the AUC against ``null``, by the method of the interval that ``ci`` names.

        The test rejects exactly the values that `auc`, with the same options, leaves out.

        >>> import rocwise as rw
        >>> rw.roc([0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]).auc_test(ci="logit")
        p = 0.073, DeLong's test against 0.5, logit scale
        """
        from rocwise.inference.bootstrap import Bootstrap
        from rocwise.measures.areas import one_auc

        check_share("null", null)
        check_choice("alternative", alternative, intervals.ALTERNATIVES)
        check_choice("ci", ci, (*INTERVALS, "bootstrap"))
        source, auc, bootstrap = self.source, self.auc(ci=None), Bootstrap(replicates, seed)
        if ci == "bootstrap":
            test = one_auc.resampled(source, null, bootstrap, alternative)
        else:
            test = one_auc.against(auc.value, null, *_delong(source, auc.value), alternative, ci)
        return replace(test, cautions=auc.cautions + test.cautions)

    def partial_auc(
        self,
        *,
        fpr: tuple[float, float] | None = None,
        sensitivity: tuple[float, float] | None = None,
        specificity: tuple[float, float] | None = None,
        scale: str = "mcclish",
        ci: str | None = "logit",
        level: float = 0.95,
        replicates: int = 2000,
        seed: int = 0,
    ) -> Estimate:
        """Give the area over a range of the false positive rate, sensitivity or specificity.

        A limit inside a tie cuts its diagonal segment.

        Parameters
        ----------
        scale
            ``"raw"`` is the area itself. ``"mean"`` divides it by the width of the range, which
            gives the mean sensitivity (or specificity). ``"mcclish"`` maps the diagonal to 0.5 and
            a perfect curve to 1; under the diagonal it falls below 0.5, and may fall below 0.
        ci
            ``"logit"`` comes from the influence function, on the logit of the mean. Or
            ``"bootstrap"``, or ``None``.

        References
        ----------
        McClish (1989). Medical Decision Making 9, 190-195.

        Examples
        --------
        >>> import rocwise as rw
        >>> curve = rw.roc([0, 0, 1, 0, 1, 1, 0, 1], [1, 2, 3, 4, 5, 6, 7, 8])
        >>> curve.partial_auc(fpr=(0, 0.5), scale="raw", ci=None)
        Partial AUC (raw) 0.250
        """
        from rocwise.measures.areas.partial_auc import NAMES

        statistic = partial_statistic(fpr, sensitivity, specificity)
        check_choice("scale", scale, NAMES)
        mean = estimate(self, statistic, ci, level, replicates, seed)
        why = Caution(
            "below-chance-in-range",
            "The curve is below chance in this range: on average it lies under the diagonal.",
        )
        cautions = (why,) if mean.value < statistic.chance - 1e-12 else ()
        return scaled(mean, NAMES[scale], *statistic.scaling(scale), cautions)

    def pr_auc(
        self,
        method: str = "step",
        *,
        prevalence: float | None = None,
        ci: str | None = "auto",
        level: float = 0.95,
        replicates: int = 2000,
        seed: int = 0,
    ) -> PrEstimate:
        """Give the area under the precision-recall curve, with its ``baseline``.

        Parameters
        ----------
        method
            ``"step"`` is average precision: the mean over the positives of the precision at their
            own score, ties included. ``"integral"`` lets the counts grow continuously through a
            tie. ``"davis-goadrich"`` takes a trapezoid per positive, so it needs whole counts.
        prevalence
            Restate the area for a population with this share of positives.
        ci
            ``"auto"`` is the interval of Boyd, Eng and Page or, with weights, clusters or a
            ``prevalence``, ``"logit"``, which comes from the influence function. Or
            ``"bootstrap"``, or ``None``.

        References
        ----------
        Boyd, Eng and Page (2013). ECML PKDD, 451-466.
        Davis and Goadrich (2006). ICML 23, 233-240.
        Keilwagen, Grosse and Grau (2014). PLoS ONE 9, e92209.

        Examples
        --------
        >>> import rocwise as rw
        >>> rw.roc([0, 0, 0, 1, 0, 0, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]).pr_auc(ci=None)
        Average precision 0.867; baseline 0.375
        """
        statistic, source = pr_statistic(method, prevalence), self.source
        if method == "davis-goadrich" and source.weighted:
            raise UnsupportedError(
                "The Davis-Goadrich area takes one step per positive, so it cannot honour "
                "{weight} or soft labels. Use {option}.",
                weight=Option("weight"),
                option=Option("method", "integral"),
                about="method",
            )
        area = estimate(self, statistic, ci, level, replicates, seed)
        baseline = prevalence or (lambda: source.map(_prevalence)[0])
        found = PrEstimate(
            baseline, area.name, area.value, lambda: area.interval, level, lambda: self.cautions
        )
        return holding(found, source)

    def ks(
        self, *, ci: str | None = "auto", level: float = 0.95, replicates: int = 2000, seed: int = 0
    ) -> Estimate:
        """Give the Kolmogorov-Smirnov distance, the greatest ``|sensitivity - fpr|``.

        Above the diagonal it is the best Youden index. Its interval is that one's, which allows
        for the choice of the cut-off. The options for it are those of `cutoff`.

        >>> import rocwise as rw
        >>> rw.roc([0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]).ks(ci=None)
        KS statistic 0.750
        """
        from rocwise.measures.areas.ks import KS, farthest, under_diagonal

        fpr, sensitivity = farthest(self.source)
        side, criterion = (1, "youden") if sensitivity >= fpr else (-1, under_diagonal)
        youden = (
            cast("Curve", self)
            .cutoff(criterion, ci=ci, level=level, replicates=replicates, seed=seed)
            .youden
        )

        def limits() -> Interval:
            found = intervals.scaled(youden.interval, side)
            return replace(found, low=found.low and max(0.0, found.low))

        found = Estimate(KS.name, abs(youden.value), limits, level, lambda: self.cautions)
        return found if ci else holding(found, self.source)  # a value never costs a bootstrap

    def equal_error_rate(
        self,
        *,
        ci: str | None = "logit",
        level: float = 0.95,
        replicates: int = 2000,
        seed: int = 0,
    ) -> Estimate:
        """Give the error rate at which false positives and false negatives are equally likely.

        It is read off the curve with straight lines between its points.

        >>> import rocwise as rw
        >>> rw.roc([0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]).equal_error_rate(ci=None)
        Equal error rate 0.250
        """
        return estimate(self, EQUAL_ERROR, ci, level, replicates, seed)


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
    spread = intervals.inside(auc, influence.spread(source, placements))
    return spread, influence.worth(source, placements, spread.se)


def _prevalence(block: Tally) -> float:
    return float(block.positives / (block.positives + block.negatives))
