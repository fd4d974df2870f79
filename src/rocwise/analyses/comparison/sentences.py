"""The tests in prose. A sentence states what was measured and claims no more than the test."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rocwise.analyses.comparison import tables as comparisons
from rocwise.analyses.comparison.result import Contrast, Overall
from rocwise.analyses.comparison.tables import contrasts_of, hypothesis, omnibus_tests
from rocwise.document import cells
from rocwise.document.outline import Number
from rocwise.document.prose import bracketed, clauses, series
from rocwise.i18n import N_, Message, _
from rocwise.inference.references import HOLM_1979
from rocwise.results.comparison import significance_level
from rocwise.study.findings import Group, Result
from rocwise.study.wording import MOST_TOLD, Report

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
        tests.setdefault((each.between, each.comparison.test), {})[measure] = None
    for (between, test), measures in tests.items():
        fields = {"measure": series(measures), "test": report.named(test)}
        if between == "scores":
            yield _("Differences in {measure} were assessed with {test}.", **fields)
        else:
            yield _("Subgroup differences in {measure} were assessed with {test}.", **fields)
    if omnibus_tests(report):
        yield _("A Wald test assessed the overall difference.")
    if any(each.p_holm is not None for each in contrasts):
        cited = report.cite(HOLM_1979)
        yield _("Pairwise p values were adjusted by Holm's method {cited}.", cited=cited)
        yield _("Each adjusted interval has the level of the step that decided its pair.")
    if contrasts:
        usual = _(
            "Tests were two-sided, and p < {alpha:g} was considered significant.",
            alpha=contrasts[0].comparison.alpha,
        )
        yield hypothesis(contrasts[0]) or usual


def about_set(report: Report, group: Group) -> Iterator[str]:
    """Tell the tests between the scores of one set of rows."""
    yield from (_overall(report, o) for o in omnibus_tests(report) if o.results[0].group == group)
    yield from _contrasts(report, within(report, group))


def within(report: Report, group: Group) -> list[Contrast]:
    """Give the comparisons between the scores of one group."""
    return [c for c in contrasts_of(report) if c.first.group == c.second.group == group]


def about_subgroups(report: Report) -> Iterator[str]:
    """Tell the tests between the subgroups of the leading set: overall ones if there are any."""
    leading = next(iter(report.findings.groups), None)

    def leads(result: Result) -> bool:
        return result.group.by is not None and replace(result.group, by=None) == leading

    overall = [_overall(report, each) for each in omnibus_tests(report) if leads(each.results[0])]
    yield from overall or _contrasts(report, [c for c in contrasts_of(report) if leads(c.first)])


def _overall(report: Report, overall: Overall) -> str:
    first, p = overall.results[0], overall.test.p_value
    measure = report.measure(overall.metric, comparisons.compared(report, overall))
    if overall.between == "groups":
        measure = _("{measure} of {name}", measure=measure, name=report.spoken(first))
        among = _("the subgroups")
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


def _contrasts(report: Report, contrasts: Sequence[Contrast]) -> Iterator[str]:
    if len(contrasts) <= MOST_TOLD:
        yield from (_contrast(report, contrast) for contrast in contrasts)
    else:
        yield verdict(report, contrasts)


def verdict(report: Report, contrasts: Sequence[Contrast]) -> str:
    """Sum up some comparisons in one sentence."""
    if len(contrasts) < 2:
        return _contrast(report, contrasts[0]) if contrasts else ""
    tests = [contrast.comparison for contrast in contrasts]
    counts = {"k": sum(t.significant for t in tests), "n": len(tests), "alpha": tests[0].alpha}
    if any(contrast.p_holm is not None for contrast in contrasts):
        return _(
            "After Holm's adjustment, {k} of the {n} pairwise comparisons reached p < {alpha:g}.",
            **counts,
        )
    return _("Of the {n} comparisons, {k} reached p < {alpha:g}.", **counts)


def _contrast(report: Report, contrast: Contrast) -> str:
    found, significant = contrast.comparison, contrast.comparison.significant
    first, second = comparisons.sides(contrast, report.spoken)
    measure = report.measure(contrast.metric, found.first)
    if contrast.between == "groups":
        measure = _("{measure} of {name}", measure=measure, name=report.spoken(contrast.first))
    if found.p_value is None:
        form = N_("The difference in {measure} between {first} and {second} could not be tested")
    elif found.margin or contrast.metric == "venkatraman":
        form = _VERDICTS[significant, "margin" if found.margin else "curve"]
    else:
        either_way = significant or found.alternative == "two-sided"
        form = _VERDICTS[significant, "two-sided" if either_way else "one-sided"]
    lower = found.difference.value < 0 if significant else found.alternative == "less"
    side = _("lower") if lower else _("higher")
    claim = _(form, first=first, second=second, measure=measure, side=side)
    return _("{text}.", text=bracketed(claim, clauses(_evidence(contrast))))


def _evidence(contrast: Contrast) -> Iterator[str]:
    """Give the one interval and the one p-value on which the verdict rests."""
    found = contrast.comparison
    difference = comparisons.difference(found, found.difference)
    if isinstance(difference, Number) and contrast.metric != "venkatraman":
        yield _("difference {value}", value=difference.text)
        yield from filter(None, [comparisons.interval(found)])
    if found.margin:
        yield _("margin {margin:g}", margin=found.margin)
    if contrast.p_holm is None:
        p = cells.p_phrase(found.p_value, found.alpha)
    else:
        p = _("Holm-adjusted {p}", p=cells.p_phrase(contrast.p_holm, found.alpha))
    one_sided = _("one-sided {p} at α = {alpha:g}", p=p, alpha=found.alpha)
    yield p if found.alternative == "two-sided" else one_sided
