"""The tables, figures and sentences of covariate adjustment."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

from rocwise.analyses.adjusted.references import FARAGGI_2003, JANES_2009, TOSTESON_1988
from rocwise.analyses.adjusted.spec import ADJUSTED, Adjusted, AdjustOptions
from rocwise.charts.items import PlotItem, apart, text_of
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Number, Table
from rocwise.document.prose import clauses, percent, sentences, series
from rocwise.i18n import N_, _
from rocwise.study.chapter import Chapter, FigureKind, Heading, Item, Topic
from rocwise.study.figures import drawn
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, Row, table

Found = list[tuple[Result, Adjusted]]
_BESIDE = N_("The covariate-adjusted ROC curve beside the unadjusted one.")
_ALONG = N_(
    "The AUC with its confidence interval, by the covariates. Along a numeric covariate the "
    "cut-off is drawn too, with any others at their median or commonest value."
)
_BY_STRATUM = N_("The AUC in each stratum and the adjusted AUC, with confidence intervals.")
_MOST_DRAWN = 4
_DOUBTS = {
    "ties": N_("Many negative subjects shared the lowest or highest value of {names}"),
    "skew": N_("The residuals of {names} were strongly skewed"),
    "pattern": N_("The residuals of {names} still depended on the covariates"),
}
_REMEDIES = {
    "raw": N_(
        "{doubt}, but the linear model was kept, because a better fitting one changed the "
        "adjusted AUC by at most {most:g}."
    ),
    "log": N_("{doubt}, so the natural logarithm was regressed instead."),
    "ranks": N_("{doubt}, so an ordinal regression was used instead."),
}
_ASKED = {
    "log": N_("The natural logarithm of each score was regressed."),
    "ranks": N_("Each score was regressed by an ordinal model."),
}
_SPECIFIC = {
    "raw": N_("a linear model of {names}"),
    "log": N_("a linear model of the logarithm of {names}"),
    "ranks": N_("an ordinal regression of {names}"),
}


def _covariates(report: Report, found: Adjusted) -> str:
    return series(map(report.renamed, found.roc.covariates))


def _section(report: Report) -> Iterator[Block]:
    if found := with_part(report.overall, ADJUSTED):
        yield from (_areas(report, found), _by_covariate(report, found), _model(report, found))


def _areas(report: Report, found: Found) -> Table:
    rows = [
        (
            report.stub(result),
            {
                Column("n"): cells.count(result.n),
                Column(_("Unadjusted AUC"), report.ci): cells.estimate(result.auc),
                Column(_("Adjusted AUC"), report.ci): cells.estimate(each.auc),
            },
        )
        for result, each in found
    ]
    caption = _(
        "AUC before and after adjustment for {covariates}",
        covariates=_covariates(report, found[0][1]),
    )
    note = _(
        "AUC, area under the ROC curve; CI, confidence interval. The adjusted AUC compares each "
        "positive subject only with negative subjects who have the same covariates."
    )
    return table(_("Adjusted AUC"), caption, rows, [note], paper=True)


def _by_covariate(report: Report, found: Found) -> Table:
    rows: list[tuple[Row, Row]] = []
    for result, each in found:
        for at, auc, cutoff in each.by_covariate:
            stub = {Column(report.renamed(name), key=name): _value(v) for name, v in at.items()}
            body = {
                Column(_("AUC"), report.ci): cells.estimate(auc),
                Column(_("Cut-off")): _cutoff(each, cutoff),
            }
            rows.append((report.stub(result) | stub, body))
    first = found[0][1]
    notes = [
        _(
            "Each cut-off gives a specificity of {share} among negative subjects with those "
            "covariates.",
            share=percent(first.specificity),
        )
    ]
    if first.roc.method == "linear":
        notes += _specific_models(report, found)
        notes.append(
            _("A numeric covariate is shown at its 10th, 25th, 50th, 75th and 90th centiles.")
        )
    caption = _("AUC and cut-off by {covariates}", covariates=_covariates(report, first))
    return table(_("By covariate"), caption, rows, [sentences(notes)], asked=True)


def _value(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _cutoff(found: Adjusted, cutoff: float) -> Cell:
    """Unless it comes from a line, a cut-off is an observed score, and keeps all its digits."""
    curve, sign = found.roc.crude, "<" if found.roc.crude.lower else ">"
    if found.roc.specific_scale not in ("raw", "log"):
        return Number(cutoff, f"{sign} {curve.reading.words.get(cutoff, f'{cutoff:.7g}')}")
    return Number(cutoff, f"{sign} {float(f'{cutoff:.4g}'):.10g}")


def _model(report: Report, found: Found) -> Table:
    rows = []
    for result, each in found:
        terms = {
            _("Intercept") if k == "intercept" else k: v for k, v in each.roc.coefficients.items()
        }
        if each.roc.residual_sd is not None:
            terms[_("Residual SD")] = each.roc.residual_sd
        for term, value in terms.items():
            cell = Number(value, f"{value:.4g}")
            rows.append(
                (report.stub(result) | {Column(_("Term")): term}, {Column(_("Estimate")): cell})
            )
    caption = _("The linear model of each score among the negative subjects")
    notes = [
        report.scoped(group, _("For {names}, the natural logarithm was modelled.", names=names))
        for group, scale, names in _alike(report, found, attrgetter("scale"))
        if scale == "log"
    ]
    return table(_("Adjustment model"), caption, rows, notes)


def _alike(
    report: Report, found: Found, key: Callable[[Any], Any]
) -> Iterator[tuple[Any, Any, str]]:
    """Give each set of rows, each value of a key of its curves, and the scores that have it."""
    for group in report.sets:
        names: dict[Any, list[str]] = {}
        for result, each in found:
            if result.group == group:
                names.setdefault(key(each.roc), []).append(report.spoken(result))
        yield from ((group, value, series(each)) for value, each in names.items())


def _scales(report: Report, found: Found) -> Iterator[str]:
    """Say which scores were not regressed as they are, and why."""
    if (asked := report.options.of(AdjustOptions).scale) in _ASKED:
        yield _(_ASKED[asked])
    elif asked == "auto":
        yield _(
            "We checked each fit for ties, skewness and dependence of the residuals on the "
            "covariates."
        )
        for group, (doubt, scale), names in _alike(report, found, attrgetter("doubt", "scale")):
            if doubt:
                why, most = _(_DOUBTS[doubt], names=names), found[0][1].roc.most_change
                yield report.scoped(group, _(_REMEDIES[scale], doubt=why, most=most))
    yield from _specific_models(report, found)
    scales = {each.roc.specific_scale for _result, each in found}
    if scales - {"ranks"}:
        yield _(
            "The linear models' residuals were taken as observed rather than as normal {cited}.",
            cited=report.cite(FARAGGI_2003),
        )
    if "ranks" in scales:
        yield _(
            "The ordinal regression was a probit model of the ranks, with covariate effects on "
            "location and spread {cited}, to which we added squared terms and weak priors.",
            cited=report.cite(TOSTESON_1988),
        )


def _specific_models(report: Report, found: Found) -> Iterator[str]:
    alike = _alike(report, found, attrgetter("specific_scale"))
    for group, each in groupby(alike, itemgetter(0)):
        models = clauses(_(_SPECIFIC[scale], names=names) for _group, scale, names in each)
        text = _(
            "The AUC and the cut-off at given covariates came from {models}, fitted in each class.",
            models=models,
        )
        yield report.scoped(group, text)


def _figures(report: Report) -> dict[str, FigureKind]:
    options = report.options.of(AdjustOptions)
    if not (found := with_part(drawn(report.findings), ADJUSTED) if options.adjust else []):
        return {}
    from rocwise.analyses.adjusted.charts import beside_crude, by_covariate

    items = [
        PlotItem(
            each.roc,
            text_of(report.shown_as(r.name)),
            0,
            options.level,
            {"auc": each.auc, "crude": r.measures["auc"]},
        )
        for r, each in found
    ]
    along = apart(
        partial(by_covariate, specificity=options.adjust_specificity, ci=options.adjusted_ci)
    )
    caption = _BY_STRATUM if found[0][1].roc.method == "strata" else _ALONG
    rank = 21 if len(items) <= _MOST_DRAWN else None
    return {
        "adjusted": FigureKind(
            "adjusted",
            _BESIDE,
            partial(apart(beside_crude), items),
            20,
            explain_marks=False,
            paper=True,
        ),
        "by-covariate": FigureKind(
            "adjusted", caption, partial(along, items), rank, explain_marks=False
        ),
    }


def _methods(report: Report) -> Iterator[str]:
    if not (found := with_part(report.overall, ADJUSTED)):
        return
    first = found[0][1]
    fields = {"covariates": _covariates(report, first), "cited": report.cite(JANES_2009)}
    if first.roc.method == "strata":
        yield _(
            "ROC curves were adjusted for {covariates} by placing each positive subject among the "
            "negative subjects of the same stratum {cited}.",
            **fields,
        )
    else:
        yield _(
            "ROC curves were adjusted for {covariates} by regressing the score linearly on the "
            "covariates among the negative subjects and ranking the residuals {cited}.",
            **fields,
        )
        yield from _scales(report, found)
    yield _(
        "The standard error of the adjusted AUC came from its influence function, which allows for "
        "the estimated adjustment, in place of the bootstrap."
    )
    if report.options.ci != "bootstrap":
        yield _("Its interval was then formed as for the unadjusted AUC.")


def _told(report: Report, result: Result) -> Iterator[str]:
    if (found := result.get(ADJUSTED)) is None:
        return
    text = _(
        "After adjustment for {covariates}, the AUC of {name} was {adjusted}, against {crude} "
        "without adjustment.",
        covariates=_covariates(report, found),
        name=report.spoken(result),
        adjusted=report.phrase(found.auc),
        crude=cells.estimate(result.auc, limits=False),
    )
    yield report.citing(text, _("Adjusted AUC"), "adjusted")
    points = [point for point in found.by_covariate if point[1] is not None]
    if len({f"{auc.value:.3f}" for _at, auc, _cut in points if auc is not None}) > 1:
        ends = [end(points, key=lambda point: point[1]) for end in (min, max)]  # type: ignore[arg-type, return-value]
        low, high = (
            _(
                "{value} at {point}",
                value=cells.estimate(auc, limits=False),
                point=_point(report, at),
            )
            for at, auc, _cut in ends
        )
        text = _(
            "At the tabulated values of the covariates, the AUC of {name} ranged from {low} to "
            "{high}.",
            name=report.spoken(result),
            low=low,
            high=high,
        )
        yield report.citing(text, _("By covariate"))


def _point(report: Report, at: Mapping[str, Any]) -> str:
    return series(f"{report.renamed(name)} = {_value(value)}" for name, value in at.items())


CHAPTER = Chapter(
    sections={Heading("adjusted", N_("Adjustment for covariates"), topic=Topic.GROUPS): _section},
    figures=_figures,
    methods={Topic.GROUPS: _methods},
    about_score={Topic.GROUPS: _told},
    checklist=lambda report: {Item.VARIABILITY: report.see(_("By covariate"))},
)
