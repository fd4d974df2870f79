"""Finding the distinct labels of a column, and each row's position among them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.forks import needs_polars
from rocwise.inputs.column import Labels
from rocwise.inputs.spelling import MOST_SPELLED, label_key
from rocwise.ranking.crosstab import dense_codes
from rocwise.ranking.threads import PIECE, each, spans
from rocwise.results.arrays import Array, Ints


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


def merge_spellings(name: str, codes: Ints, spellings: Sequence[Any]) -> Labels:
    """Give one code to all spellings of a label, and none to those that mean nothing."""
    recode = np.full(len(spellings) + 1, -1, np.min_scalar_type(-len(spellings) - 1))
    if len(spellings) > MOST_SPELLED and set(map(type, spellings)) == {str}:
        code, texts = _sorted_texts(spellings)
        recode[code] = np.arange(len(code))
        return Labels(name, recode.take(codes), tuple(texts))
    keys, shown = _spelling_keys(spellings)
    ordered = sorted(shown, key=lambda k: (0, k) if isinstance(k, int | float) else (1, str(k)))
    place = {key: i for i, key in enumerate(ordered)}
    recode[:-1] = [place.get(key, -1) for key in keys]
    return Labels(name, recode.take(codes), tuple(shown[key] for key in ordered))


@needs_polars
def _sorted_texts(texts: Sequence[str]) -> tuple[Ints, list[str]]:
    """Give the texts that are not blank in order, and where each stood."""
    import polars as pl

    frame = pl.DataFrame({"text": texts}).with_row_index("place")
    place, text = frame.filter(pl.col("text").str.strip_chars() != "").sort("text")
    return place.to_numpy(), text.to_list()


def _spelling_keys(spellings: Sequence[Any]) -> tuple[list[Any], dict[Any, Any]]:
    """Give the key of each spelling, and the spelling to show for each key."""
    texts = [s.decode(errors="replace") if isinstance(s, bytes) else s for s in spellings]
    keys = [None if is_missing(text) else label_key(text) for text in texts]
    shown: dict[Any, Any] = {}
    for key, text in zip(keys, texts, strict=True):
        if key is not None and key != "":
            value = text.strip() if isinstance(text, str) else text
            # Of two spellings show the later in the alphabet, whatever the order of the rows.
            shown[key] = max(shown.get(key, value), value, key=str)
    return keys, shown
