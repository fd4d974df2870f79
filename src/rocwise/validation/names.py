"""Finding a column by the name that a user typed."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from rocwise.errors import InputError
from rocwise.i18n import Listing
from rocwise.validation.spelling import plain_text

_UNIT = re.compile(r"(?<=.)(\(.*\)|\[.*\]|【.*】)$")


def find_column(name: str, columns: Iterable[str], *, about: str | None = None) -> str:
    """Find the one column that a name means, or stop and list the choices.

    The exact name wins; then case, width, spaces and underscores are ignored; then a unit.

    >>> find_column("降钙素原", ["编号", "降钙素原(ng/mL)"])
    '降钙素原(ng/mL)'
    """
    columns = list(columns)
    found = named_columns(name, columns)
    if len(found) == 1:
        return found[0]
    if found:
        places = enumerate(columns, 1)
        raise InputError(
            "{name!r} could mean any of the columns {choices}. Give one name in full, "
            "or rename them so that they differ.",
            about=about,
            name=name,
            choices=Listing(f"{place} ({other!r})" for place, other in places if other in found),
        )
    raise _unknown(name, columns, about)


def match_columns(pattern: str, columns: Iterable[str], *, about: str | None = None) -> list[str]:
    """Find the column of that name, or else all that the wildcards ``*``, ``?``, ``[]`` match.

    >>> match_columns("lr_*", ["id", "LR_a", "lr_b"])
    ['LR_a', 'lr_b']
    """
    columns = list(columns)
    if named_columns(pattern, columns):
        return [find_column(pattern, columns, about=about)]
    found = fitting_columns(pattern, columns)
    if not found:
        raise _unknown(pattern, columns, about)
    return found


def named_columns(name: str, columns: list[str]) -> list[str]:
    """List the columns that a name could mean, by the strictest rule that finds any."""
    if name in columns:
        return [column for column in columns if column == name]
    key, *keys = (name_key(text).replace("_", "") for text in (name, *columns))
    if key not in keys:
        keys = [_UNIT.sub("", other) for other in keys]
    return [column for column, other in zip(columns, keys, strict=True) if other == key]


def fitting_columns(pattern: str, columns: list[str]) -> list[str]:
    """List the columns that a name or a pattern could mean; there may be none."""
    key = name_key(pattern)
    named = named_columns(pattern, columns)
    return named or [column for column in columns if fnmatchcase(name_key(column), key)]


def fitting_places(patterns: Iterable[str], columns: Sequence[str]) -> list[int]:
    """List the positions of the columns that any of some names or patterns could mean."""
    names = {name for pattern in patterns for name in fitting_columns(pattern, list(columns))}
    return [place for place, name in enumerate(columns) if name in names]


def name_key(name: object) -> str:
    """Give what two spellings of one name have in common."""
    return plain_text(str(name)).replace(" ", "")


def _unknown(name: str, columns: list[str], about: str | None) -> InputError:
    from difflib import get_close_matches

    by_key = {_UNIT.sub("", name_key(column)): column for column in columns}
    nearest = get_close_matches(_UNIT.sub("", name_key(name)), by_key, n=1)
    listing = Listing(columns, quoted=True, most=30)
    if not nearest:
        return InputError(
            "There is no column {name!r}. The columns are {columns}.",
            about=about,
            name=name,
            columns=listing,
        )
    return InputError(
        "There is no column {name!r}. Did you mean {nearest!r}? The columns are {columns}.",
        about=about,
        name=name,
        nearest=by_key[nearest[0]],
        columns=listing,
    )
