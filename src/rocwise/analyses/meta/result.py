"""The MetaAnalysis, and the function that makes one."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, get_args

import numpy as np
from scipy.special import expit

from rocwise.analyses.meta import compute
from rocwise.analyses.meta.references import DEEKS_2005
from rocwise.analyses.meta.studies import as_cells, check_studies
from rocwise.analyses.two_by_two.result import TwoByTwo, two_by_two
from rocwise.charts.plottable import Charts, Plottable
from rocwise.errors import UndefinedError
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, Message, Option, _
from rocwise.inference.intervals import critical, p_value
from rocwise.io.frames import Columns, frame_kind, make_table
from rocwise.points.rates import RATES
from rocwise.points.table_columns import estimate_columns
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.comparison import Test
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.method import Method
from rocwise.validation.convert import as_labels, as_numbers, check_aligned
from rocwise.validation.options import check_choice, check_proportion
from rocwise.validation.sample import check_lengths

Pooling = Literal["binomial", "normal"]
Limits = Literal["t", "wald"]
POOLED = ("sensitivity", "specificity", "lr_positive", "lr_negative", "odds_ratio")
CELLS = ("tp", "fp", "fn", "tn")
FEW_STUDIES = 10
MOST_SIZE = 0.065  # of a test at the 5% level


@dataclass(frozen=True, slots=True)
class Heterogeneity:
    """How a rate varies between studies.

    Attributes
    ----------
    tau : float
        The standard deviation of its logit.
    i_squared : float
        The share of the logit's variance that lies between the studies.
    low, high : float
        The prediction interval: where the true rate of a new study is expected.
    """

    tau: float
    i_squared: float
    low: float
    high: float


@dataclass(frozen=True, eq=False, repr=False)
class MetaAnalysis(Plottable[Literal["sroc", "forest", "funnel"]]):
    """Several studies of one test, pooled by the bivariate model. Make it with `meta_analysis`.

    Attributes
    ----------
    studies : tuple of TwoByTwo
        The table of each study, with its ``name``.
    sensitivity, specificity, lr_positive, lr_negative, odds_ratio : Estimate
        Those of the summary point.
    heterogeneity : dict of Heterogeneity
        Of ``"sensitivity"`` and ``"specificity"``.
    deeks : Test
        Deeks' test for asymmetry of the funnel plot. Where the t distribution would reject too
        often, the p value is simulated, ``df`` is ``None`` and the test's name says so.
    deeks_published : Test
        The same, always with the t distribution.
    """

    studies: tuple[TwoByTwo, ...]
    fit: compute.Fit
    pooling: Pooling = "binomial"
    df: float = math.inf
    level: float = 0.95
    frame_kind: str = "polars"
    deeks_level: ClassVar[float] = 0.1  # as its authors advise, since the test has little power
    deeks_simulations: ClassVar[int] = 4_000

    @property
    def n(self) -> int:
        """The number of subjects in all the studies."""
        return sum(study.n for study in self.studies)

    @property
    def sensitivity(self) -> Estimate:
        return self.estimates()["sensitivity"]

    @property
    def specificity(self) -> Estimate:
        return self.estimates()["specificity"]

    @property
    def lr_positive(self) -> Estimate:
        return self.estimates()["lr_positive"]

    @property
    def lr_negative(self) -> Estimate:
        return self.estimates()["lr_negative"]

    @property
    def odds_ratio(self) -> Estimate:
        return self.estimates()["odds_ratio"]

    def estimates(self) -> dict[str, Estimate]:
        """Give the summary point's rates and ratios, with intervals by the delta method.

        Returns
        -------
        dict of Estimate
        """
        first, second = self.fit.mean
        (se, sp), (miss, alarm) = expit(self.fit.mean), expit(-self.fit.mean)
        # Each on its logit or log scale, with its gradient by the two mean logits.
        scales: list[tuple[Any, float, tuple[float, float]]] = [
            (expit, first, (1, 0)),
            (expit, second, (0, 1)),
            (np.exp, math.log(se / alarm), (miss, sp)),
            (np.exp, math.log(miss / sp), (-se, -alarm)),
            (np.exp, first + second, (1, 1)),
        ]
        method = Message("Wald")
        if self.df < math.inf:
            method = Message("t with {df:g} degrees of freedom", df=self.df)
        found = {}
        for key, (back, centre, gradient) in zip(POOLED, scales, strict=True):
            error = math.sqrt(gradient @ self.fit.covariance @ gradient)
            ends = centre + critical(self.level, self.df) * error * np.array([0, -1, 1])
            value, low, high = back(ends.clip(-700, 700)).tolist()
            slope = value * (1 - value) if back is expit else value
            interval = Interval(low, high, slope * error, method)
            found[key] = Estimate(RATES[key].label, value, interval, self.level)
        return found

    @cached_property
    def _predictive(self) -> Floats:
        """The covariance of a new study's logits around the summary point.

        The plain estimate is often singular, and its region then holds few new studies.
        """
        fit = self.fit if math.isinf(self.df) else _fit(self.studies, self.pooling, penalised=True)
        return fit.between + fit.covariance

    @cached_property
    def heterogeneity(self) -> dict[str, Heterogeneity]:
        fit, shares = self.fit, compute.i_squared(self.fit, _sides(self.studies)[1])
        margin = critical(self.level, self.df) * np.sqrt(self._predictive.diagonal())
        ends = expit(fit.mean - margin), expit(fit.mean + margin)
        rows = np.transpose([np.sqrt(fit.between.diagonal()), shares, *ends]).tolist()
        return {key: Heterogeneity(*row) for key, row in zip(POOLED, rows, strict=False)}

    @property
    def correlation(self) -> float | None:
        """That of the two logits between studies; ``None`` if either does not vary."""
        scale = math.sqrt(self.fit.between.diagonal().prod())
        return min(max(float(self.fit.between[0, 1] / scale), -1.0), 1.0) if scale else None

    @property
    def auc(self) -> float | None:
        """The area under the whole summary ROC curve; ``None`` if there is no curve."""
        if self.correlation is None:
            return None
        return float(compute.summary_curve(self.fit, (np.arange(100_000) + 0.5) / 100_000).mean())

    @cached_property
    def _funnel(self) -> compute.Funnel:
        return compute.funnel(*_sides(self.studies))

    @cached_property
    def deeks(self) -> Test:
        found = self.deeks_published
        if math.isinf(self.df) or found.statistic is None:
            return found
        null = compute.symmetric_funnels(self.fit, _sides(self.studies)[1], self.deeks_simulations)
        if np.mean(abs(null) > critical(0.95, len(self.studies) - 2)) <= MOST_SIZE:
            return found
        tail = min(np.sum(null <= found.statistic), np.sum(null >= found.statistic))
        p = min(1.0, float(2 * (tail + 1) / (len(null) + 1)))
        test = Method("Deeks' test, simulated p", cites=[DEEKS_2005], prose=N_("Deeks' test"))
        return replace(found, test=test, df=None, p_value=p)

    @property
    def deeks_published(self) -> Test:
        line, df = self._funnel, len(self.studies) - 2
        test = Method("Deeks' test", cites=[DEEKS_2005])
        if not line.se > 0:
            why = Caution(
                "no-funnel",
                "Deeks' test is undefined, because the studies do not differ in size or in their "
                "odds ratios.",
            )
            return Test(test=test, cautions=(why,))
        t = float(line.slope / line.se)
        return Test(test=test, statistic=t, df=df, p_value=p_value(t, df=df))

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return (*self._noticed(), *self.deeks.cautions)

    def _noticed(self) -> Iterator[Caution]:
        if len(self.studies) < FEW_STUDIES:
            yield Caution(
                "few-studies",
                "With only {n} studies, the variation between studies, the prediction region and "
                "the summary ROC curve are poorly determined, and Deeks' test has little power.",
                n=len(self.studies),
            )
        empty = sum(not study.counts.cells.all() for study in self.studies)
        p = self.deeks.p_value
        if p is not None and p < self.deeks_level and empty and math.isinf(self.df):
            yield Caution(
                "funnel-empty-cells",
                "Of the studies, {n} had an empty cell. That limits the odds ratio of a small "
                "study, and can make the funnel plot asymmetric without any publication bias.",
                n=empty,
            )
        if self.correlation is None:
            yield Caution(
                "no-summary-curve",
                "Sensitivity or specificity varied no more between the studies than chance "
                "explains, so there is a summary point but no summary ROC curve.",
            )
        elif abs(self.correlation) > 0.999:
            yield Caution(
                "correlation-at-bound",
                "The correlation between studies was estimated at its bound of {bound:.0f}, as is "
                "common with few or small studies.",
                bound=self.correlation,
            )

    def region(self, prediction: bool = False) -> tuple[Floats, Floats]:
        """Outline the confidence region of the summary point, or the ``prediction`` region.

        Returns
        -------
        tuple of arrays
            False positive rates and sensitivities.
        """
        covariance = self._predictive if prediction else self.fit.covariance
        # With the factor k / (k - 2), the region is Hotelling's for k observations.
        return compute.region(self.fit.mean, covariance * (1 + 2 / self.df), self.level, self.df)

    def curve(self) -> tuple[Floats, Floats]:
        """Give the summary ROC curve, over the false positive rates that the studies span.

        Returns
        -------
        tuple of arrays
            False positive rates and sensitivities, both empty if a rate does not vary.
        """
        if self.correlation is None:
            return np.empty(0), np.empty(0)
        seen = [(study.fp + 0.5) / (study.fp + study.tn + 1) for study in self.studies]
        fpr = np.linspace(math.sqrt(min(seen)), math.sqrt(max(seen)), 200) ** 2
        return fpr, compute.summary_curve(self.fit, fpr)

    def table(self) -> Any:
        """List the studies.

        Returns
        -------
        DataFrame
            The counts, sensitivity and specificity of each.
        """
        columns = {"study": [study.name for study in self.studies]}
        columns |= {key: [getattr(study, key) for study in self.studies] for key in CELLS}
        for key in POOLED[:2]:
            columns |= estimate_columns(key, (study.rates[key] for study in self.studies))
        return make_table(columns, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes by name, and the model's parameters on the logit scale.
        """
        return {
            "pooling": self.pooling,
            "n": self.n,
            **{key: found.to_dict() for key, found in self.estimates().items()},
            "auc": self.auc,
            "heterogeneity": {key: asdict(each) for key, each in self.heterogeneity.items()},
            "correlation": self.correlation,
            "deeks": self.deeks.to_dict(),
            "deeks_published": self.deeks_published.to_dict(),
            "logits": {key: values.tolist() for key, values in self.fit._asdict().items()},
            "studies": [study.to_dict() for study in self.studies],
        }

    def __repr__(self) -> str:
        title = _("Bivariate model of {k} studies, {n:,} subjects", k=len(self.studies), n=self.n)
        lines = [title, *map(format, self.estimates().values()), self.deeks._line()]
        return with_cautions("\n".join(lines), self.cautions)

    def _charts(self) -> Charts:
        from rocwise.analyses.meta.charts import CHARTS

        return CHARTS


@may_need_polars
def meta_analysis(
    tp: Any,
    fp: Any,
    fn: Any,
    tn: Any,
    *,
    study: Any = None,
    pooling: Pooling = "binomial",
    ci: Limits = "t",
    level: float = 0.95,
    data: Any = None,
) -> MetaAnalysis:
    """Pool the 2x2 tables of three or more studies by the bivariate random-effects model.

    Parameters
    ----------
    tp, fp, fn, tn, study
        The counts and the name of each study; with ``data``, the names of those columns.
    pooling
        ``"binomial"`` fits the counts themselves. ``"normal"`` is Reitsma's approximation, which
        adds 0.5 to a table with an empty cell and is biased towards 50% in small studies.
    ci
        ``"t"`` has two degrees of freedom fewer than there are studies, and at least two.
        ``"wald"`` gives the normal limits of most programs, which are too narrow for few studies.

    Returns
    -------
    MetaAnalysis

    References
    ----------
    Chu and Cole (2006). Journal of Clinical Epidemiology 59, 1331-1332.
    Reitsma and others (2005). Journal of Clinical Epidemiology 58, 982-990.

    Examples
    --------
    >>> found = meta_analysis([45, 80, 18], [10, 20, 4], [5, 20, 2], [90, 180, 36])
    >>> round(found.specificity, 3)  # as in each of the three
    0.9
    """
    check_choice("pooling", pooling, get_args(Pooling))
    check_choice("ci", ci, get_args(Limits))
    check_proportion("level", level)
    columns = Columns(data, tp, fp, fn, tn, study)
    given = list(map(columns.numbers, (tp, fp, fn, tn), CELLS))
    named = columns.labels(study, "study")
    check_aligned(*given, named)
    counts = list(map(as_numbers, given, CELLS))
    labels = None if named is None else as_labels(named, "study")
    check_lengths([(each.name, len(each)) for each in (*counts, labels) if each is not None])
    places = range(1, len(counts[0]) + 1)
    check_studies(counts, labels, columns.table.row_numbers.tolist() if columns.table else places)
    names = places if labels is None else [labels.values[code] for code in labels.codes]
    studies = tuple(
        replace(two_by_two(**dict(zip(CELLS, cells, strict=True)), level=level), name=str(name))
        for name, cells in zip(names, as_cells(counts).T.tolist(), strict=True)
    )
    df = max(len(studies) - 2, 2) if ci == "t" else math.inf
    return MetaAnalysis(studies, _fit(studies, pooling), pooling, df, level, frame_kind(data, tp))


def _sides(studies: tuple[TwoByTwo, ...]) -> tuple[Floats, Floats]:
    tp, fp, tn, fn = np.transpose([study.counts.cells for study in studies])
    return np.array([tp, tn]), np.array([tp + fn, tn + fp])


def _fit(studies: tuple[TwoByTwo, ...], pooling: Pooling, penalised: bool = False) -> compute.Fit:
    right, size = _sides(studies)
    if pooling == "normal":
        return compute.fit_normal(right, size, penalised)
    for key, is_extreme in zip(POOLED, ((right == 0) | (right == size)).all(axis=1), strict=False):
        if is_extreme:
            raise UndefinedError(
                "{rate} is 0% or 100% in every study, so the binomial model has no estimate. "
                "Reitsma's model adds 0.5 to the cells, and gives a cautious one: use {option}.",
                rate=Message(RATES[key].label),
                option=Option("pooling", "normal"),
                about="pooling",
            )
    return compute.fit_binomial(right, size, penalised)
