"""Curves on tables that stay outside memory."""

import re
from typing import TYPE_CHECKING, Any

from rocwise.errors import InputError, UnsupportedError
from rocwise.i18n import Option
from rocwise.validation.convert import library_of
from rocwise.validation.options import check_choice
from rocwise.validation.sample import MISSING

if TYPE_CHECKING:
    from rocwise.io.out_of_core.dataset import Dataset
    from rocwise.io.out_of_core.source import LargeSource

_NEVER_LARGE = ("builtins", "pandas", "pyarrow")
DEFAULT_MEMORY = "4GB"


def memory_bytes(memory: int | str | None) -> int:
    """Read a size such as ``"512MB"`` or ``"1.5 GiB"``.

    >>> memory_bytes("1GB"), memory_bytes("2 MiB")
    (1000000000, 2097152)
    """
    text = str(DEFAULT_MEMORY if memory is None else memory).strip().lower()
    if match := re.fullmatch(r"(\d+\.?\d*) *([kmgt]?)(i?)b?", text):
        number, prefix, binary = match.groups()
        size = float(number) * (1024 if binary else 1000) ** " kmgt".index(prefix or " ")
        if size >= 1000:
            return int(size)
    raise InputError(
        "{option} must be a size such as 500MB or 4GB, not {value!r}.",
        option=Option("memory"),
        value=memory,
        about="memory",
    )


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
