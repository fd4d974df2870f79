"""The tables of other subjects, put under a study's own as further sets of rows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option, _
from rocwise.io.files import Table, open_table
from rocwise.io.files.cells import as_text
from rocwise.io.files.stack import join_cells
from rocwise.study.grouping import training_value
from rocwise.study.options import Options
from rocwise.study.reading import conventions, needed_columns
from rocwise.study.subjects import may_identify
from rocwise.validation.names import named_columns
from rocwise.validation.spelling import label_key


def with_other_files(first: Table, paths: Sequence[str], options: Options) -> Table:
    """Stack the columns that the study uses, and mark each file's rows in the column of sets."""
    split = first.find(options.split, "split") if options.split else options.roles["split"]
    patterns = [name for name in needed_columns(options) if name != options.roles["split"]]
    used = list(dict.fromkeys(name for each in patterns for name in _matching(first, each)))
    used = [name for name in used if name != split]
    parts = [first, *(_open(path, used, options) for path in paths)]
    _check_distinct(parts)
    own = first.cells(split) if options.split else pl.Series([_("training")] * first.height)
    names = _set_names(paths, own.unique().to_list())
    marks = (pl.Series([name] * part.height) for name, part in zip(names, parts[1:], strict=True))
    columns = {split: join_cells([own, *marks])}
    columns |= {name: _column(parts, name, options) for name in used}
    # Each file numbers its own subjects, so an ID is checked for repeats only within its file.
    for name in filter(may_identify, set(first.columns) - set(columns)):
        columns[name] = pl.concat([_ids(part, name, at) for at, part in enumerate(parts)])
    order = [name for name in dict.fromkeys([*first.columns, split]) if name in columns]
    table = Table(
        order,
        lambda places, rows: [columns[order[at]].head(rows) for at in places],
        replace(first.origin, paths=tuple(p for part in parts for p in part.origin.paths)),
        np.concatenate([part.row_numbers for part in parts]),
        sample=first.sample,
        value_labels=_value_labels(parts, used) | {split: first.value_labels.get(split, {})},
        captions=first.captions,
    )
    return table.following(conventions(table, options))


def _matching(table: Table, pattern: str) -> list[str]:
    """Give the columns that an option may mean. If there are none, reading it will say so."""
    try:
        return table.match(pattern)
    except InputError:
        return []


@contextmanager
def _in_file(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(
            "In {file}: {error}", file=name, error=error.message, about="validate"
        ) from None


def _open(path: str, used: Sequence[str], options: Options) -> Table:
    table = open_table(path, needs=used)
    if lacking := [name for name in used if len(named_columns(name, list(table.columns))) != 1]:
        raise InputError(
            "{file} lacks the columns {names}. Give them the headings that they have in the first "
            "table; it has {found}.",
            file=table.origin.name,
            names=Listing(lacking, quoted=True),
            found=Listing(table.columns, quoted=True),
            about="validate",
        )
    with _in_file(table.origin.name):
        return table.following(conventions(table, options))


def _check_distinct(parts: Sequence[Table]) -> None:
    seen = [part.origin.sha256 for part in parts]
    for at, part in enumerate(parts):
        if seen[at] is not None and seen[at] in seen[:at]:
            raise InputError(
                "{option} needs other subjects, but {file} is the same as a table already read.",
                option=Option("validate"),
                file=part.origin.name,
                about="validate",
            )


def _set_names(paths: Sequence[str], taken: Sequence[object]) -> list[str]:
    """Call one file the validation set, and several by their names, as briefly as is clear."""
    ways = [
        [_("validation")] * len(paths),
        [Path(p).stem for p in paths],
        [Path(p).name for p in paths],
    ]
    for names in ways:
        keys = set(map(label_key, names)) - set(map(label_key, filter(None, taken)))
        if len(keys) == len(paths) and not any(training_value([name]) for name in names):
            return names
    return list(paths)


def _column(parts: Sequence[Table], name: str, options: Options) -> pl.Series:
    """Join a column. Numbers are read file by file, since each has its own decimal mark."""
    cells = [part.cells(name) for part in parts]
    if parts[0].describe([name])[0].kind != "number" or may_identify(name):
        return join_cells(cells)
    for at, part in enumerate(parts):
        if cells[at].dtype != pl.String:
            continue
        with _in_file(part.origin.name):
            numbers = part.numbers(name, about="validate")
        if not numbers.words:
            gaps = False if numbers.missing is None else numbers.missing
            cells[at] = pl.Series(np.where(gaps, np.nan, numbers.values), nan_to_null=True)
    return join_cells(cells)


def _ids(part: Table, name: str, at: int) -> pl.Series:
    if name not in part.columns:
        return pl.Series([None] * part.height, dtype=pl.String)
    ids = as_text(part.written(name))
    return ids + f" ({part.origin.name})" if at else ids


def _value_labels(parts: Sequence[Table], used: Sequence[str]) -> dict[str, dict[object, str]]:
    """Gather the labels of coded columns, and refuse a code that has two meanings."""
    found: dict[str, dict[object, str]] = {}
    for part, name in ((part, name) for part in parts for name in used):
        for code, meaning in part.value_labels.get(part.find(name), {}).items():
            known = found.setdefault(name, {}).setdefault(code, meaning)
            if label_key(known) != label_key(meaning):
                raise InputError(
                    "The code {code} of {name} means {meaning!r} in {file}, but {known!r} in an "
                    "earlier table. Code the column alike in all of them.",
                    code=code,
                    name=name,
                    meaning=meaning,
                    file=part.origin.name,
                    known=known,
                    about="validate",
                )
    return found
