"""Saving, copying, printing and going back in the HTML report, in Chromium and Firefox."""

import base64
import re
from unicodedata import normalize
from xml.etree import ElementTree

import numpy as np
import pymupdf
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.wait import WebDriverWait

import rocwise as rw

pytestmark = pytest.mark.xdist_group("selenium")

LONG = "a_marker_with_a_very_long_name_" * 3
RNG = np.random.default_rng(4)
ILL = np.arange(120) % 3 == 0
TABLE = {"ill": ILL, "fold": np.arange(120) // 3 % 4} | {
    name: RNG.normal(ILL * 1.0)
    for name in ("=1+1", LONG, *(f"inflammatory_marker_{x}" for x in "abcd"))
}


@pytest.fixture(scope="module")
def analysis():
    how = {"prevalence": 0.1, "fold": "fold", "compare": "none", "replicates": 20, "lang": "en"}
    return rw.analyze(TABLE, truth="ill", scores=list(TABLE)[2:], **how)


@pytest.fixture(scope="module")
def address(analysis, tmp_path_factory):
    (path,) = analysis.save(tmp_path_factory.mktemp("report") / "report.html")
    return path.as_uri()


@pytest.fixture
def report(driver, address):
    driver.get("about:blank")
    driver.get(address)
    return driver


def find(driver, selector):
    return driver.find_element("css selector", selector)


def downloaded(driver, name):
    path = driver.downloads / name
    WebDriverWait(driver, 60).until(
        lambda _: list(driver.downloads.iterdir()) == [path] and path.stat().st_size
    )
    return path


def test_a_figure_is_saved_as_svg_with_its_text(report, analysis):
    find(report, "[data-save='roc.svg']").click()
    svg = ElementTree.parse(downloaded(report, "roc.svg"))
    texts = [node.text for node in svg.iter("{http://www.w3.org/2000/svg}text")]
    assert "Sensitivity" in texts and any(text.startswith("=1+1") for text in texts)
    assert any(text.startswith(f"{analysis.results[0].auc:.3f}") for text in texts)
    assert not [node for node in svg.iter() if node.get("class") == "dot"]


def test_a_figure_is_saved_as_png_at_print_resolution(report):
    find(report, "[data-save='roc.png']").click()
    points = float(find(report, "#figure1 .drawing svg").get_dom_attribute("viewBox").split()[2])
    with Image.open(downloaded(report, "roc.png")) as image:
        assert image.width == round(points / 72 * 300)
        pixels = np.asarray(image.convert("RGB")).reshape(-1, 3)
    assert (pixels == (0x00, 0x72, 0xB2)).all(axis=1).sum() > 500  # the first curve


def test_a_table_pastes_as_cells_and_names_stay_text(report, analysis):
    find(report, "[data-copy]").click()
    report.execute_script("""
        const box = document.body.appendChild(document.createElement("textarea"));
        box.onpaste = ({ clipboardData }) => {
          window.pasted = ["text/plain", "text/html"].map((type) => clipboardData.getData(type));
        };
        box.focus();""")
    ActionChains(report).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
    text, html = WebDriverWait(report, 30).until(lambda d: d.execute_script("return window.pasted"))
    heading, *rows = (line.split("\t") for line in text.splitlines())
    assert [row[0] for row in rows] == ["'=1+1", *list(TABLE)[3:]]
    area = heading.index("AUC (95% CI)")
    assert [row[area][:5] for row in rows] == [f"{r.auc:.3f}" for r in analysis.results]
    assert len(re.findall("<td", html)) == len(heading) * (len(rows) + 1)


def test_after_back_the_slider_shows_the_marker_that_is_ticked(report, analysis):
    report.find_elements("css selector", "#figure1 [type=radio]")[2].click()
    report.get("about:blank")
    report.back()
    radios = report.find_elements("css selector", "#figure1 [type=radio]")
    ticked = [radio.is_selected() for radio in radios].index(True)
    cutoff = analysis.results[ticked].cutoffs[0].cutoff
    assert find(report, "#figure1 [data-show=threshold]").text == cutoff.text


def test_the_slider_restates_predictive_values(report, analysis):
    cutoff = analysis.results[0].cutoffs[0].cutoff
    found, false = 0.1 * cutoff.sensitivity.value, 0.9 * (1 - cutoff.specificity.value)
    shown = find(report, "#figure1 [data-show=ppv_restated]").text
    assert shown == f"{found / (found + false):.1%}"


def test_printing_keeps_every_column_and_each_figure_whole(report):
    options = PrintOptions()
    options.page_width, options.page_height, options.shrink_to_fit = 21, 29.7, False
    report.execute_script("dispatchEvent(new Event('beforeprint'))")
    pages = list(pymupdf.open(stream=base64.b64decode(report.print_page(options))))
    texts = [" ".join(normalize("NFKC", page.get_text()).split()) for page in pages]
    after_caption = " ".join(texts).partition("The AUC in each fold")[2]
    assert "marker_d" in after_caption.partition("Table")[0]  # its last column
    for page, text in zip(pages, texts, strict=True):
        assert all(word[2] < page.rect.width - 20 for word in page.get_text("words"))
        assert "Copy table" not in text
        if re.search(r"Figure S?\d+\. ROC curves", text):
            assert "Sensitivity" in text and "specificity" in text.lower()  # both axes


def test_on_a_narrow_screen_a_cue_shows_what_is_hidden(report):
    report.set_window_size(500, 800)
    report.execute_script("document.querySelector('.supplement').open = true")
    fits = "return document.documentElement.scrollWidth <= innerWidth"
    cues = """return [...document.querySelectorAll(".scroll")].map((region) =>
        [region.scrollWidth > region.clientWidth + 1, !region.nextElementSibling.hidden])"""
    WebDriverWait(report, 30).until(lambda d: all(a == b for a, b in d.execute_script(cues)))
    assert [True, True] in report.execute_script(cues)
    assert report.execute_script(fits)
