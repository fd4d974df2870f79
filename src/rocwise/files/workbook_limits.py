"""Refusing a workbook that cannot be read, before its sheets are unpacked."""

import io
import re
import zipfile
from collections.abc import Sequence

from rocwise.errors import UnsupportedError
from rocwise.files.merged import column_number
from rocwise.files.source import Source, locked, refuse_beyond

MOST_UNPACKED_BYTES = 2**31
MOST_CELLS = 50_000_000


def check_workbook(content: bytes, source: Source) -> None:
    """Refuse a workbook that is locked, or whose sheets would not fit in memory."""
    if source.format == "xls":
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise locked(source.name)
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        refuse_beyond(source.name, sum(part.file_size for part in parts), MOST_UNPACKED_BYTES)
        for part in parts:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part.filename):
                _check_extent(archive, part, source.name)


def _check_extent(archive: zipfile.ZipFile, part: zipfile.ZipInfo, name: str) -> None:
    """Every cell up to the last value takes memory, so one stray value far away is too much."""
    with archive.open(part) as sheet:
        declared = re.findall(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
    if declared and _extent(declared) <= MOST_CELLS:
        return
    # Formatting alone also widens the declared range, so look at the cells that hold something.
    filled = re.finditer(rb'<c r="([A-Z]+)(\d+)"[^>/]*>', archive.read(part))
    if (cells := _extent([match.groups() for match in filled])) > MOST_CELLS:
        raise UnsupportedError(
            "A sheet of {name} spans {cells:,} cells, and the limit is {most:,}. Delete any stray "
            "cells far from the table, or save it as CSV.",
            name=name,
            cells=cells,
            most=MOST_CELLS,
        )


def _extent(cells: Sequence[tuple[bytes, ...]]) -> int:
    """Count the cells from A1 to the last row and column among (letters, digits) pairs."""
    letters = max({column for column, _ in cells}, key=lambda c: (len(c), c), default=b"")
    return column_number(letters) * max((int(row) for _, row in cells), default=0)
