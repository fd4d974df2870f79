"""The HTML report, in a real browser."""

import json
import operator
import re

import numpy as np
import pytest

import rocwise as rw

RULES = {"≥": operator.ge, "≤": operator.le}
CELLS = ("tp", "fp", "tn", "fn")
EVERY_STOP = """figure => {
  const slider = figure.querySelector("[type=range]"), stops = [];
  for (let at = 0; at <= slider.max; at++) {
    slider.value = at;
    slider.dispatchEvent(new Event("input"));
    const cells = [...figure.querySelectorAll("[data-show]")];
    stops.push(Object.fromEntries(cells.map(cell => [cell.dataset.show, cell.textContent])));
  }
  return stops;
}"""
CENTRE = """shape => {
  const box = shape.getBBox();
  return [box.x + box.width / 2, box.y + box.height / 2];
}"""


def visit(page, tmp_path, content):
    path = tmp_path / "report.html"
    path.write_bytes(content)
    page.goto(path.as_uri())
    return page.locator("#figure1")


def shown(figure, key):
    return figure.locator(f"[data-show={key}]").inner_text()


def counts(stop):
    return tuple(int(stop[cell].replace(",", "")) for cell in CELLS)


def on_screen(figure, content, x, y):
    """Give the pixel at which a point of the first figure's axes is drawn."""
    frame = json.loads(re.search(rb'id="points">(.*?)</script>', content)[1])["figures"][0]["frame"]
    (x0, x1), (y0, y1) = frame["x_limits"], frame["y_limits"]
    left = frame["left"] + (x - x0) / (x1 - x0) * frame["width"]
    top = frame["top"] + (y1 - y) / (y1 - y0) * frame["height"]
    figure.scroll_into_view_if_needed()
    script = """(svg, [x, y]) => {
      const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
      return [point.x, point.y];
    }"""
    return figure.locator(".drawing svg").evaluate(script, [left, top])


def test_the_slider_gives_the_librarys_counts_and_needs_no_network(
    page, tmp_path, sepsis, sepsis_files
):
    figure = visit(page, tmp_path, sepsis_files["html"])
    for place, result in enumerate(sepsis.results):
        figure.locator("[type=radio]").nth(place).check()
        cutoff = result.cutoffs[0].cutoff
        assert shown(figure, "threshold") == cutoff.text
        assert shown(figure, "sensitivity") == f"{cutoff.sensitivity:.1%}"
        assert shown(figure, "youden") == f"{cutoff.youden:.3f}"
        stops = figure.evaluate(EVERY_STOP)
        assert list(map(counts, stops)) == result.subject.points().select(CELLS).rows()
    assert page.requested == [page.url]


@pytest.mark.parametrize("lower", [False, True])
def test_on_a_long_curve_each_printed_threshold_gives_its_counts(page, tmp_path, lower):
    rng = np.random.default_rng(1)
    ill = rng.random(8000) < 0.3
    score = rng.normal(ill * (-1 if lower else 1))
    table = {"ill": ill, "x": score, "patient": [f"secret-{n}" for n in range(len(ill))]}
    how = {"cutoff": ["youden", 0.123], "replicates": 20, "lang": "en"}
    analysis = rw.analyze(table, truth="ill", scores="x", lower=lower, **how)
    content = analysis.to_bytes("html")
    stops = visit(page, tmp_path, content).evaluate(EVERY_STOP)
    assert 500 < len(stops) <= 2000
    assert {each.cutoff.text for each in analysis.results[0].cutoffs} <= {
        stop["threshold"] for stop in stops
    }
    for stop in stops:
        rule, threshold = stop["threshold"].replace("∞", "inf").split()
        called = RULES[rule](score, float(threshold))
        tp, fp = int(called[ill].sum()), int(called[~ill].sum())
        assert counts(stop) == (tp, fp, (~ill).sum() - fp, ill.sum() - tp)
        assert stop["specificity"] == f"{1 - fp / (~ill).sum():.1%}"
    assert b"secret" not in content
    assert b"patient" not in content


def test_it_works_by_keyboard(page, tmp_path, sepsis, sepsis_files):
    figure = visit(page, tmp_path, sepsis_files["html"])
    slider, second = figure.locator("[type=range]"), sepsis.results[1].cutoffs[0].cutoff
    figure.locator("[type=radio]").first.focus()
    page.keyboard.press("ArrowDown")
    assert shown(figure, "threshold") == second.text
    while not slider.evaluate("slider => slider === document.activeElement"):
        page.keyboard.press("Tab")
    page.keyboard.press("End")
    assert (shown(figure, "tp"), shown(figure, "fp"), shown(figure, "npv")) == ("61", "111", "–")
    assert "100.0%" in slider.get_attribute("aria-valuetext")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    assert shown(figure, "threshold") == second.text


def test_the_dot_starts_on_the_mark_that_the_figure_drew(page, tmp_path, sepsis_files):
    visit(page, tmp_path, sepsis_files["html"])
    assert page.locator("#understood").is_hidden()
    page.locator("nav a").last.click()
    assert page.locator("#understood").is_visible()
    explorable = page.locator("figure:has(.explorer)").all()
    assert len(explorable) == 2  # ROC and precision-recall
    for figure in explorable:
        marks = figure.locator('[data-group="0"][data-part="mark"]').all()  # and its label
        dot = pytest.approx(figure.locator(".dot").evaluate(CENTRE), abs=0.01)
        assert dot in [mark.evaluate(CENTRE) for mark in marks]


def test_curves_can_be_hovered_picked_and_hidden(page, tmp_path, sepsis, sepsis_files):
    figure = visit(page, tmp_path, sepsis_files["html"])
    cutoff = sepsis.results[1].cutoffs[0].cutoff
    pixel = on_screen(figure, sepsis_files["html"], cutoff.fpr.value, cutoff.sensitivity.value)
    page.mouse.move(*pixel)
    assert page.locator(".tip").inner_text().startswith("C反应蛋白")
    assert cutoff.text in page.locator(".tip").inner_text()
    line = figure.locator('[data-group="0"][data-part="line"]').first
    assert "faded" in line.get_attribute("class")
    page.mouse.click(*pixel)
    assert figure.locator("[type=radio]").nth(1).is_checked()
    assert line.is_visible()
    figure.locator("[type=checkbox]").first.uncheck()
    assert not line.is_visible()
    assert not page.locator(".tip").is_visible()


def test_the_curves_of_classes_can_be_hovered_and_hidden(page, tmp_path):
    rng = np.random.default_rng(2)
    kind = np.array(["a", "b", "c"] * 10)
    table = {"kind": kind} | {f"m_{each}": rng.normal(kind == each) for each in "abc"}
    figure = visit(page, tmp_path, rw.analyze(table, truth="kind", scores="m_*").to_bytes("html"))
    first, second = (figure.locator(f'[data-group="{n}"][data-part="line"]') for n in (0, 1))
    second.dispatch_event("pointerover")
    assert (first.get_attribute("class"), second.get_attribute("class") or "") == ("faded", "")
    figure.get_by_label("b", exact=True).uncheck()
    assert (first.is_visible(), second.is_visible()) == (True, False)


def test_it_fits_a_phone_and_prints_without_controls(page, tmp_path, sepsis_files):
    page.set_viewport_size({"width": 360, "height": 740})
    figure = visit(page, tmp_path, sepsis_files["html"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.set_viewport_size({"width": 670, "height": 980})  # the text area of A4
    page.emulate_media(media="print")
    assert not figure.locator(".explorer").is_visible()
    assert figure.locator(".drawing").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 670


def test_names_stay_text(page, tmp_path, hostile):
    dialogs = []
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    figure = visit(page, tmp_path, hostile.to_bytes("html"))
    assert page.title() == "</title><b>=2+2</b>"
    text = page.locator("main").inner_text()
    for name in ("</script><script>alert(1)</script>", "<img src=x", "=1+1", "$x_1$ {n}"):
        assert name in text
    assert shown(figure, "threshold") == hostile.results[0].cutoffs[0].cutoff.text
    assert (page.locator("script").count(), page.locator("img, b").count()) == (2, 0)
    assert (dialogs, page.requested) == ([], [page.url])


def test_in_a_notebook_it_keeps_to_its_own_frame(page, sepsis):
    page.set_content(f"<h1>Notebook</h1>{sepsis._repr_html_()}")
    frame = page.frame_locator("iframe")
    frame.locator("nav a").last.click()
    assert frame.locator("#figure1 [data-show=tp]").inner_text() == "51"
    assert page.locator("h1").all_inner_texts() == ["Notebook"]
    assert page.requested == []
