"""An outline as a Word document: A4 portrait, with editable three-line tables."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from rich.cells import cell_len

from rocwise.document.outline import (
    Block,
    Cell,
    Column,
    Facts,
    Items,
    Outline,
    Paragraph,
    Picture,
    Table,
    printable,
    with_symbols,
)
from rocwise.document.typeset import GAP, Fitted, fit
from rocwise.i18n import _, current_language
from rocwise.study.figures import Figure

_PAGE, _MARGIN = (Mm(210), Mm(297)), Mm(22)
_TEXT_WIDTH, _FIGURE_HEIGHT = _PAGE[0] - 2 * _MARGIN, Mm(215)
_TABLE_CELLS = 106  # digits of the tables' font that fit across the page
_KEPT_TOGETHER = 22  # a table of more lines may run over a page
_LATIN, _SONG, _HEI = "Times New Roman", "宋体", "黑体"
# Each style's size, the space before and after it, and whether it is a heading.
_STYLES = {
    "Normal": (10.5, 0, 6, False),
    "Title": (18, 0, 10, True),
    "Heading 1": (13, 16, 6, True),
    "Heading 2": (11, 10, 4, True),
    "Caption": (9.5, 10, 4, True),
    "List Bullet": (10.5, 0, 4, False),
    "Table Text": (9, 2, 2, False),
    "Table Note": (8.5, 3, 0, False),
    "Figure Legend": (9.5, 2, 12, False),
    "Fact": (10.5, 0, 2, False),
    "Reference": (9.5, 0, 2, False),
    "Command": (9, 4, 6, False),
}


def as_word(outline: Outline, png: Callable[[Figure], bytes]) -> bytes:
    document = docx.Document()
    _set_up(document, outline.title)
    _write(document.add_paragraph(style="Title"), outline.title)
    for section in outline.sections:
        document.add_heading(section.title)
        after_table = False
        for block in section.blocks:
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
            _hang(paragraph, indent)
            paragraph.add_run(label + "\t").bold = bool(label)
            _write(paragraph, text)
    elif isinstance(block, Items):
        for number, text in enumerate(block.texts, 1):
            if block.look == "references":
                _write(document.add_paragraph(f"[{number}]\t", "Reference"), text)
            else:
                _write(document.add_paragraph(style="List Bullet"), text)
    elif isinstance(block, Table):
        for number, part in enumerate(fit(block, _TABLE_CELLS)):
            caption = _("{caption} (continued)", caption=block.caption) if number else block.caption
            _write(document.add_paragraph(style="Caption"), caption)
            _add_table(document, part)
        for note in block.notes:
            _write(document.add_paragraph(style="Table Note"), note)
    else:
        _add_picture(document, block, png(block.figure))


def _write(paragraph: Any, text: object) -> None:
    for piece, symbol in with_symbols(text):
        paragraph.add_run(piece).italic = symbol or None


def _add_picture(document: Any, picture: Picture, png: bytes) -> None:
    paragraph = document.add_paragraph()
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    paragraph.paragraph_format.keep_with_next = True
    paragraph.paragraph_format.line_spacing = 1
    shape = paragraph.add_run().add_picture(BytesIO(png))
    shrink = min(1, _TEXT_WIDTH / shape.width, _FIGURE_HEIGHT / shape.height)
    shape.width, shape.height = int(shape.width * shrink), int(shape.height * shrink)
    paragraph._p.xpath(".//wp:inline")[0].attrib.update({"distL": "0", "distR": "0"})
    paragraph._p.xpath(".//wp:docPr")[0].set("descr", printable(picture.caption))
    _write(document.add_paragraph(style="Figure Legend"), picture.caption)


def _add_table(document: Any, part: Fitted) -> None:
    source, shares = part.table, [width + GAP for width in part.widths]
    table = document.add_table(0, len(shares))
    table.alignment, table.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for column, share in zip(table.columns, shares, strict=True):
        column.width = _TEXT_WIDTH * share // sum(shares)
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


def _fill(paragraph: Any, value: Cell | Column, stacked: bool) -> None:
    if isinstance(value, str) or not (stacked and value.limits):
        _write(paragraph, value)
    else:
        _write(paragraph, value.heading if isinstance(value, Column) else value.text)
        paragraph.add_run(f"\n({value.limits})")


def _set_up(document: Any, title: str) -> None:
    about = document.core_properties
    about.title, about.author, about.comments = printable(title)[:255], "", ""
    page = document.sections[0]
    page.page_width, page.page_height = _PAGE
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(_element("fldSimple", _element("r"), instr="PAGE"))
    for name, look in _STYLES.items():
        if name not in document.styles:
            document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        _define(document.styles[name], *look)
    _hang(document.styles["Reference"], Mm(8))
    document.styles["Command"].font.name = "Consolas"
    document.styles["Figure Legend"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER


def _hang(paragraph: Any, indent: int) -> None:
    paragraph.paragraph_format.left_indent = indent
    paragraph.paragraph_format.first_line_indent = -indent


def _define(style: Any, size: float, before: int, after: int, heading: bool) -> None:
    """Replace all that the library's template says of a style."""
    for old in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
        old.getparent().remove(old)
    chinese = current_language() == "zh"
    style.font.name, style.font.size, style.font.bold = _LATIN, Pt(size), heading
    style.font.color.rgb = RGBColor(0, 0, 0)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), _HEI if heading and chinese else _SONG)
    style.element.rPr.append(_element("lang", val="en-GB", eastAsia="zh-CN"))
    spacing = style.paragraph_format
    spacing.space_before, spacing.space_after = Pt(before), Pt(after)
    spacing.line_spacing, spacing.keep_with_next = (1.15 if size > 10 else 1), heading


def _rule(side: str, eighths: int) -> Any:
    return _element(side, val="single", sz=eighths, space=0, color="000000")


def _element(tag: str, *children: Any, **attributes: object) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()})
    element.extend(children)
    return element
