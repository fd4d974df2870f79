"""The flow of participants, from the rows of the table to the outcome in each set."""

from collections.abc import Mapping
from typing import Any

from rocwise.i18n import Listing, Message
from rocwise.results.chart import Box, Flow, Text
from rocwise.study.wording import Report, label

_MOST_LISTED, _MOST_ACROSS = 6, 4


def flow(report: Report) -> Flow:
    rows, where = report.findings.rows, report.options.where
    # A row may stand for several subjects, but only rows are counted before they are selected.
    first = Box(Message("Rows in the table"), rows.read + rows.unmatched)
    reasons: list[Text] = []
    if rows.unmatched:
        reasons.append(Message("No measurements: {n:,}", n=rows.unmatched))
    if rows.filtered:
        conditions = Listing(map(report.condition, where))
        reasons.append(Message("Did not meet {where}: {n:,}", where=conditions, n=rows.filtered))
    before_missing = len(reasons)
    if rows.dropped:
        reasons += (
            Message("{name} missing: {n:,}", name=report.renamed(each.column), n=each.n)
            for each in rows.left_out
        )
    if len(reasons) > _MOST_LISTED:
        reasons[before_missing:] = [Message("Missing values: {n:,}", n=rows.dropped)]
    lost = rows.unmatched + rows.filtered + rows.dropped
    aside = Box(Message("Excluded"), lost, tuple(reasons)) if lost else None
    ends = _sets(report) or [Box(name, n) for name, n in _classes(report, rows.classes)]
    if len(ends) > _MOST_ACROSS:
        lines = _lines([(box.name, box.n) for box in ends])
        return Flow(first, aside, Box(Message("Analysed"), report.n, lines))
    return Flow(first, aside, Box(Message("Analysed"), report.n), tuple(ends))


def _sets(report: Report) -> list[Box]:
    found = {group.split: (group, report.findings.groups[group]) for group in report.sets}
    boxes = []
    for split, (group, results) in found.items():
        if split is not None:
            widest = max(results, key=lambda result: result.n)
            classes = _classes(report, widest.counts) if group.at is None else []
            boxes.append(Box(str(split), widest.n, _lines(classes)))
    return boxes


def _classes(report: Report, sizes: Mapping[Any, float]) -> list[tuple[Text, float]]:
    return [(f"{report.outcome} = {label(value)}", n) for value, n in sizes.items()]


def _lines(counts: list[tuple[Text, float]]) -> tuple[Text, ...]:
    if len(counts) > 2 * _MOST_LISTED:
        return ()
    return tuple(Message("{name}: {meaning}", name=name, meaning=f"{n:,.0f}") for name, n in counts)
