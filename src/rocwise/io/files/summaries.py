"""Rows of means and totals, which may stand anywhere among the subjects."""

import re

import numpy as np
import polars as pl

from rocwise.io.files.cells import MISSING_MARKS, SAMPLED_COLUMNS
from rocwise.results.arrays import Bools, Ints

_AFTER = r"[.:：]?( ?[±(（].*| of .*)?$"
_PLAINLY = (
    r"(?i)^((\S+ )?means?|grand total|std|stdev"
    rf"|(.{{2,6}}|[总组])?(平均[值数]?|均[值数]|中位数|标准差|最[大小]值"
    rf"|[合总總小] *[计計]|总和)){_AFTER}"
)
# These may also be a patient (Min, Max) or a label (SD for stable disease, N for no).
_PERHAPS = (
    rf"(?i)^(sum|(sub)?totals?|average|avg|median|sd|sem?|min|max|minimum|maximum|n|count){_AFTER}"
)
_NAME = re.compile(r"sum|sd|sem?|min|max|n", re.IGNORECASE)
_LABELLED_COLUMNS = 3


def summary_rows(body: pl.DataFrame) -> Bools:
    """Tell which rows are summaries, by a word in their first cell or their first few columns."""
    body = body[:, :SAMPLED_COLUMNS]
    either = f"{_PLAINLY}|{_PERHAPS}"
    found = np.zeros(body.height, bool)
    is_first = pl.repeat(True, body.height, eager=True)
    doubtful: list[Ints] = []
    for place, column in enumerate(body):
        cells = column if place < _LABELLED_COLUMNS else column.set(~is_first, None)
        is_first &= column.is_null()
        if (marked := cells.str.contains(either).fill_null(False)).any():
            sure, unsure = _judge(body, place, marked)
            found[sure] = True
            doubtful += unsure
        if place + 1 >= _LABELLED_COLUMNS and not is_first.any():
            break
    # A doubtful word is a summary if it always comes with one, as SD does with Mean.
    while beside := [at for at, rows in enumerate(doubtful) if _adjoin(found, rows)]:
        found[doubtful.pop(beside[0])] = True
    return found


def _judge(body: pl.DataFrame, place: int, marked: pl.Series) -> tuple[list[int], list[Ints]]:
    """Give the marked rows of a column that are summaries, and those of each doubtful word."""
    column = body.to_series(place)
    others = column.filter(~marked).drop_nulls()
    others = others.filter(~others.str.to_lowercase().is_in(MISSING_MARKS))
    if 2 * len(others) < body.height and len(others) < 3 * marked.sum():
        return [], []  # a column of remarks, or of little but such words
    words = others.filter(others.str.contains(r"\p{L}"))
    holds_words = 2 * len(words) > len(others)
    # Labels, IDs that repeat and grades are categories, of which the word could be one more.
    holds_categories = not others.is_unique().all() and (holds_words or place > 0)
    is_numbered = others.is_unique().all() and others.str.contains(r"^[0-9]+$").all()
    sure: list[int] = []
    doubtful = []
    marks = pl.DataFrame({"word": column.filter(marked), "row": marked.arg_true()})
    for (word,), group in marks.group_by("word", maintain_order=True):
        rows = group["row"].to_numpy().astype(int)
        if (np.diff(rows) == 1).any():
            continue
        if holds_categories:
            is_rare = 2 * len(rows) <= np.median(others.unique_counts())
            is_summary = bool(is_rare and group["word"].str.contains(_PLAINLY)[0])
        elif _NAME.fullmatch(word) and not (is_numbered and place == 0):
            is_summary = not any(_is_subject(body, marked, row, place) for row in rows[:20])
        else:
            is_summary = True
        if is_summary:
            sure += rows.tolist()
        elif holds_categories or word.lower() not in ("min", "max"):  # those have been checked
            doubtful.append(rows)
    return sure, doubtful


def _is_subject(body: pl.DataFrame, marked: pl.Series, row: int, place: int) -> bool:
    """Tell whether a row is filled in as the others are, and is not their least or greatest."""
    word, others = body.item(int(row), place).lower(), body.filter(~marked)
    start = np.flatnonzero(np.diff(marked.to_numpy()[:row].astype(int), prepend=0) < 0).max(
        initial=0
    )
    above = body[int(start) : int(row)].filter(~marked[int(start) : int(row)])
    extremes = []
    for at, cell in enumerate(body.row(int(row))):
        column = others.to_series(at)
        if at == place or not column.count():
            continue
        if column.n_unique() == 2 < len(column) and not column.has_nulls() and cell not in column:
            return False
        number = pl.Series([cell], dtype=pl.String).cast(pl.Float64, strict=False)[0]
        if number is not None:
            scopes = (c.cast(pl.Float64, strict=False) for c in (column, above.to_series(at)))
            extremes.append(any(number == (c.min() if word == "min" else c.max()) for c in scopes))
    return word not in ("min", "max") or not extremes or not all(extremes)


def _adjoin(found: Bools, rows: Ints) -> bool:
    padded = np.pad(found, 1)
    return bool((padded[rows] | padded[rows + 2]).all())
