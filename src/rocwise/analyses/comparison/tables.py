"""The tables of the tests between scores, and between groups."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rocwise.analyses.comparison.result import Contrast, Overall
from rocwise.analyses.comparison.spec import COMPARISONS, OMNIBUS
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Items, Number, Table
from rocwise.document.prose import about, bracketed, heading, sentences, series
from rocwise.i18n import Listing, _
from rocwise.results.comparison import Comparison, null_difference
from rocwise.results.estimate import Estimate
from rocwise.study.findings import Result
from rocwise.study.wording import Report, Row, table

_MOST_CROSSINGS = 12


def contrasts_of(report: Report) -> Sequence[Contrast]:
    return report.findings.get(COMPARISONS) or ()


def omnibus_tests(report: Report) -> Sequence[Overall]:
    return report.findings.get(OMNIBUS) or ()


def section(report: Report) -> Iterator[Block]:
    contrasts = [c for c in contrasts_of(report) if c.first.group.by is None]
    yield from tables(report, [c for c in contrasts if c.second.group.by is None])
    crossings = [
        about(c.first.group, c.dominance.summary)
        for c in contrasts
        if c.dominance and c.dominance.crossings
    ]
    if 0 < len(crossings) <= _MOST_CROSSINGS:
        yield Items([sentences([text]) for text in crossings], detail=Detail.DOCUMENT)


def tables(report: Report, contrasts: Sequence[Contrast]) -> Iterator[Table]:
    """Give a table for each measure compared, between scores and between groups apart."""
    kinds: dict[tuple[str, str, str], list[Contrast]] = {}
    for contrast in contrasts:
        key = (
            contrast.between,
            contrast.metric,
            report.measure(contrast.metric, contrast.comparison.first),
        )
        kinds.setdefault(key, []).append(contrast)
    for (between, metric, name), alike in kinds.items():
        rows = [(_stub(report, contrast), _cells(report, contrast)) for contrast in alike]
        groups = {contrast.first.group for contrast in alike}
        notes = [
            _omnibus(report, overall)
            for overall in omnibus_tests(report)
            if (overall.between, overall.metric) == (between, metric)
            and overall.results[0].group in groups
        ]
        if between == "scores":
            caption = _("Pairwise comparisons: {measure}", measure=name)
        else:
            caption = _("Comparisons between groups: {measure}", measure=name)
        yield table(_("Comparisons"), caption, rows, [_tests(alike), *notes], paper=True)


def sides(contrast: Contrast, name: Callable[[Result], str]) -> tuple[str, str]:
    """Name the two scores compared, or the two subgroups."""
    first, second = contrast.first, contrast.second
    if contrast.between == "scores":
        return name(first), name(second)
    return str(first.group.by), str(second.group.by)


def compared(report: Report, overall: Overall) -> Estimate:
    """Give one of the estimates that an overall test compared."""
    contrasts = contrasts_of(report)
    return next(
        c.comparison.first
        for c in contrasts
        if c.metric == overall.metric and c.first is overall.results[0]
    )


def _stub(report: Report, contrast: Contrast) -> Row:
    stub = report.stub(contrast.first)
    other = report.stub(contrast.second)
    shared = {column: cell for column, cell in stub.items() if other.get(column) == cell}
    first, second = sides(contrast, report.name)
    return shared | {Column(_("Comparison")): _("{first} vs {second}", first=first, second=second)}


def _cells(report: Report, contrast: Contrast) -> Row:
    found = contrast.comparison
    title = _("Difference in AUC") if contrast.metric == "venkatraman" else _("Difference")
    row: dict[Column, Cell] = {
        Column(_("First"), detail=Detail.WORKBOOK): cells.measure(found.first.value),
        Column(_("Second"), detail=Detail.WORKBOOK): cells.measure(found.second.value),
        Column("n", detail=Detail.WORKBOOK): cells.count(found.n),
        Column(title, report.ci): difference(found, found.difference),
        Column(_("Statistic"), detail=Detail.DOCUMENT): cells.measure(found.statistic),
        Column(_("p")): cells.p_value(found.p_value, found.alpha),
    }
    if contrast.p_holm is not None:
        row[Column(_("Holm-adjusted p"))] = cells.p_value(contrast.p_holm, found.alpha)
        if limits := interval(found):
            row[Column(_("Holm-adjusted interval"), detail=Detail.DOCUMENT)] = limits
    return row


def difference(found: Comparison, estimate: Estimate) -> Cell:
    """Give a difference with the decimals that tell its limits from the null of the test."""
    null, ends = null_difference(found.margin, found.alternative), (estimate.low, estimate.high)
    apart = [end for end in ends if end is not None and end != null]
    enough = (d for d in range(estimate.decimals, 9) if all(round(x, d) != null for x in apart))
    return cells.measure(estimate.value, "", *ends, decimals=next(enough, estimate.decimals))


def interval(found: Comparison) -> str:
    """Write the interval that goes with the verdict, with its level."""
    estimate = found.difference if found.difference_adjusted is None else found.difference_adjusted
    cell = difference(found, estimate)
    if not (isinstance(cell, Number) and cell.limits):
        return ""
    level = f"{round(estimate.level * 100, 2):g}%"
    return f"{level} CI {cell.limits}"


def _tests(contrasts: Sequence[Contrast]) -> str:
    tests = series(dict.fromkeys(str(contrast.comparison.test) for contrast in contrasts))
    note = _(
        "{tests}; the difference is the first minus the second.",
        tests=heading(tests),
    )
    first = contrasts[0]
    at_cutoff = first.metric in ("sensitivity", "specificity", "accuracy") and first.first.cutoffs
    where = _("Each score is taken at its first cut-off.") if at_cutoff else ""
    return sentences([note, where, hypothesis(first)])


def hypothesis(contrast: Contrast) -> str:
    """State the alternative and its level, if it is not the usual one."""
    found = contrast.comparison
    if found.alternative == "two-sided":
        return ""
    if found.margin:
        aim = _(
            "The test is one-sided, for non-inferiority of the first with a margin of {margin:g}.",
            margin=found.margin,
        )
    elif found.alternative == "greater":
        aim = _("The test is one-sided, for the first being greater.")
    else:
        aim = _("The test is one-sided, for the first being smaller.")
    level = _(
        "Its significance level is {alpha:g}, which matches the two-sided {level:g}% interval.",
        alpha=found.alpha,
        level=found.difference.level * 100,
    )
    return sentences([aim, level])


def _omnibus(report: Report, overall: Overall) -> str:
    first = overall.results[0]
    subject = (
        [first.group.split, report.name(first)] if overall.between == "groups" else [first.group]
    )
    text = _("{text}.", text=outcome(overall.test))
    return about(str(Listing(filter(None, subject))), text)


def outcome(test: Any) -> str:
    """Write the result of a test."""
    return bracketed(cells.p_phrase(test.p_value), str(test.test))
