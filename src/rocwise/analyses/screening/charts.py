"""The charts of a screen: its leading scores, and all of them at once."""

from typing import TYPE_CHECKING

import numpy as np

from rocwise.charts.forest import check_count, forest_of
from rocwise.charts.items import Builder, apart
from rocwise.i18n import Message
from rocwise.results.chart import UNIT, Axis, Chart, Forest, Grid, Lines, Mark, Row, Series

if TYPE_CHECKING:
    from rocwise.analyses.screening.result import Screen

MOST_CLASSES, MOST_PANELS = 40, 12
_STEPS = 300  # points closer than this part of each axis are drawn once


def ranked(found: "Screen") -> Forest:
    """The AUCs of the leading scores, with their intervals."""
    check_count(len(found.classes), MOST_CLASSES)
    rows, sums = [], found.sums
    for row, label in enumerate(found.classes):
        if len(found.classes) > 1:
            rows.append(Row(Message("{label} against the rest", label=label), look="heading"))
        for at, auc in found._leading(row, found.rows_shown):
            size = f"{sums.size[row, at]:,}/{sums.size[row, at] + sums.rest[row, at]:,}"
            rows.append(Row(str(found.names[at]), auc, size, group=row))
    return forest_of(rows)


def volcano(found: "Screen") -> Chart:
    """Each score's p value against its AUC, in a panel for each class.

    The leading discovery on each side is named; more names would lie on one another.
    """
    check_count(len(found.classes), MOST_PANELS)
    arrays = map(np.atleast_2d, (found.auc, found.p_value, found.q_value))
    panels = []
    for row, (label, auc, p, q) in enumerate(zip(found.classes, *arrays, strict=True)):
        height = -np.log10(np.maximum(p, np.finfo(float).tiny))
        order = np.atleast_2d(found.order)[row]
        leading = [*order[auc[order] < 0.5][:1], *order[auc[order] > 0.5][:1]]
        series = []
        for sign, chosen, group in (("≥", q >= found.fdr, None), ("<", q < found.fdr, 0)):
            if chosen.any():
                x, y = auc[chosen], height[chosen]
                spot = np.rint(x * _STEPS) + 1j * np.rint(y / max(y.max(), 1) * _STEPS)
                shown = np.unique(spot, return_index=True)[1]
                name = f"q {sign} {found.fdr:g} ({len(x):,})"
                named = [at for at in leading if chosen[at] and group is not None]
                marks = tuple(Mark(auc[at], height[at], str(found.names[at])) for at in named)
                series.append(Series(x[shown], y[shown], name, group, "cloud", marks=marks))
        title = Message("{label} against the rest", label=label) if len(found.classes) > 1 else ""
        axes = Axis(Message("AUC"), UNIT), Axis("−log10(p)")
        panels.append(Lines(*axes, tuple(series), title))
    return panels[0] if len(panels) == 1 else Grid(tuple(panels))


CHARTS: dict[str, Builder] = {
    "forest": apart(lambda item: ranked(item.subject)),
    "volcano": apart(lambda item: volcano(item.subject)),
}
