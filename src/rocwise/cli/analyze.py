"""``rocwise analyze``."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

import click

from rocwise.cli.parsing import GENERAL, Command, Flag, analysis_flags, switch
from rocwise.cli.printing import print_json
from rocwise.errors import InputError
from rocwise.i18n import N_, Listing, _
from rocwise.registry import AnalyzeOptions
from rocwise.study.options import Options
from rocwise.study.settings import LOOK, Setting

if TYPE_CHECKING:
    from rocwise.plot.workers import Workers

NOT_MET = 3  # the exit code, apart from that of bad input and of a crash
# False where a program calls `main`: it may have set up matplotlib in ways unknown to a worker.
OWN_PROCESS = "rocwise.own_process"
_MOST_WORKERS = 3  # a report has about six figures, and each worker takes 100 MB

# With none but these, there is nothing to analyse yet, and the columns are described.
_DESCRIBING = {"where", "sheet", "header_row", "rows", "encoding", "lang"}
_OF_LOOK = {name for name, each in AnalyzeOptions.settings().items() if each.topic == LOOK}
_ONLY_DRAWN = _OF_LOOK - {"lang", "names"}


def command() -> Command:
    return Command(
        "analyze",
        N_(
            "Analyse a table (Excel, CSV, SPSS, Parquet and others). "
            "Given only the file, describe its columns and suggest a command."
        ),
        [click.Argument(["file"], required=False), *analysis_flags(), *output_flags()],
        _analyze,
        usage="FILE [OPTIONS]",
        examples=[
            "rocwise analyze patients.xlsx",
            "rocwise analyze patients.xlsx --truth sepsis --score pct -o report.html",
        ],
    )


def output_flags() -> list[Flag]:
    """Make the flags that say where results go."""
    output = Setting(
        GENERAL,
        "PATH",
        N_(
            "Write a report (.html .docx .xlsx .json), a figure (.png .tiff .svg .pdf .csv), "
            "or a folder with all of them."
        ),
        many=True,
    )
    return [
        Flag(["-o", "--output"], output),
        switch(
            "--force",
            N_("Replace files that rocwise did not write, or that have been changed since."),
        ),
        switch("--json", N_("Print only JSON.")),
    ]


def _analyze(
    file: str | None, output: Sequence[str] | None, force: bool, json: bool, **keywords: Any
) -> None:
    if file is None:
        raise InputError(
            "Name the table to analyse, as in: rocwise analyze patients.xlsx. "
            "To see an example first, run: rocwise demo"
        )
    options = AnalyzeOptions(**keywords)
    if output or options.given().keys() - _DESCRIBING:
        report(file, options, output or (), force, json)
        return
    from rocwise.cli.describe import describe

    describe(file, options, json)


def report(data: Any, options: Options, outputs: Sequence[str], force: bool, as_json: bool) -> None:
    """Analyse, save and then print, so that a closed pipe loses no file."""
    from rocwise.document.saving import check_outputs, format_of
    from rocwise.ranking.jit_policy import expect_one_job

    expect_one_job()
    check_outputs(outputs, [data] if isinstance(data, str) else [], force)
    with _workers_for(outputs) as workers:
        from rocwise.analysis import Analysis
        from rocwise.study.run import run

        analysis = Analysis(run(data, options))
        if workers:
            analysis._draw_with(workers)
        shown = analysis.to_dict() if as_json else str(analysis)
        written = analysis.save(*outputs, force=bool(force)) if outputs else []
    if as_json:
        print_json(shown)
    else:
        print(shown, flush=True)
    if written and not as_json:
        paths = outputs if None in map(format_of, outputs) else written  # a folder holds too many
        print("\n" + _("Wrote {paths}", paths=Listing(paths)), file=sys.stderr)
    elif not written and options.given().keys() & _ONLY_DRAWN:
        print("\n" + _("Figures are drawn only into files: add -o report.html."), file=sys.stderr)
    if analysis.passed is False:
        print("\n" + _("A requirement is not met."), file=sys.stderr)
        raise click.exceptions.Exit(NOT_MET)


def _workers_for(outputs: Sequence[str]) -> "AbstractContextManager[Workers | None]":
    """Start to load matplotlib on the other cores, if the outputs will have figures."""
    from rocwise.document.saving import pictures_in
    from rocwise.ranking.threads import thread_count

    formats, count = pictures_in(outputs), min(thread_count() - 1, _MOST_WORKERS)
    if not (formats and count and click.get_current_context().meta[OWN_PROCESS]):
        return nullcontext()
    from rocwise.plot.workers import Workers

    return Workers(count, formats)
