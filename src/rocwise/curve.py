"""The Curve. Its methods document the measures, which `rocwise.measures` computes."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self, Unpack

from rocwise.charts.plottable import Charts, Plottable
from rocwise.i18n import _
from rocwise.measures.areas import estimates
from rocwise.measures.areas.equal_error import EQUAL_ERROR
from rocwise.measures.areas.estimating import estimate, partial_statistic
from rocwise.measures.calibration.risks import is_probability
from rocwise.measures.choices import (
    Alternative,
    AreaInterval,
    AucInterval,
    AucKeywords,
    BandInterval,
    Binning,
    CriterionName,
    CurveFigure,
    CutoffInterval,
    CutoffKeywords,
    OtherRateName,
    PartialScale,
    PrInterval,
    PrMethod,
    RateName,
    Smoothing,
)
from rocwise.points.few_scores import few_scores
from rocwise.points.listing import point_table
from rocwise.ranking.source import Source
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate
from rocwise.results.pr_estimate import PrEstimate
from rocwise.validation.binary import Reading

if TYPE_CHECKING:
    from rocwise.charts.items import PlotItem
    from rocwise.measures.bands.result import Band
    from rocwise.measures.calibration.result import Calibration
    from rocwise.measures.cutoffs.grey_zone import GreyZone
    from rocwise.measures.cutoffs.result import Cutoff
    from rocwise.measures.decision.result import NetBenefit
    from rocwise.measures.shapes.result import Shape
    from rocwise.results.comparison import Test


class Curve(Plottable[CurveFigure]):
    """One score ranked against a two-class outcome. Make it with `roc` or `roc_from_counts`.

    Attributes
    ----------
    name : str
        The name of the score.
    positive, negative
        The outcome value of each class; ``negative`` may be a tuple of them.
    lower : bool
        Whether lower scores mean positive.
    n, n_positive, n_negative
        The numbers of subjects used. With soft labels, ``n_positive`` is the sum of the labels.
    n_dropped : int
        The number of rows left out for a missing value.
    cautions : tuple of Caution
        What to know about the input before trusting any result from it.
    is_probability : bool
        Whether the scores could be probabilities of being positive: all from 0 to 1.
    """

    __slots__ = ("frame_kind", "reading", "source")
    _plot_options = ("cutoff", "band", "hull", "smooth", "partial", "rates")

    def __init__(self, source: Source, reading: Reading, frame_kind: str = "polars") -> None:
        self.source, self.reading, self.frame_kind = source, reading, frame_kind

    @property
    def name(self) -> str:
        return self.reading.name

    @property
    def positive(self) -> Any:
        return self.reading.positive

    @property
    def negative(self) -> Any:
        return self.reading.negative

    @property
    def lower(self) -> bool:
        return self.source.lower

    @property
    def n(self) -> int:
        return self.source.sizes.n

    @property
    def n_positive(self) -> float:
        return self.source.sizes.n_positive

    @property
    def n_negative(self) -> float:
        return self.source.sizes.n_negative

    @property
    def n_dropped(self) -> int:
        return self.reading.dropped

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return self.reading.cautions + few_scores(self.source)

    def _as_risk(self) -> Self:
        """Give the curve on which the scores are judged as predicted risks."""
        return self

    def auc(
        self,
        *,
        ci: AucInterval | None = "hybrid",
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

        Returns
        -------
        Estimate
            It acts as a number, and computes its interval when that is first used.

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
        return estimates.auc(self, ci, level, replicates, seed)

    def gini(self, **interval: Unpack[AucKeywords]) -> Estimate:
        """Give the Gini coefficient or Somers' D, ``2 * AUC - 1``. The options are `auc`'s.

        Returns
        -------
        Estimate

        References
        ----------
        Somers (1962). American Sociological Review 27, 799-811.

        Examples
        --------
        >>> import rocwise as rw
        >>> rw.roc([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6]).gini(ci=None)
        Gini coefficient 0.778
        """
        return estimates.gini(self.auc(**interval))

    def auc_test(
        self,
        null: float = 0.5,
        *,
        alternative: Alternative = "two-sided",
        ci: AucInterval = "hybrid",
        replicates: int = 2000,
        seed: int = 0,
    ) -> "Test":
        """Test the AUC against ``null``, by the method of the interval that ``ci`` names.

        The test rejects exactly the values that `auc`, with the same options, leaves out.

        Returns
        -------
        Test

        Examples
        --------
        >>> import rocwise as rw
        >>> rw.roc([0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]).auc_test(ci="logit")
        p = 0.073, DeLong's test against 0.5, logit scale
        """
        return estimates.auc_test(self, null, alternative, ci, replicates, seed)

    def partial_auc(
        self,
        *,
        fpr: tuple[float, float] | None = None,
        sensitivity: tuple[float, float] | None = None,
        specificity: tuple[float, float] | None = None,
        scale: PartialScale = "mcclish",
        ci: AreaInterval | None = "logit",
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

        Returns
        -------
        Estimate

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
        statistic = partial_statistic(fpr, sensitivity, specificity)
        return estimates.partial_auc(self, statistic, scale, ci, level, replicates, seed)

    def pr_auc(
        self,
        method: PrMethod = "step",
        *,
        prevalence: float | None = None,
        ci: PrInterval | None = "auto",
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
            Restate the area for a population with this proportion of positives.
        ci
            ``"auto"`` is the interval of Boyd, Eng and Page or, with weights, clusters or a
            ``prevalence``, ``"logit"``, which comes from the influence function. Or
            ``"bootstrap"``, or ``None``.

        Returns
        -------
        PrEstimate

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
        return estimates.pr_auc(self, method, prevalence, ci, level, replicates, seed)

    def ks(
        self,
        *,
        ci: CutoffInterval | None = "auto",
        level: float = 0.95,
        replicates: int = 2000,
        seed: int = 0,
    ) -> Estimate:
        """Give the Kolmogorov-Smirnov distance, the greatest ``|sensitivity - fpr|``.

        Above the diagonal it is the best Youden index. Its interval is that one's, which allows
        for the choice of the cut-off. The options for it are those of `cutoff`.

        Returns
        -------
        Estimate

        Examples
        --------
        >>> import rocwise as rw
        >>> rw.roc([0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]).ks(ci=None)
        KS statistic 0.750
        """
        return estimates.ks(self, ci, level, replicates, seed)

    def equal_error_rate(
        self,
        *,
        ci: AreaInterval | None = "logit",
        level: float = 0.95,
        replicates: int = 2000,
        seed: int = 0,
    ) -> Estimate:
        """Give the error rate at which false positives and false negatives are equally likely.

        It is read off the curve with straight lines between its points.

        Returns
        -------
        Estimate

        Examples
        --------
        >>> import rocwise as rw
        >>> rw.roc([0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]).equal_error_rate(ci=None)
        Equal error rate 0.250
        """
        return estimate(self, EQUAL_ERROR, ci, level, replicates, seed)

    def points(
        self,
        *rates: RateName | OtherRateName,
        most: int | None = None,
        prevalence: float | None = None,
        costs: tuple[float, float] | None = None,
    ) -> Any:
        """Give a row for each possible cut-off, from nobody positive to everybody.

        ``threshold`` is the midpoint of the gap and ``observed`` the last score called positive.
        ``tp``, ``fp``, ``tn`` and ``fn`` follow, then the rates; one that is 0/0 is NaN.

        Parameters
        ----------
        rates
            Any rates of a `Cutoff`, ``"positive_rate"`` and ``"lift"``. By default sensitivity,
            specificity, fpr, ppv, npv and accuracy. A column keeps a name such as ``"recall"``,
            ``"precision"``, ``"tpr"`` or ``"f1"``.
        most
            Thin a longer curve to at most this many exact points, evenly on linear and
            logarithmic axes.
        prevalence
            Restate the rates and the cost for a population with this proportion of positives.
        costs
            The cost of a false positive and of a false negative. Adds ``cost``, the mean per row.

        Returns
        -------
        DataFrame
            Of the library that the data came in; by default Polars.

        Examples
        --------
        >>> import rocwise as rw
        >>> rw.roc([0, 1, 0, 1], [1, 2, 3, 4]).points().select("threshold", "tp", "fp").rows()
        [(inf, 0, 0), (3.5, 1, 0), (2.5, 1, 1), (1.5, 2, 1), (-inf, 2, 2)]
        """
        return point_table(self, rates, most, prevalence, costs)

    def cutoff(
        self,
        criterion: CriterionName | Callable[..., Any] | None = None,
        *,
        threshold: Any = None,
        sensitivity: float | None = None,
        specificity: float | None = None,
        fpr: float | None = None,
        ppv: float | None = None,
        npv: float | None = None,
        recall: float | None = None,
        tpr: float | None = None,
        precision: float | None = None,
        top: int | None = None,
        budget: float | None = None,
        confidence: float | None = None,
        cost: float | None = None,
        prevalence: float | None = None,
        beta: float = 1,
        ci: CutoffInterval | None = "auto",
        level: float = 0.95,
        replicates: int = 2000,
        seed: int = 0,
    ) -> "Cutoff":
        """Choose a cut-off, or measure a given one. With no argument it is Youden's.

        Optima are compared in exact arithmetic. Those that tie are all in ``ties``, and the most
        sensitive is returned.

        Parameters
        ----------
        criterion
            ``"youden"`` maximises sensitivity + specificity, and ``"product"`` their product.
            ``"top-left"`` is the point closest to the perfect one, and ``"equal"`` the one where
            the two rates differ least. ``"accuracy"``, ``"f_score"``, ``"g_score"``, ``"kappa"``
            and ``"mcc"`` maximise that rate, and ``"cost"`` minimises ``cost * fn + fp``. A
            function of the arrays ``tp, fp, tn, fn`` is maximised.
        threshold
            A score, a rating, or a Cutoff from other data. Scores equal to it are positive.
        sensitivity, specificity, fpr, ppv, npv
            The best real point with at least this rate (at most, for ``fpr``).
        recall, tpr, precision
            Other names for ``sensitivity`` and ``ppv``.
        top, budget
            Call as many rows positive as ties allow, up to this number or this share of them.
        confidence
            Make ``sensitivity``, ``specificity``, ``fpr`` or ``budget`` hold on new rows with this
            probability, whatever the scores' distribution. Without it, about half of all samples
            give a threshold that misses. With too few rows, the error says how many it takes.
        cost, prevalence
            What a missed case costs relative to a false alarm, and the prevalence to choose for.
            ``"youden"`` and ``"top-left"`` then weight specificity by
            ``(1 - prevalence) / (cost * prevalence)``; the defaults are 1 and 0.5.
        beta
            How many times more recall matters than precision, in the F-score.
        ci
            By default, Wilson's and delta-method intervals at a given threshold. At a chosen one
            the choice is resampled too, when an interval is first used: over 5,000 rows in a
            large-sample form, unless ``"bootstrap"`` asks for the rows. ``"exact"`` makes the
            fixed-threshold intervals Clopper-Pearson's and Fisher's. ``None`` gives none.

        Returns
        -------
        Cutoff
            The threshold, its two-by-two table, and each rate as an Estimate.

        References
        ----------
        Youden (1950). Cancer 3, 32-35.
        Perkins and Schisterman (2006). American Journal of Epidemiology 163, 670-675.
        Tong, Feng and Li (2018). Science Advances 4, eaao1659, for ``confidence``.

        Examples
        --------
        >>> import rocwise as rw
        >>> curve = rw.roc([0, 0, 0, 1, 0, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8, 9])
        >>> best = curve.cutoff("youden")
        >>> best.text, best.observed, best.sensitivity.value
        ('≥ 6.5', 7, 0.75)
        >>> curve.cutoff(threshold=4).specificity
        Specificity 0.600 (95% CI 0.231 to 0.882, Wilson)
        """
        from rocwise.inference.bootstrap import Bootstrap
        from rocwise.measures.cutoffs.selection import Request

        floors = {"sensitivity": sensitivity, "specificity": specificity, "fpr": fpr}
        ways = {"criterion": criterion, "threshold": threshold, **floors, "ppv": ppv, "npv": npv}
        ways |= {"recall": recall, "tpr": tpr, "precision": precision, "top": top, "budget": budget}
        request = Request(self, beta, ci, level, Bootstrap(replicates, seed))
        return request.answer(ways, {"cost": cost, "prevalence": prevalence}, confidence)

    def grey_zone(
        self,
        *,
        sensitivity: float = 0.95,
        specificity: float = 0.95,
        **options: Unpack[CutoffKeywords],
    ) -> "GreyZone":
        """Give a cut-off to rule out at this sensitivity, and one to rule in at this specificity.

        ``options`` are those of `cutoff`.

        Returns
        -------
        GreyZone

        References
        ----------
        Coste and Pouchot (2003). International Journal of Epidemiology 32, 304-313.

        Examples
        --------
        >>> import rocwise as rw
        >>> zone = rw.roc([0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]).grey_zone()
        >>> zone.rule_out.text, zone.rule_in.text, zone.share
        ('≥ 3.5', '≥ 5.5', 0.25)
        """
        from rocwise.measures.cutoffs.grey_zone import GreyZone

        rule_out = self.cutoff(sensitivity=sensitivity, **options)
        return GreyZone(rule_out, self.cutoff(specificity=specificity, **options))

    def hull(self, *, level: float = 0.95) -> "Shape":
        """Give the convex hull: the cut-offs that are best for some costs and prevalence.

        Its area is the AUC of the score after isotonic recalibration on these same rows, so it is
        optimistic. The interval allows for that, and so reaches further down than up.

        Returns
        -------
        Shape

        References
        ----------
        Provost and Fawcett (2001). Machine Learning 42, 203-231.

        Examples
        --------
        >>> import rocwise as rw
        >>> hull = rw.roc([0, 1, 0, 1], [1, 2, 3, 4]).hull()
        >>> hull.area.value, hull.points().select("fpr", "sensitivity").rows()
        (0.875, [(0.0, 0.0), (0.0, 0.5), (0.5, 1.0), (1.0, 1.0)])
        """
        from rocwise.measures.shapes.result import convex_hull

        return convex_hull(self, level)

    def smooth(
        self, method: Smoothing = "binormal", *, bandwidth: float | None = None, level: float = 0.95
    ) -> "Shape":
        """Give a smooth curve, whose area has an interval from its own influence function.

        Parameters
        ----------
        method
            ``"binormal"`` fits ``probit(sensitivity) = a + b * probit(fpr)`` to the points by
            least squares. ``"kernel"`` replaces each score with a normal density.
        bandwidth
            That density's standard deviation. By default it is
            ``0.9 * min(sd, IQR / 1.34) * n ** -0.2`` of both classes together.

        Returns
        -------
        Shape

        References
        ----------
        Zou, Hall and Shapiro (1997). Statistics in Medicine 16, 2143-2156, for the kernel.

        Examples
        --------
        >>> import rocwise as rw
        >>> curve = rw.roc_from_counts([1, 2, 3, 4], [1, 4, 10, 15], negatives=[15, 10, 4, 1])
        >>> round(curve.smooth().area, 3)
        0.907
        """
        from rocwise.measures.shapes.result import smoothed

        return smoothed(self, method, bandwidth, level)

    def interpolate(
        self,
        *,
        specificity: float | None = None,
        sensitivity: float | None = None,
        fpr: float | None = None,
        ci: BandInterval | None = "score",
        level: float = 0.95,
        replicates: int = 2000,
        seed: int = 0,
    ) -> Estimate:
        """Give the sensitivity at exactly this specificity or false positive rate, or the reverse.

        The points are joined by straight lines, and a vertical or flat run counts at its best
        end. No threshold need give this pair of rates; `cutoff` gives the best one that exists.

        Parameters
        ----------
        ci
            ``"score"`` allows for both classes without resampling, ``"bootstrap"`` is the
            percentile interval that pROC gives, and ``None`` gives none.

        Returns
        -------
        Estimate

        Examples
        --------
        >>> import rocwise as rw
        >>> curve = rw.roc_from_counts([1, 2, 3], positives=[10, 20, 70], negatives=[60, 30, 10])
        >>> round(curve.interpolate(specificity=0.75), 3)
        0.8
        """
        from rocwise.inference.bootstrap import Bootstrap
        from rocwise.measures.bands.result import Interpolation, fixed_rate

        limits = Interpolation(self, ci, level, Bootstrap(replicates, seed))
        return limits.estimate(
            fixed_rate(specificity=specificity, sensitivity=sensitivity, fpr=fpr)
        )

    def band(
        self,
        *,
        fpr: Any = None,
        simultaneous: bool = False,
        ci: BandInterval = "score",
        level: float = 0.95,
        replicates: int = 2000,
        seed: int = 0,
    ) -> "Band":
        """Give confidence limits for the sensitivity at each false positive rate.

        Parameters
        ----------
        fpr
            The rates, which are sorted; by default 101 from 0 to 1.
        simultaneous
            Hold the whole true curve with this confidence, rather than each point of it.
        ci, replicates, seed
            As in `interpolate`. The bootstrap band is pointwise only.

        Returns
        -------
        Band

        References
        ----------
        Nair (1984). Technometrics 26, 265-275, for bands of equal precision.

        Examples
        --------
        >>> import rocwise as rw
        >>> rw.roc([0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]).band()
        95% pointwise band of score at 101 false positive rates (hybrid score interval)
        """
        from rocwise.inference.bootstrap import Bootstrap
        from rocwise.measures.bands.result import Interpolation, fpr_grid

        limits = Interpolation(self, ci, level, Bootstrap(replicates, seed))
        return limits.band(fpr_grid(fpr), simultaneous)

    @property
    def is_probability(self) -> bool:
        return is_probability(self._as_risk())

    def calibration(
        self, *, bins: int = 10, binning: Binning = "quantile", level: float = 0.95
    ) -> "Calibration":
        """Compare predicted probabilities with what happened.

        ``slope`` is the coefficient of the log-odds in a logistic regression of the outcome, and
        ``intercept`` is fitted with that slope fixed at 1. Perfect calibration gives 1 and 0.

        Parameters
        ----------
        bins, binning
            The grouped points: ``"quantile"`` groups are of equal size, ``"uniform"`` ones of
            equal width. Tied probabilities stay together, and a group includes its upper edge.

        Returns
        -------
        Calibration

        References
        ----------
        Van Calster and others (2016). Journal of Clinical Epidemiology 74, 167-176.

        Examples
        --------
        >>> import rocwise as rw
        >>> curve = rw.roc([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.6, 0.8, 0.9])
        >>> round(curve.calibration().brier, 3)
        0.158
        """
        from rocwise.measures.calibration.result import Calibration

        return Calibration(self._as_risk(), bins, binning, level)

    def net_benefit(
        self,
        thresholds: Any = None,
        *,
        prevalence: float | None = None,
        harm: float = 0,
        level: float = 0.95,
    ) -> "NetBenefit":
        """Give the decision curve: what treating by the model gains over treating nobody.

        Whoever has a probability of ``t`` or more is treated, and the net benefit is
        ``(tp - fp * t / (1 - t)) / n - harm``.

        Parameters
        ----------
        thresholds
            Risks between 0 and 1 at which treatment becomes worthwhile; by default 0.01 to 0.99.
        prevalence
            That of the population, for case-control data.
        harm
            The harm of the test itself, in true positives per person.

        Returns
        -------
        NetBenefit

        References
        ----------
        Vickers and Elkin (2006). Medical Decision Making 26, 565-574.

        Examples
        --------
        >>> import rocwise as rw
        >>> curve = rw.roc([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.6, 0.8, 0.9])
        >>> curve.net_benefit([0.25, 0.5]).value.round(3)
        array([0.444, 0.167])
        """
        from rocwise.measures.decision.result import decision_curve

        return decision_curve(self._as_risk(), thresholds, prevalence, harm, level)

    def __repr__(self) -> str:
        auc = self.auc()
        text = _(
            "ROC curve of {name}: {auc}\n"
            "{n_positive:,.15g} positive ({positive!r}) and {n_negative:,.15g} negative; {rule}",
            name=self.name,
            auc=auc,
            n_positive=round(self.n_positive, 1),
            n_negative=round(self.n_negative, 1),
            positive=self.positive,
            rule=_("lower means positive") if self.lower else _("higher means positive"),
        )
        if clusters := self.source.sizes.clusters:
            text = _("{text}; {clusters:,} clusters", text=text, clusters=clusters)
        return with_cautions(text, auc.cautions)

    def _charts(self) -> Charts:
        from rocwise.measures.charts import CURVE

        return CURVE

    def _with_extras(self, item: "PlotItem", **options: Any) -> "PlotItem":
        from rocwise.measures.charts import with_extras

        return with_extras(item, **options)
