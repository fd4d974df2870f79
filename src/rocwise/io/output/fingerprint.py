"""A checksum inside each file that we write, by which we know it again while it is unchanged.

It stands near the end, where the format allows bytes that mean nothing to a reader.
"""

import hashlib
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

_END = 4096  # bytes at the end of a file, among which its checksum stands
_BEYOND_A_DOUBLE = b"0" * 20 + b"1"
_PNG_CHUNK = b"\0\0\0\x1ctEXtrocwise\0"  # its length, type and keyword


class _Mark(NamedTuple):
    """``cut`` splits a file where the mark goes, which is ``opening`` and then ``spell(sum)``."""

    cut: Callable[[bytes], tuple[bytes, bytes]]
    opening: bytes
    spell: Callable[[int], bytes]

    def of(self, rest: bytes) -> bytes:
        return self.opening + self.spell(int.from_bytes(hashlib.sha256(rest).digest()[:8]))


def with_fingerprint(content: bytes, format: str) -> bytes:
    """Give a file's content with its checksum in it.

    >>> with_fingerprint(b"<svg/>", "svg")[:19]
    b'<svg/><!-- rocwise '
    """
    mark = _MARKS[format]
    head, tail = mark.cut(content)
    return head + mark.of(head + tail) + tail


def is_as_written(path: Path) -> bool:
    """Tell whether a file, whatever its name, is exactly as `with_fingerprint` made it."""
    with path.open("rb") as file:
        start = file.seek(max(0, path.stat().st_size - _END))
        end = file.read()
        for mark in set(_MARKS.values()):
            if (at := end.rfind(mark.opening)) >= 0:
                found = end[at : at + len(mark.of(b""))]
                file.seek(0)
                if found == mark.of(file.read(start + at) + end[at + len(found) :]):
                    return True
    return False


def _digits(checksum: int) -> bytes:
    return b"%020d" % checksum


def _blanks(checksum: int) -> bytes:
    return f"{checksum:064b}".replace("0", " ").replace("1", "\t").encode()


def _rest_of_png_chunk(checksum: int) -> bytes:
    return _digits(checksum) + zlib.crc32(_PNG_CHUNK[4:] + _digits(checksum)).to_bytes(4)


def _at_end(content: bytes) -> tuple[bytes, bytes]:
    return content, b""


def _before_last(word: bytes) -> Callable[[bytes], tuple[bytes, bytes]]:
    def cut(content: bytes) -> tuple[bytes, bytes]:
        at = content.rindex(word)
        return content[:at], content[at:]

    return cut


def _in_zip_comment(content: bytes) -> tuple[bytes, bytes]:
    """An archive without a comment ends with the comment's length, in two bytes."""
    return content[:-2] + len(_ZIP.of(b"")).to_bytes(2, "little"), b""


def _after_last_number(content: bytes) -> tuple[bytes, bytes]:
    """CSV has no comments, but a number may have more decimals than change its value."""
    numbers = re.compile(rb"(?<=,)-?\d+\.\d+(?=[,\r])").finditer(content, len(content) - _END // 2)
    for number in reversed(list(numbers)):
        if float(number[0] + _BEYOND_A_DOUBLE + b"9" * 20) == float(number[0]):
            return content[: number.end()], content[number.end() :]
    return content, b""  # no number but 0: the mark is a last line


_ZIP = _Mark(_in_zip_comment, b"rocwise ", _digits)
_COMMENT = _Mark(_at_end, b"<!-- rocwise ", lambda checksum: _digits(checksum) + b" -->\n")
_MARKS = {
    "html": _COMMENT,
    "svg": _COMMENT,
    "docx": _ZIP,
    "xlsx": _ZIP,
    "json": _Mark(_before_last(b"\n"), b"\n\t", _blanks),
    "csv": _Mark(_after_last_number, _BEYOND_A_DOUBLE, _digits),
    "png": _Mark(_before_last(b"\0\0\0\0IEND"), _PNG_CHUNK, _rest_of_png_chunk),
    "pdf": _Mark(
        _before_last(b"startxref"), b"% rocwise ", lambda checksum: _digits(checksum) + b"\n"
    ),
    "tiff": _Mark(_at_end, b"rocwise ", _digits),
}
