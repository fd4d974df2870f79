"""Lists, NumPy, pandas, polars, Arrow and tensors, turned into checked columns."""

import re
from collections.abc import Sequence
from numbers import Integral, Number
from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.forks import may_need_polars
from rocwise.i18n import Option
from rocwise.ranking.threads import PIECE, each, spans
from rocwise.results.arrays import Array, Bools
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.factorize import (
    factorize_numbers,
    factorize_objects,
    factorize_series,
    is_missing,
    merge_spellings,
)

_SERIES_LIBRARIES = ("pandas", "polars", "pyarrow", "narwhals", "modin", "cudf")


@may_need_polars
def as_numbers(values: Any, name: str, *, copy: bool = False) -> Numbers:
    """Give a column as numbers in their own type. NaN, null and masked cells are missing.

    An ordered categorical is ranked in its own order. ``name`` serves if the column has none.
    """
    if isinstance(values, Numbers):
        return values
    if type(values) is not np.ndarray and (series := _series(values)) is not None:
        name = _own_name(series, name)
        if (levels := _ordered_levels(series)) is not None:
            codes, found = factorize_series(series)
            codes = np.array([*map(levels.index, found), -1])[codes]
            return Numbers(name, codes, _any(codes < 0), dict(enumerate(map(str, levels))))
        array, missing = _from_series(series)
    else:
        array, missing = _from_array(values, name)
    if array.dtype.kind not in "biuf":
        array, missing = _from_objects(array, missing, name)
    array, has_nan = _own(array, copy or not (array.flags.c_contiguous and array.dtype.isnative))
    if has_nan:
        missing = np.isnan(array) if missing is None else missing | np.isnan(array)
    return Numbers(name, array.view(np.uint8) if array.dtype.kind == "b" else array, missing)


@may_need_polars
def as_labels(values: Any, name: str, *, as_written: bool = False) -> Labels:
    """Give a column as categories: numbers in rising order, text in order of its spelling.

    NaN, null, masked and blank cells are missing. ``name`` serves if the column has none.
    ``as_written`` is for identifiers: 01 and 1, or A and a, then stay apart.
    """
    if isinstance(values, Labels):
        return values
    if type(values) is not np.ndarray and (series := _series(values)) is not None:
        name = _own_name(series, name)
        if not (series.dtype.is_numeric() or series.dtype.is_boolean()):
            return merge_spellings(name, *factorize_series(series), as_written=as_written)
        array, missing = _from_series(series)
    else:
        array, missing = _from_array(values, name)
    if array.dtype.kind in "biuf":
        codes, found = factorize_numbers(array)
        return Labels(name, codes if missing is None else np.where(missing, -1, codes), found)
    codes, spellings = factorize_objects(array, name)
    codes = codes if missing is None else np.where(missing, -1, codes)
    return merge_spellings(name, codes, spellings, as_written=as_written)


_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?")


def check_aligned(*columns: Any) -> Any:
    """Give the index that the pandas objects share, if any. Refuse those whose indexes differ."""
    indexed = [column for column in columns if hasattr(column, "iloc")]
    for other in indexed[1:]:
        if len(other) == len(indexed[0]) and not other.index.equals(indexed[0].index):
            raise InputError(
                "The pandas columns have different indexes, so their rows may not belong "
                "together. Align them, or pass .to_numpy() to pair them by position."
            )
    return indexed[0].index if indexed else None


def from_tensor(values: Any) -> Any:
    """Give a tensor as an array, from any device and without its gradient; else ``values``."""
    if not hasattr(type(values), "detach"):
        return values
    tensor = values.detach().cpu()
    # NumPy has no bfloat16, and float32 holds it exactly.
    return np.asarray(tensor.float() if "bfloat" in str(tensor.dtype) else tensor)


def ordered_levels(values: Any) -> list[Any] | None:
    """Give the levels of an ordered category, lowest first; any other column has none."""
    return None if (series := _series(values)) is None else _ordered_levels(series)


def library_of(value: Any) -> str:
    """Give the name of the package that an object's type comes from."""
    return type(value).__module__.partition(".")[0]


def _own(array: Array, copy: bool) -> tuple[Array, bool]:
    """Copy an array if asked, and look for NaN while each piece is in cache."""
    owned = np.empty(len(array), array.dtype.newbyteorder("=")) if copy else array

    def has_nan(piece: slice) -> bool:
        if copy:
            owned[piece] = array[piece]
        return array.dtype.kind == "f" and (lowest := np.minimum.reduce(owned[piece])) != lowest

    return owned, any(each(has_nan, spans(len(array), PIECE)))


def _series(values: Any) -> Any:
    library = library_of(values)
    if library not in _SERIES_LIBRARIES:
        return None
    import narwhals as nw

    if library == "pyarrow" and not hasattr(values, "chunks") and not hasattr(values, "columns"):
        values = nw.dependencies.get_pyarrow().chunked_array([values])
    elif library == "pandas" and not hasattr(values, "iloc"):
        values = nw.dependencies.get_pandas().Series(values)
    wrapped = nw.from_native(values, allow_series=True, pass_through=True)
    if isinstance(wrapped, nw.DataFrame) and len(wrapped.columns) == 1:
        wrapped = wrapped.get_column(wrapped.columns[0])
    return wrapped if isinstance(wrapped, nw.Series) else None


def _own_name(series: Any, name: str) -> str:
    return name if series.name in (None, "") else str(series.name)


def _ordered_levels(series: Any) -> list[Any] | None:
    """Give the order that the user chose for a categorical column, if there is one."""
    import narwhals as nw

    native = series.to_native()
    if series.implementation.is_pyarrow() and getattr(native.type, "ordered", False):
        return native.combine_chunks().dictionary.to_pylist()
    if getattr(getattr(native, "dtype", None), "ordered", False):
        return list(native.dtype.categories)
    return list(series.dtype.categories) if series.dtype == nw.Enum else None


def _from_series(series: Any) -> tuple[Array, Bools | None]:
    import narwhals as nw

    if series.dtype in (nw.Int128, nw.UInt128):  # which NumPy lacks
        return _from_objects(np.array(series.to_list(), object), None, series.name)
    if not series.null_count():
        return series.to_numpy(), None
    missing = series.is_null().to_numpy().astype(bool)
    if series.dtype.is_integer() or series.dtype.is_boolean():
        # With a null left in it, the column would become floats and lose its last digits.
        series = series.fill_null(False if series.dtype.is_boolean() else 0)
    return series.to_numpy(), missing


def _from_array(values: Any, name: str) -> tuple[Array, Bools | None]:
    missing = None
    if type(values) is np.ndarray:
        array = values
    elif isinstance(values, str | bytes):
        raise InputError(
            "{name} is the text {value!r}. To name a column, also pass the table as {option}.",
            name=name,
            value=values,
            option=Option("data"),
            about="data",
        )
    elif isinstance(values, Sequence):
        array = _from_sequence(values)
    else:
        array = np.asarray(from_tensor(values))
        if hasattr(values, "mask") and np.ma.isMaskedArray(values):
            missing = _any(np.ma.getmaskarray(values).flatten())
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0], missing
    if array.ndim == 0:
        raise InputError(
            "{name} must be a list, array or series with one value per row, not {kind}.",
            name=name,
            kind=type(values).__name__,
        )
    if array.ndim != 1:
        raise InputError(
            "{name} must be one column of values, but its shape is {shape}. From predict_proba, "
            "take the positive class's column; for more than two classes use multiclass().",
            name=name,
            shape=array.shape,
        )
    return array, missing


def _from_sequence(values: Sequence[Any]) -> Array:
    """Convert a list, unless NumPy would turn its numbers into text or round its integers."""
    try:
        array = np.asarray(values)
    except ValueError:
        return np.fromiter(values, object, len(values))
    rounded = array.dtype.kind == "f" and array.size and np.fmax.reduce(abs(array), None) >= 2**53
    return np.array(values, object) if array.dtype.kind in "US" or rounded else array


def _from_objects(array: Array, missing: Bools | None, name: str) -> tuple[Array, Bools | None]:
    cells = array.tolist() if array.dtype.kind not in "mM" else array.astype(str).tolist()
    absent = np.fromiter(map(is_missing, cells), bool, len(cells))
    if missing is not None:
        absent |= missing
    cells = [0 if gone else cell for cell, gone in zip(cells, absent.tolist(), strict=True)]
    kinds = set(map(type, cells))
    if wrong := {
        k for k in kinds if not issubclass(k, Number | np.bool_) or issubclass(k, complex)
    }:
        rows = [i for i, cell in enumerate(cells) if type(cell) in wrong]
        # One cell such as "<0.01" makes a whole column text, so name that cell.
        row = next((i for i in rows if not _NUMBER.fullmatch(str(cells[i]))), rows[0])
        raise InputError(
            "{name} must hold numbers, but row {row:,} holds {value!r}. Convert the column to "
            "numbers or to an ordered categorical, or let analyze() read the table.",
            name=name,
            row=row + 1,
            value=cells[row],
        )
    if all(issubclass(kind, Integral) for kind in kinds):
        for dtype in (np.int64, np.uint64):
            if (
                np.iinfo(dtype).min <= min(cells, default=0)
                and max(cells, default=0) <= np.iinfo(dtype).max
            ):
                return np.array(cells, dtype), _any(absent)
    floats = np.array(cells, float)
    if len(np.unique(floats)) < len(set(cells)):
        raise InputError(
            "{name} holds distinct numbers that no 64-bit type can tell apart. "
            "Subtract a common offset, or pass their ranks.",
            name=name,
        )
    return floats, _any(absent)


def _any(marks: Bools) -> Bools | None:
    return marks if marks.any() else None
