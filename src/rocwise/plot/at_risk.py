"""The table of numbers at risk, under the time axis of a survival curve."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from rocwise.i18n import _
from rocwise.plot.theme import INK, Theme
from rocwise.results.chart import AtRisk

_LINE = 1.35  # font sizes from one line to the next


def add_at_risk(ax: Axes, ticks: Sequence[float], rows: Sequence[AtRisk], theme: Theme) -> None:
    """Write each group's counts under the ticks that are shown, and its name to their left."""
    size, shown = theme.small, set(ax.get_xticks().tolist())
    used = ax.xaxis.get_tightbbox() or ax.bbox
    top = (used.y0 - ax.bbox.y0) * 72 / ax.figure.dpi - 0.2 * size
    half = max(theme.width(f"{row.counts[0]:,}", size) for row in rows) / 2

    def write(text: str, x: float, shift: float, align: str, color: str) -> None:
        ax.annotate(
            text,
            (x, 0),
            (shift, top),
            xycoords=("data", "axes fraction"),
            textcoords="offset points",
            ha=align,
            va="top",
            annotation_clip=False,
            **theme.lettering(text, size, color),
        )

    write(_("Number at risk"), ticks[0], -half, "left", INK)
    top -= _LINE * size
    for row in rows:
        name, color = theme.wrap(row.name, size, 11 * size), theme.dark_color(row.group)
        write(name, ticks[0], -half - size, "right", color)
        for place, count in zip(ticks, row.counts, strict=True):
            if place in shown:
                write(f"{count:,}", place, 0, "center", color)
        top -= _LINE * size * (1 + name.count("\n"))
