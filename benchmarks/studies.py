"""Whole studies for the wide benchmark, in seconds of processor time.

Every analysis of the registry runs on the cases that its tests declare, through each format and
the command. The designs that have an axis also run at ten times its usual length.
"""

import re
import shlex
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

import rocwise as rw
from benchmarks.processor import spent, spent_by_python
from rocwise.cli.analyze import NOT_MET
from rocwise.registry import FOLDERS
from rocwise.study.repeat import command_line
from tests.contract import Command, cases_of

FORMATS = ("json", "xlsx", "docx", "html")
ROWS = 3000


def by_analysis(pattern):
    """Each format starts from the computed numbers, and draws its own figures."""
    yield "| Study | Text | JSON | Excel | Word | HTML | Folder | Cold command |"
    yield "|---|--:|--:|--:|--:|--:|--:|--:|"
    for folder in FOLDERS:
        for name, case in cases_of(folder).items():
            if re.search(pattern, title := f"{folder}: {name}"):
                yield _line(title, *(f"{t:.2f}" if t else "" for t in _times(case)))


def _times(case):
    if isinstance(case, Command):
        return *[None] * 6, spent_by_python("-m", "rocwise", *shlex.split(case.line))
    analysis = rw.analyze(case.data, **case.options)
    str(analysis)
    times = [spent(lambda: str(rw.analyze(case.data, **case.options)))]
    times += [spent(partial(analysis.restyle().to_bytes, format)) for format in FORMATS]
    return *times, spent(analysis.restyle().files), _command(case.data, analysis.findings.options)


def _command(data, options):
    with tempfile.TemporaryDirectory() as folder:
        if not isinstance(path := data, str | Path):
            pl.DataFrame(data).write_parquet(path := Path(folder, "rows.parquet"))
        words = shlex.split(command_line(Path(path).as_posix(), options))
        return spent_by_python("-m", *words, allowed=(0, NOT_MET))


def markers(rng, k):
    y = rng.random(ROWS) < 0.3
    return {"y": y} | {f"m{i}": rng.normal(y * (i + 1) / k) for i in range(k)}, {"scores": "m*"}


def classes(rng, k):
    truth = np.arange(ROWS) % k
    raw = rng.exponential(size=(k, ROWS)) + 2 * (np.arange(k)[:, None] == truth)
    shares = {f"c{i}": row for i, row in enumerate(raw / raw.sum(axis=0))}
    return {"y": [f"c{i}" for i in truth]} | shares, {"scores": "c*"}


def horizons(rng, k):
    x, z = rng.normal(size=(2, ROWS))
    lived, lost = rng.exponential(10 / np.exp(x)), rng.exponential(30, ROWS)
    table = {"y": lived < lost, "t": np.minimum(lived, lost), "x": x, "z": x + z}
    return table, {"scores": ["x", "z"], "time": "t", "at": np.linspace(1, 10, k).round(2).tolist()}


def parts(option, rng, k):
    table, options = markers(rng, 2)
    return table | {"part": np.arange(ROWS) % k}, options | {option: "part"}


# How to make each design, and the usual length of its axis.
AXES = {
    "markers": (markers, 5),
    "classes": (classes, 3),
    "many classes": (classes, 30),
    "horizons": (horizons, 3),
    "groups": (partial(parts, "by"), 4),
    "folds": (partial(parts, "fold"), 5),
}


def by_axis(pattern):
    """The job is at most ten times as large, so neither growth should pass 10."""
    yield f"| {ROWS:,} rows | Usual | To Word | Ten times | To Word | Time | Memory of the text |"
    yield "|---|--:|--:|--:|--:|--:|--:|"
    for name, (make, usual) in AXES.items():
        if re.search(pattern, name):
            _cost(make, 3)  # loads what the design needs
            (small, held), (large, more) = _cost(make, usual), _cost(make, 10 * usual)
            growths = f"{large / small:.1f}x", f"{more / held:.1f}x"
            yield _line(name, usual, f"{small:.2f}", 10 * usual, f"{large:.2f}", *growths)


def _cost(make, k):
    table, options = make(np.random.default_rng(0), k)
    analyze = partial(rw.analyze, table, truth="y", **options)
    seconds = spent(lambda: analyze().to_bytes("docx"))
    tracemalloc.start()
    str(analyze())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def _line(*cells):
    return f"| {' | '.join(map(str, cells))} |"
