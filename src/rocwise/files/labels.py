"""From a column of text or of labelled codes to categories."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import polars as pl

from rocwise.files.cells import WORDS_FOR_NOTHING, is_missing, tidy
from rocwise.inputs.column import Labels, Numbers
from rocwise.inputs.spelling import key_for, label_key, written_key
from rocwise.results.arrays import Ints

_HAS_PLUS = re.compile(r"[0-9]?\(?[+±][+-]*\)?|\+/-")


def parse_labels(
    cells: pl.Series, name: str, named: Collection[object] = (), *, as_written: bool = False
) -> Labels:
    """Read text as categories, in order of first appearance and each as first written.

    A mark for missing is a category if it is ``named``; so is ``-`` beside ``+``, and ``None``
    beside other words. Where all categories are numbers or truth values, they take that type.
    ``as_written`` merges no spellings, for rows that are only part of their column.
    """
    spellings, by_row = _factorize(cells)
    marks = spellings.to_frame("cell").select(is_missing(tidy(pl.col("cell")))).to_series()
    keys = list(map(written_key if as_written else key_for(spellings), spellings))
    others = [key for key, is_mark in zip(keys, marks, strict=True) if not is_mark]
    real = set(map(label_key, named))
    if words := [key for key in others if isinstance(key, str)]:
        real.update(WORDS_FOR_NOTHING)
    if any(map(_HAS_PLUS.fullmatch, words)):
        real.update(("-", "--"))
    first: dict[Any, str] = {}
    for spelling, key, is_mark in zip(spellings, keys, marks, strict=True):
        if not is_mark or label_key(spelling) in real:
            first.setdefault(key, spelling.strip())
    codes = {key: code for code, key in enumerate(first)}
    recode = [codes.get(key, -1) for key in keys]
    if recode != list(range(len(keys))) or cells.has_nulls():
        by_row = np.array([*recode, -1], by_row.dtype)[by_row]
    as_text = any(isinstance(key, str) for key in first)
    return Labels(name, by_row, tuple(first.values() if as_text else first))


def _factorize(cells: pl.Series) -> tuple[pl.Series, Ints]:
    """Give the distinct texts and the place of each row's among them, or -1 for a null."""
    spellings = cells.head(1000).drop_nulls().unique(maintain_order=True)
    if len(spellings) == 2:  # as most outcomes are; comparing is faster than hashing
        tests = [
            pl.first().eq_missing(spelling).alias(str(n)) for n, spelling in enumerate(spellings)
        ]
        first, second = cells.to_frame().select(tests)
        if (first | second).all():
            return spellings, second.to_numpy().view(np.int8)
    spellings = cells.drop_nulls().unique(maintain_order=True)
    places = cells.cast(pl.Enum(spellings)).to_physical()
    return spellings, places.cast(pl.Int32).fill_null(-1).to_numpy()


def label_codes(
    labels: Labels, value_labels: Mapping[Any, str], named: Collection[object]
) -> Labels:
    """Give each code of an SPSS, Stata or SAS file its label, unless an option names the code."""
    texts = {label_key(code): text for code, text in value_labels.items()}
    for code in set(map(label_key, named)) - set(map(label_key, texts.values())):
        texts.pop(code, None)
    spellings = [texts.get(label_key(value), str(value)) for value in labels.values]
    by_code = parse_labels(pl.Series(spellings, dtype=pl.String), labels.name, named)
    return Labels(labels.name, np.append(by_code.codes, -1)[labels.codes], by_code.values)


def label_numbers(numbers: Numbers, value_labels: Mapping[Any, str]) -> Numbers:
    """Note the label of each code. A code labelled with a mark for missing is missing."""
    marks = parse_labels(pl.Series(list(value_labels.values())), numbers.name).codes < 0
    missing = np.isin(numbers.values, list(compress(value_labels, marks)))
    if numbers.missing is not None:
        missing |= numbers.missing
    return replace(numbers, missing=missing if missing.any() else None, words=value_labels)
