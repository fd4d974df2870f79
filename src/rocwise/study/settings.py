"""How an option is declared, read from what a user gave, and written back."""

import math
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from rocwise.errors import InputError
from rocwise.i18n import N_, Option
from rocwise.io.held import HeldFile
from rocwise.validation.options import (
    check_choice,
    check_flag,
    check_positive,
    check_proportion,
    check_whole,
)
from rocwise.validation.outcome import listed
from rocwise.validation.spelling import listed_in, plain_text

Reader = Callable[[str, Any], Any]

# The headings of the help and of the form, in order.
WHAT = N_("What to analyse")
ROWS = N_("Rows and the file")
GROUPS = N_("Groups")
CUTOFFS = N_("Cut-offs")
AREAS = N_("Areas and curves")
TESTS = N_("Intervals and tests")
MODELS = N_("Risk models")
KINDS = N_("Follow-up and detections")
READERS = N_("Reader studies")
LOOK = N_("Figures and language")
TOPICS = (WHAT, ROWS, GROUPS, CUTOFFS, AREAS, TESTS, MODELS, KINDS, READERS, LOOK)

# The sign of a condition, in either width.
SIGN = "[<>!=＜＞！＝][=＝]|[<>=＜＞＝≥≤≠]"


class Form(NamedTuple):
    """An option's field on the page. With no ``kind``, the page lays it out itself.

    A menu lists ``choices`` and what ``offer`` finds in the table; a text box suggests the latter.
    The first choice, like an empty box, leaves the option at its default. The page insists
    on a choice once the field ``required_by`` is filled in. A choice that ends in ``=`` is
    completed by a number. A field that ``takes_columns`` removes them from the markers, as one with
    a `Role` does. ``each`` heads a box for each marker, which adds the value ``MARKER=TEXT``.
    """

    label: str
    kind: Literal["switch", "menu", "boxes", "text", "file", "colors"] | None = None
    choices: Mapping[str, str] = {"": N_("None")}
    offer: Literal["columns", "numbers", "categories", "levels", "values"] | None = None
    example: str = ""
    required_by: str | None = None
    takes_columns: bool = False
    each: str = ""


class Role(NamedTuple):
    """Says that an option names a column, which the cohort then holds among its ``roles``.

    One that is read as ``"covariates"`` names several, each a category or a number. A row that
    lacks a value is left out of the whole study, unless the role ``allows_gaps``.
    """

    label: str
    read_as: Literal["numbers", "labels", "covariates"]
    allows_gaps: bool = False


@dataclass(frozen=True, slots=True)
class Setting:
    """The declaration of one option, from which its keyword, flag, form field and help are made.

    Attributes
    ----------
    topic, help
        Texts of the catalogue.
    metavar
        Stands for the value in the help. With none, the option is a switch.
    read
        Checks one value, which may be text from the command line.
    many, commas
        The option holds a tuple; and one text may list several values.
    needs, excludes
        It needs one of these options beside it, and cannot go with any of those.
    none_excludes
        The options that its value ``"none"`` leaves nothing to do.
    applies
        The keys of the `Subject` kinds that use it; by default all.
    several, in_memory
        It needs two or more scores; it needs the rows in memory.
    """

    topic: str
    metavar: str
    help: str
    read: Reader | None = None
    default: Any = None
    choices: tuple[str, ...] = ()
    many: bool = False
    commas: bool = False
    needs: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    none_excludes: tuple[str, ...] = ()
    applies: tuple[str, ...] = ()
    several: bool = False
    in_memory: bool = False
    role: Role | None = None
    form: Form | None = None

    @property
    def unset(self) -> Any:
        """The value of the option when it is not given."""
        if self.default is not None:
            return self.default
        return () if self.many else None if self.metavar else False

    def value(self, name: str, given: Any) -> Any:
        """Check what was given, and put it in the one form that the study uses."""
        if not self.many:
            return self._one(name, given)
        if isinstance(given, Mapping):
            given = [{key: value} for key, each in given.items() for value in listed(each)]
        items = listed(given)
        if self.commas and len(items) == 1 and isinstance(items[0], str):
            items = listed_in(items[0])
        return tuple(self._one(name, item) for item in items)

    def _one(self, name: str, given: Any) -> Any:
        if self.choices:
            check_choice(name, given, self.choices)
        read = self.read or (text if self.metavar else switch)
        return read(name, given.item() if hasattr(given, "dtype") else given)


# Declares an option. The type is Any, so that the attribute may be annotated with its value's.
option: Callable[..., Any] = Setting


def text(name: str, given: Any) -> str:
    """Read a name or a word. The columns of a frame may be numbered."""
    if not isinstance(given, str | int):
        raise InputError(
            "{option} takes a name, not a value of type {kind}.",
            option=Option(name),
            kind=type(given).__name__,
            about=name,
        )
    return str(given)


def path(name: str, given: Any) -> str:
    """Read the path of a file. An upload that stands in for one keeps its content."""
    given = os.fspath(given) if isinstance(given, os.PathLike) else given
    return given if isinstance(given, HeldFile) else text(name, given)


def label(name: str, given: Any) -> Any:
    """Read a value of a column, which keeps its type."""
    return given if isinstance(given, int | float) else text(name, given)


def switch(name: str, given: Any) -> bool:
    check_flag(name, given)
    return bool(given)


def number(name: str, given: Any) -> float:
    value = as_number(given)
    if value is None:
        raise InputError(
            "{option} takes a number, not {value!r}.", option=Option(name), value=given, about=name
        )
    return value


def as_number(given: Any) -> float | None:
    """Give a finite number, whole if it was written so, or ``None``. ``90%`` is 0.9."""
    try:
        value = float(re.sub("[%％]$", "e-2", given) if isinstance(given, str) else given)
    except (TypeError, ValueError, OverflowError):
        return None
    if not math.isfinite(value):
        return None
    return int(given) if re.fullmatch(r"\s*[-+]?[0-9]+\s*", str(given)) else value


def row_number(name: str, given: Any) -> int:
    value = number(name, given)
    check_whole(name, value, 1)
    return int(value)


def proportion(name: str, given: Any) -> float:
    value = number(name, given)
    check_proportion(name, value)
    return value


def pair(name: str, given: Any) -> str:
    """Read ``NAME=VALUE``, or a dictionary with one entry."""
    if isinstance(given, Mapping) and len(given) == 1:
        ((key, value),) = given.items()
        return f"{key}={value}"
    if isinstance(given, str) and "=" not in given:
        given = given.replace("＝", "=")  # as a Chinese keyboard types it
    if not isinstance(given, str) or "=" not in given[1:]:
        raise InputError(
            "{option} takes a name, an equals sign and a value, such as site=A, not {value!r}.",
            option=Option(name),
            value=given,
            about=name,
        )
    return given


def condition(name: str, given: Any) -> str:
    """Read a name, a sign and a value, or a dictionary with one entry."""
    if isinstance(given, Mapping) and len(given) == 1:
        return pair(name, given)
    if not isinstance(given, str) or not re.search(SIGN, given[1:]):
        raise InputError(
            "{option} takes a column, a sign and a value, such as site=A or age>=40, not "
            "{value!r}. In a terminal, put it in quotes.",
            option=Option(name),
            value=given,
            about=name,
        )
    return given


def sides(given: str) -> tuple[str, str]:
    """Part ``NAME=VALUE`` at the first equals sign that follows a name and its brackets.

    >>> sides("age=>=65"), sides("sex (1=male)=Sex")
    (('age', '>=65'), ('sex (1=male)', 'Sex'))
    """
    found = re.match(r"((?:[(（][^()（）]*[)）]|[^=]|^=)++)=(.*)", given, re.DOTALL)
    name, value = found.groups() if found else given.partition("=")[::2]
    return name.strip(), value.strip()


def codes(name: str, given: Any) -> str:
    """Read codes for missing values, or a dictionary with the code of one column."""
    written = pair(name, given) if isinstance(given, Mapping) else str(given)
    if any(code is None for _, code in listed_codes(written)):
        raise InputError(
            "{option} takes a number such as 999, or a column and a number such as CRP=999, or "
            "none; not {value!r}.",
            option=Option(name),
            value=given,
            about=name,
        )
    return written


def listed_codes(given: str) -> Iterator[tuple[str | None, Any]]:
    """Give each code with its column, if it has one. What is no code gives ``None``.

    >>> list(listed_codes("99, 999; CRP=none"))
    [(None, 99), (None, 999), ('CRP', 'none')]
    """
    for entry in re.split("[;；]", given):
        column, _, values = entry.rpartition("=")
        for code in map(plain_text, listed_in(values)):
            yield column.strip() or None, code if code in ("none", "-") else as_number(code)


def rule(name: str, given: Any) -> Any:
    """Read a word, a number, a pair or a function; what it means is checked where it is used."""
    if isinstance(given, Mapping):
        return pair(name, given)
    return given if callable(given) else label(name, given)


def rate_range(name: str, given: Any) -> str:
    """Read ``RATE=A:B``, or a dictionary such as ``{"fpr": (0, 0.1)}``."""
    written = pair(name, given) if isinstance(given, Mapping) else str(given)
    rate, limits = sides(written)
    ends = [as_number(end) for end in re.split("[:,]", limits.strip("()[]"))]
    in_order = sorted({end for end in ends if end is not None and 0 <= end <= 1})
    if rate not in ("fpr", "specificity", "sensitivity") or not len(ends) == len(in_order) == 2:
        raise InputError(
            "Give {option} a rate and a range from 0 to 1, as in {example}. "
            "The rate is fpr, specificity or sensitivity.",
            option=Option(name),
            example=Option(name, "fpr=0:0.1"),
            about=name,
        )
    return f"{rate}={in_order[0]}:{in_order[1]}"


def positive_number(name: str, given: Any) -> float:
    value = number(name, given)
    check_positive(name, value)
    return value


def millimetres(name: str, given: Any) -> float | tuple[float, ...]:
    """Read a width, or a width and a height such as ``170x120``."""
    parts = re.split("[x×*]", given, maxsplit=1) if isinstance(given, str) else listed(given)
    size = tuple(number(name, part) for part in parts)
    return size[0] if len(size) == 1 else size
