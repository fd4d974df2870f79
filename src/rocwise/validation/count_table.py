"""A confusion matrix given as a table of counts, turned into a row per cell."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.results.arrays import Array


def table_cells(table: Any, classes: Sequence[Any] | None) -> tuple[Array, Array, Any]:
    """Give the true class, the predicted class and the count of each cell.

    A dictionary of dictionaries and a labelled pandas table name their own classes.
    """
    if hasattr(table, "iloc") and table.ndim == 2:
        rows, columns = list(table.index), list(table.columns)
        if rows == list(range(len(columns))) and (classes or isinstance(columns[0], str)):
            return table_cells(table.to_numpy(), classes or columns)
        _refuse_margins(table.to_numpy(), columns[-1])
        table = table.to_dict("index")
    elif hasattr(table, "columns"):
        return table_cells(table.to_numpy(), classes or list(table.columns))
    if isinstance(table, Mapping) and all(isinstance(row, Mapping) for row in table.values()):
        cells = [(true, called, n) for true, row in table.items() for called, n in row.items()]
        true, called, counts = np.array(cells, object).reshape(-1, 3).T
        return true, called, counts
    matrix = np.asarray(table, object)
    labels = np.array(
        range(len(matrix) if matrix.ndim else 0) if classes is None else classes, object
    )
    if matrix.shape != (len(labels), len(labels)):
        raise InputError(
            "Give the predicted classes too, or else a square table of counts with a row for each "
            "true class and a column for each predicted one, as listed in {option}. "
            "This has the shape {shape}.",
            option=Option("classes"),
            shape=matrix.shape,
            about="predicted",
        )
    return labels.repeat(len(labels)), np.tile(labels, len(labels)), matrix.ravel()


def _refuse_margins(matrix: Array, last: Any) -> None:
    if last == "All" and np.array_equal(matrix[:, :-1].sum(axis=1), matrix[:, -1]):
        raise InputError("The table has a column of totals. Leave out its margins.", about="truth")
