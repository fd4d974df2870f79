"""Telling that a table whose cases repeat is a reader study."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import polars as pl

from rocwise.document.prose import sentences
from rocwise.i18n import Message, Option, _
from rocwise.io.files import Column, Table
from rocwise.io.files.cells import is_readable
from rocwise.study.subjects import may_identify
from rocwise.study.suggest import by_outcome, outcomes, usable_captions
from rocwise.validation.column import Labels

_READER = re.compile(
    "reader|rater|observer|radiologist|reviewer|阅片|读片|观察者|评估者|医[生师]", re.I
)
_CASE = re.compile("image|scan|exam|lesion|图像|影像|病灶", re.I)
_MOST_COLUMNS, _MOST_READERS = 30, 200


def suggestions(table: Table, columns: Sequence[Column]) -> dict[str, dict[str, Any]]:
    """Give the keywords of a reader study, under each reading of its outcome."""
    if not any(_READER.search(column.name) for column in columns):
        return {}
    for case in columns:
        is_case = may_identify(case.name) or _CASE.fullmatch(case.name)
        if not is_case or _READER.search(case.name) or not 2 < case.distinct < table.height:
            continue
        if not (roles := _roles(table, table.labels(case.name, as_written=True))):
            continue
        others = [column for column in columns if column.name not in roles.values()]
        truths = [each for each in outcomes(others) if _is_truth(table, each, case)]
        return {
            sentences([_("This looks like a reader study."), lead]): _with_ratings(keywords) | roles
            for lead, keywords in by_outcome(others, truths, usable_captions(table)).items()
        }
    return {}


def _is_truth(table: Table, column: Column, case: Column) -> bool:
    """Tell whether a column has two values, and only one for each case."""
    pairs = pl.DataFrame([table.cells(case.name), table.cells(column.name)]).drop_nulls()
    return len(column.counts) == 2 and pairs.n_unique() == pairs[case.name].n_unique()


def _with_ratings(keywords: dict[str, Any]) -> dict[str, Any]:
    """Keep what a reader study takes, in which a yes or a no is a rating too."""
    kept = {key: keywords[key] for key in ("truth", "positive", "levels") if key in keywords}
    return kept | {"scores": (keywords.get("scores") or keywords["predicted"])[:1]}


def as_reader_study(table: Table, case: Labels) -> Message | None:
    """Say which options make a reader study of a table whose cases repeat, if any do."""
    fields = {role: Option(role, name) for role, name in _roles(table, case).items()}
    if "modality" in fields:
        return Message("If this is a reader study, give {reader}, {case} and {modality}.", **fields)
    if fields:
        return Message("If this is a reader study, give {reader} and {case}.", **fields)
    return None


def _roles(table: Table, case: Labels) -> dict[str, str]:
    """Name the columns of a table with one row for each case, reader and perhaps modality."""
    names = [n for n in table.columns if n != case.name and table.columns.count(n) == 1]
    few = [
        cells
        for cells in map(table.cells, names[:_MOST_COLUMNS])
        if is_readable(cells) and 1 < cells.n_unique() <= _MOST_READERS
    ]
    cases = pl.Series(case.name, case.codes)
    for columns in (*combinations(few, 1), *combinations(few, 2)):
        if not any(_READER.search(each.name) for each in columns):
            continue
        if pl.DataFrame([cases, *columns]).n_unique() == len(case):
            reader, *others = sorted(columns, key=lambda each: not _READER.search(each.name))
            modality = {"modality": others[0].name} if others else {}
            return {"reader": reader.name, "case": case.name} | modality
    return {}
