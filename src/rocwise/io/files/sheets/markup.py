"""What hospital systems often export under the name .xls: a web page, or Excel 2003 XML."""

import re
from typing import Any
from xml.etree import ElementTree

from rocwise.errors import InputError
from rocwise.io.files.sheets.sheet import (
    Book,
    Cells,
    GatheredBook,
    is_percent_format,
    number_text,
)

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_UNSEEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def read_html(text: str, file: str) -> Book:
    """Read each table that holds no other as a sheet."""
    from lxml import etree

    if not re.search(r"<t[dh][\s>]", text, re.IGNORECASE):
        raise InputError(
            "{name} is a web page or XML, not a table. Open it in Excel, and save it as xlsx.",
            name=file,
        )
    if "</table" not in text[text.rfind("<t") :].lower():
        raise EOFError("</table>")
    page = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    for line_break in page.iter("br"):
        line_break.text = " "
    tables = enumerate(page.xpath("//table[not(.//table)]"), 1)
    return GatheredBook({f"Table {n}": _html_cells(table) for n, table in tables}, file)


def _html_cells(table: Any) -> Cells:
    cells = Cells()
    covered: dict[int, int] = {}  # by column, the last row that a cell above reaches
    for row, line in enumerate(table.iter("tr"), 1):
        if _UNSEEN.search(line.get("style", "")) or line.get("hidden") is not None:
            cells.hidden_rows.append(row)
        column = 1
        for cell in line.iter("td", "th"):
            while covered.get(column, 0) >= row:
                column += 1
            height, width = _span(cell.get("rowspan")), min(_span(cell.get("colspan")), 1000)
            text = " ".join("".join(cell.itertext()).split())
            if exact := cell.get("x:num"):  # Excel keeps here what it shows rounded
                is_plain = re.fullmatch(r"-?[\d.,]+%?", text)
                text = number_text(float(exact), percent="%" in text) if is_plain else text
            cells.add(row, column, text, height)
            if height > 1:
                covered |= dict.fromkeys(range(column, column + width), row + height - 1)
            column += width
    return cells


def _span(attribute: str | None) -> int:
    return max(int(attribute), 1) if attribute and attribute.strip().isdecimal() else 1


def read_xml(text: str, file: str) -> Book:
    """Read SpreadsheetML, as Microsoft's XML Spreadsheet Reference describes it."""
    book = ElementTree.fromstring(text.lstrip())
    percent_styles = set()
    for style in book.iter(_SS + "Style"):
        codes = [each.get(_SS + "Format", "") for each in style.iter(_SS + "NumberFormat")]
        is_percent = any(code == "Percent" or is_percent_format(code) for code in codes)
        if is_percent or (not codes and style.get(_SS + "Parent") in percent_styles):
            percent_styles.add(style.get(_SS + "ID"))
    sheets = {
        sheet.get(_SS + "Name", f"Sheet{n}"): _xml_cells(sheet, percent_styles)
        for n, sheet in enumerate(book.iter(_SS + "Worksheet"), 1)
    }
    return GatheredBook(sheets, file)


def _xml_cells(sheet: ElementTree.Element, percent_styles: set[str | None]) -> Cells:
    cells = Cells(shown="Hidden" not in sheet.findtext(".//{*}Visible", ""))
    column_styles: dict[int, str | None] = {}
    column = row = 0
    for each in sheet.iter(_SS + "Column"):
        first = int(each.get(_SS + "Index", column + 1))
        column = min(first + int(each.get(_SS + "Span", 0)), 2**14)
        column_styles |= dict.fromkeys(range(first, column + 1), each.get(_SS + "StyleID"))
    for line in sheet.iter(_SS + "Row"):
        row, column = int(line.get(_SS + "Index", row + 1)), 0
        if line.get(_SS + "Hidden") == "1":
            cells.hidden_rows.append(row)
        for cell in line.iterfind(_SS + "Cell"):
            column = int(cell.get(_SS + "Index", column + 1))
            style = cell.get(_SS + "StyleID", line.get(_SS + "StyleID", column_styles.get(column)))
            height = 1 + int(cell.get(_SS + "MergeDown", 0))
            cells.add(row, column, _xml_text(cell, percent=style in percent_styles), height)
            column += int(cell.get(_SS + "MergeAcross", 0))
        row += int(line.get(_SS + "Span", 0))
    return cells


def _xml_text(cell: ElementTree.Element, *, percent: bool) -> str | None:
    data = cell.find(_SS + "Data")
    kind, text = (None, "") if data is None else (data.get(_SS + "Type"), "".join(data.itertext()))
    if not text and kind != "String" and cell.get(_SS + "Formula"):
        return None
    if kind == "Number" and re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", text, re.IGNORECASE):
        return number_text(float(text), percent=percent)
    return "" if kind == "Error" else text
