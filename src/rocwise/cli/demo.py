"""``rocwise demo``."""

import sys
from collections.abc import Sequence
from pathlib import Path

from rocwise.cli.analyze import output_flags, report
from rocwise.cli.parsing import Command
from rocwise.i18n import N_, _
from rocwise.registry import AnalyzeOptions
from rocwise.study.repeat import command_line

REPORT = "rocwise-demo.html"


def command() -> Command:
    summary = N_("Analyse a simulated table, and write the table and its report here.")
    return Command("demo", summary, output_flags(), _demo)


def _demo(output: Sequence[str] | None, force: bool, json: bool, lang: str | None) -> None:
    from rocwise.io.output.writing import write_all
    from rocwise.study.demo import demo_options, demo_table

    table, options = demo_table(), AnalyzeOptions(**demo_options(lang))
    report(table, options, output or ([] if json else [REPORT]), force, json)
    if output or json:
        return
    if not Path(table.name).exists():
        write_all({Path(table.name): table.content})
    print(_("The patients are simulated. The command for their table is:"), file=sys.stderr)
    print(command_line(table.name, options, REPORT), file=sys.stderr)
