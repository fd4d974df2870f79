"""The baseline table as a journal prints it."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from rocwise.document import cells
from rocwise.document.outline import Cell, Column, Detail, Table
from rocwise.document.prose import bracketed, clauses, sentences
from rocwise.i18n import Listing, _
from rocwise.study.wording import Row, label, table
from rocwise.validation.spelling import label_key

if TYPE_CHECKING:
    from rocwise.analyses.table_one.characteristic import Characteristic, Description
    from rocwise.analyses.table_one.compute import BaselineTest
    from rocwise.analyses.table_one.result import TableOne

Rename = Callable[[object], str]
INDENT = "\u2002" * 2  # en spaces, which no format drops
_MOST_DECIMALS = 8
_YES_OR_NO = {"yes", "no", "y", "n", "是", "否", "有", "无", "無"}


def as_table(found: "TableOne", name: str, caption: str, renamed: Rename = str) -> Table:
    rows = [row for each in found.characteristics for row in _rows(found, each, renamed)]
    return table(name, caption, rows, [sentences(_notes(found, renamed))], paper=True)


def group_name(found: "TableOne", value: Any, renamed: Rename = str) -> str:
    """Name a group. A bare code, or a bare yes or no, would say nothing."""
    if isinstance(value, int | float) or label_key(value) in _YES_OR_NO:
        return f"{renamed(found.by)} = {value}"
    return renamed(label(value))


def summary_text(each: "Characteristic", part: "Description") -> str:
    """Write a mean and SD, or a median and quartiles."""
    decimals = _decimals(each)

    def shown(value: float | str | None) -> str:
        return value if isinstance(value, str) else str(cells.measure(value, decimals=decimals))

    if not part.n:
        return cells.UNDEFINED
    if each.summary == "mean":
        return f"{shown(part.mean)} ± {shown(part.sd)}"
    return bracketed(shown(part.median), cells.span(shown(part.q1), shown(part.q3)))


def _rows(found: "TableOne", each: "Characteristic", renamed: Rename) -> Iterator[tuple[Row, Row]]:
    detail = Detail.DOCUMENT if found.sizes else Detail.TERMINAL
    stub = Column(_("Characteristic"))
    parts = {Column(_("All"), f"n = {found.n:,}", detail): each.overall}
    for value, part in each.groups.items():
        name, size = group_name(found, value, renamed), f"n = {found.sizes[value]:,}"
        parts[Column(name, size, key=(value,))] = part
    blank: dict[Column, Cell] = dict.fromkeys([*parts, *_comparison(found, each)], "")
    head = blank | _comparison(found, each)
    if each.summary != "count":
        head |= {column: summary_text(each, part) for column, part in parts.items()}
    yield {stub: renamed(each.name)}, head
    for level in each.overall.counts:
        counted = {column: _counted(part.counts[level], part.n) for column, part in parts.items()}
        yield {stub: INDENT + label(level)}, blank | counted
    if each.overall.missing:
        lacking = {column: f"{part.missing:,}" for column, part in parts.items()}
        yield {stub: INDENT + _("Missing")}, blank | lacking


def _comparison(found: "TableOne", each: "Characteristic") -> dict[Column, Cell]:
    row: dict[Column, Cell] = {}
    if any(other.test for other in found.characteristics):
        row[Column(_("Statistic"))] = _statistic(each.test)
        row[Column(_("p"))] = cells.p_value(each.test.p_value if each.test else None)
    if len(found.sizes) > 1:
        size = None if each.smd is None else abs(each.smd)
        row[Column(_("SMD"))] = cells.measure(size, decimals=2)
    return row


def _statistic(test: "BaselineTest | None") -> str:
    if test is None:
        return cells.UNDEFINED
    if test.statistic is None:
        return "Fisher"
    symbol, value = (test.symbol, test.statistic) if test.z is None else ("Z", test.z)
    return f"{symbol} = {value:z.2f}"


def _counted(n: int, total: int) -> str:
    if not total:
        return cells.UNDEFINED
    return bracketed(f"{n:,}", str(cells.measure(n / total, "share")))


def _decimals(each: "Characteristic") -> int:
    """Give the decimals that show two digits of the spread, and at least one if it is under 100."""
    whole = each.overall
    spread = whole.sd if each.summary == "mean" else None
    if spread is None and isinstance(whole.q1, float) and isinstance(whole.q3, float):
        spread = min(whole.q3 - whole.q1, abs(whole.q1) or math.inf)
    sizes: Sequence[Any] = (spread, whole.median, whole.q3, 1.0)
    size = next(abs(size) for size in sizes if isinstance(size, float) and size)
    return 0 if size >= 100 else min(_MOST_DECIMALS, max(1, 1 - math.floor(math.log10(size))))


def _notes(found: "TableOne", renamed: Rename) -> Iterator[str]:
    forms = {"mean": _("mean ± SD"), "median": _("median (quartiles)"), "count": _("n (%)")}
    used = {each.summary for each in found.characteristics}
    yield _("Values are {forms}.", forms=Listing(forms[key] for key in forms if key in used))
    if any(each.overall.missing and each.summary == "count" for each in found.characteristics):
        yield _("Percentages are of the subjects with a value.")
    tests: dict[str, list[str]] = {}
    for each in found.characteristics:
        if each.test is not None:
            tests.setdefault(str(each.test.test), []).append(renamed(each.name))
    if tests:
        named = (bracketed(t, str(Listing(names, most=None))) for t, names in tests.items())
        yield _("Tests: {tests}.", tests=clauses(named))
    if len(found.sizes) == 2:
        yield _("SMD, absolute standardised mean difference.")
    elif len(found.sizes) > 2:
        yield _("SMD, absolute standardised mean difference, averaged over the pairs of groups.")
