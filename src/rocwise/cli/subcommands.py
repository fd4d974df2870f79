"""The commands that analyses declare, such as ``rocwise power``."""

from functools import partial
from typing import Any

from rocwise.cli.parsing import Command, Flag, switch
from rocwise.cli.printing import print_json
from rocwise.i18n import N_
from rocwise.registry import ANALYSES
from rocwise.study.record import SCHEMA, plain
from rocwise.study.repeat import flag
from rocwise.study.spec import Subcommand


def commands() -> list[Command]:
    return [_command(declared) for spec in ANALYSES for declared in spec.commands]


def _command(declared: Subcommand) -> Command:
    flags = [Flag([flag(name), name], setting) for name, setting in declared.settings.items()]
    return Command(
        declared.name,
        declared.summary,
        [*flags, switch("--json", N_("Print only JSON."))],
        partial(_run, declared),
        examples=declared.examples,
    )


def _run(declared: Subcommand, json: bool, lang: str | None, **given: Any) -> None:
    found = declared.run(**{name: value for name, value in given.items() if value is not None})
    if json:
        print_json({"schema": SCHEMA} | plain(found))
    else:
        print(found)
