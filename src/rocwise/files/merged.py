"""Merged cells of an xlsx sheet. The file holds their value only in the first row."""

import io
import re
import zipfile
from collections import defaultdict
from xml.etree import ElementTree

import numpy as np

from rocwise.files.layout import Grid
from rocwise.results.arrays import Ints

_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")


def fill_merged(grid: Grid, body: Ints, content: bytes, sheet: str) -> Grid:
    """Give the value of a merged cell to each of the ``body`` rows that it spans."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        ranges = _MERGED.findall(b"".join(map(archive.read, _parts_of(archive, sheet))))
    numbers = grid.numbers[body]
    sources: dict[int, Ints] = defaultdict(lambda: np.arange(grid.cells.height))
    for letters, top, bottom in ranges:
        first, end = np.searchsorted(numbers, [int(top), int(bottom) + 1])
        place = column_number(letters) - 1
        if first + 1 < end and numbers[first] == int(top) and place < grid.cells.width:
            sources[place][body[first:end]] = body[first]
    filled = (grid.cells.to_series(place).gather(rows) for place, rows in sources.items())
    return Grid(grid.cells.with_columns(filled), grid.numbers)


def column_number(letters: bytes) -> int:
    """Count a column from 1, as in A, B... Z, AA."""
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _parts_of(archive: zipfile.ZipFile, sheet: str) -> list[str]:
    """Find the XML of a sheet. A binary workbook has none."""
    if "xl/workbook.xml" not in archive.namelist():
        return []
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    sheets = (each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
    ids = {value for each in sheets for key, value in each.items() if key.endswith("}id")}
    targets = (link.attrib["Target"] for link in links if link.get("Id") in ids)
    return ["xl/" + target.removeprefix("/").removeprefix("xl/") for target in targets]
