"""What was understood of the input: the file, the outcome, the scores and the rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rocwise.document import cells
from rocwise.document.outline import Block, Facts
from rocwise.document.prose import about, bracketed, clauses
from rocwise.i18n import N_, Listing, _
from rocwise.study.findings import Findings, Result
from rocwise.study.settings import TOPICS
from rocwise.study.wording import Report, label

_SEPARATORS = {",": N_("commas"), ";": N_("semicolons"), "\t": N_("tabs"), " ": N_("spaces")}


_ROWS_LISTED, _NAMES_LISTED, _LINES_OF_SCORES = 20, 40, 8


def understood(report: Report) -> Iterator[Block]:
    findings = report.findings
    predicted = [_name(report, result) for result in findings.leading if result.kind == "labels"]
    outcome = about(report.outcome, _meaning_of_outcome(findings))
    facts: dict[str, Sequence[str]] = {
        _("Data"): [_source(findings)],
        _("Outcome"): [outcome] if report.outcome else [],
        _("Scores"): _scores(report, [r for r in findings.leading if r.kind != "labels"]),
        _("Predictions"): [str(Listing(predicted, most=_NAMES_LISTED))] if predicted else [],
        **({} if findings.origin.format == "typed" else _roles(findings)),
        **{label: lines for c in report.chapters for label, lines in c.understood(report).items()},
        _("Rows"): [] if findings.origin.format == "typed" else [_rows(report)],
        _("Left out"): list(_left_out(report)),
    }
    yield Facts(
        [("" if at else label, line) for label in facts for at, line in enumerate(facts[label])]
    )


def _source(findings: Findings) -> str:
    origin, parts = findings.origin, []
    if origin.format == "typed":
        return _("numbers that were typed in")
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
        design = findings.design
        others = (_(design.third, value=_sized(v, sizes)) for v in findings.classes[2:])
        meaning = clauses([_(design.sides, positive=positive, negative=negative), *others])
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
    if reading := report.words(result).reading:
        return reading(result)
    return _("lower means positive") if result.lower else _("higher means positive")


def _roles(findings: Findings) -> dict[str, list[str]]:
    """Name the columns with a role, those that only describe the sampling last."""
    settings = {name: findings.options.settings()[name.split()[0]] for name in findings.columns}
    lines: dict[str, list[str]] = {}
    for name in sorted(settings, key=lambda name: -TOPICS.index(settings[name].topic)):
        if role := settings[name].role:
            lines.setdefault(_(role.label), []).append(_role(findings, name))
    return lines


def _role(findings: Findings, role: str) -> str:
    name = findings.columns[role]
    training = [group.split for group in findings.groups if group.training]
    if role != "split" or not training:
        return name
    meaning = _("the training set is “{value}”", value=training[0])
    return about(name, meaning)


def _rows(report: Report) -> str:
    rows = report.findings.rows
    parts = [_("{n:,} read", n=rows.read + rows.unmatched)]
    parts += [_("{n:,} without measurements", n=rows.unmatched)] * bool(rows.unmatched)
    if report.options.where:
        where = Listing(report.options.where)
        parts.append(_("{n:,} not selected by {where}", n=rows.filtered, where=where))
    parts += [_("{n:,} left out for missing values", n=rows.dropped)] * bool(rows.dropped)
    return clauses([*parts, _("{n:,} analysed", n=rows.used)])


def _left_out(report: Report) -> Iterator[str]:
    findings, rows = report.findings, report.findings.rows
    if rows.dropped:
        if rows.dropped_rows:
            named = _rows_named(rows.dropped_rows, rows.dropped)
            in_turn = _("{rows}, each numbered in its own file, file after file", rows=named)
            yield in_turn if len(findings.origin.paths) > 1 else named
        if not (report.is_brief and rows.dropped_rows):
            yield str(Listing(_lost(value, n) for value, n in rows.dropped_by_class.items() if n))
    if findings.options.missing == "each" and rows.left_out:
        missing = (_("{n:,} missing in {name}", n=c.n, name=c.column) for c in rows.left_out)
        yield _("each score uses its own complete rows: {missing}", missing=Listing(missing))


def _lost(value: Any, n: int) -> str:
    if value is None:
        return _("{n:,} with no outcome", n=n)
    return _("{n:,} with outcome “{value}”", n=n, value=label(value))


def _rows_named(first: Iterable[int], total: int) -> str:
    numbers = row_numbers(first, total)
    return _("row {rows}", rows=numbers) if total == 1 else _("rows {rows}", rows=numbers)


def row_numbers(first: Iterable[int], total: int) -> Listing:
    listing = Listing(first, most=_ROWS_LISTED)
    listing.more = total - len(listing.items)
    return listing
