"""The command, and the Python call, that repeat an analysis."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rocwise.i18n import Option, interface, shell
from rocwise.study.options import Options
from rocwise.study.settings import Setting

if TYPE_CHECKING:
    from rocwise.study.spec import Subcommand


def command_line(data: str, options: Options, output: str = "") -> str:
    """Write the command, quoted for this system's shell.

    >>> command_line("a.csv", Options(truth="y", scores=["x", "z"], soft=True))
    'rocwise analyze a.csv --truth y --score x --score z --soft'
    """
    return _line(["analyze", _path(data)], options.settings(), options.given(), output)


def subcommand_line(command: "Subcommand", given: Mapping[str, Any], output: str = "") -> str:
    """Write a command beside ``analyze``, with the values of its settings."""
    arguments = [_path(_word(given[name])) for name in command.arguments]
    flags = {name: value for name, value in given.items() if name not in command.arguments}
    return _line([command.name, *arguments], command.settings, flags, output)


def _path(name: str) -> str:
    return f"./{name}" if name.startswith("-") and name != "-" else name


def _line(
    start: list[str], settings: Mapping[str, Setting], given: Mapping[str, Any], output: str
) -> str:
    words = ["rocwise", *start]
    for name, setting in settings.items():
        if name not in given:
            continue
        if not setting.metavar:
            words.append(flag(name))
            continue
        values = [_word(value) for value in (given[name] if setting.many else [given[name]])]
        if setting.commas and not re.search("[,，]", "".join(values)):
            values = [",".join(values)]
        words += [word for value in values for word in (flag(name), value)]
    return shell.command([*words, "-o", output] if output else words)


def python_call(data: str, options: Options) -> str:
    """Write the call of `rocwise.analyze`.

    >>> python_call("a.csv", Options(truth="y", scores=["x", "z"], soft=True))
    "rw.analyze('a.csv', truth='y', scores=['x', 'z'], soft=True)"
    """
    keywords = (f"{name}={_literal(value)}" for name, value in options.given().items())
    return f"rw.analyze({', '.join([repr(data), *keywords])})"


def flag(name: str) -> str:
    """Give the flag of a keyword."""
    with interface("command"):
        return str(Option(name))


def _word(value: Any) -> str:
    if isinstance(value, tuple):
        return "x".join(map(str, value))
    return getattr(value, "__name__", None) or str(value)


def _literal(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return getattr(value, "__name__", None) or repr(value)
