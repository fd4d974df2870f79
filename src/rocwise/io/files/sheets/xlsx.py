"""xlsx workbooks. fastexcel reads the values; what it does not tell is sought in the XML.

The elements are those of ECMA-376 Part 1, section 18.3 (worksheets) and 18.8 (styles).
"""

import io
import zipfile
from functools import cached_property
from xml.etree import ElementTree

import fastexcel
import numpy as np
import polars as pl

from rocwise.io.files.layout import Grid, make_grid
from rocwise.io.files.sheets.sheet import Sheet, is_percent_format, number_text
from rocwise.io.files.sheets.xlsx_xml import SheetXml
from rocwise.io.files.source import Source
from rocwise.results.arrays import Ints

_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}  # built in, so not listed in the file


class XlsxBook:
    """A `Book` that reads only the sheets asked for."""

    def __init__(self, source: Source) -> None:
        content = source.read()
        self._archive, self._source = zipfile.ZipFile(io.BytesIO(content)), source
        with source.reading(fastexcel.FastExcelError):
            self._reader = fastexcel.read_excel(content)
        self.names = self._reader.sheet_names
        self._loaded: dict[str, _Loaded] = {}

    def glance(self, name: str) -> tuple[Grid, bool]:
        loaded = self._load(name)
        return loaded.grid(loaded.texts), loaded.shown

    def read(self, name: str) -> Sheet:
        loaded = self._load(name)
        xml, percent = loaded.xml, loaded.xml.styled(self._percent_styles())
        columns = []
        for cells, exact in zip(loaded.texts, loaded.values("float")[0], strict=True):
            # fastexcel's text keeps nine decimals, so write out again each number that it rounded.
            read = cells.cast(pl.Float64, strict=False)
            column = exact.cast(pl.String).zip_with((read != exact).fill_null(False), cells)
            if rows := percent.get(int(cells.name)):
                chosen = np.isin(loaded.rows, rows) & read.is_not_null().to_numpy()
                shown = [number_text(number, percent=True) for number in exact.filter(chosen)]
                column = column.scatter(np.flatnonzero(chosen), shown)
            columns.append(column)
        # Programs that cannot calculate ask Excel to do so on opening, and may save 0 meanwhile.
        settings = self._part("xl/workbook.xml").find(".//{*}calcPr[@fullCalcOnLoad]")
        is_stale = settings is not None and settings.get("fullCalcOnLoad") in ("1", "true")
        grid = loaded.grid(pl.DataFrame(columns))
        return Sheet(grid, xml.hidden_rows(), xml.merged(), xml.uncalculated(zeros=is_stale))

    def _load(self, name: str) -> "_Loaded":
        if name not in self._loaded:
            path = self._paths.get(name)
            xml = SheetXml(self._archive.read(path) if path else b"")
            repaired, lines = xml.repaired(self._source.name)
            with self._source.reading(fastexcel.FastExcelError):
                reader = self._reader if repaired == xml.content else self._reopen(path, repaired)
                self._loaded[name] = _Loaded(reader, name, xml, lines)
        return self._loaded[name]

    def _reopen(self, path: str | None, content: bytes) -> fastexcel.ExcelReader:
        """Open a copy of the workbook that has this content as its only worksheet."""
        copy, others = io.BytesIO(), set(self._paths.values()) - {path}
        with zipfile.ZipFile(copy, "w") as archive:
            for part in set(self._archive.namelist()) - others:
                archive.writestr(part, content if part == path else self._archive.read(part))
        return fastexcel.read_excel(copy.getvalue())

    @cached_property
    def _paths(self) -> dict[str | None, str]:
        """Where the XML of each sheet is. A binary workbook has none."""
        links = self._part("xl/_rels/workbook.xml.rels")
        targets = {link.get("Id"): link.attrib["Target"] for link in links}
        return {
            sheet.get("name"): "xl/" + targets[value].removeprefix("/").removeprefix("xl/")
            for sheet in self._part("xl/workbook.xml").iterfind(".//{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id") and value in targets
        }

    def _percent_styles(self) -> list[int]:
        styles = self._part("xl/styles.xml")
        listed = styles.iterfind("{*}numFmts/{*}numFmt")
        codes = _PERCENT_FORMATS | {f.get("numFmtId", ""): f.get("formatCode", "") for f in listed}
        used = (codes.get(xf.get("numFmtId", ""), "") for xf in styles.iterfind("{*}cellXfs/{*}xf"))
        return [style for style, code in enumerate(used) if is_percent_format(code)]

    def _part(self, path: str) -> ElementTree.Element:
        if path not in self._archive.namelist():
            return ElementTree.Element("absent")
        return ElementTree.fromstring(self._archive.read(path).lstrip())


class _Loaded:
    """A sheet's cells as text. ``lines`` are its true rows and columns, if they were closed up."""

    def __init__(
        self,
        reader: fastexcel.ExcelReader,
        name: str,
        xml: SheetXml,
        lines: tuple[Ints, Ints] | None,
    ) -> None:
        self._reader, self._name, self.xml, self._lines = reader, name, xml, lines
        self.texts, self.shown = self.values("string")
        self.rows = lines[0][: self.texts.height] if lines else np.arange(1, self.texts.height + 1)

    def values(self, dtype: fastexcel.DType) -> tuple[pl.DataFrame, bool]:
        sheet = self._reader.load_sheet(self._name, header_row=None, skip_rows=0, dtypes=dtype)
        cells, places = sheet.to_polars(), [c.absolute_index for c in sheet.selected_columns]
        cells.columns = [str(self._lines[1][at] if self._lines else at + 1) for at in places]
        return cells, sheet.visible == "visible"

    def grid(self, cells: pl.DataFrame) -> Grid:
        return make_grid(cells, self.rows)
