"""Survival curves as a table, with a row for each group."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from rocwise.analyses.models.tables import ratio_cell
from rocwise.analyses.survival.time_unit import duration, time_label
from rocwise.document import cells
from rocwise.document.outline import Cell, Column, Number, Table
from rocwise.document.prose import clauses, percent, sentences
from rocwise.i18n import N_, _
from rocwise.results.comparison import significance_level
from rocwise.results.estimate import Estimate
from rocwise.study.wording import Row, table

if TYPE_CHECKING:
    from rocwise.analyses.kaplan_meier.result import KaplanMeier


def as_table(
    results: Sequence[tuple[Row, "KaplanMeier"]],
    name: str,
    caption: str,
    reworded: Callable[[Any], Any] = str,
    notes: Sequence[str] = (),
    *,
    paper: bool = False,
) -> Table:
    """Give the groups of some results, each result after the cells that say whose it is."""
    rows: list[tuple[Row, Row]] = []
    for stub, found in results:
        for place, (label, row) in enumerate(_rows(found)):
            if place == 1 and found.test is not None:
                alpha = significance_level(found.level)
                row[Column(_("p"))] = cells.p_value(found.test.p_value, alpha)
            rows.append(({**stub, Column(_("Group")): str(reworded(label))}, row))
    columns = dict.fromkeys(column for _stub, row in rows for column in row)
    filled = [(stub, dict.fromkeys(columns, "") | dict(row)) for stub, row in rows]
    every = [found for _stub, found in results]
    return table(name, caption, filled, [sentences([*_notes(every), *notes])], paper=paper)


def _rows(found: "KaplanMeier") -> Iterator[tuple[Any, dict[Column, Cell]]]:
    ci, unit = f"{percent(found.level)} CI", found.time_unit
    for place, curve in enumerate(found):
        row: dict[Column, Cell] = {Column(_("Events/n")): f"{curve.n_events:,}/{curve.n:,}"}
        if found.competes:
            row[Column(_("Competing events"))] = cells.count(curve.n_competing)
        else:
            row[Column(str(time_label(unit, N_("Median"))), ci)] = median_cell(curve.median)
        for at, each in found.estimates(curve).items():
            horizon = duration(at, unit)
            if found.competes:
                heading = _("Incidence at {horizon}", horizon=horizon)
            else:
                heading = _("Survival at {horizon}", horizon=horizon)
            row[Column(heading, ci)] = rate_cell(each)
        if found.test is not None:
            heading = _("Cause-specific HR") if found.competes else _("HR")
            ratio = (
                cells.UNDEFINED if curve.hazard_ratio is None else ratio_cell(curve.hazard_ratio)
            )
            row[Column(heading, ci)] = ratio if place else _("Reference")
        yield curve.name, row


def rate_cell(found: Estimate | None) -> Cell:
    """Give a survival or an incidence as a percentage."""
    if found is None:
        return cells.UNDEFINED
    return cells.measure(found.value, "share", found.low, found.high)


def median_cell(found: Estimate | None) -> Cell:
    if found is None:
        return _("NR")
    low, high = (_("NR") if end is None else time_text(end) for end in (found.low, found.high))
    limits = _("{low}–{high}", low=low, high=high)
    return Number(found.value, time_text(found.value), "General", found.low, found.high, limits)


def time_text(at: float) -> str:
    """Write a time with about three digits.

    >>> time_text(3395), time_text(9.298), time_text(26.5), time_text(12)
    ('3,395', '9.30', '26.5', '12')
    """
    return f"{at:,.0f}" if at >= 100 or at == int(at) else f"{at:#.3g}".rstrip(".")


def _notes(results: Sequence["KaplanMeier"]) -> Iterator[str]:
    curves = [(found, curve) for found in results for curve in found]
    medians = [curve.median for found, curve in curves if not found.competes]
    if any(median is None or median.high is None for median in medians):
        yield _("NR, not reached.")
    if any(None in found.estimates(curve).values() for found, curve in curves):
        yield _("A dash marks a time until which nobody in the group was followed.")
    if tests := dict.fromkeys(found.test.test for found in results if found.test is not None):
        yield _("HR, hazard ratio. Test: {tests}.", tests=clauses(map(str, tests)))
    if any(found.unadjusted_test is not None for found in results):
        yield _(
            "A cut-off chosen on these rows exaggerates the hazard ratio; its interval is widened "
            "to allow for that."
        )
