"""A chart as SVG that stands inside a web page, with what a script needs to draw over it."""

import re
from dataclasses import dataclass

from rocwise.plot.export import Drawing, Frame
from rocwise.plot.theme import Theme
from rocwise.results.chart import Lines, panels_of


@dataclass(frozen=True, slots=True)
class InlineSvg:
    """An ``<svg>`` element. The pieces of a series carry ``data-group`` and ``data-part``."""

    markup: str
    width: float
    height: float
    frames: tuple[Frame, ...]
    colors: dict[int, str]


def inline_svg(drawing: Drawing, *, prefix: str) -> InlineSvg:
    """Draw a chart for a page in which no other id starts with ``prefix``."""
    chart, style = drawing.chart, drawing.style
    svg, width, height, frames = drawing.svg(prefix)
    # A style element would apply to the whole page, so its rule moves to the root.
    body = re.sub(r"<style.*?</style>", "", svg[svg.index(">", svg.index("<svg")) + 1 :], count=1)
    root = f'<svg viewBox="0 0 {width:.3f} {height:.3f}" stroke-linejoin="round">'
    lines = [panel for panel in panels_of(chart) if isinstance(panel, Lines)]
    groups = {series.group for panel in lines for series in panel.series}
    return InlineSvg(
        markup=root + re.sub(r"\s+", " ", body).replace("> <", "><").strip(),
        width=width,
        height=height,
        frames=frames,
        colors={group: Theme(style).color(group) for group in groups if group is not None},
    )
