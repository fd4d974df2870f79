"""Tables going in through ``data=``, and coming back as the same kind of frame."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.validation.convert import as_labels, as_numbers, library_of
from rocwise.validation.names import find_column, match_columns
from rocwise.validation.outcome import listed

_FRAME_LIBRARIES = ("pandas", "pyarrow")


def frame_kind(*inputs: Any) -> str:
    """Name the library that tables are returned in: the caller's, or else polars."""
    return next((kind for kind in map(library_of, inputs) if kind in _FRAME_LIBRARIES), "polars")


def make_table(columns: Mapping[str, Any], kind: str) -> Any:
    """Build a frame of the given kind from arrays or lists."""
    import narwhals as nw

    return nw.from_dict(dict(columns), backend=kind).to_native()  # type: ignore[arg-type]


class Columns:
    """Looks up the arguments that name columns of ``data``; without it they are the values.

    A file is read as `analyze` reads it. The columns of a frame are taken as they are typed.
    """

    def __init__(self, data: Any, *names: Any) -> None:
        self._table = self._frame = None
        self._reading: Callable[[], AbstractContextManager[None]] = _options_of_analyze
        if library_of(data) == "rocwise" and hasattr(data, "origin"):  # a file that is open already
            self._table, self._reading = data, nullcontext
        elif isinstance(data, str | os.PathLike):
            from rocwise.io.files import open_table

            self._table = open_table(data, needs=[n for n in names if isinstance(n, str)])
        elif isinstance(data, Mapping) or hasattr(data, "iloc"):
            self._frame = data
        elif data is not None:
            self._frame = _collect(data, [name for name in names if isinstance(name, str)])

    def __bool__(self) -> bool:
        """Tell whether there is a table, so that text names its columns."""
        return self._table is not None or self._frame is not None

    def numbers(self, given: Any, about: str) -> Any:
        """Give the values that the argument ``about`` stands for, which should be numbers."""
        if self._table is not None and isinstance(given, str):
            with self._reading():
                return self._table.numbers(given, about=about)
        return self._from_frame(given, about, partial(as_numbers, copy=True))

    def labels(self, given: Any, about: str, *named: Any) -> Any:
        """Give the values that ``about`` stands for, among which options name some."""
        if self._table is not None and isinstance(given, str):
            values = [value for option in named for value in listed(option)]
            return self._table.labels(given, named=values, about=about)
        return self._from_frame(given, about, as_labels)

    @property
    def table(self) -> Any:
        """The opened file, if ``data`` is one."""
        return self._table

    def as_given(self, given: Any, about: str) -> Any:
        """Give the column of a frame that an argument stands for, in its own type."""
        return self._from_frame(given, about, lambda values, _name: values)

    def amounts(self, count: Any, weight: Any, cluster: Any) -> tuple[Any, Any, Any]:
        """Look up the arguments that say how much each row counts, and with which others."""
        numbers = self.numbers(count, "count"), self.numbers(weight, "weight")
        return *numbers, self.labels(cluster, "cluster")

    def match(self, pattern: str, about: str) -> list[str]:
        """Give the names of the columns that a pattern such as ``lr_*`` stands for."""
        if self._table is not None:
            return self._table.match(pattern, about=about)
        return match_columns(pattern, list(self._keys()), about=about)

    def select(self, patterns: Sequence[str], without: Collection[str], about: str) -> Any:
        """Give the columns of a frame that very many names or patterns stand for, as a frame."""
        keys, frame = self._keys(), self._frame
        found = (n for p in patterns for n in ([p] if p in keys else self.match(p, about)))
        chosen = [keys[name] for name in dict.fromkeys(found) if name not in without]
        if isinstance(frame, Mapping):
            return {key: frame[key] for key in chosen}
        return frame[chosen] if hasattr(frame, "iloc") else frame[:, chosen].to_native()  # type: ignore[index]

    def _keys(self) -> dict[str, Any]:
        frame: Any = self._frame
        return {str(key): key for key in (frame if isinstance(frame, Mapping) else frame.columns)}

    def _from_frame(self, given: Any, about: str, convert: Callable[[Any, str], Any]) -> Any:
        frame = self._frame
        if frame is None or not isinstance(given, str | int):
            return given
        keys = self._keys()
        name = find_column(str(given), list(keys), about=about)
        values = frame[keys[name]]
        if hasattr(values, "iloc") and values.ndim > 1:
            raise InputError(
                "Several columns are named {name!r}. Rename them.", name=name, about=about
            )
        # A pandas column keeps its index, to be checked against any that is passed as values.
        return values if hasattr(values, "iloc") else convert(values, name)


@contextmanager
def _options_of_analyze() -> Iterator[None]:
    """Say where to give an option for reading cells, which only `analyze` takes."""
    try:
        yield
    except InputError as error:
        if error.about not in ("missing_code", "decimal"):
            raise
        raise InputError(
            "{error} That is an option of analyze(). For this function, read the file into a data "
            "frame and pass that.",
            error=error.message,
            about="data",
        ) from None


def _collect(data: Any, names: list[str]) -> Any:
    import narwhals as nw

    def wanted(columns: list[str]) -> list[str]:
        return list(
            dict.fromkeys(found for name in names for found in match_columns(name, columns))
        )

    if library_of(data) == "pyspark":
        from rocwise.io.out_of_core.spark import SparkTable

        data = SparkTable(data).collect(wanted(data.columns))
    frame = nw.from_native(data, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        return frame.select(wanted(frame.collect_schema().names())).collect()
    if not isinstance(frame, nw.DataFrame):
        raise InputError(
            "{option} must be a data frame, a dictionary of columns or the path of a table, "
            "not {kind}.",
            option=Option("data"),
            kind=type(data).__name__,
            about="data",
        )
    return frame
