"""The figure of the LASSO: its coefficients and its cross-validated deviance, by penalty."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from rocwise.charts.items import MOST_CURVES, PlotItem
from rocwise.errors import UndefinedError
from rocwise.i18n import Message
from rocwise.results.chart import Axis, Grid, Lines, Mark, Series, Text, guide

if TYPE_CHECKING:
    from rocwise.analyses.selection.result import Selection, SelectionStep


def lasso(
    selections: Sequence["Selection"], titles: Sequence[Text], renamed: Callable[[str], Text] = str
) -> Grid:
    """Give two panels for each selection that used the LASSO."""
    steps = [(each.lasso, title) for each, title in zip(selections, titles, strict=True)]
    panels = [p for step, title in steps if step for p in _panels(step, title, renamed)]
    if not panels:
        raise UndefinedError("Only a selection by the LASSO has a figure.")
    return Grid(tuple(panels), columns=2)


def _panels(
    step: "SelectionStep", title: Text, renamed: Callable[[str], Text]
) -> tuple[Lines, Lines]:
    path = step.path
    assert path is not None
    x = np.log(path.penalty)
    across = Axis(Message("log(λ)"), (x[-1], x[0]))
    labels = {path.sparsest: "λ.1se"} | {
        path.least: "λ.min" + " = λ.1se" * (path.least == path.sparsest)
    }
    marks = tuple(Mark(x[at], path.deviance[at], label) for at, label in labels.items())
    rules = tuple((x[at], "") for at in labels)
    chosen = path.coefficients[step.chosen]
    named = [at for at in (-abs(chosen)).argsort()[:MOST_CURVES] if chosen[at]]
    series = [guide([x[-1], x[0]], [0, 0])]
    series += [
        Series(x, y, look="faint") for at, y in enumerate(path.coefficients.T) if at not in named
    ]
    for group, at in enumerate(named):
        term, marker = path.terms[at], path.markers[at]
        name = renamed(marker) if term == marker else term.replace(marker, str(renamed(marker)), 1)
        series.append(Series(x, path.coefficients[:, at], name, group))
    bars = path.deviance - path.se, path.deviance + path.se
    deviance = Series(x, path.deviance, group=0, look="points", y_bars=bars, marks=marks)
    panel = partial(Lines, across, title=title, rules=rules, square=False)
    return (
        panel(Axis(Message("Standardised coefficient")), tuple(series), corner="upper right"),
        panel(Axis(Message("Cross-validated deviance")), (deviance,)),
    )


def _of_items(items: Sequence[PlotItem]) -> Grid:
    titles = [item.name if len(items) > 1 else "" for item in items]
    return lasso([item.subject for item in items], titles)


CHARTS = {"lasso": _of_items}
