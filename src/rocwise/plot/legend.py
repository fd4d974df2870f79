"""The legend: a small table of names and estimates, placed where it hides nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.offsetbox import DrawingArea, HPacker, TextArea, VPacker
from matplotlib.transforms import Bbox, offset_copy

from rocwise.i18n import N_, _
from rocwise.plot.frame import OVER_GRID, size_of
from rocwise.plot.occupancy import OccupancyGrid
from rocwise.plot.theme import Theme
from rocwise.results.estimate import Estimate

_CORNERS = ("lower right", "upper right", "lower left", "upper left")
_INSIDE = (*_CORNERS, "lower center", "center right", "center left")
_HANDLE, _GAP = 2.3, 0.5  # in font sizes


@dataclass(frozen=True, slots=True)
class Entry:
    """A row of the legend."""

    handle: Any
    name: str
    estimate: Estimate | None = None
    group: int | None = None

    @property
    def label(self) -> str:
        """The whole row as one text."""
        estimate = self.estimate
        if estimate is None:
            return self.name
        text = f"{_(estimate.name)} {figures(estimate, named=True)}"
        return _("{name}: {estimate}", name=self.name, estimate=text) if self.name else text


def figures(estimate: Estimate, *, named: bool = False) -> str:
    """Write a value and its limits, and with ``named`` say what the limits are."""
    spec = f"z.{estimate.decimals}f"
    if estimate.low is None or estimate.high is None:
        return format(estimate, spec)
    low, high = format(estimate.low, spec), format(estimate.high, spec)
    limits = _(
        N_("{low} to {high}") if estimate.low < 0 else N_("{low}–{high}"), low=low, high=high
    )
    named_limits = f"{_level(estimate)} {limits}" if named else limits
    return f"{estimate:{spec}} ({named_limits})".replace("-", "−")


def heading(estimates: Sequence[Estimate]) -> str:
    """Say what a column of `figures` holds."""
    levels = [_level(estimate) for estimate in estimates if estimate.low is not None]
    return _(estimates[0].name) + (f" ({levels[0]})" if levels else "")


def add_legend(
    ax: Axes, entries: Sequence[Entry], corner: str, grid: OccupancyGrid, theme: Theme
) -> None:
    """Draw the legend, and mark its place in the grid as taken."""
    place = theme.style.legend
    if ax.legend_ is not None:
        ax.legend_.remove()
    if not entries or place == "none":
        return
    width = size_of(ax)[0]
    if place == "auto" or place in _CORNERS:
        legend: Any = _legend(ax, entries, theme, width * 0.94)
        for where in dict.fromkeys([corner, *_INSIDE]) if place == "auto" else [place]:
            legend.set_loc(where)
            boxes = [grid.box(row) for row in _rows(legend)]
            if place != "auto" or all(map(grid.is_free, boxes)):
                legend.set(frame_on=True, zorder=OVER_GRID if place == "auto" else 5)
                for box in boxes:
                    grid.take(box)
                return
        legend.remove()
        place = "right" if _is_wide(ax, theme) else "below"
    _add_outside(ax, entries, place, grid.box(ax.get_tightbbox() or ax.bbox), theme)


def _is_wide(ax: Axes, theme: Theme) -> bool:
    """Say whether there is more room to the right of the axes than below them."""
    if len(theme.cell) == 2:
        return theme.cell[0] > 1.35 * theme.cell[1]
    given = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    return given.width > 1.25 * ax.bbox.width


def _add_outside(ax: Axes, entries: Sequence[Entry], place: str, used: Bbox, theme: Theme) -> None:
    width = size_of(ax)[0]
    anchor: tuple[float, float]
    shift: tuple[float, float]
    if place == "right":
        anchor, shift, loc = (1, 0.5), (used.x1 - width + 6, 0), "center left"
    else:
        anchor, shift, loc = (0.5, 0), (0, used.y0 - 7), "upper center"
        if theme.cell:
            width = theme.cell[0] + used.x0 - 12
    legend = _legend(ax, entries, theme, width, loc=loc, borderaxespad=0, borderpad=0)
    figure: Any = ax.get_figure(root=True)
    legend.set_bbox_to_anchor(
        anchor, offset_copy(ax.transAxes, figure, shift[0], shift[1], "points")
    )


def _legend(ax: Axes, entries: Sequence[Entry], theme: Theme, width: float, **look: Any) -> Legend:
    size = theme.small
    estimates = [entry.estimate for entry in entries if entry.estimate is not None]
    tabular = len(estimates) > 1 and len({estimate.name for estimate in estimates}) == 1
    notes = [figures(e.estimate) if tabular and e.estimate is not None else "" for e in entries]
    column = max(theme.width(note, size) for note in notes) + size
    space = width - (_HANDLE + _GAP + 0.8) * size
    names = [
        theme.wrap(entry.name, size, max(space - column, 7 * size))
        if note
        else _one_entry(entry, theme, space)
        for entry, note in zip(entries, notes, strict=True)
    ]
    look = {"loc": "lower right", "borderaxespad": 0.4, "borderpad": 0.4, **look}
    legend = ax.legend(
        [entry.handle or Line2D([], [], linestyle="none") for entry in entries],
        names,
        prop=theme.font("", size),
        handlelength=_HANDLE,
        handletextpad=_GAP,
        labelspacing=0.32,
        frameon=False,
        fancybox=False,
        framealpha=1,
        facecolor="white",
        edgecolor="none",
        alignment="right",
        **look,
    )
    for text, name in zip(legend.texts, names, strict=True):
        text.set(**theme.lettering(name, size))
    if tabular:
        _add_column(legend, notes, heading(estimates), theme)
    for row, entry in zip(_packers(legend), entries, strict=True):
        for artist in row.findobj():
            artist.set_gid(tag(entry.group, "legend"))
    return legend


def tag(group: int | None, part: str) -> Any:
    """Name a piece of a series, so that a web page can find it in the SVG."""
    return None if group is None else f"group-{group}-{part}"


def _one_entry(entry: Entry, theme: Theme, space: float) -> str:
    if (
        entry.name
        and entry.estimate is not None
        and theme.width(entry.label, theme.small) > space * 0.8
    ):
        return theme.wrap(
            f"{entry.name}\n{Entry(None, '', entry.estimate).label}", theme.small, space
        )
    return theme.wrap(entry.label, theme.small, space)


def _add_column(legend: Any, notes: Sequence[str], title: str, theme: Theme) -> None:
    """Line the notes up to the right of the names."""
    size = theme.small
    pairs = zip(legend.texts, notes, strict=True)
    widest = max(theme.width(text.get_text(), size) for text, note in pairs if note)
    for row, note in zip(_packers(legend), notes, strict=True):
        if note:
            boxes, strut = row.get_children(), DrawingArea(widest + 0.4 * size, 0)
            cell = TextArea(note, textprops=theme.lettering(note, size), multilinebaseline=True)
            boxes[1:] = VPacker(children=[boxes[1], strut], align="left"), cell
            row.set_figure(legend.figure)
            legend.texts.extend(cell.get_children())
    legend.set_title(title)
    legend.get_title().set(**theme.lettering(title, size))


def _packers(legend: Legend) -> list[Any]:
    """Find the boxes that each hold a handle and its text."""
    boxes = legend.findobj(HPacker)
    return [box for box in boxes if isinstance(box.get_children()[0], DrawingArea)]


def _rows(legend: Legend) -> list[Bbox]:
    """Give the extent of the heading and of the rows, which leaves the corner between free."""
    whole, title = legend.get_window_extent(), legend.get_title()
    if not title.get_text():
        return [whole]
    top = title.get_window_extent()
    left, bottom = whole.p0
    return [
        Bbox([[whole.x1 - top.width - top.height, whole.y1 - 2 * top.height], whole.p1]),
        Bbox([[left, bottom], [whole.x1, whole.y1 - 1.6 * top.height]]),
    ]


def _level(estimate: Estimate) -> str:
    return f"{estimate.level * 100:g}% CI"
