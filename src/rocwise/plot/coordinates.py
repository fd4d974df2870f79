"""The coordinates of a chart as a table, from which any program can draw it again."""

import csv
import math
from collections.abc import Iterator
from io import StringIO
from typing import Any

import numpy as np

from rocwise.i18n import _
from rocwise.plot.theme import Theme
from rocwise.results.arrays import Floats
from rocwise.results.chart import Axis, Chart, Flow, Lines, Matrix, Panel, Rulers, Series, panels_of
from rocwise.results.chart_style import Style

Record = dict[str, Any]


def as_csv(chart: Chart, style: Style) -> bytes:
    """Write one row a point, as UTF-8 that Excel recognises and in which text stays text."""
    theme, panels, records = Theme(style), panels_of(chart), []
    for panel in panels:
        first = {_("Panel"): theme.plain(panel.title)} if len(panels) > 1 and panel.title else {}
        records += [first | record for record in _records(panel, theme)]
    columns = list(dict.fromkeys(column for record in records for column in record))
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(record.get(column)) for column in columns] for record in records)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return "'" + value if value.startswith(("=", "+", "-", "@")) else value
    return None if value is None or math.isnan(value) else float(value)


def _records(panel: Panel, theme: Theme) -> Iterator[Record]:
    if isinstance(panel, Lines):
        for series in panel.series:
            if series.name or series.look != "guide":
                yield from _points(series, panel, theme)
    elif isinstance(panel, Flow):
        for box in filter(None, (panel.first, panel.aside, panel.kept, *panel.ends)):
            yield {_("Group"): theme.plain(box.name), _("Count"): box.n}
    elif isinstance(panel, Rulers):
        for ruler in panel.rulers:
            name = theme.plain(ruler.name)
            for position, label in sorted(ruler.marks, key=lambda mark: mark[0]):
                yield {_("Scale"): name, _("Value"): theme.plain(label), _("Position"): position}
    elif isinstance(panel, Matrix):
        for place, count in np.ndenumerate(panel.counts):
            true, predicted = (theme.plain(panel.classes[i]) for i in place)
            down, across = map(theme.plain, panel.axes)
            yield {down: true, across: predicted, _("Count"): count}
    else:
        section: Record = {}
        for row in panel.rows:
            if row.look == "heading":
                section = {_("Score"): theme.plain(row.name)}
            elif (e := row.estimate) is not None:
                values = {theme.plain(panel.x.label): e.value} | _limits(e.low, e.high)
                yield section | {_("Group"): theme.plain(row.name)} | values


def _points(series: Series, panel: Lines, theme: Theme) -> Iterator[Record]:
    line = _column(panel.x, series.x, theme) | _column(panel.y, series.y, theme)
    if series.thresholds is not None:
        line |= _column(panel.thresholds, series.thresholds, theme)
    tables = [line if series.y_bars is None else line | _limits(*series.y_bars)]
    if (band := series.band) is not None:
        tables.append(_column(panel.x, band.x, theme) | _limits(band.low, band.high))
    name = {_("Curve"): theme.plain(series.name)}
    for table in tables:
        for values in zip(*table.values(), strict=True):
            yield name | dict(zip(table, values, strict=True))


def _column(axis: Axis, values: Floats, theme: Theme) -> Record:
    levels = dict(enumerate(map(theme.plain, axis.levels)))
    return {theme.plain(axis.label): [levels.get(value, value) for value in values.tolist()]}


def _limits(low: Any, high: Any) -> Record:
    return {_("Lower limit"): low, _("Upper limit"): high}
