"""The commands that analyses declare, such as ``rocwise power``."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import click

from rocwise.cli.analyze import output_flags, report
from rocwise.cli.parsing import Command, Flag
from rocwise.cli.printing import print_json
from rocwise.errors import InputError
from rocwise.registry import ANALYSES, AnalyzeOptions
from rocwise.study.record import SCHEMA, plain
from rocwise.study.repeat import flag
from rocwise.study.settings import as_number
from rocwise.study.spec import Subcommand


class _Declared(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # click would take a negative number for a flag. With a space in front it is a value.
        spaced = [f" {word}" if (as_number(word) or 0) < 0 else word for word in args]
        return super().parse_args(ctx, spaced)


def commands() -> list[Command]:
    return [_command(declared) for spec in ANALYSES for declared in spec.commands]


def _command(declared: Subcommand) -> Command:
    params: list[click.Parameter] = [
        click.Argument([name], required=False)
        if name in declared.arguments
        else Flag([flag(name), name], setting)
        for name, setting in declared.settings.items()
    ]
    output, force, json = output_flags()
    if declared.writes:
        params += [
            Flag(output.opts, replace(output.setting, help=declared.writes, many=False)),
            force,
        ]
    params += [output, force, json] if declared.reports else [json]
    return _Declared(
        declared.name,
        declared.summary,
        params,
        partial(_run, declared),
        usage=" ".join([*_metavars(declared), "[OPTIONS]"]),
        examples=declared.examples,
    )


def _metavars(declared: Subcommand) -> list[str]:
    return [declared.settings[name].metavar for name in declared.arguments]


def _run(declared: Subcommand, json: bool, lang: str | None, **given: Any) -> None:
    if any(given[name] is None for name in declared.arguments):
        raise InputError(
            "This command needs {arguments}, as in: {example}",
            arguments=" ".join(_metavars(declared)),
            example=declared.examples[0],
        )
    given |= {name: declared.settings[name].value(name, given[name]) for name in declared.arguments}
    given = {name: value for name, value in given.items() if value is not None}
    if declared.reports:
        outputs: Sequence[str] = given.pop("output", ())
        force = given.pop("force", False)
        report(declared.run(**given), AnalyzeOptions(lang=lang), outputs, force, json)
    elif json:
        print_json({"schema": SCHEMA} | plain(declared.run(**given)))
    else:
        print(declared.run(**given))
