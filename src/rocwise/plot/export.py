"""A chart as the bytes of a file. The same chart always gives the same bytes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.io.output.fingerprint import with_fingerprint
from rocwise.plot.coordinates import as_csv
from rocwise.plot.formats import PICTURES
from rocwise.plot.layout import lay_out
from rocwise.results.chart import Chart
from rocwise.results.chart_style import Style

_PLAIN = Style()
_SETTINGS = Lock()
_MOST_PIXELS = 150_000_000


def render(chart: Chart, format: str, style: Style = _PLAIN) -> bytes:
    """Give a chart as PNG, SVG, PDF or RGB LZW TIFF, or its coordinates as CSV."""
    if format not in PICTURES:
        raise InputError(
            "A figure cannot be saved as {format!r}. Choose among {formats}.",
            format=format,
            formats=Listing(PICTURES, quoted=True),
        )
    return with_fingerprint(_content(chart, format, style), format)


def _content(chart: Chart, format: str, style: Style) -> bytes:
    if format == "csv":
        return as_csv(chart, style)
    if format == "svg":
        return as_svg(compose(chart, style)[0], "figure").encode()
    if format == "pdf":
        return _as_pdf(compose(chart, style)[0])
    file = BytesIO()
    _write_pixels(compose(chart, style, min(style.dpi, 300))[0], file, format, style.dpi)
    return file.getvalue()


@contextmanager
def _with_real_text() -> Iterator[None]:
    """Keep letters as text. matplotlib has only global settings for that, so threads take turns."""
    with _SETTINGS, rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}):
        yield


def _as_pdf(figure: Figure) -> bytes:
    from matplotlib.backends.backend_pdf import FigureCanvasPdf

    from rocwise.plot.truetype import use_truetype

    file = BytesIO()
    # Windows cannot delete a font while matplotlib's cache holds it open.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, _with_real_text():
        use_truetype(figure, Path(folder))
        FigureCanvasPdf(figure).print_pdf(file, metadata={"CreationDate": None})
    return file.getvalue()


def compose(chart: Chart, style: Style, dpi: int = 288) -> tuple[Figure, list[Axes]]:
    """Draw a chart on a figure that pyplot never sees. Words are fitted at ``dpi``."""
    figure = Figure(dpi=dpi)
    FigureCanvasAgg(figure)
    return figure, lay_out(figure, chart, style)


def as_svg(figure: Figure, prefix: str) -> str:
    """Write a figure as SVG. The ids that are referred to, some random, are numbered instead."""
    from matplotlib.backends.backend_svg import FigureCanvasSVG

    file = BytesIO()
    with _with_real_text():
        metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        FigureCanvasSVG(figure).print_svg(file, metadata=metadata)
    numbers: dict[str, int] = {}

    def in_tag(tag: re.Match[str]) -> str:
        return re.sub(r'( id="|href="#|url\(#)([^")]+)', numbered, tag[0])

    def numbered(found: re.Match[str]) -> str:
        return f"{found[1]}{prefix}-{numbers.setdefault(found[2], len(numbers))}"

    svg = re.sub(r"\s*<!--.*?-->", "", file.getvalue().decode(), flags=re.DOTALL)
    svg = re.sub(r'<g id="group-(\d+)-(\w+)"', r'<g data-group="\1" data-part="\2"', svg)
    return re.sub(r"<[^>]+>", in_tag, re.sub(r'<g id="[^"]*"', "<g", svg))


def _write_pixels(figure: Figure, file: BytesIO, format: str, dpi: int) -> None:
    from PIL import Image

    if figure.get_size_inches().prod() * dpi**2 > _MOST_PIXELS:
        raise InputError(
            "The picture would have over {most:,} pixels. Lower {dpi} or {size}, or save a PDF.",
            about="dpi",
            most=_MOST_PIXELS,
            dpi=Option("dpi"),
            size=Option("size"),
        )
    figure.set_dpi(dpi)
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()
    image = Image.frombuffer("RGBA", size, pixels).convert("RGB")
    options = {"compression": "tiff_lzw"} if format == "tiff" else {"compress_level": 4}
    image.save(file, format, dpi=(dpi, dpi), **options)
