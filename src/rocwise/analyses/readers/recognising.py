"""Telling that a table whose cases repeat is a reader study."""

import re
from itertools import combinations

import polars as pl

from rocwise.i18n import Message, Option
from rocwise.io.files import Table
from rocwise.io.files.cells import is_readable
from rocwise.validation.column import Labels

_READER = re.compile(
    "reader|rater|observer|radiologist|reviewer|阅片|读片|观察者|评估者|医[生师]", re.I
)
_MOST_COLUMNS, _MOST_READERS = 30, 200


def as_reader_study(table: Table, case: Labels) -> Message | None:
    """Give the options for a table with one row for each case, reader and perhaps modality."""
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
            fields = {"reader": Option("reader", reader.name), "case": Option("case", case.name)}
            if not others:
                return Message("If this is a reader study, give {reader} and {case}.", **fields)
            return Message(
                "If this is a reader study, give {reader}, {case} and {modality}.",
                modality=Option("modality", others[0].name),
                **fields,
            )
    return None
