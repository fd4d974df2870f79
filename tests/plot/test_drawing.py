"""Figures are checked by measuring what was drawn."""

import copy
import csv
import io
import itertools
import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pymupdf
import pytest
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, BboxTransformTo
from PIL import Image

from rocwise.errors import InputError
from rocwise.i18n import language
from rocwise.plot import fonts
from rocwise.plot.export import Drawing, compose, render
from rocwise.plot.formats import PICTURES
from rocwise.plot.inline import inline_svg
from rocwise.plot.layout import draw_on
from rocwise.results.chart import Axis, Forest, Grid, Lines, Mark, Matrix, Row, Series
from rocwise.results.chart_style import Style
from rocwise.results.estimate import Estimate, Interval

LONG = "中性粒细胞与淋巴细胞比值（入院后二十四小时内首次测定）"
ODD = ["<script>", "=1+1", "$x_1$", "_hidden", r"$\frac{$", "a--b -->"]
AREA = Estimate("AUC", 0.8, Interval(0.7, 0.9))
X = np.linspace(0, 1, 50)


def roc(names, *, marked=False, **fields):
    series = [Series(np.array([0.0, 1]), np.array([0.0, 1]), look="guide")]
    for group, name in enumerate(names):
        power = 0.15 + 0.06 * group
        marks = (Mark(0.2, 0.2**power, "≥ 0.205"),) if marked else ()
        series.append(Series(X, X**power, name, group, estimate=AREA, thresholds=-X, marks=marks))
    return Lines(Axis("x", (0, 1)), Axis("y", (0, 1)), tuple(series), **fields)


def forest(names):
    rows = [Row(name, AREA, "10/30") for name in names] + [Row("Empty", note="One class only")]
    return Forest(Axis("AUC"), tuple(rows), "n", 0.5)


def matrix(names):
    return Matrix(tuple(names), np.arange(len(names) ** 2.0).reshape(len(names), -1) * 100)


def shown(figure):
    figure.draw_without_rendering()
    return [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]


def words(figure):
    return [(text.get_text(), Text.get_window_extent(text)) for text in shown(figure)]


def outline(text):
    """Give the rectangle that a text fills. That of a slanted one is far less than its extent."""
    angle = text.get_rotation() if text.get_rotation_mode() == "anchor" else 0
    level = copy.copy(text)
    level.set_rotation(text.get_rotation() - angle)
    anchor = text.get_transform().transform(text.get_unitless_position())
    place = BboxTransformTo(Text.get_window_extent(level).padded(-1))
    return Path.unit_rectangle().transformed(place + Affine2D().rotate_deg_around(*anchor, angle))


def assert_tidy(figure):
    for text, box in words(figure):
        assert figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1), text
    found = [(text.get_text(), outline(text)) for text in shown(figure)]
    for (first, a), (second, b) in itertools.combinations(found, 2):
        assert not a.intersects_path(b), (first, second)


@pytest.mark.parametrize(
    ("chart", "style"),
    [
        (roc(["a"], marked=True), Style()),
        (roc([LONG], title=LONG * 2, colored=True), Style()),
        (roc(ODD, marked=True), Style()),
        (roc([LONG] * 12, marked=True), Style()),
        (roc([LONG] * 12), Style(legend="right", font_size=12)),
        (roc(["W" * 80, "b"]), Style(size=70)),
        (Grid((roc([LONG, "b"], title=LONG), matrix("ab"), forest("ab")), 2, LONG), Style()),
        (forest([LONG, *ODD]), Style()),
        (matrix([LONG, *ODD]), Style()),
        (matrix([f"{i}" for i in range(60)]), Style()),
    ],
)
def test_no_label_collides_or_is_cut_off(chart, style):
    assert_tidy(compose(chart, style)[0])


@pytest.mark.parametrize("chart", [roc([LONG] * 5), forest([LONG]), roc("a", colored=True)])
def test_nothing_is_cut_off_on_the_callers_axes(chart):
    figure = Figure(figsize=(6, 4.8))
    ax = figure.add_subplot()
    assert draw_on(ax, chart, Style()) is ax
    assert_tidy(figure)


@pytest.mark.parametrize("curves", [1, 3, 6, 12])
def test_no_word_lies_on_a_line(curves):
    figure, (ax,) = compose(roc([f"Model {i}" for i in range(curves)], marked=True), Style())
    assert ax.bbox.width == pytest.approx(ax.bbox.height)
    paths = [line.get_path().transformed(line.get_transform()) for line in ax.lines]
    for text, box in words(figure):
        assert not any(path.intersects_bbox(box, filled=False) for path in paths), text


def test_twelve_curves_differ_in_colour_and_in_dashes():
    svg = inline_svg(Drawing(roc("abcdefghijkl"), Style()), prefix="p")
    root = ElementTree.fromstring(svg.markup.replace("xlink:", ""))
    styles = [g[0].get("style") for g in root.iter("g") if g.get("data-part") == "line"]
    for feature in ("stroke", "stroke-dasharray"):
        assert len({str(re.findall(f"{feature}: ([^;]+)", style)) for style in styles}) == 12


def test_odd_names_stay_text():
    figure, (ax,) = compose(roc(ODD), Style())
    assert [text.get_text() for text in ax.get_legend().texts[: len(ODD)]] == ODD
    assert not any(text.get_parse_math() for text in figure.findobj(Text) if "$" in text.get_text())
    assert "<script" not in inline_svg(Drawing(roc(ODD), Style()), prefix="p").markup
    ElementTree.fromstring(render(roc(ODD), "svg"))
    rows = list(csv.reader(io.StringIO(render(roc(ODD), "csv").decode("utf-8-sig"))))
    assert {row[0] for row in rows[1:]} == {"'=1+1", *ODD} - {"=1+1"}


def test_csv_holds_the_coordinates_in_full():
    with language("en"):
        rows = list(csv.DictReader(io.StringIO(render(roc("a"), "csv").decode("utf-8-sig"))))
    assert [float(row["y"]) for row in rows] == list(X**0.15)
    assert [float(row["Threshold"]) for row in rows] == list(-X)


def test_tiff_is_rgb_lzw_of_the_size_and_resolution_asked_for():
    image = Image.open(io.BytesIO(render(roc("ab"), "tiff", Style(size=(127, 76.2), dpi=200))))
    assert (image.mode, image.info["compression"]) == ("RGB", "tiff_lzw")
    assert (image.size, image.info["dpi"]) == ((1000, 600), (200, 200))


@pytest.fixture
def no_chinese_system_font(monkeypatch):
    monkeypatch.setattr(fonts, "_candidates", lambda family: ("DejaVu Sans",))


def ink_in_pdf(title):
    page = pymupdf.open(stream=render(roc("a", title=title), "pdf"))[0]
    strip = page.get_pixmap(dpi=150, colorspace="gray", clip=(40, 0, page.rect.width, 15))
    return np.frombuffer(strip.samples, np.uint8)


def test_chinese_has_ink_in_a_pdf():
    assert (ink_in_pdf("曲" * 8) < 128).sum() > 3 * (ink_in_pdf("一" * 8) < 128).sum() > 0


def test_the_fonts_extra_stands_in_for_a_system_font(no_chinese_system_font):
    pytest.importorskip("pylopdf_fonts_zh_cn")
    test_chinese_has_ink_in_a_pdf()


def test_a_missing_glyph_is_an_error_that_names_the_fix(no_chinese_system_font, monkeypatch):
    monkeypatch.setattr(fonts, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=re.escape('pip install ".[fonts]"')):
        render(roc([LONG]), "png")


@pytest.mark.parametrize(
    "options",
    [
        {"colors": ["blurple"]},
        {"colormap": "none such"},
        {"font": "None Such"},
        {"legend": "middle"},
        {"dpi": 10**6},
        {"size": (4, 3)},
        {"size": 40, "font_size": 30},
    ],
)
def test_a_bad_style_is_refused_by_name(options):
    with pytest.raises(InputError) as error:
        render(roc("a"), "png", Style(**options))
    assert error.value.about == next(iter(options))


def test_style_sets_title_names_colours_and_font():
    style = Style(title="T", names=["p", "q"], colors=["navy"], font="DejaVu Serif", legend="below")
    _, (ax,) = compose(roc("ab"), style)
    legend = ax.get_legend()
    assert (ax.get_title(), [text.get_text() for text in legend.texts[:2]]) == ("T", ["p", "q"])
    assert legend.legend_handles[0].get_color() == "#000080"
    assert ax.title.get_fontname() == "DejaVu Serif"
    assert legend.get_window_extent().y1 < ax.bbox.y0


def test_charts_on_one_axes_add_up():
    ax = Figure().add_subplot()
    ax.plot([0, 1], [1, 1], label="mine")
    draw_on(ax, roc("a"), Style())
    draw_on(ax, roc("b"), Style())
    legend = ax.get_legend()
    assert [text.get_text() for text in legend.texts[:3]] == ["a", "b", "mine"]
    assert len({line.get_color() for line in legend.legend_handles[:2]}) == 2
    assert len(ax.lines) == 4  # the diagonal is drawn once
    ax.clear()
    draw_on(ax, roc("c"), Style())
    assert len(ax.get_legend().legend_handles) == 1


def test_a_straight_stretch_bends_on_a_log_axis():
    diagonal = Series(np.array([0.0, 1]), np.array([0.0, 1]), group=0)
    _, (ax,) = compose(Lines(Axis("x", (1e-4, 1), "log"), Axis("y"), (diagonal,)), Style())
    x, y = ax.lines[0].get_xydata()[1:].T
    along = np.linspace(-4, 0, 500)
    assert np.interp(along, np.log10(x), y) == pytest.approx(10**along, abs=5e-4)


def test_a_frame_maps_data_to_the_svg():
    svg = inline_svg(Drawing(roc("a"), Style()), prefix="p")
    root, (frame,) = ElementTree.fromstring(svg.markup.replace("xlink:", "")), svg.frames
    (line,) = (g[0] for g in root.iter("g") if g.get("data-part") == "line")
    *_, x, y = map(float, re.findall(r"[\d.]+", line.get("d")))
    along = (1 - frame.x_limits[0]) / np.ptp(frame.x_limits)
    expected = frame.left + along * frame.width, frame.top + (1 - along) * frame.height
    assert (x, y) == pytest.approx(expected, abs=0.01)
    assert all(name.startswith("p-") for name in re.findall(r' id="([^"]*)', svg.markup))


def test_threads_give_the_same_bytes_and_change_no_global_state():
    before, chart = matplotlib.rcParams.copy(), roc([LONG, "b"])
    alone = [render(chart, format, Style(dpi=72)) for format in PICTURES]
    with ThreadPoolExecutor(4) as pool:
        together = pool.map(lambda format: render(chart, format, Style(dpi=72)), PICTURES)
    assert list(together) == alone
    assert dict.__eq__(matplotlib.rcParams, before)


def test_cutoffs_that_find_no_room_join_the_rows_of_their_curves():
    figure, _ = compose(roc([f"M{i}" for i in range(12)], marked=True), Style())
    rows = [text for text, _ in words(figure) if "0.205" in text]
    assert sorted(rows) == sorted(f"M{i} (≥ 0.205)" for i in range(12))
