"""Drawing a chart of lines. Charts drawn on the same axes add up, and share one legend."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rocwise.i18n import _
from rocwise.plot.at_risk import add_at_risk
from rocwise.plot.frame import set_axis, set_frame
from rocwise.plot.labels import add_labels, add_note
from rocwise.plot.legend import Entry, add_legend, figures, tag
from rocwise.plot.occupancy import OccupancyGrid
from rocwise.plot.shading import ThresholdColors
from rocwise.plot.strokes import (
    draw_band,
    draw_cloud,
    draw_line,
    draw_mark,
    draw_points,
    draw_ticks,
)
from rocwise.plot.theme import GREY, INK, Theme
from rocwise.results.arrays import Floats
from rocwise.results.chart import Lines, Series

_MOST_LABELS = 8  # more marked points than this are named in the legend


@dataclass(slots=True)
class _Drawn:
    """What is on the axes so far."""

    witness: Any  # an artist that is replaced when the axes are cleared
    series: list[Series] = field(default_factory=list)
    covered: list[Floats] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    marks: list[Entry] = field(default_factory=list)
    labels: list[Any] = field(default_factory=list)


def draw_lines(ax: Axes, chart: Lines, theme: Theme) -> None:
    drawn = vars(ax).get("_rocwise")
    if drawn is None or drawn.witness is not ax.title:
        drawn = vars(ax)["_rocwise"] = _Drawn(ax.title)
    fresh, theme = _following(chart, drawn.series, theme)
    drawn.series += fresh
    if chart.square:
        ax.set_box_aspect(1)
    set_frame(ax, chart.title, theme)
    for side in "xy":
        values = np.concatenate([_values(series, side) for series in drawn.series])
        set_axis(ax, side, getattr(chart, side), values, theme)

    colors = ThresholdColors(fresh, chart.thresholds, theme) if chart.colored else None
    for series in fresh:
        _add_series(ax, series, drawn, colors, theme)
    for place, label in chart.rules:
        rule = ax.axvline(place, color=INK, linewidth=0.7, linestyle=(0, (4, 2)), zorder=3)
        drawn.covered.append(np.column_stack([[place, place], ax.get_ylim()]))
        drawn.entries += [Entry(rule, theme.words(label))] if label else []
    if colors is not None:
        colors.add_bar(ax)
    if chart.at_risk:
        add_at_risk(ax, chart.x.ticks, chart.at_risk, theme)
    _add_words(ax, drawn, chart, theme)


def _following(chart: Lines, earlier: list[Series], theme: Theme) -> tuple[list[Series], Theme]:
    """Rename the series, give them colours not yet in use, and drop guides already drawn."""
    first = max((series.group + 1 for series in earlier if series.group is not None), default=0)
    names = {} if isinstance(theme.style.names, Mapping) else dict(enumerate(theme.style.names))
    fresh = []
    for series in chart.series:
        if series.group is not None:
            if series.look in ("line", "points", "cloud", "filled"):
                series = replace(series, name=names.pop(series.group, series.name))
            fresh.append(replace(series, group=first + (series.group or 0)))
        elif not any(_same(series, other) for other in earlier):
            fresh.append(series)
    colors = [*map(Theme(replace(theme.style, colors=())).color, range(first)), *theme.style.colors]
    return fresh, Theme(replace(theme.style, colors=colors), theme.cell)


def _same(a: Series, b: Series) -> bool:
    return b.group is None and np.array_equal(a.x, b.x) and np.array_equal(a.y, b.y)


def _values(series: Series, side: str) -> Floats:
    """Give all that an axis must reach to show a series."""
    band = () if series.band is None or side == "x" else (series.band.low, series.band.high)
    return np.concatenate([getattr(series, side), *(getattr(series, f"{side}_bars") or ()), *band])


def _add_series(
    ax: Axes, series: Series, drawn: _Drawn, colors: ThresholdColors | None, theme: Theme
) -> None:
    group = series.group
    n_lines = sum(other.look in ("line", "mean") for other in drawn.series)
    if series.look == "points":
        artist, covered = draw_points(ax, series, theme)
    elif series.look == "cloud":
        artist, covered = draw_cloud(ax, series, theme)
    elif series.look == "ticks":
        artist, covered = draw_ticks(ax, series, theme), []
    else:
        artist, line = draw_line(ax, series, theme, colors, n_lines)
        covered = [line]
    drawn.covered += covered
    if series.shared_name:
        name = theme.words(series.shared_name)
        if all(entry.name != name for entry in drawn.entries):
            drawn.entries.append(Entry(artist, name, None, group))
    elif series.name or series.estimate is not None:
        drawn.entries.append(Entry(artist, theme.words(series.name), series.estimate, group))
        artist.set_label(drawn.entries[-1].label.replace("$", r"\$"))

    tint = GREY if colors is not None and series.thresholds is not None else theme.color(group)
    for part, area, alpha in (("band", series.band, 0.17), ("shade", series.shade, 0.32)):
        if area is not None:
            patch = draw_band(ax, area, tint, alpha / max(n_lines, 1) ** 0.35, tag(group, part))
            drawn.entries += (
                [Entry(patch, theme.words(area.name), None, group)] if area.name else []
            )
            if n_lines == 1:
                drawn.covered += [np.column_stack([area.x, y]) for y in (area.low, area.high)]
    for mark in series.marks:
        dot = draw_mark(ax, mark, group, theme)
        drawn.covered.append(np.array([[mark.x, mark.y]]))
        drawn.marks += [Entry(dot, theme.words(mark.label), None, group)] if mark.label else []


def _add_words(ax: Axes, drawn: _Drawn, chart: Lines, theme: Theme) -> None:
    """Place the legend, then the labels. Labels that find no room join the legend."""
    for label in drawn.labels:
        label.remove()
    ours = {id(entry.handle) for entry in drawn.entries}
    theirs = [
        pair
        for pair in zip(*ax.get_legend_handles_labels(), strict=True)
        if id(pair[0]) not in ours
    ]
    # A curve with an estimate comes first, with whatever else belongs to it.
    first = {e.group for e in drawn.entries if e.estimate is not None} - {None}
    entries = sorted(drawn.entries, key=lambda e: e.estimate is None and e.group not in first)
    entries += [Entry(handle, name) for handle, name in theirs]
    entries += [Entry(None, theme.words(remark)) for remark in chart.remarks]
    grid = OccupancyGrid(ax, drawn.covered)
    notes = "\n".join(f"{_(note.name)} {figures(note)}" for note in chart.notes)
    if notes and not add_note(ax, notes, grid, theme):
        entries.append(Entry(None, notes))
    labels = None
    if len(drawn.marks) <= _MOST_LABELS:
        trial = grid.copy()
        add_legend(ax, entries, chart.corner, trial, theme)
        labels = add_labels(ax, drawn.marks, trial, theme)
    if labels is None:
        add_legend(ax, _with_marks(entries, drawn.marks), chart.corner, grid, theme)
    drawn.labels = labels or []


def _with_marks(entries: list[Entry], marks: list[Entry]) -> list[Entry]:
    """Put the one mark of a named curve in that curve's row, and give other marks their own."""
    names = {entry.name for entry in entries}
    marks = [mark for mark in marks if mark.name not in names]
    rows = []
    for entry in entries:
        own = [mark for mark in marks if mark.group == entry.group]
        if entry.name and len(own) == 1 and "\n" not in own[0].name:
            marks.remove(own[0])
            both = entry.handle, own[0].handle
            rows.append(replace(entry, handle=both, name=f"{entry.name} ({own[0].name})"))
        else:
            rows.append(entry)
    return rows + marks
