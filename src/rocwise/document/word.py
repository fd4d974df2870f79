"""An outline as a Word document: A4 portrait, with editable three-line tables.

The page and the styles are in ``assets/report.docx``, made by ``scripts/make_word_template.py``.
"""

import math
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import Any

import docx
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt
from rich.cells import cell_len

from rocwise.document.outline import (
    SUPPLEMENT,
    Block,
    Calculator,
    Cell,
    Column,
    Facts,
    Figure,
    Items,
    Outline,
    Paragraph,
    Picture,
    Table,
    printable,
    with_symbols,
)
from rocwise.document.typeset import Fitted, fit
from rocwise.i18n import _, current_language

_TEMPLATE = Path(__file__).parent / "assets" / "report.docx"
_TEXT_WIDTH, _FIGURE_HEIGHT = Mm(166), Mm(215)
_TABLE_CELLS = 106  # digits of the tables' font that fit across the page
_MOST_CELLS = 136  # in smaller type
_FONT, _SMALLEST, _PADDING = 9, 6.5, 7  # in points
_EMS = dict.fromkeys(" .,()iltf-", 0.38) | dict.fromkeys("<>≥≤=%mMW", 0.92) | {"–": 0.5, "～": 1}
_KEPT_TOGETHER = 22  # a table of more lines may run over a page


def as_word(outline: Outline, png: Callable[[Figure], bytes]) -> bytes:
    document = docx.Document(str(_TEMPLATE))
    properties = document.core_properties
    properties.title = printable(outline.title)[:255]
    properties.created = properties.modified = datetime.now(UTC)
    if current_language() == "zh":  # Chinese journals set headings in Hei, and text in Song
        for name in ("Title", "Heading 1", "Heading 2", "Caption"):
            document.styles[name].element.rPr.rFonts.set(qn("w:eastAsia"), "黑体")
    _write(document.add_paragraph(style="Title"), outline.title)
    for section in outline.sections:
        if outline.supplement and section is outline.supplement[0]:
            document.add_heading(_(SUPPLEMENT)).paragraph_format.page_break_before = True
        document.add_heading(section.title, 2 if section.supplement else 1)
        after_table = False
        for block in (each for each in section.blocks if not isinstance(each, Calculator)):
            first = len(document.paragraphs)
            _add(document, block, png)
            if after_table and not isinstance(block, Table):
                document.paragraphs[first].paragraph_format.space_before = Pt(10)
            after_table = isinstance(block, Table)
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def _add(document: Any, block: Block, png: Callable[[Figure], bytes]) -> None:
    if isinstance(block, Paragraph):
        style = {"text": "Normal", "heading": "Heading 2", "command": "Command"}[block.look]
        _write(document.add_paragraph(style=style), block.text)
    elif isinstance(block, Facts):
        indent = Mm(2 * max(cell_len(label) for label, _text in block.pairs) + 5)
        for label, text in block.pairs:
            paragraph = document.add_paragraph(style="Fact")
            paragraph.paragraph_format.left_indent = indent
            paragraph.paragraph_format.first_line_indent = -indent
            paragraph.add_run(label + "\t").bold = bool(label)
            _write(paragraph, text)
    elif isinstance(block, Items):
        for number, text in enumerate(block.texts, 1):
            if block.look == "references":
                _write(document.add_paragraph(f"[{number}]\t", "Reference"), text)
            else:
                _write(document.add_paragraph(style="List Bullet"), text)
    elif isinstance(block, Table):
        parts = fit(block, _TABLE_CELLS)
        if block.paper and len(parts) > 1:  # a journal wants it whole, if need be in smaller type
            parts = fit(block, _MOST_CELLS)
        for number, part in enumerate(parts):
            caption = _("{caption} (continued)", caption=block.caption) if number else block.caption
            _write(document.add_paragraph(style="Caption"), caption)
            _add_table(document, part)
        for note in block.notes:
            _write(document.add_paragraph(style="Table Note"), note)
    elif isinstance(block, Picture):
        _add_picture(document, block, png(block.figure))


def _write(paragraph: Any, text: object) -> None:
    for piece, symbol in with_symbols(text):
        paragraph.add_run(piece).italic = symbol or None


def _add_picture(document: Any, picture: Picture, png: bytes) -> None:
    paragraph = document.add_paragraph(style="Figure")
    shape = paragraph.add_run().add_picture(BytesIO(png))
    shrink = min(1, _TEXT_WIDTH / shape.width, _FIGURE_HEIGHT / shape.height)
    shape.width, shape.height = int(shape.width * shrink), int(shape.height * shrink)
    paragraph._p.xpath(".//wp:inline")[0].attrib.update({"distL": "0", "distR": "0"})
    paragraph._p.xpath(".//wp:docPr")[0].set("descr", printable(picture.caption))
    _write(document.add_paragraph(style="Figure Legend"), picture.caption)


def _add_table(document: Any, part: Fitted) -> None:
    source, ems = part.table, [_ems(column) for column in part.lines]
    room = _TEXT_WIDTH.pt - _PADDING * len(ems)
    size = min(max(math.floor(2 * room / sum(ems)) / 2, _SMALLEST), _FONT)
    widths = [size * each + _PADDING for each in ems]
    table = document.add_table(0, len(widths))
    table.alignment, table.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = int(_TEXT_WIDTH * width / sum(widths))
    layout = table._tbl.tblPr.find(qn("w:tblLayout"))
    layout.addprevious(_element("tblBorders", _rule("top", 12), _rule("bottom", 12)))
    sides = (_element(side, w=57, type="dxa") for side in ("left", "right"))
    layout.addnext(_element("tblCellMar", *sides))
    style, left = document.styles["Table Text"].style_id, source.flush_left
    short = sum(max(map(len, row)) for row in zip(*part.lines, strict=True)) <= _KEPT_TOGETHER
    for number, values in enumerate([source.columns, *source.rows]):
        row = table.add_row()
        row._tr.get_or_add_trPr().append(_element("cantSplit"))
        if number == 0:
            row._tr.trPr.append(_element("tblHeader"))
        for cell, value, flush in zip(row.cells, values, left, strict=True):
            if number == 0:
                cell._tc.tcPr.append(_element("tcBorders", _rule("bottom", 6)))
            cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # by id: finding a style by name is slow
            paragraph.alignment = WD_ALIGN_PARAGRAPH.LEFT if flush else WD_ALIGN_PARAGRAPH.CENTER
            followed = number < len(source.rows) or bool(source.notes)
            paragraph.paragraph_format.keep_with_next = followed and (short or number < 3)
            _fill(paragraph, value, part.stacked)
            for run in paragraph.runs if size < _FONT else ():
                run.font.size = Pt(size)


def _ems(column: Sequence[Sequence[str]]) -> float:
    """Estimate a column's width in the widest font that may stand in for Times."""
    lines = (line for cell in column for line in cell)
    return max(
        1, *(sum(_EMS.get(c, 0.64 if cell_len(c) < 2 else 1) for c in line) for line in lines)
    )


def _fill(paragraph: Any, value: Cell | Column, stacked: bool) -> None:
    if isinstance(value, str) or not (stacked and value.limits):
        _write(paragraph, value)
    else:
        _write(paragraph, value.heading if isinstance(value, Column) else value.text)
        paragraph.add_run(f"\n({value.limits})")


def _rule(side: str, eighths: int) -> Any:
    return _element(side, val="single", sz=eighths, space=0, color="000000")


def _element(tag: str, *children: Any, **attributes: object) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()})
    element.extend(children)
    return element
