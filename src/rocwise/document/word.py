"""An outline as a Word document: A4 portrait, with editable three-line tables.

The page and the styles are in ``assets/report.docx``, made by ``scripts/make_word_template.py``.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from functools import cache, partial
from io import BytesIO
from pathlib import Path
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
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
    Section,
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
_MINUS = re.compile(r"(?<![A-Za-z0-9])-(?=[0-9∞])")  # Word would end a line after it
_KEPT_TOGETHER = 22  # a table of more lines may run over a page


def as_word(outline: Outline, png: Callable[[Figure], bytes]) -> bytes:
    document = docx.Document(str(_TEMPLATE))
    properties = document.core_properties
    properties.title = printable(outline.title)[:255]
    properties.created = properties.modified = datetime.now(UTC)
    if current_language() == "zh":  # Chinese journals set headings in Hei, and text in Song
        for name in ("Title", "Heading 1", "Heading 2", "Caption"):
            document.styles[name].element.rPr.rFonts.set(qn("w:eastAsia"), "黑体")
    _write(_paragraph(document, "Title"), outline.title)
    for section in outline.sections:
        if outline.supplement and section is outline.supplement[0]:
            document.add_heading(_(SUPPLEMENT)).paragraph_format.page_break_before = True
        _add_section(document, section, png)
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def _add_section(document: Any, section: Section, png: Callable[[Figure], bytes]) -> None:
    _paragraph(document, "Heading 2" if section.supplement else "Heading 1", section.title)
    after_table = False
    for block in (each for each in section.blocks if not isinstance(each, Calculator)):
        first = len(document.paragraphs) if after_table else 0
        _add(document, block, png)
        if after_table and not isinstance(block, Table):
            document.paragraphs[first].paragraph_format.space_before = Pt(10)
        after_table = isinstance(block, Table)


def _paragraph(document: Any, style: str, text: str = "") -> Any:
    paragraph = document.add_paragraph(text)
    paragraph._p.style = _style_id(style)
    return paragraph


@cache
def _style_id(name: str) -> str | None:
    """Look a style of the template up once, since python-docx searches them all each time."""
    return _template_styles().get_style_id(name, WD_STYLE_TYPE.PARAGRAPH)


@cache
def _template_styles() -> Any:
    return docx.Document(str(_TEMPLATE)).styles


def _add(document: Any, block: Block, png: Callable[[Figure], bytes]) -> None:
    if isinstance(block, Paragraph):
        style = {"text": "Normal", "heading": "Heading 2", "command": "Command"}[block.look]
        if block.look == "command":  # it is pasted into a terminal, so its hyphens stay plain
            _paragraph(document, style, printable(block.text))
        else:
            _write(_paragraph(document, style), block.text)
    elif isinstance(block, Facts):
        indent = Mm(2 * max(cell_len(label) for label, _text in block.pairs) + 5)
        for label, text in block.pairs:
            paragraph = _paragraph(document, "Fact")
            paragraph.paragraph_format.left_indent = indent
            paragraph.paragraph_format.first_line_indent = -indent
            paragraph.add_run(label + "\t").bold = bool(label)
            _write(paragraph, text)
    elif isinstance(block, Items):
        for number, text in enumerate(block.texts, 1):
            if block.look == "references":
                _write(_paragraph(document, "Reference", f"[{number}]\t"), text)
            else:
                _write(_paragraph(document, "List Bullet"), text)
    elif isinstance(block, Table):
        for number, part in enumerate(_parts(block)):
            caption = _("{caption} (continued)", caption=block.caption) if number else block.caption
            _write(_paragraph(document, "Caption"), caption)
            _add_table(document, part)
        for note in block.notes:
            _write(_paragraph(document, "Table Note"), note)
    elif isinstance(block, Picture):
        _add_picture(document, block, png(block.figure))


def _parts(table: Table) -> list[Fitted]:
    """Keep a table of the paper whole, in smaller type if need be, but never squeeze a column."""
    parts = fit(table, _TABLE_CELLS)
    if table.paper and len(parts) > 1:
        for cells in range(_MOST_CELLS, _TABLE_CELLS, -5):
            wide = fit(table, cells)
            if all(_largest_size(part) >= _SMALLEST for part in wide):
                return wide
    return parts


def _largest_size(part: Fitted) -> float:
    """Give the size of type, to half a point, at which every column still has room."""
    room = _TEXT_WIDTH.pt - _PADDING * len(part.lines)
    return math.floor(2 * room / sum(map(_ems, part.lines))) / 2


def _write(paragraph: Any, text: object) -> None:
    for piece, symbol in with_symbols(text):
        first, *negatives = _MINUS.split(piece)
        run = paragraph.add_run(first)
        run.italic = symbol or None
        for rest in negatives:
            run._r.append(_element("noBreakHyphen"))
            run.add_text(rest)


def _add_picture(document: Any, picture: Picture, png: bytes) -> None:
    paragraph = _paragraph(document, "Figure")
    shape = paragraph.add_run().add_picture(BytesIO(png))
    shrink = min(1, _TEXT_WIDTH / shape.width, _FIGURE_HEIGHT / shape.height)
    shape.width, shape.height = int(shape.width * shrink), int(shape.height * shrink)
    paragraph._p.xpath(".//wp:inline")[0].attrib.update({"distL": "0", "distR": "0"})
    paragraph._p.xpath(".//wp:docPr")[0].set("descr", printable(picture.caption))
    _write(_paragraph(document, "Figure Legend"), picture.caption)


def _add_table(document: Any, part: Fitted) -> None:
    ems = [_ems(column) for column in part.lines]
    size = min(max(_largest_size(part), _SMALLEST), _FONT)
    widths = [size * each + _PADDING for each in ems]
    table = document.add_table(0, len(widths))
    table.alignment, table.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = int(_TEXT_WIDTH * width / sum(widths))
    layout = table._tbl.tblPr.find(qn("w:tblLayout"))
    layout.addprevious(_element("tblBorders", _rule("top", 12), _rule("bottom", 12)))
    sides = (_element(side, w=57, type="dxa") for side in ("left", "right"))
    layout.addnext(_element("tblCellMar", *sides))
    _add_rows(table, part, size)


def _add_rows(table: Any, part: Fitted, size: float) -> None:
    """Copy empty rows and runs: python-docx takes far longer to make each one."""
    source = part.table
    short = sum(max(map(len, row)) for row in zip(*part.lines, strict=True)) <= _KEPT_TOGETHER
    empty_row = cache(partial(_empty_row, table, source.flush_left))
    for number, values in enumerate([source.columns, *source.rows]):
        followed = number < len(source.rows) or bool(source.notes)
        row = deepcopy(empty_row(number == 0, followed and (short or number < 3)))
        for paragraph, value in zip(list(row.iter(qn("w:p"))), values, strict=True):
            paragraph.extend(_runs(value, part.stacked, size))
        table._tbl.append(row)


def _empty_row(table: Any, flush_left: Sequence[bool], is_header: bool, with_next: bool) -> Any:
    row = table.add_row()
    row._tr.get_or_add_trPr().append(_element("cantSplit"))
    if is_header:
        row._tr.trPr.append(_element("tblHeader"))
    for cell, flush in zip(row.cells, flush_left, strict=True):
        if is_header:
            cell._tc.tcPr.append(_element("tcBorders", _rule("bottom", 6)))
        cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
        paragraph = cell.paragraphs[0]
        paragraph._p.style = _style_id("Table Text")
        paragraph.alignment = WD_ALIGN_PARAGRAPH.LEFT if flush else WD_ALIGN_PARAGRAPH.CENTER
        paragraph.paragraph_format.keep_with_next = with_next
    table._tbl.remove(row._tr)
    return row._tr


def _ems(column: Sequence[Sequence[str]]) -> float:
    """Estimate a column's width in the widest font that may stand in for Times."""
    lines = (line for cell in column for line in cell)
    return max(
        1, *(sum(_EMS.get(c, 0.64 if cell_len(c) < 2 else 1) for c in line) for line in lines)
    )


def _runs(value: Cell | Column, stacked: bool, size: float) -> Iterator[Any]:
    """Give the runs of a cell. If ``stacked``, its limits have a line of their own."""
    text, limits = str(value), ""
    if stacked and not isinstance(value, str) and value.limits:
        text, limits = value.heading if isinstance(value, Column) else value.text, value.limits
    for piece, symbol in with_symbols(text):
        yield _with_text(_empty_run(size, italic=symbol), piece)
    if limits:
        yield _with_text(_empty_run(size, new_line=True), f"({limits})")


@cache
def _empty_run(size: float, italic: bool = False, new_line: bool = False) -> Any:
    look = [_element("i")] * italic + [_element("sz", val=round(2 * size))] * (size < _FONT)
    properties = [] if new_line and not look else [_element("rPr", *look)]
    return _element("r", *properties, *[_element("br")] * new_line, _element("t"))


def _with_text(empty_run: Any, text: str) -> Any:
    run = deepcopy(empty_run)
    run[-1].text = text
    if text != text.strip():
        run[-1].set(qn("xml:space"), "preserve")
    return run


def _rule(side: str, eighths: int) -> Any:
    return _element(side, val="single", sz=eighths, space=0, color="000000")


def _element(tag: str, *children: Any, **attributes: object) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()})
    element.extend(children)
    return element
