"""Searching the XML of an xlsx sheet. Parsing it would take ten times as long as reading it."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from rocwise.io.files.sheets.sheet import Span, lines_to_keep
from rocwise.results.arrays import Ints

_TAG = r"<(?:\w+:)?"  # some programs give each element a prefix
_END = r"</(?:\w+:)?"
_PLACE = r"""\sr=["']([A-Z]*)([0-9]+)["']"""
_FILLED = rf"{_TAG}c\s[^>]*[^/]>"
_FORMULA = rf"{_FILLED}\s*{_TAG}f(?:\s[^>]*)?(?:/>|>[^<]*{_END}f>)\s*"
# fastexcel refuses a sheet with one of Excel's newer errors, such as #SPILL! or #CALC!.
_NEW_ERROR = re.compile(
    rb"""(t=["']e["'][^>]*>(?:<(?:\w+:)?f[^>]*>(?:[^<]*</(?:\w+:)?f>)?)?\s*<(?:\w+:)?v>)"""
    rb"(?!#(?:N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)<)[^<]*"
)


class SheetXml:
    """The XML of one sheet. Cells are given as their rows, by column."""

    def __init__(self, content: bytes) -> None:
        first = re.search(rf"{_TAG}c[\s>][^>]*".encode(), content)
        if first and not re.search(_PLACE.encode(), first[0]):
            content = _with_places(content)
        self._text = pl.Series([content], dtype=pl.Binary).cast(pl.String)
        self.content = content

    def hidden_rows(self) -> list[int]:
        rows = self._find(rf"""{_TAG}row\s[^>]*\b(?:hidden=["'](?:1|true)|ht=["']0)["'][^>]*>""")
        return rows["row"].to_list()

    def merged(self) -> list[Span]:
        found = self._text.str.extract_all(r"mergeCell\s+ref=.[A-Z]+[0-9]+:[A-Z]+[0-9]+")[0]
        parts = found.str.extract_groups(r"([A-Z]+)([0-9]+):[A-Z]+([0-9]+)").struct.unnest()
        return [Span(_number(c), int(top), int(bottom)) for c, top, bottom in parts.rows()]

    def styled(self, styles: Sequence[int]) -> dict[int, list[int]]:
        """Give the number cells that have one of these styles."""
        if not styles:
            return {}
        cells = self._find(rf"""{_TAG}c\s[^>]*\bs=["'](?:{"|".join(map(str, styles))})["'][^>]*>""")
        return _by_column(cells.filter(~pl.col("xml").str.contains(r"""\st=["'][^n]""")))

    def uncalculated(self, *, zeros: bool) -> dict[int, list[int]]:
        """Give the formulas with no result; with ``zeros``, also a column's if they all give 0."""
        if not self._has(r"[/:]f>"):
            return {}
        cells, xml = self._find(rf"{_FORMULA}(?:{_TAG}(?:v|is)>[^<]*)?"), pl.col("xml")
        is_text = xml.str.contains(r"""^[^>]*\st=["'](?:str|inlineStr)""")  # which may be ""
        is_blank = ~xml.str.contains(rf"{_TAG}v>[^<]+$") & ~is_text
        is_zero = (xml.str.contains(r"v>0$") & zeros).all().over("column")
        return _by_column(cells.filter(is_blank | is_zero))

    def repaired(self, file: str) -> tuple[bytes, tuple[Ints, Ints] | None]:
        """Give XML that fastexcel can read, and the rows and columns kept if any were closed up.

        fastexcel holds every cell up to the last value, so one stray value far away would exhaust
        memory. The range that the sheet declares cannot be trusted to show it.
        """
        content = self.content
        if self._has(r"""t=["']e["']"""):
            content = _NEW_ERROR.sub(rb"\1#VALUE!", content)
        limit = max(len(content) // 2, 200_000)
        if self._most_cells() <= limit:
            return content, None
        cells = self._find(_FILLED)
        rows, columns = cells["row"].to_numpy(), cells["column"].to_numpy()
        lines = lines_to_keep(rows, columns, file)
        if not cells.height or rows.max() * columns.max() <= limit:
            return content, None
        new_rows = {b"%d" % row: b"%d" % new for new, row in enumerate(lines[0], 1)}
        new_columns = {_letters(column): _letters(new) for new, column in enumerate(lines[1], 1)}

        def move(place: re.Match[bytes]) -> bytes:  # blank cells are not read, wherever they go
            return b' r="%s%s"' % (new_columns.get(place[1], b"A"), new_rows.get(place[2], b"1"))

        return re.sub(rb"""\sr=["']([A-Z]+)([0-9]+)["']""", move, content), lines

    def _most_cells(self) -> int:
        """Bound the cells up to the last one, by its row and by how far the columns' names go."""
        end = self.content.rfind(b"sheetData>")
        last = re.findall(_PLACE.encode(), self.content[max(end - 2**16, 0) : end])
        names = {"[A-Z]{3}": 16384, "[G-Z][A-Z]": 702, "[B-F][A-Z]": 182, "A[A-Z]": 52}
        widths = (width for name, width in names.items() if self._has(f"""r=["']{name}"""))
        return next(widths, 26) * (int(last[-1][1]) if last else 2**20)

    def _has(self, pattern: str) -> bool:
        return bool(self._text.str.contains(pattern)[0])

    def _find(self, pattern: str) -> pl.DataFrame:
        """Give the ``xml``, ``row`` and ``column`` of each cell or row that matches."""
        found = self._text.str.extract_all(pattern)[0]
        places = found.str.extract_groups(_PLACE).struct.unnest().with_columns(xml=found)
        places = places.drop_nulls()
        numbers = {letters: _number(letters) for letters in places["1"].unique()}
        column = pl.col("1").replace_strict(numbers, return_dtype=pl.Int64)
        return places.select("xml", row=pl.col("2").cast(pl.Int64), column=column)


def _with_places(content: bytes) -> bytes:
    """Write out the place of each row and cell, which a program may leave to their order."""
    row = column = 0

    def placed(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        given = re.search(_PLACE.encode(), tag[0])
        if tag[1].endswith(b"row"):
            row, column = int(given[2]) if given else row + 1, 0
        else:
            column = _number(given[1].decode()) if given else column + 1
        place = b"%s%d" % (_letters(column) if column else b"", row)
        return tag[0] if given else b'%s r="%s"%s' % (tag[1], place, tag[2])

    return re.sub(rf"({_TAG}(?:row|c))([\s/][^>]*>|>)".encode(), placed, content)


def _by_column(cells: pl.DataFrame) -> dict[int, list[int]]:
    return dict(cells.group_by("column").agg("row").rows())


def _number(letters: str) -> int:
    """Count a column from 1, as in A, B... Z, AA."""
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _letters(column: int | np.integer) -> bytes:
    higher, last = divmod(int(column) - 1, 26)
    return (_letters(higher) if higher else b"") + bytes([65 + last])
