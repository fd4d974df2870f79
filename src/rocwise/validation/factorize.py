"""Finding the distinct labels of a column, and each row's position among them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.forks import needs_polars
from rocwise.ranking.crosstab import dense_codes
from rocwise.ranking.threads import PIECE, each, spans
from rocwise.results.arrays import Array, Ints
from rocwise.validation.column import Labels
from rocwise.validation.spelling import MOST_SPELLED, label_key, label_order, written_key


def is_missing(value: Any) -> bool:
    # pandas' NA cannot be compared with itself as NaN can.
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def factorize_numbers(array: Array) -> tuple[Ints, tuple[Any, ...]]:
    if array.dtype.kind == "b":
        return np.not_equal(array, False).view(np.int8), (False, True)
    ones = np.empty(len(array), bool)

    def is_coded(other: int, piece: slice) -> bool:
        part = array[piece]
        found = np.count_nonzero(np.equal(part, 1, out=ones[piece]))
        return found + np.count_nonzero(part == other) == len(part)

    for other in (0, -1):  # the usual codings need no sorting
        likely = len(array) <= PIECE or is_coded(other, slice(64))
        if likely and all(each(partial(is_coded, other), spans(len(array), PIECE))):
            return ones.view(np.int8), (other, 1)
    if array.dtype.kind != "f" and (dense := dense_codes(array)) is not None:
        return dense
    distinct, codes = np.unique(array, return_inverse=True)
    if distinct[-1] != distinct[-1]:
        distinct = distinct[:-1]
        codes[codes == len(distinct)] = -1
    return codes, tuple(int(v) if v % 1 == 0 else v for v in distinct.tolist())


def factorize_series(series: Any) -> tuple[Ints, list[Any]]:
    if series.implementation.is_pandas_like():
        codes, distinct = series.to_native().factorize()
        return codes, list(distinct)
    import polars as pl

    column = pl.Series(series.to_native())
    if column.dtype in (pl.Categorical, pl.Enum):
        column = column.cast(pl.String)
    if column.dtype != pl.String:
        return factorize_objects(np.fromiter(column, object, len(column)), series.name)
    return factorize_texts(column)


def factorize_texts(column: Any) -> tuple[Ints, list[Any]]:
    """Give the distinct texts of a polars column, and each row's place among them or -1."""
    import polars as pl

    texts = column.head(1000).drop_nulls().unique().to_list()
    if len(texts) == 2:  # as most outcomes are; comparing is faster than hashing
        tests = [pl.first().eq_missing(text).alias(str(n)) for n, text in enumerate(texts)]
        first, second = column.to_frame().select(tests)
        if (first | second).all():
            return second.to_numpy().view(np.int8), texts
    coded = column.cast(pl.Categorical(pl.Categories.random()))
    codes = coded.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
    numbered = pl.int_range(codes.max(initial=-1) + 1, dtype=pl.UInt32, eager=True)
    return codes, numbered.cat.to(coded.dtype).cast(pl.String).to_list()


def factorize_objects(array: Array, name: str) -> tuple[Ints, list[Any]]:
    """Give the distinct values exactly as they are, and the position of each row's among them."""
    if array.dtype.kind == "U" and len(array) > 2000 and (found := _few_texts(array)):
        return found
    cells = array.tolist()
    try:
        code = {value: i for i, value in enumerate(dict.fromkeys(cells))}
    except TypeError:
        raise InputError("{name} must hold one label in each row.", name=name) from None
    return np.fromiter(map(code.__getitem__, cells), np.intp, len(cells)), list(code)


def _few_texts(array: Array) -> tuple[Ints, list[Any]] | None:
    """Compare with the texts of the first rows, which is much quicker than hashing every row."""
    few, codes = np.unique(array[:256]), np.full(len(array), -1, np.int8)

    def is_covered(piece: slice) -> bool:
        for code, text in enumerate(few, 1):
            codes[piece] += (array[piece] == text).view(np.int8) * code
        return codes[piece].min() >= 0

    covered = len(few) <= 8 and all(each(is_covered, spans(len(array), PIECE)))
    return (codes, few.tolist()) if covered else None


def merge_spellings(
    name: str, codes: Ints, spellings: Sequence[Any], *, as_written: bool = False
) -> Labels:
    """Give one code to all spellings of a label, and none to those that mean nothing.

    The order of the labels and the spelling shown never depend on the order of the rows.
    ``as_written`` is for identifiers, in which case and zeros matter.
    """
    recode = np.full(len(spellings) + 1, -1, np.min_scalar_type(-len(spellings) - 1))
    if len(spellings) > MOST_SPELLED and set(map(type, spellings)) == {str}:
        recode[:-1], texts = _sorted_texts(spellings)
        return Labels(name, recode.take(codes), tuple(texts))
    written = [_trimmed(spelling) for spelling in spellings]
    key = written_key if as_written else label_key
    keys = [None if is_missing(each) else key(each) for each in written]
    ordered = sorted(set(keys) - {None, ""}, key=label_order)
    place = {key: i for i, key in enumerate(ordered)}
    recode[:-1] = [place.get(key, -1) for key in keys]
    is_merged = np.count_nonzero(recode >= 0) > len(ordered)
    places = _by_use(codes, written) if is_merged else range(len(keys))
    shown = {keys[at]: written[at] for at in places}
    return Labels(name, recode.take(codes), tuple(shown[key] for key in ordered))


@needs_polars
def _sorted_texts(texts: Sequence[str]) -> tuple[Ints, list[str]]:
    """Give each text's place, or -1 if it is blank, and the distinct texts in order."""
    import polars as pl

    trimmed = pl.Series(texts).str.strip_chars().replace("", None)
    places = trimmed.rank("dense").cast(pl.Int64).fill_null(0) - 1
    return places.to_numpy(), trimmed.drop_nulls().unique().sort().to_list()


def _trimmed(spelling: Any) -> Any:
    text = spelling.decode(errors="replace") if isinstance(spelling, bytes) else spelling
    return text.strip() if isinstance(text, str) else text


def _by_use(codes: Ints, spellings: Sequence[Any]) -> list[int]:
    """Order the places of the spellings so that the most used comes last."""
    uses = np.bincount(codes[codes >= 0], minlength=len(spellings)).tolist()
    texts = list(map(str, spellings))
    return sorted(range(len(texts)), key=lambda at: (uses[at], -len(ascii(texts[at])), texts[at]))
