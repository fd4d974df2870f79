"""Checks on options."""

from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from rocwise.errors import InputError
from rocwise.i18n import Listing, Message, Option


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a value that is not one of the choices."""
    if value not in tuple(choices):
        raise InputError(
            "{option} must be one of {choices}, not {value!r}.",
            option=Option(name),
            choices=Listing(choices, quoted=True, most=None),
            value=value,
            about=name,
        )


def only_one(options: Mapping[str, Any]) -> tuple[str, Any]:
    """Give the name and value of the one option that is not ``None``."""
    given = [(name, value) for name, value in options.items() if value is not None]
    if len(given) != 1:
        raise InputError("Give exactly one of {options}.", options=Listing(map(Option, options)))
    return given[0]


def check_proportion(name: str, value: Any, *, ends: bool = False) -> None:
    """Refuse anything but a number between 0 and 1; ``ends`` admits 0 and 1 themselves."""
    is_number = type(value) is float or (isinstance(value, Real) and not isinstance(value, bool))
    if not (is_number and (0 <= value <= 1 if ends else 0 < value < 1)):
        raise InputError(
            "{option} must be a number between 0 and 1 (write 95% as 0.95), not {value!r}.",
            option=Option(name),
            value=value,
            about=name,
        )


def check_positive(name: str, value: Any) -> None:
    """Refuse anything but a number above zero."""
    if not (isinstance(value, Real) and 1e-100 < float(value) < 1e100):
        raise InputError(
            "{option} must be a positive number, not {value!r}.",
            option=Option(name),
            value=value,
            about=name,
        )


def check_whole(name: str, value: Any, least: int, most: int | None = None) -> None:
    """Refuse anything but a whole number from ``least`` up to ``most``."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(
            "{option} must be a whole number of at least {least}, not {value!r}.",
            option=Option(name),
            least=least,
            value=value,
            about=name,
        )
    if most is not None and int(value) > most:
        raise InputError(
            "{option} may be at most {most:,}.", option=Option(name), most=most, about=name
        )


def check_flag(name: str, value: Any) -> None:
    """Refuse anything but true or false; any non-empty text would otherwise count as true."""
    if value is not True and value is not False:
        check_choice(name, value, (True, False))


def check_metric_options(metric: str, given: Iterable[str], known: Collection[str]) -> None:
    """Refuse an option that a metric does not take."""
    for name in given:
        if name not in known:
            raise InputError(
                "{metric} has no option {name!r}. It takes: {known}.",
                metric=Option("metric", metric),
                name=name,
                known=Listing(map(Option, known)) if known else Message("no options"),
                about=name,
            )


def needs_too(option: Option, needed: object, about: str) -> InputError:
    """Give the error for an option that is of no use without another."""
    return InputError("{option} needs {needed} as well.", option=option, needed=needed, about=about)


def at_odds(option: Option, other: Option) -> InputError:
    """Give the error for two options that exclude each other."""
    return InputError(
        "{option} cannot be used with {other}. Leave one of them out.",
        option=option,
        other=other,
        about=option.name,
    )
