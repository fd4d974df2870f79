"""The option that bounds memory."""

import re

from rocwise.errors import InputError
from rocwise.i18n import Option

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
