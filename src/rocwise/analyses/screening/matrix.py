"""Reading the scores of a screen as one matrix, whatever holds them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.frames import Columns
from rocwise.io.several import several
from rocwise.ranking.merging import exactly
from rocwise.results.caution import Caution
from rocwise.validation.column import Numbers
from rocwise.validation.convert import as_numbers, check_aligned, from_tensor, library_of
from rocwise.validation.sample import check_lengths


class Matrix(NamedTuple):
    """An array in which NaN is missing, or a sparse matrix; and any names of its columns."""

    values: Any
    names: Sequence[Any] | None = None
    cautions: tuple[Caution, ...] = ()


def read_matrix(scores: Any, columns: Columns, truth: Any) -> Matrix:
    """Read ``scores``, which may name columns of a table. A pattern passes over the outcome."""
    scores = from_tensor(scores)
    listed = [scores] if isinstance(scores, str) else scores
    if columns and isinstance(listed, list | tuple) and all(isinstance(n, str) for n in listed):
        return _from_table(listed, columns, truth)
    is_sparse = library_of(scores) == "pandas" and scores.ndim == 2 and hasattr(scores, "sparse")
    if is_sparse and all(dtype.fill_value == 0 for dtype in scores.dtypes):
        return Matrix(_compressed(scores.sparse.to_coo()), list(scores.columns))
    if hasattr(scores, "tocsc") and scores.ndim == 2:
        return Matrix(_compressed(scores))
    if (plain := _plain(scores)) is not None:
        return plain
    found = several(scores, Columns(None), "scores")
    if found is None:
        only = as_numbers(scores, "0")
        return _stacked([only], None if only.name == "0" else [only.name])
    check_aligned(*found.values())
    return _stacked([as_numbers(values, str(name)) for name, values in found.items()], list(found))


def _from_table(patterns: Sequence[str], columns: Columns, truth: Any) -> Matrix:
    outcome = columns.match(truth, "truth") if isinstance(truth, str) else []
    if columns.table is not None:
        from rocwise.analyses.screening.table import read_scores

        return Matrix(*read_scores(columns.table, patterns, outcome))
    frame = columns.select(patterns, outcome, "scores")
    if not len(getattr(frame, "columns", frame)):
        raise no_scores()
    return read_matrix(frame, Columns(None), None)


def _plain(scores: Any) -> Matrix | None:
    """Take an array, or a frame of one numeric type, without a look at each column."""
    names, library = None, library_of(scores)
    if library in ("pandas", "polars") and hasattr(scores, "columns"):
        kinds = set(scores.dtypes)
        is_float = library == "polars" and all(kind.is_float() for kind in kinds)
        if not is_float and (len(kinds) != 1 or not isinstance(kinds.pop(), np.dtype)):
            return None
        names, scores = list(scores.columns), scores.to_numpy()
    if not isinstance(scores, np.ndarray) or scores.ndim != 2 or scores.dtype.kind not in "biuf":
        return None
    return None if hasattr(scores, "mask") else Matrix(np.asarray(scores), names)


def _stacked(columns: Sequence[Numbers], names: Sequence[Any] | None) -> Matrix:
    check_lengths([(column.name, len(column)) for column in columns])
    dtype = np.result_type(*{column.values.dtype for column in columns})
    if any(column.missing is not None for column in columns):
        dtype = np.result_type(dtype, np.float32)
    block = np.stack([exactly(column.values, dtype) for column in columns])
    for values, column in zip(block, columns, strict=True):
        if column.missing is not None:
            values[column.missing] = np.nan
    return Matrix(block.T, names, tuple(why for column in columns for why in column.cautions))


def _compressed(matrix: Any) -> Any:
    if matrix.dtype.kind not in "biuf":
        raise InputError(
            "The scores must be real numbers, not {kind}.", kind=str(matrix.dtype), about="scores"
        )
    return matrix if matrix.format == "csr" else matrix.tocsc()


def no_scores() -> InputError:
    return InputError(
        "There is no column of numbers to screen. Name some in {option}.",
        option=Option("scores"),
        about="scores",
    )
