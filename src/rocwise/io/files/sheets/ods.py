"""OpenDocument spreadsheets (ODF 1.3 Part 3, section 9.1).

fastexcel tells nothing of merged cells, hidden rows or percentages in them, and it ends the
process on a stray cell far from the table.
"""

import zipfile
from collections.abc import Iterator
from itertools import product
from xml.etree.ElementTree import Element, iterparse

from rocwise.io.files.sheets.sheet import Book, Cells, GatheredBook, number_text, refuse_cells
from rocwise.io.files.source import Source, locked

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_ROW, _SHEET, _A_STYLE = _TABLE + "table-row", _TABLE + "table", _STYLE + "style"
_ACROSS, _SPANNED = _TABLE + "number-columns-repeated", _TABLE + "number-rows-spanned"
_COVERED, _KIND, _VALUE = _TABLE + "covered-table-cell", _OFFICE + "value-type", _OFFICE + "value"
_SPACES = (_TEXT + "s", _TEXT + "tab", _TEXT + "line-break")


def read_ods(source: Source) -> Book:
    sheets: dict[str, Cells] = {}
    cells, row, hiding_styles = Cells(), 1, set()
    with source.open() as file, zipfile.ZipFile(file) as archive:
        manifests = (name for name in archive.namelist() if name == "META-INF/manifest.xml")
        if any(b"encryption-data" in archive.read(name) for name in manifests):
            raise locked(source.name)
        for _event, element in iterparse(archive.open("content.xml")):
            if element.tag == _ROW:
                repeats = int(element.get(_TABLE + "number-rows-repeated", 1))
                _add_rows(cells, element, range(row, row + repeats), source.name)
                row += repeats
                element.clear()
            elif element.tag == _SHEET:
                cells.shown = element.get(_TABLE + "style-name") not in hiding_styles
                sheets[element.get(_TABLE + "name", f"Sheet{len(sheets) + 1}")] = cells
                cells, row = Cells(), 1
            elif element.tag == _A_STYLE and element.findall(f"*[@{_TABLE}display='false']"):
                hiding_styles.add(element.get(_STYLE + "name"))
    return GatheredBook(sheets, source.name)


def _add_rows(cells: Cells, element: Element, rows: range, file: str) -> None:
    """Add a row, which stands for all the ``rows`` that are the same."""
    column, before = 1, len(cells.texts)
    for cell in element:
        across, text = int(cell.get(_ACROSS, 1)), "" if cell.tag == _COVERED else _text(cell)
        if text != "" and across * len(rows) == 1:
            cells.add(rows[0], column, text, int(cell.get(_SPANNED, 1)))
        elif text != "":
            refuse_cells(len(cells.texts) + across * len(rows), file)
            for place in product(rows, range(column, column + across)):
                cells.add(*place, text, int(cell.get(_SPANNED, 1)))
        column += across
    if len(cells.texts) > before and element.get(_TABLE + "visibility", "visible") != "visible":
        cells.hidden_rows += rows


def _text(cell: Element) -> str | None:
    kind = cell.get(_KIND)
    if kind in ("float", "currency", "percentage") and (value := cell.get(_VALUE)):
        return number_text(float(value), percent=kind == "percentage")
    if kind in ("date", "time", "boolean"):
        return cell.get(f"{_OFFICE}{kind}-value", "")
    if cell.get(_CALC + "value-type") == "error":
        return ""
    lines = ["".join(_pieces(line)) for line in cell.iterfind(_TEXT + "p")]
    if not lines and kind != "string" and cell.get(_TABLE + "formula"):
        return None
    return cell.get(_OFFICE + "string-value") or "\n".join(lines)


def _pieces(element: Element) -> Iterator[str]:
    yield " " if element.tag in _SPACES else element.text or ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
