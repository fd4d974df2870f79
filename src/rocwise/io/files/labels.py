"""From a column of text or of labelled codes to categories."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import polars as pl

from rocwise.io.files.cells import WORDS_FOR_NOTHING, is_missing, tidy
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels
from rocwise.validation.factorize import factorize_texts, merge_spellings
from rocwise.validation.spelling import MOST_SPELLED, key_for, label_key, plain_text, written_key

_HAS_PLUS = re.compile(r"[0-9]?\(?[+±][+-]*\)?|\+/-")
_NO_ANSWER = re.compile(
    r"(system.|user.)?missing( values?| data)?(:|$)|(do ?n['’o]?t|does ?n['’o]?t) know|dk$"
    r"|refus(ed|al)( to answer)?$|no (answer|data)$|inapplicable"
    r"|not (applicable|asked|answered|assessed|available|known|measured|recorded|tested)"
    r"|(不知道|不清楚|拒答|拒绝回答|未回答|不适用|缺失值|未测量|未记录)$"
)


def parse_labels(
    cells: pl.Series, name: str, named: Collection[object] = (), *, as_written: bool = False
) -> Labels:
    """Read text as categories, in the order that the same column of a frame would have.

    A mark for missing is a category if it is ``named``; so is ``-`` beside ``+``, and ``None``
    beside other words. Where all categories are numbers or truth values, they take that type.
    ``as_written`` merges no spellings: for identifiers, and for a part of a column.
    """
    may_be_many = as_written or cells.head(10 * MOST_SPELLED).n_unique() > MOST_SPELLED
    if may_be_many and _are_whole(cells.head(100)) and _are_whole(cells):
        return as_labels(cells.cast(pl.Int64).alias(name), name)  # much quicker than text
    codes, spellings = factorize_texts(cells)
    texts = pl.Series("cell", spellings, pl.String)
    marks = texts.to_frame().select(is_missing(tidy(pl.col("cell")))).to_series()
    key = written_key if as_written else key_for(spellings)
    real = set(map(label_key, named))
    if marks.any() and (words := [w for w in map(key, texts.filter(~marks)) if isinstance(w, str)]):
        real.update(WORDS_FOR_NOTHING)
        if any(map(_HAS_PLUS.fullmatch, words)):
            real.update(("-", "--"))
    for at in marks.arg_true():
        if label_key(spellings[at]) not in real:
            spellings[at] = ""
    labels = merge_spellings(name, codes, spellings, as_written=as_written)
    if any(isinstance(key(value), str) for value in labels.values):
        return labels
    return replace(labels, values=tuple(map(key, labels.values)))


def _are_whole(cells: pl.Series) -> bool:
    """Tell whether a column holds whole numbers, each written in the plainest way."""
    return cells.count() > 0 and cells.cast(pl.Int64, strict=False).cast(pl.String).equals(cells)


def label_codes(
    labels: Labels, value_labels: Mapping[Any, str], named: Collection[object]
) -> Labels:
    """Give each code of an SPSS, Stata or SAS file its label, unless an option names the code."""
    texts = {label_key(code): text for code, text in value_labels.items()}
    for code in set(map(label_key, named)) - set(map(label_key, texts.values())):
        texts.pop(code, None)
    spellings = [texts.get(label_key(value), str(value)) for value in labels.values]
    by_code = parse_labels(pl.Series(spellings, dtype=pl.String), labels.name, named)
    values = by_code.in_row_order()  # the order of the codes
    place = {value: at for at, value in enumerate(values)}
    recode = np.array([*map(place.get, by_code.values), -1])[by_code.codes]
    return Labels(labels.name, np.append(recode, -1)[labels.codes], values)


def _means_no_answer(label: str) -> bool:
    return bool(_NO_ANSWER.match(plain_text(label)))


def label_numbers(numbers: Numbers, value_labels: Mapping[Any, str]) -> Numbers:
    """Note the label of each code. A code whose label says that it is missing is so."""
    marks = parse_labels(pl.Series(list(value_labels.values())), numbers.name).codes < 0
    marks |= list(map(_means_no_answer, value_labels.values()))
    missing = np.isin(numbers.values, list(compress(value_labels, marks)))
    if numbers.missing is not None:
        missing |= numbers.missing
    return replace(numbers, missing=missing if missing.any() else None, words=value_labels)
