"""Curves on tables that stay outside memory."""

from typing import TYPE_CHECKING, Any

from rocwise.errors import UnsupportedError
from rocwise.i18n import Option
from rocwise.validation.convert import library_of
from rocwise.validation.options import check_choice
from rocwise.validation.sample import MISSING

if TYPE_CHECKING:
    from rocwise.io.out_of_core.dataset import Dataset
    from rocwise.io.out_of_core.source import LargeSource

_NEVER_LARGE = ("builtins", "pandas", "pyarrow")


def large_table(data: Any, memory: int | str | None, *names: Any) -> "Dataset | None":
    """Open ``data`` in batches if it is on Spark or ``memory`` cannot hold the named columns."""
    if memory is None and not isinstance(data, str) and library_of(data) in _NEVER_LARGE:
        return None
    from rocwise.io.out_of_core.opening import open_large

    return open_large(data, [name for name in names if isinstance(name, str)], memory)


def large_source(
    dataset: "Dataset",
    *,
    lower: bool,
    missing: str,
    cluster: Any = None,
    also: Any = (),
    **given: Any,
) -> "LargeSource":
    """Rank one score of a Dataset. Arguments are those of `roc`; ``also`` is as in `Columns`."""
    from rocwise.io.out_of_core.columns import Columns
    from rocwise.io.out_of_core.source import LargeSource

    check_choice("missing", missing, MISSING)
    if cluster is not None:
        raise needs_memory("cluster")
    for role in ("truth", "score", "count", "weight"):
        if (name := given.get(role)) is not None:
            if not isinstance(name, str):
                raise needs_memory(role)
            given[role] = dataset.find(name, role)
    return LargeSource(dataset, Columns(also=tuple(also), **given), bool(lower), missing)


def needs_memory(option: str) -> UnsupportedError:
    """Refuse, by its name, an option that cannot be honoured in batches."""
    return UnsupportedError(
        "{option} as given needs the rows in memory, and this table is too large or on Spark. "
        "Leave it out, or load the table (for files, raise {memory}).",
        option=Option(option),
        memory=Option("memory"),
        about=option,
    )
