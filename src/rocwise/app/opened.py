"""An uploaded table, and what the page shows of it before any analysis."""

import copy
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from rocwise.app.pasted import PASTED, check_cells, reword
from rocwise.binary import roc
from rocwise.document.cells import UNDEFINED
from rocwise.document.prose import bracketed
from rocwise.errors import InputError
from rocwise.i18n import _
from rocwise.io.files import Column, Table, Upload, open_table
from rocwise.io.files.groups import stack_columns
from rocwise.io.held import HeldFile
from rocwise.measures.distributions.result import distributions
from rocwise.results.arrays import Bools
from rocwise.study.derived import derive_outcome
from rocwise.study.layouts import free_name, group_columns, group_sheets, open_rows
from rocwise.study.options import Options
from rocwise.study.suggest import count_table, usable_captions

MOST_COLUMNS = 1000
_AT_EACH_END = 25  # columns shown of a wider table
_FIRST_ROWS, _PROBLEM_ROWS = 12, 20
_FEWEST_SUBJECTS = 10
_MOST_COUNTED = 100_000  # subjects in one cell of a table of counts
_MIDNIGHT = " 00:00:00"  # as a spreadsheet's plain date is read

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
    """A table with its columns described.

    Of more than `MOST_COLUMNS`, ``table`` keeps those at each end, and ``width`` counts all.
    """

    def __init__(
        self,
        upload: Upload,
        sheet: str | None,
        encoding: str | None,
        header_row: int | None = None,
        rows: str | None = None,
    ) -> None:
        self.upload, self.encoding, self.header_row, self.rows = upload, encoding, header_row, rows
        try:
            whole = self._open(sheet)
        except InputError as error:  # try the encoding that is offered; the page shows it
            if upload.name == PASTED and header_row is None:
                reword(error)
            offered: Any = error.message.fields.get("option")
            if encoding is not None or error.about != "encoding" or offered is None:
                raise
            self.encoding = offered.value
            whole = self._open(sheet)
        self.width, self.table = len(whole.columns), _ends(whole)
        self.columns = {column.name: column for column in self.table.describe()}
        if upload.name == PASTED and header_row is None:
            check_cells(self.columns.values())
        self.stacking: dict[str, list[str]] = {}
        self._stacked: dict[str, Opened] = {}
        self._beside: tuple[HeldFile, Opened] | None = None
        self._profiles: dict[Values, Profile] = {}

    @property
    def sheet(self) -> str | None:
        """The sheet that was read, if there was a choice."""
        origin = self.table.origin
        return origin.sheet if len(origin.sheets) > 1 else None

    @property
    def reading(self) -> dict[str, Any]:
        """The options that give this table from the upload."""
        sheet = None if "group_sheet" in self.stacking else self.sheet
        how = {"header_row": self.header_row, "rows": self.rows, "encoding": self.encoding}
        return {"sheet": sheet, **how, **self.stacking}

    @property
    def _showing(self) -> dict[str, Any]:
        """Hidden rows are shown until the user chooses, which the analysis then asks for."""
        return self.reading | {"rows": self.rows or "all"}

    @cached_property
    def hidden_rows(self) -> int:
        """Count the rows that this sheet hides, or else those that could be stacked with it."""
        if not self.table.origin.hidden_rows and self.sheet and "group_sheet" in self.layouts:
            with suppress(InputError):
                return self.stacked("group_sheet").table.origin.hidden_rows
        return self.table.origin.hidden_rows

    @cached_property
    def captions(self) -> dict[str, str]:
        """The variable labels of an SPSS, Stata or SAS file, by column."""
        return usable_captions(self.table)

    def heading(self, name: str) -> str:
        """Name a column by its variable label too, if it has one."""
        return bracketed(self.captions[name], name) if name in self.captions else name

    @cached_property
    def layouts(self) -> dict[str, list[str]]:
        """The columns or the sheets that could each be a group, under the option for them."""
        found = {
            "group_column": group_columns(list(self.columns.values()), self.table.height),
            "group_sheet": group_sheets(self.upload, Options(**self._showing), self.table),
            "count": self._counted.get("count", []),
        }
        return {layout: groups for layout, groups in found.items() if groups}

    def stacked(self, layout: str) -> "Opened":
        """Give the table with one of the `layouts` put end to end. Its first column is new."""
        if layout not in self._stacked:
            other = copy.copy(self)
            other.stacking, other._profiles = {layout: self.layouts[layout]}, {}
            names: dict[str, Any] = {"truth": free_name(_("Group"), self.table)}
            if layout == "group_column":
                names["scores"] = free_name(_("Value"), self.table)
            if layout == "count":
                other.table, other.columns = self._uncounted()
            else:
                other.table = _ends(open_rows(self.upload, Options(**other._showing, **names)))
                other.columns = {column.name: column for column in other.table.describe()}
            self._stacked[layout] = other
        return self._stacked[layout]

    @cached_property
    def _counted(self) -> dict[str, Any]:
        """The options for a row per score and a count of each class, if the table may be that."""
        columns = list(self.columns.values())
        is_small = all((column.high or 0) <= _MOST_COUNTED for column in columns[1:])
        return count_table(columns, self.table.height) if is_small else {}

    def _uncounted(self) -> tuple[Table, dict[str, Column]]:
        """Give a row for each subject of a table of counts, whose bands are in the file's order."""
        classes, (score,) = self._counted["count"], self._counted["scores"]
        truth = " / ".join(classes)  # as the study names it
        stacked = stack_columns(self.table, classes, truth, count := free_name("n", self.table))
        subjects = stacked.numbers(count).values.astype(int)
        table = stacked.take(np.repeat(np.arange(stacked.height), subjects))
        scale = replace(self.columns[score], levels=self._counted["levels"])
        return table, {truth: table.describe([truth])[0], score: scale}

    def beside(self, held: HeldFile) -> "Opened":
        """Open a second table, once."""
        if self._beside is None or self._beside[0] is not held:
            self._beside = held, Opened(Upload(str(held), held.content), None, None)
        return self._beside[1]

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
            Row(
                n,
                [
                    (text.removesuffix(_MIDNIGHT), n in bad)
                    for text, bad in zip(texts, problems, strict=False)
                ],
                gap,
            )
            for (n, texts), gap in zip(rows, gaps, strict=True)
        ]

    @property
    def marked(self) -> list[tuple[int, int, str, str]]:
        """The row, the place and name of the column, and the text of each cell that is marked."""
        return [
            (row.number, place, name, text)
            for row in self.preview
            for place, (name, (text, is_bad)) in enumerate(
                zip(self.columns, row.cells, strict=False)
            )
            if is_bad
        ]

    def profiles(
        self,
        names: list[str],
        truth: str,
        classes: tuple[Values, ...],
        levels: Values,
        rule: str | None,
    ) -> dict[str, Profile]:
        """Profile some markers, each on all its rows. A class is one or more outcome values.

        ``rule`` is a comparison that makes the classes.
        """
        cut = Options(truth=truth, positive=(rule,) if rule else ())
        try:
            labels = derive_outcome(self.table, cut).labels(truth)
        except InputError:  # the analysis will say why
            return dict.fromkeys(names, Profile([UNDEFINED] * len(classes)))
        members = [
            np.isin(labels.codes, [code for code, v in enumerate(labels.values) if v in values])
            for values in classes
        ]
        keys = {name: (name, truth, classes, levels) for name in names}
        for name, key in keys.items():
            if key not in self._profiles:
                self._profiles[key] = self._profile(name, members, levels)
        return {name: self._profiles[key] for name, key in keys.items()}

    def likeness(self, before: "Opened") -> Literal["corrected", "alike", "other"]:
        """Tell a corrected table from another with much the same columns, and from any other."""
        if 2 * len(self.columns.keys() & before.columns.keys()) < len(before.columns):
            return "other"
        has_same_name = self.upload.name == before.upload.name != PASTED
        cells, earlier = self._first_cells(), before._first_cells()
        is_same = 4 * len(cells & earlier) > 3 * min(len(cells), len(earlier))
        return "corrected" if has_same_name or is_same else "alike"

    def _first_cells(self) -> set[tuple[int, str, str]]:
        rows = enumerate(self.table.preview(_FIRST_ROWS))
        return {(at, *cell) for at, row in rows for cell in zip(self.columns, row[1], strict=False)}

    def _open(self, sheet: str | None) -> Table:
        """Of several sheets that fit, open the likeliest: the page offers the rest."""
        try:
            table = self._read(sheet)
        except InputError as error:
            if sheet is not None or error.about != "sheet":
                raise
            first: Any = error.message.fields["option"]
            table = self._read(first.value)
        if sheet is not None or len(table.origin.sheets) < 2 or _holds_data(table):
            return table
        tables = [table]
        for name in table.origin.sheets:
            with suppress(InputError):
                tables.append(self._read(name))
                if _holds_data(tables[-1]):
                    return tables[-1]
        return max(tables, key=lambda each: each.height * len(each.columns))

    def _read(self, sheet: str | None) -> Table:
        return open_table(
            self.upload,
            sheet=sheet,
            header_row=self.header_row,
            rows=self.rows or "all",
            encoding=self.encoding,
        )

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


def _ends(table: Table) -> Table:
    """Keep the first and last columns of a wide table, which is where its outcome stands."""
    width = len(table.columns)
    if width <= MOST_COLUMNS:
        return table
    places = [*range(_AT_EACH_END), *range(width - _AT_EACH_END, width)]
    cells = table.fetch(places)
    return Table(
        [table.columns[place] for place in places],
        lambda wanted, rows: [cells[at].head(rows) for at in wanted],
        table.origin,
        table.row_numbers,
        sample=table.sample,
        value_labels=table.value_labels,
        captions=table.captions,
    )


def _holds_data(table: Table) -> bool:
    """Tell subjects from notes or a code book: they are many, and some column has few values."""
    return table.height >= _FEWEST_SUBJECTS and any(
        1 < 2 * len(column.counts) <= table.height for column in _ends(table).describe()
    )


def _figure(median: float | str) -> str:
    if isinstance(median, str):
        return median
    return f"{median:,.0f}" if 1000 <= abs(median) < 1e9 else f"{median:.4g}"
