"""Files and queries on this machine, read in batches of only the columns used."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from rocwise.errors import InputError, UnsupportedError
from rocwise.i18n import Listing, Option
from rocwise.io.files import Origin
from rocwise.io.files.finding import find_files
from rocwise.io.files.large import Dialect, regular_height, sniff
from rocwise.io.files.source import EmptyError, Source, open_source
from rocwise.io.files.stack import folder_keys
from rocwise.io.files.typed import scan_columnar
from rocwise.io.out_of_core.queries import RowCheck
from rocwise.io.out_of_core.stream import gathered
from rocwise.validation.names import fitting_columns

BYTES_PER_CELL = 40  # to read one value, rank it and work on its tally

Read = Callable[[Sequence[str]], Iterable[pl.DataFrame]]


@dataclass(frozen=True)
class Scan:
    """``parts`` each give some columns in frames, one after the other."""

    parts: tuple[Read, ...]
    columns: tuple[str, ...]
    height: int
    identity: Any
    origin: Origin = Origin(name="data", format="frame")  # noqa: RUF009
    sample: pl.DataFrame | None = None
    first_row: int = 1
    check: RowCheck | None = None

    def batches(self, names: Sequence[str], rows: int) -> Iterator[tuple[int, pl.DataFrame]]:
        """Give each batch with the number of its first row."""
        batches = self._numbered(names, rows)
        return batches if self.check is None else self.check.one_pass(names, batches)

    def _numbered(self, names: Sequence[str], rows: int) -> Iterator[tuple[int, pl.DataFrame]]:
        first = self.first_row
        for frame in gathered((frame for part in self.parts for frame in part(names)), rows):
            yield first, frame
            first += frame.height


def fits(rows: float, columns: Sequence[str], needs: Sequence[str], memory: int) -> bool:
    """Tell whether the columns that are needed can be analysed in memory."""
    used = {name for need in needs for name in fitting_columns(need, list(columns))}
    return rows * len(used) * BYTES_PER_CELL <= memory


def height_of(frame: pl.LazyFrame) -> int:
    """Count the rows of a file or a query, which polars does in 32 bits unless built otherwise."""
    try:
        return frame.select(pl.len()).collect(engine="streaming").item()
    except (pl.exceptions.ComputeError, pl.exceptions.InvalidOperationError) as error:
        if "rt64" not in str(error) and "`u128` to `u32`" not in str(error):
            raise
        raise UnsupportedError(
            "polars reads at most {most:,} rows from one file or query. Give a folder of smaller "
            "files, or install polars[rt64].",
            most=2**32 - 1,
            about="data",
        ) from error


def scan_files(place: Any, needs: Sequence[str], encoding: str | None, memory: int) -> Scan | None:
    """Scan Parquet, Arrow or plain CSV files, unless they fit in memory or are of another kind."""
    files = []
    for path in [] if place == "-" else find_files(place):
        if not path.is_file() or path.suffix == ".gz":
            return None
        with suppress(EmptyError):
            files.append(open_source(path))
    # No format holds a cell of a CSV file in less than two bytes.
    small = sum(file.size for file in files) * BYTES_PER_CELL <= 2 * memory
    if all(file.format in ("parquet", "arrow") for file in files):
        parts: list[Any] = [_Columnar.of(file) for file in files]
    elif all(file.format == "csv" for file in files) and not small:
        parts = [_Csv.of(file, encoding, needs) for file in files]
    else:
        return None
    if not parts or None in parts:
        return None
    columns = (*parts[0].columns, *(k for k in parts[0].keys if k not in parts[0].columns))
    if fits(sum(part.guessed_height for part in parts), columns, needs, memory):
        return None
    first, paths = parts[0], tuple(file.path for file in files)
    scan = Scan(
        tuple(parts),
        columns,
        sum(part.height() for part in parts),
        (paths, tuple(part.stamp for part in parts)),
        first.origin,
        first.sample,
    )
    if len(parts) == 1:
        return replace(scan, first_row=first.first_row)
    return replace(
        scan, origin=replace(first.origin, name=Path(place).name, paths=paths, header_row=None)
    )


@dataclass(frozen=True)
class _File:
    source: Source
    columns: tuple[str, ...]
    guessed_height: float
    origin: Origin
    stamp: tuple[int, int]

    @property
    def sample(self) -> pl.DataFrame | None:
        return None

    @property
    def first_row(self) -> int:
        return 1

    @property
    def keys(self) -> dict[str, str]:
        return folder_keys(Path(self.source.path or ""))

    def __call__(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        if lacking := [name for name in names if name not in (*self.columns, *self.keys)]:
            raise InputError(
                "{name} lacks the columns {columns}, which the first file has.",
                name=self.source.name,
                columns=Listing(lacking, quoted=True),
            )
        from_folders = [pl.lit(self.keys[n]).alias(n) for n in names if n not in self.columns]
        with self._unchanged(), self.source.reading():
            for frame in self.frames([n for n in names if n in self.columns] or self.columns[:1]):
                yield frame.with_columns(from_folders)

    def frames(self, names: Sequence[str]) -> Iterable[pl.DataFrame]:
        raise NotImplementedError

    @contextmanager
    def _unchanged(self) -> Iterator[None]:
        """Look at the file before and after a pass, and before it is called damaged."""
        self._check_stamp()
        try:
            yield
        except Exception:
            self._check_stamp()
            raise
        self._check_stamp()

    def _check_stamp(self) -> None:
        with self.source.reading():
            if _stamp(self.source) != self.stamp:
                raise InputError(
                    "{name} has changed since it was first read.", name=self.source.name
                )


def _stamp(source: Source) -> tuple[int, int]:
    status = Path(source.path or "").stat()
    return status.st_size, status.st_mtime_ns


class _Columnar(_File):
    @classmethod
    def of(cls, source: Source) -> "_Columnar":
        with source.reading():
            frame = scan_columnar(source)
            names, height = frame.collect_schema().names(), height_of(frame)
        return cls(source, tuple(names), height, source.origin(), _stamp(source))

    def height(self) -> int:
        return int(self.guessed_height)

    def frames(self, names: Sequence[str]) -> Iterable[pl.DataFrame]:
        wanted = scan_columnar(self.source).select(pl.selectors.by_name(names))
        return wanted.collect_batches()


@dataclass(frozen=True)
class _Csv(_File):
    dialect: Dialect

    @classmethod
    def of(cls, source: Source, encoding: str | None, needs: Sequence[str]) -> "_Csv | None":
        if (dialect := sniff(source, encoding, needs)) is None:
            return None
        head = source.head(1 << 16)
        height = source.size * head.count(b"\n") / len(head)
        return cls(source, dialect.names, height, dialect.origin, _stamp(source), dialect)

    @property
    def sample(self) -> pl.DataFrame:
        return self.dialect.head

    @property
    def first_row(self) -> int:
        return self.dialect.lines_before + 1

    def height(self) -> int:
        if (height := regular_height(self.source, self.dialect)) is None:
            raise UnsupportedError(
                "{name} is too large for memory, and only a CSV file with one full row on every "
                "line can be read in batches. Remove its blank lines and notes, or raise {option}.",
                name=self.source.name,
                option=Option("memory"),
                about="memory",
            )
        return height

    def frames(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        def read(*, typed: bool) -> Iterable[pl.DataFrame]:
            wanted = (pl.nth(self.columns.index(name)).alias(name) for name in names)
            scan = self.dialect.scan(self.source.data, typed=typed).select(wanted)
            return scan.slice(done).collect_batches()

        done = 0
        try:
            for frame in read(typed=True):
                yield frame
                done += frame.height
        except pl.exceptions.ComputeError:  # a cell is not the plain number that the first rows had
            yield from read(typed=False)
