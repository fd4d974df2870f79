"""A table of measurements and a separate table of its samples, joined by the samples' names."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.io.files import Table
from rocwise.io.files.cells import as_text, is_readable
from rocwise.io.files.header import told_apart
from rocwise.io.files.matrix import read_matrix
from rocwise.results.caution import Caution
from rocwise.validation.names import name_key

_KEY_COLUMNS = 20  # the samples' names are sought among so many first columns


class Joined(Table):
    """A row for each sample: the columns of the table of samples, and then its ``scores``."""

    scores: Sequence[str] = ()


def join_samples(measured: Table, samples: Table) -> Joined:
    """Find the samples' names in the header of ``measured``, or else in one of its columns."""
    offered = [(None, [*map(_key, measured.columns)]), *_name_columns(measured)]
    pairs = [(theirs, own) for theirs in offered for own in _name_columns(samples)]

    def fit(pair: tuple[tuple[int | None, list[str]], tuple[int, list[str]]]) -> tuple[bool, int]:
        (place, theirs), (own_place, own) = pair
        shared = set(theirs).intersection(own) - {""}
        # Two columns of ages share values too, so numbers must stand under the same heading.
        is_sure = place is None or not all(key.isdecimal() for key in shared)
        is_sure = is_sure or _key(measured.columns[place or 0]) == _key(samples.columns[own_place])
        return is_sure and 2 * len(shared) > min(len(theirs) - 1, len(own)), len(shared)

    best = max(pairs, key=fit, default=None)
    if best is None or not fit(best)[0]:
        raise InputError(
            "No column of {samples} names most of the samples of {table}, whose columns are "
            "{columns}. Give each sample the same name in both files.",
            samples=samples.origin.name,
            table=measured.origin.name,
            columns=Listing(measured.columns, quoted=True, most=5),
            about="samples",
        )
    (key_place, theirs), (own_place, own) = best
    shared = set(theirs).intersection(own) - {""}
    # A heading that occurs twice has been told apart, as in "S1 (2)".
    twice = [key[:-3] for key in theirs if key.endswith("(2)") and key[:-3] in own]
    spelt = dict(zip(own, _written(samples, own_place), strict=True))
    for table, keys in ((samples, own), (measured, [*theirs, *twice, *twice])):
        _refuse_repeats([spelt[key] for key in keys if key in shared or key in twice], table)
    where = {key: at for at, key in enumerate(theirs)}
    rows = [row for row, key in enumerate(own) if key in shared]
    found = [where[own[row]] for row in rows]
    unlisted = [at for at, key in enumerate(theirs) if key not in shared]
    if key_place is None:
        names, fetch, cautions = _turned(measured, found, unlisted)
        spare = [measured.columns[at] for at in _numeric(measured, unlisted[unlisted[:1] == [0] :])]
    else:
        names, fetch, cautions = _matched(measured, found, key_place)
        spare = _written(measured, key_place).gather(unlisted).fill_null("").to_list()
    absent = _written(samples, own_place).filter([key not in shared for key in own]).drop_nulls()
    kept, first = samples.take(np.array(rows)), len(samples.columns)

    def load(places: list[int], height: int) -> list[pl.Series]:
        own_cells = iter(kept.fetch([at for at in places if at < first]))
        scores = iter(fetch([at - first for at in places if at >= first]))
        cells = [next(own_cells if at < first else scores) for at in places]
        return cells if height >= kept.height else [each.head(height) for each in cells]

    # A score keeps its name, unless the table of samples has a column of that name too.
    taken = set(samples.columns)
    names = [f"{name} (2)" if name in taken else name for name in names]
    origin = replace(measured.origin, paths=(*measured.origin.paths, *samples.origin.paths))
    joined = Joined(
        [*samples.columns, *names],
        load,
        origin,
        kept.row_numbers if key_place is None else measured.row_numbers[found],
        sample=measured.sample,
        value_labels=samples.value_labels,
    )
    joined.scores, joined.unmatched = names, len(absent)
    joined.cautions = (*cautions, *_unmatched(measured, samples, spare, absent.to_list()))
    return joined


Scores = tuple[list[str], Callable[[list[int]], list[pl.Series]], tuple[Caution, ...]]


def _turned(table: Table, places: list[int], others: list[int]) -> Scores:
    """Make each row a score. It is named by the first column of words, or else the first column."""
    if not others:
        raise InputError(
            "Every column of {table} is a sample. Add a first column that names each row.",
            table=table.origin.name,
            about="samples",
        )
    words = [at for at in others[:_KEY_COLUMNS] if at not in _numeric(table, others[:_KEY_COLUMNS])]
    cells = _written(table, 0 if others[0] == 0 and not words else (words or others)[0])
    rows = zip(cells.to_list(), table.row_numbers.tolist(), strict=True)
    names = told_apart([name or f"row_{number}" for name, number in rows])
    values, is_text, cautions = read_matrix(table, places)
    for at in np.flatnonzero(is_text)[:1]:
        table.numbers(table.columns[places[at]], about="scores")  # which says what is wrong
    by_score = pl.Series(values.T.ravel(), nan_to_null=True)
    n = len(places)
    return names, lambda wanted: [by_score.slice(at * n, n) for at in wanted], cautions


def _matched(table: Table, rows: list[int], key_place: int) -> Scores:
    places, order = [at for at in range(len(table.columns)) if at != key_place], pl.Series(rows)

    def fetch(wanted: list[int]) -> list[pl.Series]:
        return [cells.gather(order) for cells in table.fetch([places[at] for at in wanted])]

    return [table.columns[at] for at in places], fetch, ()


def _numeric(table: Table, places: list[int]) -> list[int]:
    """Keep the columns whose first cells are numbers."""
    heads = zip(places, table.head(100).fetch(places), strict=True)
    return [at for at, cells in heads if is_readable(cells) and _mostly_numbers(as_text(cells))]


def _mostly_numbers(text: pl.Series) -> bool:
    return 2 * text.str.contains(r"^[-+<>]?[0-9.,]+([eE][-+]?[0-9]+)?$").sum() > text.count()


def _name_columns(table: Table) -> list[tuple[int, list[str]]]:
    """Give the position and the keys of each column whose first cells mostly differ."""
    heads = table.head(100).fetch(range(min(len(table.columns), _KEY_COLUMNS)))
    places = [
        at
        for at, cells in enumerate(heads)
        if is_readable(cells)
        and 2 * cells.n_unique() > len(cells)
        and not as_text(cells).str.contains(r"^-?[0-9]*[.,][0-9]*[1-9]").any()
    ]
    return [(at, [_key(name or "") for name in _written(table, at)]) for at in places]


def _written(table: Table, place: int) -> pl.Series:
    return as_text(table.written(table.columns[place]))


def _key(name: str) -> str:
    """Give what two spellings of a sample share. R writes the heading TCGA-01 as TCGA.01."""
    key = name_key(name)
    whole = key.removesuffix(".0")  # a sheet stores the sample 12 as 12.0
    return whole if whole.isdecimal() else key.replace("-", ".")


def _refuse_repeats(names: Sequence[str], table: Table) -> None:
    if repeated := [name for name, n in Counter(names).items() if n > 1]:
        raise InputError(
            "{table} has the sample {names} more than once, so {option} cannot match it. Give "
            "each sample a name of its own.",
            table=table.origin.name,
            names=Listing(repeated, quoted=True),
            option=Option("samples"),
            about="samples",
        )


def _unmatched(
    measured: Table, samples: Table, spare: Sequence[str], absent: Sequence[str]
) -> Iterator[Caution]:
    for names, here, there in ((spare, measured, samples), (absent, samples, measured)):
        if names:
            yield Caution(
                "samples-unmatched",
                "Left out, because {here} has them and {there} does not ({n:,}): {names}.",
                here=here.origin.name,
                there=there.origin.name,
                n=len(names),
                names=Listing(names, quoted=True),
            )
