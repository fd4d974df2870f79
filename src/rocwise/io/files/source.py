"""The bytes of one file: what format they have, and how many they may be."""

import gzip
import hashlib
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple

from polars.exceptions import PanicException, PolarsError

from rocwise.errors import InputError, UnsupportedError
from rocwise.i18n import N_
from rocwise.io.files.origin import Origin

MOST_BYTES = 2**30

_BROKEN = PolarsError, PanicException, EOFError, OSError, ValueError, zlib.error
_MAGIC = {
    b"PAR1": "parquet",
    b"ARROW1": "arrow",
    b"\xff\xff\xff\xff": "arrow",
    b"$FL2": "sav",
    b"$FL3": "sav",
    b"<stata_dta>": "dta",
    b"HEADER RECORD*******LIB": "xpt",
    b"\xd0\xcf\x11\xe0": "xls",
    b"PK\x03\x04": "xlsx",
}
_MARKUP = re.compile(
    rb"\s*<(\?xml|!|(\w+:)?(html|head|meta|style|title|body|div|center|table|workbook)\b)", re.I
)
_SPREADSHEET_XML = re.compile(rb"<(\w+:)?Workbook\s")
# For formats with no mark at the start, and so that a damaged file is called damaged.
_SUFFIXES = {".parquet": "parquet", ".dta": "dta", ".sav": "sav", ".sas7bdat": "sas7bdat"}


class Upload(NamedTuple):
    """A file that is held in memory. Reading it writes nothing to disk."""

    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Source:
    """One file. ``data`` is its path, or its bytes if it was uploaded, piped or compressed."""

    name: str
    data: Path | bytes
    path: Path | None = None
    upload_sha256: str | None = None

    @property
    def size(self) -> int:
        return len(self.data) if isinstance(self.data, bytes) else self.data.stat().st_size

    @property
    def format(self) -> str:
        """The format by the first bytes, since exports often have the wrong extension."""
        head = self.head(128)
        if b"opendocument.spreadsheet" in head:
            return "ods"
        if head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith((b'{"', b"{ ")):
            return "jsonl"
        if _MARKUP.match(head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")):
            return "xml" if _SPREADSHEET_XML.search(self.head(2048).replace(b"\0", b"")) else "html"
        marked = (format for magic, format in _MAGIC.items() if head.startswith(magic))
        return next(marked, None) or _SUFFIXES.get(Path(self.name).suffix.lower(), "csv")

    def open(self) -> IO[bytes]:
        return io.BytesIO(self.data) if isinstance(self.data, bytes) else self.data.open("rb")

    def head(self, size: int) -> bytes:
        with self.open() as file:
            return file.read(size)

    def read(self) -> bytes:
        """Give all the bytes, unless they are too many to hold."""
        refuse_beyond(self.name, self.size, MOST_BYTES)
        return self.data if isinstance(self.data, bytes) else self.data.read_bytes()

    @contextmanager
    def reading(self, *errors: type[BaseException], format: str | None = None) -> Iterator[None]:
        """Report the errors that libraries raise on a broken file, and these ``errors`` too."""
        errors += _BROKEN
        try:
            yield
        except InputError:
            raise
        except errors as error:
            if isinstance(self.data, Path) and not self.data.exists():
                raise InputError(
                    "{name} was moved or deleted while it was in use. Put it back, or start again.",
                    name=self.name,
                ) from error
            if "password" in str(error):
                raise locked(self.name) from error
            raise InputError(
                "{name} cannot be read as {format}: it is cut short, damaged or in another format "
                "({reason}). Save or copy it again.",
                name=self.name,
                format=format or self.format,
                reason=str(error).partition("\n")[0][:200],
            ) from error

    def origin(self, **understood: Any) -> Origin:
        paths = (self.path,) if self.path else ()
        return Origin(
            name=self.name,
            format=self.format,
            paths=paths,
            upload_sha256=self.upload_sha256,
            **understood,
        )


def open_source(data: Upload | Path | str) -> Source:
    """Open an upload, a file or ``"-"`` (standard input), and undo gzip."""
    if data == "-":
        data = Upload("stdin", _read_all("stdin", sys.stdin.buffer))
    if isinstance(data, Upload):
        source = Source(data.name, data.content, None, hashlib.sha256(data.content).hexdigest())
    elif Path(data).is_file() and re.search("[\ud800-\udfff]", str(data)):
        with Path(data).open("rb") as named:  # polars opens no path that is not UTF-8
            name = Path(data).name
            source = Source(name, _read_all(name, named), path=Path(data).absolute())
    elif Path(data).is_file():
        source = Source(Path(data).name, Path(data), path=Path(data).absolute())
    else:  # a pipe, which can be read only once
        with Path(data).open("rb") as pipe:
            return open_source(Upload(Path(data).name, _read_all(str(data), pipe)))
    if not source.size:
        raise empty(source.name)
    if source.head(2) != b"\x1f\x8b":
        return source
    with source.reading(format="gzip"), source.open() as file, gzip.open(file) as unpacked:
        content = _read_all(source.name, unpacked)
    return Source(source.name, content, source.path, source.upload_sha256)


class EmptyError(InputError):
    """A file with no rows. Among the parts of a larger table, it does no harm."""


def empty(name: str) -> EmptyError:
    return EmptyError(N_("{name} holds no rows of data."), name=name)


def locked(name: str) -> InputError:
    return InputError(
        "{name} is protected by a password. Open it, and save a copy without one.", name=name
    )


def refuse_beyond(name: str, size: int, most: int) -> None:
    if size > most:
        raise UnsupportedError(
            "{name} holds more than {most:,} MB, the limit for a file that must be read into "
            "memory. Save it as Parquet, or as plain UTF-8 CSV with one line per row.",
            name=name,
            most=most // 2**20,
        )


def _read_all(name: str, stream: IO[bytes] | gzip.GzipFile) -> bytes:
    held = io.BytesIO()
    while block := stream.read(2**24):
        held.write(block)
        refuse_beyond(name, held.tell(), MOST_BYTES)
    return held.getvalue()
