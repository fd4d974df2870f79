"""``rocwise demo``: the main job, on a bundled table of simulated patients."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rocwise.cli.analyze import output_flags, report
from rocwise.cli.parsing import Command
from rocwise.i18n import N_, _, current_language
from rocwise.study.options import Options
from rocwise.study.repeat import command_line

TABLE, REPORT = "rocwise-demo.csv", "rocwise-demo.html"

# The outcome and the three markers, in the table of each language. Low albumin means disease.
_COLUMNS = {
    "en": ("sepsis", "procalcitonin", "CRP", "albumin"),
    "zh": ("脓毒症", "降钙素原", "C反应蛋白", "白蛋白"),
}


def command() -> Command:
    summary = N_("Analyse a simulated table, and write the table and its report here.")
    return Command("demo", summary, output_flags(), _demo)


def _demo(output: Sequence[str] | None, json: bool, lang: str | None) -> None:
    from rocwise.files import Upload

    content = Path(__file__).with_name(f"demo-{current_language()}.csv").read_bytes()
    truth, *scores = _COLUMNS[current_language()]
    options = Options(truth=truth, scores=tuple(scores), lower=(scores[-1],), lang=lang)
    report(Upload(TABLE, content), options, output or ([] if json else [REPORT]), json)
    if output or json:
        return
    with suppress(FileExistsError), Path(TABLE).open("xb") as file:
        file.write(content)
    print(_("The patients are simulated. The command for their table is:"), file=sys.stderr)
    print(f"{command_line(TABLE, options)} -o {REPORT}", file=sys.stderr)
