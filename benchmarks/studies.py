"""Every analysis of the registry, on the cases that its tests declare, through each format."""

import re
import shlex
import tempfile
from functools import partial
from pathlib import Path

import polars as pl

import rocwise as rw
from benchmarks.processor import spent, spent_by_python
from benchmarks.table import line
from rocwise.cli.analyze import NOT_MET
from rocwise.registry import FOLDERS
from rocwise.study.repeat import command_line
from tests.contract import Command, cases_of

METHOD = """\
Seconds of processor time for the small studies that each analysis's tests declare, with the default
number of replicates. "Text" is `rw.analyze` and its printed result, in a warm process. Each report
starts from those numbers and draws its own figures. "Figure" is the leading one as PDF, TIFF and
CSV, and "Command" prints the text from a cold start."""


def lines(pattern, _most):
    yield "| Study | Text | JSON | Excel | Word | HTML | Figure | Command |"
    yield "|---|--:|--:|--:|--:|--:|--:|--:|"
    for folder in FOLDERS:
        for name, case in cases_of(folder).items():
            if re.search(pattern, title := f"{folder.partition('.')[2]}: {name}"):
                yield line(title, *("" if t is None else f"{t:.2f}" for t in _times(case)))


def _times(case):
    if isinstance(case, Command):
        return *[None] * 6, spent_by_python("-m", "rocwise", *shlex.split(case.line))
    str(case.analysis)  # imports what it needs
    made = []
    text = spent(lambda: made.append(rw.analyze(case.data, **case.options)) or str(made[0]))
    reports = [spent(partial(made[0].restyle().to_bytes, f)) for f in ("json", "xlsx", "docx")]
    analysis = made[0].restyle()
    page = spent(partial(analysis.to_bytes, "html"))
    figure = spent(
        lambda: [analysis.to_bytes(f) for f in ("pdf", "tiff", "csv") if analysis.figures]
    )
    command = _command(case.data, analysis.findings.options)
    return text, *reports, page, figure if analysis.figures else None, command


def _command(data, options):
    with tempfile.TemporaryDirectory() as folder:
        return spent_by_python("-m", *command_for(data, options, folder), allowed=(0, NOT_MET))


def command_for(data, options, folder):
    """Give the words of the command that repeats a study, with its table saved in a folder."""
    if not isinstance(path := data, str | Path):
        pl.DataFrame(data).write_parquet(path := Path(folder, "rows.parquet"))
    return shlex.split(command_line(Path(path).as_posix(), options))
