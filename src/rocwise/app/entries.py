"""What was entered in the declared fields, as the values of their options."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from werkzeug.datastructures import MultiDict

from rocwise.app.fields import Field
from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.files import Column
from rocwise.io.held import HeldFile
from rocwise.study.settings import as_number
from rocwise.validation.spelling import plain_text

Entries = MultiDict[str, str]
Files = Mapping[str, Mapping[str, HeldFile]]  # by the key of their field, and by name


def entered(field: Field, form: Entries, columns: Collection[Column]) -> list[str]:
    """Give the values of a field, without any that it does not offer for this table."""
    values = [value.strip() for value in form.getlist(field.key) if value.strip()]
    if field.form.kind not in ("menu", "boxes"):
        return values
    offered = {*field.form.choices, *field.offered(columns)}
    return [value for value in form.getlist(field.key) if value and value in offered]


def keywords(
    fields: Iterable[Field], form: Entries, columns: Collection[Column], files: Files
) -> dict[str, Any]:
    """Give the keyword of each field that is filled in."""
    filled = [(field, entered(field, form, columns)) for field in fields]
    given = {f.name: _value(f, values, form, files) for f, values in filled if values}
    for field, values in filled:
        if field.form.required_by in given and not values:
            raise InputError(
                "Choose {option} as well.", option=Option(field.name), about=field.name
            )
    return given


def own_cutoff(marker: Column, typed: str, is_low: bool, *, has_levels: bool) -> str:
    """Read a marker's own cut-off, which may bear the sign that the report would give it."""
    sign = "≤" if is_low else "≥"
    if marker.low is None or has_levels:  # a rating is written as in the table
        return f"{marker.name}={typed.removeprefix(sign).strip()}"
    value = plain_text(typed).removeprefix(sign).removeprefix("<=" if is_low else ">=").strip()
    if as_number(value) is None:
        raise InputError(
            "Type the cut-off of {name} as a plain number, not {typed!r}. With the direction "
            "that you chose, a value {sign} that number is positive.",
            name=marker.name,
            typed=typed,
            sign=sign,
            about="cutoff",
        )
    return f"{marker.name}={value}"


def _value(field: Field, values: list[str], form: Entries, files: Files) -> Any:
    kind, first = field.form.kind, values[0]
    if kind == "switch":
        return True
    if kind == "boxes":
        return values
    if kind == "colors":
        return form.getlist(f"{field.key}-each")
    if kind == "file":
        return _held(field, values, files.get(field.key, {}))
    if ";" in field.form.example:  # a box that lists several values
        return [each for each in re.split("[;；]", first) if each.strip()]
    if re.match("[0-9].*,", field.form.example):  # several numbers, however they are parted
        return re.sub("[、;；]", ",", first)
    if kind == "menu" and first in field.form.choices and first.endswith("="):
        typed = as_number(form.get(f"{field.key}-number", "").strip())
        if typed is None:
            raise InputError("Type the number for this rule, such as 0.9.", about=field.name)
        return typed if first == "=" else f"{first}{typed}"
    return first


def _held(field: Field, names: list[str], held: Mapping[str, HeldFile]) -> Any:
    """Give the uploaded files of these names. A name is never opened as a path."""
    if lacking := [name for name in names if name not in held]:
        raise InputError(
            "Choose the file {name} again, or remove it. Saved choices hold only its name.",
            name=lacking[0],
            about=field.name,
        )
    return [held[name] for name in names] if field.setting.many else held[names[0]]
