"""An uploaded table, and what the page shows of it before any analysis."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rocwise.api.curve import roc
from rocwise.api.distribution import distributions
from rocwise.errors import InputError, UnsupportedError
from rocwise.files import Table, Upload, open_table
from rocwise.report.cells import UNDEFINED
from rocwise.results.arrays import Bools

MOST_COLUMNS = 1000
_FIRST_ROWS, _PROBLEM_ROWS = 12, 20

Values = tuple[Any, ...]


class Row(NamedTuple):
    """A row of the preview. Each cell is its text, and whether that should be a number."""

    number: int
    cells: list[tuple[str, bool]]
    after_gap: bool


class Profile(NamedTuple):
    """A marker's median in each class, and "high" or "low" if the first class is clearly so."""

    medians: list[str]
    leaning: str | None = None


class Opened:
    """A table with its columns described."""

    def __init__(self, upload: Upload, sheet: str | None, encoding: str | None) -> None:
        self.upload, self.encoding = upload, encoding
        try:
            self.table = _open(upload, sheet, encoding)
        except InputError as error:  # try the encoding that is offered; the page shows it
            offered: Any = error.message.fields.get("option")
            if encoding is not None or error.about != "encoding" or offered is None:
                raise
            self.encoding = offered.value
            self.table = _open(upload, sheet, self.encoding)
        if len(self.table.columns) > MOST_COLUMNS:
            raise UnsupportedError(
                "{name} has {n:,} columns, and the page takes {most:,}. Delete some, or use the "
                "command: rocwise analyze",
                name=upload.name,
                n=len(self.table.columns),
                most=MOST_COLUMNS,
            )
        self.columns = {column.name: column for column in self.table.describe()}
        self._profiles: dict[Values, Profile] = {}

    @property
    def sheet(self) -> str | None:
        """The sheet that was read, if there was a choice."""
        origin = self.table.origin
        return origin.sheet if len(origin.sheets) > 1 else None

    @cached_property
    def preview(self) -> list[Row]:
        """The first rows, then some of those with a problem."""
        problems = [{row for row, _text in column.problems} for column in self.columns.values()]
        numbers = self.table.row_numbers
        wanted = np.isin(numbers, sorted(set().union(*problems))[:_PROBLEM_ROWS])
        wanted[:_FIRST_ROWS] = True
        places = np.flatnonzero(wanted)
        gaps = np.diff(places, prepend=-1) > 1
        rows = self.table.take(places).preview(len(places))
        return [
            Row(n, [(text, n in bad) for text, bad in zip(texts, problems, strict=False)], gap)
            for (n, texts), gap in zip(rows, gaps, strict=True)
        ]

    def profiles(
        self, names: list[str], truth: str, classes: tuple[Values, ...], levels: Values
    ) -> dict[str, Profile]:
        """Profile some markers, each on all its rows. A class is one or more outcome values."""
        labels = self.table.labels(truth)
        members = [
            np.isin(labels.codes, [code for code, v in enumerate(labels.values) if v in values])
            for values in classes
        ]
        keys = {name: (name, truth, classes, levels) for name in names}
        for name, key in keys.items():
            if key not in self._profiles:
                self._profiles[key] = self._profile(name, members, levels)
        return {name: self._profiles[key] for name, key in keys.items()}

    def _profile(self, name: str, members: list[Bools], levels: Values) -> Profile:
        rows = np.any(members, axis=0)
        try:
            scores = self.table.take(rows).numbers(name, levels=levels or self.columns[name].levels)
            curves = [roc(member[rows], scores, missing="drop") for member in members]
        except InputError:  # the analysis will say why, if this marker is chosen
            return Profile([UNDEFINED] * len(members))
        medians = [_figure(distributions(curve)[0].median) for curve in curves]
        auc = curves[0].auc()
        if len(members) > 2 or auc.low is None or auc.high is None or auc.low <= 0.5 <= auc.high:
            return Profile(medians)
        return Profile(medians, "high" if auc.value > 0.5 else "low")


def _figure(median: float | str) -> str:
    if isinstance(median, str):
        return median
    return f"{median:,.0f}" if 1000 <= abs(median) < 1e9 else f"{median:.4g}"


def _open(upload: Upload, sheet: str | None, encoding: str | None) -> Table:
    """Of several sheets that fit, open the first: the page shows which, and offers the others."""
    try:
        return open_table(upload, sheet=sheet, encoding=encoding)
    except InputError as error:
        if sheet is not None or error.about != "sheet":
            raise
        first: Any = error.message.fields["option"]
    return open_table(upload, sheet=first.value)
