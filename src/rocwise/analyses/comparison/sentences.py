"""The tests in prose. A sentence states what was measured and claims no more than the test."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rocwise.analyses.comparison import tables as comparisons
from rocwise.analyses.comparison.result import LESS_IS_BETTER, Contrast, Overall
from rocwise.analyses.comparison.tables import contrasts_of, hypothesis, omnibus_tests
from rocwise.document import cells
from rocwise.document.outline import Number
from rocwise.document.prose import bracketed, clauses, series
from rocwise.i18n import N_, Listing, Message, _
from rocwise.inference.references import HOLM_1979, ZOU_2008
from rocwise.measures.cutoffs.report import with_unit
from rocwise.results.comparison import Comparison, significance_level
from rocwise.study.findings import Group, Result
from rocwise.study.wording import MOST_TOLD, Report

_WIDENED = "{test}, widened"  # a label that goes on to give a reason is explained by its analysis

# Whether a test was significant, and of what, decide how its result is put.
_VERDICTS = {
    (True, "two-sided"): N_("The {measure} was significantly {side} for {first} than for {second}"),
    (False, "two-sided"): N_(
        "The {measure} did not differ significantly between {first} and {second}"
    ),
    (False, "one-sided"): N_(
        "The {measure} was not significantly {side} for {first} than for {second}"
    ),
    (True, "margin"): N_("In {measure}, {first} was non-inferior to {second}"),
    (False, "margin"): N_("In {measure}, {first} was not shown to be non-inferior to {second}"),
    (True, "curve"): N_("The ROC curves of {first} and {second} differed significantly"),
    (False, "curve"): N_("The ROC curves of {first} and {second} did not differ significantly"),
}


def methods(report: Report) -> Iterator[str]:
    contrasts = contrasts_of(report)
    tests: dict[tuple[str, Message], dict[str, None]] = {}
    for each in contrasts:
        measure = report.measure(each.metric, each.comparison.first)
        tests.setdefault((each.between, _unwidened(each.comparison.test)), {})[measure] = None
    for (between, test), measures in tests.items():
        fields = {"measure": series(measures), "test": report.named(test)}
        if between == "scores":
            yield _("Differences in {measure} were assessed with {test}.", **fields)
        else:
            yield _("Subgroup differences in {measure} were assessed with {test}.", **fields)
    if any(each.comparison.test.template == _WIDENED for each in contrasts):
        yield _(
            "Where an estimate was high for its sample, we widened the interval of a difference by "
            "combining the limits of both estimates {cited}, and derived the p value from it.",
            cited=report.cite(ZOU_2008),
        )
    own = (c.comparison.difference.interval.method for c in contrasts if not _follows_test(c))
    if named := report.all_named(filter(None, own)):
        yield _("Intervals for the differences used {methods}.", methods=named)
    if named := report.all_named(overall.test.test for overall in omnibus_tests(report)):
        yield _("The overall difference was assessed with {test}.", test=named)
    if any(each.p_holm is not None for each in contrasts):
        cited = report.cite(HOLM_1979)
        yield _("Pairwise p values were adjusted by Holm's method {cited}.", cited=cited)
    if any(comparisons.is_adjusted(report, each) for each in contrasts):
        yield _("Each adjusted interval has the level of the step that decided its pair.")
    if contrasts:
        usual = _(
            "Tests were two-sided, and p < {alpha:g} was considered significant.",
            alpha=contrasts[0].comparison.alpha,
        )
        yield hypothesis(contrasts[0]) or usual


def _unwidened(test: Message) -> Message:
    inner = test.fields.get("test")
    return inner if isinstance(inner, Message) and test.template.startswith(_WIDENED) else test


def _follows_test(contrast: Contrast) -> bool:
    """Tell whether the interval of a difference needs no name beyond that of its test."""
    return contrast.comparison.difference.method in ("Wald", "combined from both intervals")


def about_set(report: Report, group: Group) -> Iterator[str]:
    """Tell the tests between the scores of one set of rows, measure by measure."""
    by_metric: dict[str, list[Contrast]] = {}
    for contrast in contrasts_of(report):
        if contrast.first.group == contrast.second.group == group:
            by_metric.setdefault(contrast.metric, []).append(contrast)
    for at, (metric, contrasts) in enumerate(by_metric.items()):
        overall = [o for o in omnibus_tests(report) if o.metric == metric]
        texts = [_overall(report, each) for each in overall if each.results[0].group == group]
        first, *others = [*texts, *_between_scores(report, contrasts)]
        yield first if at else report.citing(first, _("Comparisons"))
        yield from others


def _between_scores(report: Report, contrasts: Sequence[Contrast]) -> Iterator[str]:
    """Lead with a fitted model, or else with the best score; of many others, name the winners."""
    values = {id(c.first): (c.first, c.comparison.first) for c in contrasts}
    values |= {id(c.second): (c.second, c.comparison.second) for c in contrasts}
    sign = -1 if contrasts[0].metric in LESS_IS_BETTER else 1
    lead, found = max(values.values(), key=lambda each: (each[0].fitted, sign * each[1].value))
    own = [c for c in contrasts if c.first is lead or c.second is lead]
    others = [c for c in contrasts if c.first is not lead and c.second is not lead]
    if others and not lead.fitted and contrasts[0].metric != "venkatraman":
        yield _(
            "Of those compared, {name} had the best observed {measure}.",
            name=report.spoken(lead),
            measure=report.measure(contrasts[0].metric, found),
        )
    if len(own) <= MOST_TOLD:
        yield from (_contrast(report, contrast) for contrast in own)
    else:
        form = N_(
            "Of the {n} comparisons of {measure} with {name}, {k} reached significance{pairs}."
        )
        yield _counted(report, own, form, name=report.spoken(lead))
    if len(others) == 1:
        yield _contrast(report, others[0])
    elif others:
        form = N_("Of the other {n} comparisons of {measure}, {k} reached significance{pairs}.")
        yield _counted(report, others, form)


def _counted(report: Report, contrasts: Sequence[Contrast], form: str, **fields: str) -> str:
    """Count the significant comparisons, and say which they are."""
    pairs = []
    for contrast in (each for each in contrasts if each.comparison.significant):
        first, second = comparisons.sides(contrast, report.spoken)
        if contrast.comparison.margin or contrast.metric == "venkatraman":
            pairs.append(_("{first} vs {second}", first=first, second=second))
        else:
            sign = ">" if contrast.comparison.difference.value > 0 else "<"
            pairs.append(f"{first} {sign} {second}")
    measure = report.measure(contrasts[0].metric, contrasts[0].comparison.first)
    named = bracketed("", str(Listing(pairs, most=MOST_TOLD)))
    return _(form, measure=measure, k=len(pairs), n=len(contrasts), pairs=named, **fields)


def about_subgroups(report: Report) -> Iterator[str]:
    """Tell the tests between subgroups, set by set: overall ones if there are any."""
    tables = _("Subgroups"), _("Between groups")
    for at, group in enumerate(report.sets):

        def is_here(result: Result, group: Group = group) -> bool:
            return result.group.by is not None and replace(result.group, by=None) == group

        texts = [_overall(report, o) for o in omnibus_tests(report) if is_here(o.results[0])]
        texts = texts or [_contrast(report, c) for c in contrasts_of(report) if is_here(c.first)]
        for place, text in enumerate(texts[:MOST_TOLD]):
            yield report.scoped(group, text if at or place else report.citing(text, *tables))
        if len(texts) > MOST_TOLD and (table := report.see(_("Between groups"))):
            yield report.scoped(group, _("The other tests are in {table}.", table=table))


def _by(report: Report) -> str:
    return report.renamed(report.findings.columns["by"])


def _overall(report: Report, overall: Overall) -> str:
    first, p = overall.results[0], overall.test.p_value
    measure = report.measure(overall.metric, comparisons.compared(report, overall))
    if overall.between == "groups":
        measure = _("{measure} of {name}", measure=measure, name=report.spoken(first))
        among = _("the subgroups of {name}", name=_by(report))
    else:
        among = series(map(report.spoken, overall.results[:MOST_TOLD]))
        among = (
            among if len(overall.results) <= MOST_TOLD else _("{n} scores", n=len(overall.results))
        )
    alpha = significance_level(report.options.level)
    fields = {"measure": measure, "among": among, "p": cells.p_phrase(p, alpha)}
    if p is not None and p < alpha:
        return _("Overall, the {measure} differed among {among} ({p}).", **fields)
    return _("Overall, the {measure} did not differ significantly among {among} ({p}).", **fields)


def _contrast(report: Report, contrast: Contrast) -> str:
    found = contrast.comparison
    first, second = comparisons.sides(contrast, report.spoken)
    measure = report.measure(contrast.metric, found.first)
    if contrast.between == "groups":
        measure = _("{measure} of {name}", measure=measure, name=report.spoken(contrast.first))
        first, second = (f"{_by(report)} = {value}" for value in (first, second))
    said = claim(found, first, second, measure, contrast.metric)
    return _("{text}.", text=bracketed(said, clauses(_evidence(report, contrast))))


def claim(found: Comparison, first: str, second: str, measure: str, metric: str) -> str:
    """Put the verdict of a test into words, without its numbers."""
    significant = found.significant
    if found.p_value is None:
        form = N_("The difference in {measure} between {first} and {second} could not be tested")
    elif found.margin or metric == "venkatraman":
        form = _VERDICTS[significant, "margin" if found.margin else "curve"]
    else:
        either_way = significant or found.alternative == "two-sided"
        form = _VERDICTS[significant, "two-sided" if either_way else "one-sided"]
    lower = found.difference.value < 0 if significant else found.alternative == "less"
    side = _("lower") if lower else _("higher")
    return _(form, first=first, second=second, measure=measure, side=side)


def _evidence(report: Report, contrast: Contrast) -> Iterator[str]:
    """Give the one interval and the one p-value on which the verdict rests."""
    found, metric = contrast.comparison, contrast.metric
    difference = comparisons.difference(contrast, comparisons.printed(report, contrast))
    is_plain = contrast.p_holm is not None and report.options.standard
    if comparisons.at_cutoffs(contrast):
        cutoffs = (with_unit(report, result, result.cutoffs[0]) for result in contrast.about)
        yield _("at cut-offs of {cutoffs}", cutoffs=series(cutoffs))
    if contrast.between == "groups" or comparisons.on_fewer(contrast):
        first, second = (
            cells.estimate(e, metric, limits=False) for e in (found.first, found.second)
        )
        yield _("{first} against {second}", first=first, second=second)
    if comparisons.on_fewer(contrast):
        yield _("in the {n:,} subjects with every score", n=found.n)
    if isinstance(difference, Number) and metric != "venkatraman":
        value = difference.text
        if comparisons.in_points(metric):
            value = _("{value} percentage points", value=value)
        yield _("difference {value}", value=value)
        if limits := comparisons.interval(report, contrast):
            yield _("unadjusted {limits}", limits=limits) if is_plain else limits
    if is_plain:
        yield cells.p_phrase(found.p_value, found.alpha)
    if found.margin:
        yield _("margin {margin}", margin=comparisons.margin(contrast))
    if contrast.p_holm is None:
        p = cells.p_phrase(found.p_value, found.alpha)
    else:
        p = _("Holm-adjusted {p}", p=cells.p_phrase(contrast.p_holm, found.alpha))
    one_sided = _("one-sided {p} at α = {alpha:g}", p=p, alpha=found.alpha)
    yield p if found.alternative == "two-sided" else one_sided
