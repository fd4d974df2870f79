"""A chart as the bytes of a file. The same chart always gives the same bytes."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock, RLock
from typing import NamedTuple

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.io.output.fingerprint import with_fingerprint
from rocwise.plot.canvas import Canvas
from rocwise.plot.coordinates import as_csv
from rocwise.plot.formats import PICTURES
from rocwise.plot.layout import lay_out
from rocwise.results.chart import Chart
from rocwise.results.chart_style import Style

_PLAIN = Style()
_SETTINGS = Lock()
_MOST_PIXELS = 150_000_000
_FITTED_AT = 300  # dots per inch; finer ones hardly change the width of a word


def render(chart: Chart, format: str, style: Style = _PLAIN) -> bytes:
    """Give a chart as PNG, SVG, PDF or RGB LZW TIFF, or its coordinates as CSV."""
    return Drawing(chart, style).file(format)


@dataclass(frozen=True, slots=True)
class Frame:
    """Where a data area lies in the SVG's view box, and the data at its edges."""

    left: float
    top: float
    width: float
    height: float
    x_limits: tuple[float, float]
    y_limits: tuple[float, float]


class Svg(NamedTuple):
    """A figure as SVG, with its size in points and its data areas."""

    markup: str
    width: float
    height: float
    frames: tuple[Frame, ...]


@dataclass(slots=True)
class Drawn:
    """What has been made of a chart so far."""

    files: dict[str, bytes] = field(default_factory=dict)
    svg: Svg | None = None


class Drawing:
    """A chart that is laid out once, in the language then in force, for all of its formats."""

    def __init__(self, chart: Chart, style: Style, drawn: Drawn | None = None) -> None:
        self.chart, self.style, self.drawn = chart, style, drawn or Drawn()
        self._layouts: dict[int, tuple[Figure, list[Axes]]] = {}
        self._in_use = RLock()  # writing a figure changes its resolution and its fonts

    def file(self, format: str) -> bytes:
        """Give the content of a file, with its checksum."""
        if format not in PICTURES:
            raise InputError(
                "A figure cannot be saved as {format!r}. Choose among {formats}.",
                format=format,
                formats=Listing(PICTURES, quoted=True),
            )
        self.make([format])
        return self.drawn.files[format]

    def make(self, formats: Iterable[str]) -> None:
        """Make the files that are lacking. PNG and TIFF then come from the same pixels."""
        files, dpi = self.drawn.files, self.style.dpi
        pixels = cache(lambda: _as_pixels(self._laid_out(dpi)[0], dpi))
        with self._in_use:
            for format in formats:
                if format not in files:
                    files[format] = with_fingerprint(self._content(format, pixels), format)

    def svg(self, prefix: str) -> Svg:
        """Give the SVG, with ids that start with ``prefix``."""
        with self._in_use:
            svg = self.drawn.svg = self.drawn.svg or _as_svg(*self._laid_out())
        return svg._replace(markup=_with_numbered_ids(svg.markup, prefix))

    def _laid_out(self, dpi: int = _FITTED_AT) -> tuple[Figure, list[Axes]]:
        """Give the figure and its data areas. Coarser pixels need their words fitted anew."""
        dpi = min(dpi, _FITTED_AT)
        if dpi not in self._layouts:
            self._layouts[dpi] = compose(self.chart, self.style, dpi)
        self._layouts[dpi][0].set_dpi(dpi)
        return self._layouts[dpi]

    def _content(self, format: str, pixels: Callable[[], Image.Image]) -> bytes:
        if format == "csv":
            return as_csv(self.chart, self.style)
        if format == "svg":
            return self.svg("figure").markup.encode()
        if format == "pdf":
            return _as_pdf(self._laid_out()[0])
        file, dpi = BytesIO(), self.style.dpi
        options = {"compression": "tiff_lzw"} if format == "tiff" else {"compress_level": 4}
        pixels().save(file, format, dpi=(dpi, dpi), **options)
        return file.getvalue()


@contextmanager
def _with_real_text() -> Iterator[None]:
    """Keep letters as text. matplotlib has only global settings for that, so threads take turns."""
    with _SETTINGS, rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}):
        yield


def _as_pdf(figure: Figure) -> bytes:
    from matplotlib.backends.backend_pdf import FigureCanvasPdf

    from rocwise.plot.truetype import truetype_fonts

    file = BytesIO()
    # Windows cannot delete a font while matplotlib's cache holds it open.
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        _with_real_text(),
        truetype_fonts(figure, Path(folder)),
    ):
        FigureCanvasPdf(figure).print_pdf(file, metadata={"CreationDate": None})
    return file.getvalue()


def compose(chart: Chart, style: Style, dpi: int = _FITTED_AT) -> tuple[Figure, list[Axes]]:
    """Draw a chart on a figure that pyplot never sees. Words are fitted at ``dpi``."""
    figure = Figure(dpi=dpi)
    Canvas(figure)
    return figure, lay_out(figure, chart, style)


def _as_svg(figure: Figure, axes: list[Axes]) -> Svg:
    from matplotlib.backends.backend_svg import FigureCanvasSVG

    file = BytesIO()
    with _with_real_text():
        metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        FigureCanvasSVG(figure).print_svg(file, metadata=metadata)
    svg = re.sub(r"\s*<!--.*?-->", "", file.getvalue().decode(), flags=re.DOTALL)
    svg = re.sub(r'<g id="group-(\d+)-(\w+)"', r'<g data-group="\1" data-part="\2"', svg)
    width, height = map(float, figure.get_size_inches() * 72)
    frames = tuple(_frame(ax, width, height) for ax in axes)
    return Svg(re.sub(r'<g id="[^"]*"', "<g", svg), width, height, frames)


def _frame(ax: Axes, width: float, height: float) -> Frame:
    left, bottom, right, top = map(float, ax.get_position().extents)
    (x0, x1), (y0, y1) = map(float, ax.get_xlim()), map(float, ax.get_ylim())
    size = (right - left) * width, (top - bottom) * height
    return Frame(left * width, (1 - top) * height, *size, (x0, x1), (y0, y1))


def _with_numbered_ids(svg: str, prefix: str) -> str:
    """Number the ids that are referred to, since some are random."""
    numbers: dict[str, int] = {}

    def in_tag(tag: re.Match[str]) -> str:
        return re.sub(r'( id="|href="#|url\(#)([^")]+)', numbered, tag[0])

    def numbered(found: re.Match[str]) -> str:
        return f"{found[1]}{prefix}-{numbers.setdefault(found[2], len(numbers))}"

    return re.sub(r"<[^>]+>", in_tag, svg)


def _as_pixels(figure: Figure, dpi: int) -> Image.Image:
    if figure.get_size_inches().prod() * dpi**2 > _MOST_PIXELS:
        raise InputError(
            "The picture would have over {most:,} pixels. Lower {dpi} or {size}, or save a PDF.",
            about="dpi",
            most=_MOST_PIXELS,
            dpi=Option("dpi"),
            size=Option("size"),
        )
    figure.set_dpi(dpi)
    canvas = Canvas(figure)
    canvas.draw()
    Canvas(figure)  # a new one, so that the figure does not keep the pixels
    pixels = canvas.buffer_rgba()
    return Image.frombytes("RGB", pixels.shape[1::-1], pixels, "raw", "RGBX")
