"""The tables, figures and sentences of a meta-analysis."""

from collections.abc import Callable, Iterator
from functools import partial

from rocwise.analyses.meta import charts
from rocwise.analyses.meta.references import (
    CHU_2006,
    CHUNG_2015,
    HARBORD_2007,
    REITSMA_2005,
    ZHOU_2014,
)
from rocwise.analyses.meta.spec import META
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Paragraph
from rocwise.document.prose import sentences
from rocwise.i18n import N_, _
from rocwise.results.chart import Chart
from rocwise.study.chapter import Chapter, FigureKind, Heading, Topic
from rocwise.study.wording import Report, Row, table

POOLING = Heading("meta", N_("Meta-analysis"), topic=Topic.POOLING)
_RATES = ("sensitivity", "specificity")


def _section(report: Report) -> Iterator[Block]:
    if (found := report.findings.get(META)) is None:
        return
    rows: list[tuple[Row, Row]] = []
    for study in found.studies:
        counts = {"TP": study.tp, "FP": study.fp, "FN": study.fn, "TN": study.tn}
        row: dict[Column, Cell] = {Column(name): cells.count(n) for name, n in counts.items()}
        row |= report.estimates({key: study.rates[key] for key in _RATES})
        rows.append(({Column(_("Study")): study.name}, row))
    notes = [
        _("TP, true positives; FP, false positives; FN, false negatives; TN, true negatives."),
        report.methods_note([{key: found.studies[0].rates[key] for key in _RATES}]),
    ]
    yield table(_("Studies"), _("The studies included"), rows, [sentences(notes)], paper=True)

    rows, prediction = [], Column(_("{level} prediction interval", level=report.level))
    for key, pooled in found.estimates().items():
        row = {Column(_("Pooled"), report.ci): cells.estimate(pooled, key)}
        if spread := found.heterogeneity.get(key):
            row[prediction] = _range(report, key)
            row[Column("τ")] = cells.measure(spread.tau, decimals=2)
            row[Column("I²")] = cells.measure(spread.i_squared, "share")
        row.setdefault(prediction, cells.UNDEFINED)
        rows.append(({Column(_("Measure")): _(pooled.name)}, row))
    notes = [
        _("τ, the standard deviation of the logit between studies."),
        _("The prediction interval is where the true value in a new study is expected."),
        report.methods_note([found.estimates()]),
    ]
    caption = _("Pooled accuracy in {k} studies, by the bivariate model", k=len(found.studies))
    yield table(_("Pooled"), caption, rows, [sentences(notes)], paper=True)
    if report.detail == Detail.TERMINAL:  # a document has these among its results
        yield Paragraph(sentences([*_curve(report), *_funnel(report)]), asked=True)


def _range(report: Report, key: str) -> str:
    found = report.findings.get(META)
    assert found is not None
    spread = found.heterogeneity[key]
    return cells.span(*(cells.measure(end, "share") for end in (spread.low, spread.high)))


def _methods(report: Report) -> Iterator[str]:
    if (found := report.findings.get(META)) is None:
        return
    if found.pooling == "binomial":
        yield _(
            "Sensitivity and specificity were pooled with the bivariate random-effects model, "
            "fitted to the binomial counts by maximum likelihood (Laplace approximation) with no "
            "continuity correction {cited}.",
            cited=report.cite(REITSMA_2005, CHU_2006),
        )
    else:
        yield _(
            "Sensitivity and specificity were pooled with the bivariate random-effects model, "
            "fitted to their logits by restricted maximum likelihood, with 0.5 added to each cell "
            "of a study that had an empty one {cited}.",
            cited=report.cite(REITSMA_2005),
        )
    yield _("The likelihood ratios and the diagnostic odds ratio were derived from the model.")
    if report.options.standard:
        distribution = _("the normal distribution")
    else:
        distribution = _("the t distribution with {df:g} degrees of freedom", df=found.df)
    yield _(
        "The {level} confidence intervals (CI) of pooled values used {distribution} on the logit "
        "or log scale, and those of single studies {method}.",
        level=report.level,
        distribution=distribution,
        method=report.intervals([found.studies[0].sensitivity]),
    )
    yield _(
        "The summary receiver operating characteristic (ROC) curve and the confidence and "
        "prediction regions came from the same model {cited}.",
        cited=report.cite(HARBORD_2007),
    )
    yield _(
        "Heterogeneity was described by prediction intervals and by I² for binary data {cited}.",
        cited=report.cite(ZHOU_2014),
    )
    if not report.options.standard:
        yield _(
            "For the prediction intervals and region, we estimated the covariance between studies "
            "with a weak Wishart penalty, which keeps it from being singular {cited}.",
            cited=report.cite(CHUNG_2015),
        )
        yield _("Both regions had the small-sample radius of Hotelling's T².")
    yield _(
        "Asymmetry of the funnel plot was assessed with {test}, at p < {alpha:g}.",
        test=report.named(found.deeks.test),
        alpha=found.deeks_level,
    )
    if found.deeks.df != found.deeks_published.df:
        yield _(
            "Because its t distribution rejects too often for studies like these, we took its p "
            "value from {n:,} meta-analyses simulated from the fitted model.",
            n=found.deeks_simulations,
        )


def _results(report: Report) -> Iterator[str]:
    if (found := report.findings.get(META)) is None:
        return
    ill = sum(study.tp + study.fn for study in found.studies)
    included = _(
        "We included {k} studies with {n:,} subjects, of whom {positives:,} had the condition.",
        k=len(found.studies),
        n=found.n,
        positives=ill,
    )
    yield report.citing(included, _("Studies"))
    pooled = {key: report.phrase(each, key) for key, each in found.estimates().items()}
    text = N_("The pooled sensitivity was {sensitivity} and the pooled specificity {specificity}.")
    yield report.citing(_(text, **pooled), _("Pooled"), "paired-forest")
    yield _(
        "The pooled positive likelihood ratio was {lr_positive}, the negative likelihood ratio "
        "{lr_negative} and the diagnostic odds ratio {odds_ratio}.",
        **pooled,
    )
    first, second = (cells.measure(found.heterogeneity[key].i_squared, "share") for key in _RATES)
    yield _(
        "I² was {first} for sensitivity and {second} for specificity, and their {level} "
        "prediction intervals were {one} and {other}.",
        first=first,
        second=second,
        level=report.level,
        one=_range(report, "sensitivity"),
        other=_range(report, "specificity"),
    )
    yield from (report.citing(text, "sroc") for text in _curve(report))
    yield from (report.citing(text, "funnel") for text in _funnel(report))


def _curve(report: Report) -> Iterator[str]:
    if (found := report.findings.get(META)) is not None and found.auc is not None:
        yield _(
            "The correlation of logit sensitivity and logit specificity between studies was {r}, "
            "and the area under the summary ROC curve, extended beyond the studies, was {auc}.",
            r=cells.measure(found.correlation, decimals=2),
            auc=cells.measure(found.auc),
        )


def _funnel(report: Report) -> Iterator[str]:
    if (found := report.findings.get(META)) is None or (p := found.deeks.p_value) is None:
        return
    shown = cells.p_phrase(p, found.deeks_level)
    if found.deeks.df != found.deeks_published.df:
        usual = cells.p_phrase(found.deeks_published.p_value, found.deeks_level)
        shown = _("{p} by simulation; {usual} by the t distribution", p=shown, usual=usual)
    if p < found.deeks_level:
        yield _("Deeks' test indicated an asymmetric funnel plot ({p}).", p=shown)
    else:
        yield _("Deeks' test found no significant asymmetry of the funnel plot ({p}).", p=shown)


def _figures(report: Report) -> dict[str, FigureKind]:
    if (found := report.findings.get(META)) is None:
        return {}
    forest = N_(
        "The sensitivity (A) and specificity (B) of each study, with confidence intervals. The "
        "diamond and the dashed line are the pooled value."
    )
    sroc = N_(
        "The studies in ROC space, with the summary of the bivariate model. The confidence region "
        "is that of the summary point; the prediction region is where a new study's true "
        "accuracy is expected."
    )
    funnel = N_("Deeks' funnel plot. A slope means that accuracy changes with the size of a study.")
    kinds: dict[str, tuple[str, Callable[..., Chart], int]] = {
        "sroc": (sroc, charts.sroc, 1),
        "paired-forest": (forest, charts.paired_forest, 0),
        "funnel": (funnel, charts.funnel, 2),
    }
    return {
        kind: FigureKind(POOLING.key, caption, partial(build, found), rank, paper=True)
        for kind, (caption, build, rank) in kinds.items()
    }


CHAPTER = Chapter(
    sections={POOLING: _section},
    figures=_figures,
    methods={Topic.POOLING: _methods},
    about_study={Topic.POOLING: _results},
)
