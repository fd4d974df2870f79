"""What journals ask of figure and Word files."""

import io
from datetime import UTC, datetime, timedelta

import docx
import numpy as np
import pymupdf
import pytest

import rocwise as rw
from rocwise.plot.theme import Theme
from rocwise.results.chart_style import Style

ILL = np.arange(60) % 2
TABLE = {"ill": ILL, "降钙素原": np.arange(60) % 7 + 2 * ILL, "set": ["train"] * 30 + ["test"] * 30}


@pytest.fixture(scope="module")
def analysis():
    how = {"split": "set", "figure": "roc", "replicates": 20, "lang": "en", "dpi": 50}
    return rw.analyze(TABLE, truth="ill", scores="降钙素原", **how)


def test_a_pdf_embeds_truetype_fonts_that_leave_ink(analysis):
    (page,) = document = pymupdf.open(stream=analysis.to_bytes("pdf"))
    assert {font[1:3] for font in document.get_page_fonts(0)} == {("ttf", "Type0")}
    for character in "降钙素原":
        (box,) = page.search_for(character)
        pixels = page.get_pixmap(clip=box, dpi=300, colorspace="gray")
        assert (np.frombuffer(pixels.samples, np.uint8) < 128).mean() > 0.08


def test_an_exported_figure_names_its_set_in_text(analysis):
    assert b">Data set: test</text>" in analysis.to_bytes("svg")
    assert b">Sepsis (Data set: test)</text>" in analysis.restyle(title="Sepsis").to_bytes("svg")


def test_a_word_file_is_of_today_and_of_the_current_mode(analysis):
    document = docx.Document(io.BytesIO(analysis.to_bytes("docx")))
    assert abs(datetime.now(UTC) - document.core_properties.created) < timedelta(hours=1)
    mode = "//w:compatSetting[@w:name='compatibilityMode']/@w:val"
    assert document.settings.element.xpath(mode) == ["15"]


def test_a_line_breaks_between_words_inside_brackets():
    theme = Theme(Style())
    assert theme.wrap("(no skill)", 9, theme.width("(no s", 9) + 6) == "(no\nskill)"
