"""Arguments that stand for several columns, and the rows that results on classes share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.api.frames import Columns
from rocwise.api.pairing import common_rows
from rocwise.api.point import are_ratings
from rocwise.errors import InputError
from rocwise.i18n import Listing
from rocwise.inputs.class_names import places_among
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution
from rocwise.results.estimate import Estimate

if TYPE_CHECKING:
    from rocwise.scale.dataset import Dataset


def names_in(*arguments: Any) -> list[str]:
    """List the column names and patterns that arguments hold, for `Columns` to read."""
    names = []
    for given in arguments:
        listed = given.values() if isinstance(given, Mapping) else given
        is_list = isinstance(given, Mapping | list | tuple)
        names += [name for name in (listed if is_list else [given]) if isinstance(name, str)]
    return names


def amount_columns(columns: Columns, count: Any, weight: Any, cluster: Any) -> tuple[Any, Any, Any]:
    """Look up the arguments that say how much each row counts, and with which others."""
    numbers = columns.numbers(count, "count"), columns.numbers(weight, "weight")
    return *numbers, columns.labels(cluster, "cluster")


def several(given: Any, columns: "Columns | Dataset | None", about: str) -> dict[Any, Any] | None:
    """Split an argument into its columns, by name or else by position; ``None`` if it is one.

    It may be a pattern or a list of names in ``columns``, a dictionary, a list of named columns,
    a frame or a matrix. What comes back is still to be looked up and converted.
    """
    if isinstance(given, str):
        names = [given] if columns is None else columns.match(given, about)
        return None if len(names) == 1 else dict(zip(names, names, strict=True))
    if isinstance(given, Mapping):
        return _distinct(list(given), list(given.values()), about)
    if isinstance(given, list | tuple) and given:
        if columns is not None and all(isinstance(name, str) for name in given):
            return _distinct(given, given, about)
        if all(hasattr(column, "name") and hasattr(column, "__len__") for column in given):
            return _distinct([column.name for column in given], given, about)
    if hasattr(given, "columns"):
        return _frame_columns(given, about)
    matrix = as_matrix(given)
    return None if matrix is None else dict(enumerate(matrix.T))


def as_matrix(given: Any) -> Any:
    """Give an array, a tensor or a list of rows as a matrix, or ``None`` if it is one column."""
    if isinstance(given, list | tuple):
        if not given or not isinstance(given[0], list | tuple | np.ndarray):
            return None
        if len(widths := set(map(np.size, given))) > 1:
            raise InputError("The rows differ in length: {widths}.", widths=Listing(sorted(widths)))
        given = np.array(given)
    if getattr(given, "ndim", 1) != 2 or given.shape[1] < 2:
        return None
    return given.toarray() if hasattr(given, "toarray") else given


def on_shared_rows(
    every: Sequence[Rows], classes: Sequence[Sequence[Any]]
) -> tuple[list[Rows], tuple[Caution, ...]]:
    """Do as `common_rows` for rows whose truths number their classes each in its own order."""
    spelt_alike = []
    for rows, own in zip(every, classes, strict=True):
        places = np.array(places_among(own, classes[0]))
        truth = places[rows.truth] if rows.truth.ndim == 1 else rows.truth[:, places.argsort()]
        spelt_alike.append(replace(rows, truth=truth))
    common, cautions = common_rows(spelt_alike)
    shared = []
    for rows, cut in zip(every, common, strict=True):
        if cut.kept is not None and len(cut) < len(rows):
            rows = rows.take(cut.kept if rows.kept is None else cut.kept[rows.kept])
        shared.append(rows)
    return shared, cautions


def estimate_columns(name: str, estimates: Iterable[Estimate | None]) -> dict[str, list[Any]]:
    """Give the value and limits of estimates as three columns of a table."""
    cells = [(None,) * 3 if e is None else (e.value, e.low, e.high) for e in estimates]
    headings = (name, f"{name}_low", f"{name}_high")
    return dict(zip(headings, map(list, zip(*cells, strict=True)), strict=True))


def threshold_column(thresholds: Floats, words: Mapping[Any, str]) -> Floats | list[str]:
    """Give thresholds as a column of a table: numbers, or the text of ratings."""
    if not are_ratings(words):
        return thresholds
    return [words.get(code, str(code)) for code in thresholds.tolist()]


def plain_labels(labels: Sequence[Any]) -> list[Any]:
    """Give labels as a column of a table, which must be of one type."""
    alike = len(set(map(type, labels))) == 1 and not isinstance(labels[0], tuple)
    return list(labels if alike else map(str, labels))


def _frame_columns(frame: Any, about: str) -> dict[Any, Any] | None:
    names = list(getattr(frame, "column_names", frame.columns))
    if len(names) == 1:
        return None
    values = [frame[name] for name in names]
    places = range(len(names))
    # The names that pandas and polars give to the columns of an array say only where they stand.
    if names in (list(places), [f"column_{place}" for place in places]):
        return dict(enumerate(values))
    return _distinct(names, values, about)


def _distinct(names: Sequence[Any], values: Sequence[Any], about: str) -> dict[Any, Any]:
    found = dict(zip(map(str, names), values, strict=True))
    if not found or len(found) < len(names):
        raise InputError(
            "Each column needs a name of its own, but the names are {names}.",
            names=Listing(names, quoted=True),
            about=about,
        )
    return found
