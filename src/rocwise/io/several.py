"""Arguments that stand for several columns."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Listing
from rocwise.io.frames import Columns

if TYPE_CHECKING:
    from rocwise.io.out_of_core.dataset import Dataset


def names_in(*arguments: Any) -> list[str]:
    """List the column names and patterns that arguments hold, for `Columns` to read."""
    names = []
    for given in arguments:
        listed = given.values() if isinstance(given, Mapping) else given
        is_list = isinstance(given, Mapping | list | tuple)
        names += [name for name in (listed if is_list else [given]) if isinstance(name, str)]
    return names


def several(given: Any, columns: "Columns | Dataset", about: str) -> dict[Any, Any] | None:
    """Split an argument into its columns, by name or else by position; ``None`` if it is one.

    It may be a pattern or a list of names in ``columns``, a dictionary, a list of named columns,
    a frame or a matrix. What comes back is still to be looked up and converted.
    """
    if isinstance(given, str):
        names = columns.match(given, about) if columns else [given]
        return None if len(names) == 1 else dict(zip(names, names, strict=True))
    if isinstance(given, Mapping):
        return _distinct(list(given), list(given.values()), about)
    if isinstance(given, list | tuple) and given:
        if columns and all(isinstance(name, str) for name in given):
            return _distinct(given, given, about)
        if all(hasattr(column, "name") and hasattr(column, "__len__") for column in given):
            return _distinct([column.name for column in given], given, about)
    if hasattr(given, "columns"):
        return _frame_columns(given, about)
    matrix = _as_matrix(given)
    return None if matrix is None else dict(enumerate(matrix.T))


def _as_matrix(given: Any) -> Any:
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
