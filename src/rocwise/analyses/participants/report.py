"""What was understood of the input, who was analysed, and how the scores are distributed."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Facts
from rocwise.document.prose import about, bracketed, clauses, sentences
from rocwise.i18n import N_, Listing, _
from rocwise.measures.distributions.result import Distribution
from rocwise.study.findings import Findings, Result
from rocwise.study.wording import Report, Row, table

_ROLES = {
    "time": N_("Follow-up time"),
    "split": N_("Data sets"),
    "by": N_("Subgroups"),
    "fold": N_("Folds"),
    "count": N_("Counts"),
    "weight": N_("Weights"),
    "cluster": N_("Clusters"),
}
_SEPARATORS = {",": N_("commas"), ";": N_("semicolons"), "\t": N_("tabs"), " ": N_("spaces")}
_ROWS_LISTED, _NAMES_LISTED, _LINES_OF_SCORES = 20, 40, 8


def understood(report: Report) -> Iterator[Block]:
    findings = report.findings
    predicted = [_name(report, result) for result in findings.leading if result.kind == "labels"]
    facts = {
        _("Data"): [_source(findings)],
        _("Outcome"): [about(report.outcome, _meaning_of_outcome(findings))],
        _("Scores"): _scores(report, [r for r in findings.leading if r.kind != "labels"]),
        _("Predictions"): [str(Listing(predicted, most=_NAMES_LISTED))] if predicted else [],
        **{_(_ROLES[role]): [_role(findings, role)] for role in findings.columns if role in _ROLES},
        _("Rows"): [_rows(report)],
        _("Left out"): list(_left_out(findings)),
    }
    yield Facts(
        [("" if at else label, line) for label in facts for at, line in enumerate(facts[label])]
    )


def label(value: Any) -> str:
    """Write an outcome value, or the several that make one class."""
    if value is None:
        return _("No outcome")
    return str(Listing(value)) if isinstance(value, tuple) else str(value)


def _source(findings: Findings) -> str:
    origin, parts = findings.origin, []
    if origin.sheet is not None:
        parts.append(_("sheet “{sheet}”", sheet=origin.sheet))
    if origin.header_row is not None:
        parts.append(_("header in row {row}", row=origin.header_row))
    if origin.encoding is not None:
        parts.append(_("encoding {encoding}", encoding=origin.encoding.upper()))
    if origin.separator:
        mark = _SEPARATORS.get(origin.separator)
        parts.append(_("separated by {mark}", mark=_(mark) if mark else f"“{origin.separator}”"))
    if origin.hidden_rows and findings.options.rows == "visible":
        parts.append(_("hidden rows left out: {n:,}", n=origin.hidden_rows))
    elif origin.hidden_rows:
        parts.append(_("hidden rows included: {n:,}", n=origin.hidden_rows))
    if origin.skipped:
        rows = _rows_named([row for row, _text in origin.skipped], len(origin.skipped))
        parts.append(_("{rows} skipped as titles or notes", rows=rows))
    return clauses([_("a data frame") if origin.format == "frame" else origin.name, *parts])


def _meaning_of_outcome(findings: Findings) -> str:
    sizes = findings.rows.classes
    if findings.options.soft:
        meaning = _("each row's share of being positive")
    elif findings.positive is None:
        meaning = str(Listing(_sized(value, sizes) for value in sizes))
    else:
        positive, negative = (_sized(v, sizes) for v in (findings.positive, findings.negative))
        form = {
            "survival": N_("event is {positive}; censored is {negative}"),
            "detections": N_("a hit is {positive}; a false positive is {negative}"),
        }.get(findings.design, N_("positive is {positive}; negative is {negative}"))
        meaning = _(form, positive=positive, negative=negative)
        competing = findings.classes[2:] if findings.options.competing else ()
        rivals = (_("a competing event is {value}", value=_sized(v, sizes)) for v in competing)
        meaning = clauses([meaning, *rivals])
    return meaning


def _sized(value: Any, sizes: Mapping[Any, float]) -> str:
    values = value if isinstance(value, tuple) and value not in sizes else [value]
    total = sum(sizes.get(each, 0) for each in values)
    return _("“{value}” (n = {n})", value=label(value), n=cells.count(total))


def _scores(report: Report, results: Sequence[Result]) -> list[str]:
    """Say how each score is read: a line for each or, if they are many, for each direction."""
    if len(results) <= _LINES_OF_SCORES:
        return [about(_name(report, result), _reading(report, result)) for result in results]
    names: dict[str, list[str]] = {}
    for result in results:
        names.setdefault(_reading(report, result), []).append(_name(report, result))
    return [about(Listing(alike, most=_NAMES_LISTED), text) for text, alike in names.items()]


def _name(report: Report, result: Result) -> str:
    name, column = report.name(result), str(result.name)
    return name if name == column else bracketed(name, column)


def _reading(report: Report, result: Result) -> str:
    if result.kind == "combination":
        return _(
            "logistic regression on {names}", names=Listing(map(report.renamed, result.columns))
        )
    if result.kind == "model":
        columns = _("columns {columns}", columns=Listing(result.columns))
        return clauses([columns, *[_("lower means positive")] * result.lower])
    if result.kind == "marker":
        order = report.findings.classes[:: -1 if result.lower else 1]
        return _("expected to rise in the order {classes}", classes=Listing(order))
    return _("lower means positive") if result.lower else _("higher means positive")


def _role(findings: Findings, role: str) -> str:
    name = findings.columns[role]
    training = [group.split for group in findings.groups if group.training]
    if role != "split" or not training:
        return name
    meaning = _("the training set is “{value}”", value=training[0])
    return about(name, meaning)


def _rows(report: Report) -> str:
    rows = report.findings.rows
    parts = [_("{n:,} read", n=rows.read)]
    if report.options.where:
        where = Listing(report.options.where)
        parts.append(_("{n:,} not selected by {where}", n=rows.filtered, where=where))
    parts += [_("{n:,} left out for missing values", n=rows.dropped)] * bool(rows.dropped)
    return clauses([*parts, _("{n:,} analysed", n=rows.used)])


def _left_out(findings: Findings) -> Iterator[str]:
    rows = findings.rows
    if rows.dropped:
        if rows.dropped_rows:
            yield _rows_named(rows.dropped_rows, rows.dropped)
        yield str(Listing(_lost(value, n) for value, n in rows.dropped_by_class.items() if n))
    if findings.options.missing == "each" and rows.left_out:
        missing = (_("{n:,} missing in {name}", n=c.n, name=c.column) for c in rows.left_out)
        yield _("each score uses its own complete rows: {missing}", missing=Listing(missing))


def _lost(value: Any, n: int) -> str:
    if value is None:
        return _("{n:,} with no outcome", n=n)
    return _("{n:,} with outcome “{value}”", n=n, value=label(value))


def _rows_named(first: Iterable[int], total: int) -> str:
    numbers = _row_numbers(first, total)
    return _("row {rows}", rows=numbers) if total == 1 else _("rows {rows}", rows=numbers)


def _row_numbers(first: Iterable[int], total: int) -> Listing:
    listing = Listing(first, most=_ROWS_LISTED)
    listing.more = total - len(listing.items)
    return listing


def subjects(report: Report) -> Iterator[Block]:
    rows = report.findings.rows
    outcomes = {**rows.classes, **rows.dropped_by_class}

    def line(name: str, total: float, sizes: Mapping[Any, float]) -> tuple[Row, dict[Column, Cell]]:
        counts = {
            Column(_heading(report, each), key=(each,)): sizes.get(each, 0) for each in outcomes
        }
        counts = {Column(_("Total")): sum(sizes.values()) or total} | counts
        stub = {Column(_("Subjects")): sentences([name])}
        return stub, {column: cells.count(n) for column, n in counts.items()}

    body = [line(_("Analysed"), rows.used, rows.classes)]
    for group, (first, *_others) in report.findings.groups.items():
        if group and group.at is None and report.findings.design != "detections":
            body.append(line(str(group), first.n, first.counts))
    if rows.dropped:
        body.append(line(_("Left out"), rows.dropped, rows.dropped_by_class))
    for lacking in rows.left_out:
        stub, row = line(_("{name} missing", name=lacking.column), lacking.n, lacking.by_class)
        row[Column(_("Rows in the file"))] = str(_row_numbers(lacking.rows, lacking.n))
        body.append((stub, row))
    note = _("A row may lack more than one value.") if len(rows.left_out) > 1 else ""
    yield table(_("Subjects"), _("Subjects analysed and left out, by outcome"), body, [note])


def _heading(report: Report, value: Any) -> str:
    """Head a column with an outcome. A bare code would say nothing."""
    coded = isinstance(value, int | float)
    return f"{report.outcome} = {value}" if coded else label(value)


def distributions(report: Report) -> Iterator[Block]:
    rows = [
        (
            report.stub(result) | {Column(_("Outcome")): label(d.label)},
            _spread(d, _decimals(result)),
        )
        for result in report.overall
        for d in result.distributions
    ]
    note = _("IQR, interquartile range; SD, standard deviation.")
    if any(each.mean is None for result in report.overall for each in result.distributions):
        note = sentences([note, _("Ratings and values beyond a detection limit have no mean.")])
    yield table(_("Distributions"), _("The scores by outcome"), rows, [note])


def _decimals(result: Result) -> int:
    """Give the decimals that show two digits of the quartiles, and of their distance apart."""
    sizes = [9.0]
    for found in result.distributions:
        quartiles = [q for q in (found.q1, found.median, found.q3) if not isinstance(q, str)]
        sizes += [max(map(abs, quartiles)), quartiles[-1] - quartiles[0]] if quartiles else []
    return 1 - math.floor(math.log10(min(size for size in sizes if size > 0)))


def _spread(found: Distribution, decimals: int) -> Row:
    def shown(value: float | str | None) -> Cell:
        return value if isinstance(value, str) else cells.measure(value, decimals=decimals)

    median, q1, q3 = found.median, found.q1, found.q3
    if isinstance(median, str) or isinstance(q1, str) or isinstance(q3, str):
        middle: Cell = bracketed(shown(median), cells.span(shown(q1), shown(q3)))
    else:
        middle = cells.measure(median, "", q1, q3, decimals)
    others: dict[str, Any] = {_("Minimum"): found.low, _("Maximum"): found.high}
    others |= {} if found.mean is None else {_("Mean"): found.mean, _("SD"): found.sd}
    row = {Column("n"): cells.count(found.n), Column(_("Median"), _("IQR")): middle}
    return row | {Column(name): shown(value) for name, value in others.items()}
