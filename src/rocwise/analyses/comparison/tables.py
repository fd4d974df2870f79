"""The tables of the tests between scores, and between groups."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from rocwise.analyses.comparison.result import Contrast, Overall
from rocwise.analyses.comparison.spec import COMPARISONS, OMNIBUS
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Items, Number, Table
from rocwise.document.prose import about, bracketed, heading, sentences
from rocwise.i18n import N_, Listing, _
from rocwise.results.comparison import Comparison, null_difference, shown_difference
from rocwise.results.estimate import Estimate
from rocwise.results.method import in_prose
from rocwise.study.findings import Result
from rocwise.study.wording import Report, Row, table

_MOST_CROSSINGS, _MOST_IN_PAPER = 12, 21


def contrasts_of(report: Report) -> Sequence[Contrast]:
    return report.findings.get(COMPARISONS) or ()


def omnibus_tests(report: Report) -> Sequence[Overall]:
    return report.findings.get(OMNIBUS) or ()


def section(report: Report) -> Iterator[Block]:
    contrasts = [c for c in contrasts_of(report) if c.first.group.by is c.second.group.by is None]
    contrasts.sort(key=lambda contrast: not contrast.first.group.training)
    fits_paper = len(contrasts) <= _MOST_IN_PAPER
    if fits_paper:
        rates = [c for c in contrasts if c.first.kind == "labels" and in_points(c.metric)]
        rates = rates if len({contrast.metric for contrast in rates}) > 1 else []
        yield from tables(report, [c for c in contrasts if c not in rates], paper=True)
        yield from [_rates(report, rates)] if rates else []
    if not fits_paper or any(is_adjusted(report, contrast) for contrast in contrasts):
        yield from (replace(each, asked=not fits_paper) for each in tables(report, contrasts))
    crossings = [
        about(c.first.group, report.reworded(c.dominance.summary))
        for c in contrasts
        if c.dominance and c.dominance.crossings
    ]
    if 0 < len(crossings) <= _MOST_CROSSINGS:
        yield Items([sentences([text]) for text in crossings], detail=Detail.DOCUMENT)


def is_adjusted(report: Report, contrast: Contrast) -> bool:
    """Tell whether the paper gives the interval that goes with Holm's verdict."""
    return contrast.comparison.difference_adjusted is not None and not report.options.standard


def tables(
    report: Report, contrasts: Sequence[Contrast], *, paper: bool = False
) -> Iterator[Table]:
    """Give a table for each measure compared, between scores and between groups apart.

    In the ``paper`` each difference has one interval, that of its sentence.
    """
    kinds: dict[tuple[str, str, str], list[Contrast]] = {}
    for contrast in contrasts:
        key = (
            contrast.between,
            contrast.metric,
            report.measure(contrast.metric, contrast.comparison.first),
        )
        kinds.setdefault(key, []).append(contrast)
    for (between, metric, name), alike in kinds.items():
        adjusted = any(is_adjusted(report, contrast) for contrast in alike)
        rows = [(_stub(report, c), _cells(report, c, adjusted=paper and adjusted)) for c in alike]
        groups = {contrast.first.group for contrast in alike}
        notes = [_tests(report, alike, rows, paper)] + [
            _omnibus(report, overall)
            for overall in sorted(omnibus_tests(report), key=lambda o: o.results[0].group.held_out)
            if (overall.between, overall.metric) == (between, metric)
            and overall.results[0].group in groups
        ]
        if between == "groups":
            caption = _("Comparisons between groups: {measure}", measure=name)
        elif paper or not adjusted:
            caption = _("Pairwise comparisons: {measure}", measure=name)
        else:
            caption = _("Pairwise comparisons in full: {measure}", measure=name)
        name = _("Comparisons") if between == "scores" else _("Between groups")
        yield table(name, caption, rows, [sentences(notes)], paper=paper)


def _rates(report: Report, contrasts: Sequence[Contrast]) -> Table:
    """Give the paper one table for the several rates in which classifiers were compared."""
    adjusted, rows = any(is_adjusted(report, contrast) for contrast in contrasts), []
    for each in contrasts:
        stub = {**_stub(report, each), Column(_("Measure")): _(each.comparison.first.name)}
        row = _cells(report, each, adjusted=adjusted)
        rows.append((stub, {c: v for c, v in row.items() if c.heading != _("Statistic")}))
    caption = _("Comparison of the tests")
    notes = [_tests(report, contrasts, rows, paper=True)]
    return table(_("Comparisons"), caption, rows, notes, paper=True)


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
    first, second = sides(contrast, lambda result: report.without_unit(report.name(result)))
    pair = sentences([_("{first} vs {second}", first=first, second=second)])
    return shared | {Column(_("Comparison")): pair}


def _cells(report: Report, contrast: Contrast, *, adjusted: bool) -> Row:
    found, metric = contrast.comparison, contrast.metric
    title = _("Difference in AUC") if metric == "venkatraman" else _("Difference")
    title = _("Difference, points") if in_points(metric) else title
    detail = Detail.TERMINAL if on_fewer(contrast) else Detail.WORKBOOK
    row: dict[Column, Cell] = {
        Column(_("First"), detail=detail): cells.estimate(found.first, metric, limits=False),
        Column(_("Second"), detail=detail): cells.estimate(found.second, metric, limits=False),
        Column("n", detail=detail): cells.count(found.n),
    }
    if adjusted:  # a pair that stands alone in its set needs no adjustment
        row[Column(title, _("adjusted CI"))] = difference(contrast, shown_difference(found))
    else:
        row[Column(title, report.ci)] = difference(contrast, found.difference)
    row[Column(_("Statistic"), detail=Detail.DOCUMENT)] = cells.measure(found.statistic)
    row[Column(_("p"))] = cells.p_value(found.p_value, found.alpha)
    if contrast.p_holm is not None:
        row[Column(_("Holm p"))] = cells.p_value(contrast.p_holm, found.alpha)
    if not adjusted and is_adjusted(report, contrast) and (limits := interval(report, contrast)):
        row[Column(_("Holm-adjusted interval"), detail=Detail.DOCUMENT)] = limits
    return row


def on_fewer(contrast: Contrast) -> bool:
    """Tell whether two scores were compared on fewer subjects than one of them has."""
    return contrast.between == "scores" and contrast.comparison.n < max(r.n for r in contrast.about)


def at_cutoffs(contrast: Contrast) -> bool:
    """Tell whether two scores were compared each at its first cut-off."""
    is_rate = contrast.metric in ("sensitivity", "specificity", "accuracy")
    return is_rate and all(result.cutoffs for result in contrast.about)


def in_points(metric: str) -> bool:
    """Tell whether a measure is written as a percentage, so that its differences are points."""
    return cells.is_percentage(metric)


def difference(contrast: Contrast, estimate: Estimate) -> Cell:
    return difference_cell(contrast.comparison, estimate, contrast.metric)


def difference_cell(found: Comparison, estimate: Estimate, metric: str) -> Cell:
    """Give a difference with the decimals that tell its limits from the null of the test."""
    ends = estimate.low, estimate.high
    null = null_difference(found.margin, found.alternative)
    apart = [end for end in ends if end is not None and end != null]
    enough = (d for d in range(estimate.decimals, 9) if all(round(x, d) != null for x in apart))
    decimals = next(enough, estimate.decimals)
    if not in_points(metric):
        return cells.measure(estimate.value, "", *ends, decimals=decimals)
    low, high = (None if end is None else 100 * end for end in ends)
    return cells.measure(100 * estimate.value, "", low, high, decimals - 2)


def printed(report: Report, contrast: Contrast) -> Estimate:
    """Give the difference with the paper's interval."""
    found = contrast.comparison
    estimate = found.difference_adjusted if is_adjusted(report, contrast) else found.difference
    assert estimate is not None
    return estimate


def interval(report: Report, contrast: Contrast) -> str:
    """Write the paper's interval, with its level."""
    estimate = printed(report, contrast)
    cell = difference(contrast, estimate)
    if not (isinstance(cell, Number) and cell.limits):
        return ""
    level = f"{round(estimate.level * 100, 2):g}%"
    return f"{level} CI {cell.limits}"


def margin(contrast: Contrast) -> str:
    """Write the margin of non-inferiority on the scale of the difference."""
    value = contrast.comparison.margin or 0
    if in_points(contrast.metric):
        points = f"{100 * value:.10g}"
        form = N_("{value} percentage point") if points == "1" else N_("{value} percentage points")
        return _(form, value=points)
    return f"{value:g}"


def _named_tests(contrasts: Sequence[Contrast], stubs: Sequence[Row]) -> Iterator[str]:
    """Name the test of most rows, and then any other with the rows that it served."""
    served: dict[str, list[str]] = {}
    shared = {key for key, cell in stubs[0].items() if all(s.get(key) == cell for s in stubs)}
    for contrast, stub in zip(contrasts, stubs, strict=True):
        own = [cell for key, cell in stub.items() if key not in shared]
        row = bracketed(own[-1], str(Listing(own[:-1]))) if own else ""
        served.setdefault(str(contrast.comparison.test), []).append(row)
    usual, *others = sorted(served, key=lambda test: -len(served[test]))
    yield _("{text}.", text=heading(usual))
    for test in others:
        yield about(Listing(served[test], most=6), _("{text}.", text=test))


def _tests(
    report: Report, contrasts: Sequence[Contrast], rows: Sequence[tuple[Row, Row]], paper: bool
) -> str:
    first, notes = contrasts[0], list(_named_tests(contrasts, [stub for stub, _cells in rows]))
    if not report.is_brief:
        notes.append(_("The difference is the first minus the second."))
        if in_points(first.metric):
            notes.append(_("Points are percentage points."))
        if paper and any(is_adjusted(report, contrast) for contrast in contrasts):
            notes.append(_("Each adjusted interval has the level of its step in Holm's method."))
    if at_cutoffs(first):
        notes.append(_("Each score is taken at its first cut-off."))
    if any(map(on_fewer, contrasts)):
        notes.append(_("Scores were compared in the subjects who had all of them."))
    return sentences([*notes, hypothesis(first)])


def hypothesis(contrast: Contrast) -> str:
    """State the alternative and its level, if it is not the usual one."""
    found = contrast.comparison
    if found.alternative == "two-sided":
        return ""
    if found.margin:
        aim = _(
            "The test is one-sided, for non-inferiority of the first with a margin of {margin}.",
            margin=margin(contrast),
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
        [replace(first.group, by=None), report.name(first)]
        if overall.between == "groups"
        else [first.group]
    )
    found = bracketed(cells.p_phrase(overall.test.p_value), in_prose(overall.test.test))
    text = _("Overall, {outcome}.", outcome=found)
    return about(str(Listing(filter(None, subject))), text)


def outcome(test: Any) -> str:
    """Write the result of a test."""
    return bracketed(cells.p_phrase(test.p_value), str(test.test))
