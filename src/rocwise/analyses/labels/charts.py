"""Charts of classifiers that give only labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rocwise.charts.items import Builder, PlotItem, apart, text_of
from rocwise.charts.precision import cost_space
from rocwise.charts.roc import roc_space
from rocwise.errors import UnsupportedError
from rocwise.i18n import Message, Option
from rocwise.results.arrays import Floats
from rocwise.results.chart import UNIT, Lines, Mark, Matrix, Series
from rocwise.results.estimate import Estimate


def points(items: Sequence[PlotItem], hull: Sequence[Any] = ()) -> Lines:
    """A labelled point for each confusion matrix, and the hull through the best of them."""
    series = [point(item, *_rates(item), item.subject.balanced_accuracy) for item in items]
    if hull:
        fpr, tpr = np.array([(vertex.fpr, vertex.sensitivity) for vertex in hull]).T
        series.append(Series(fpr, tpr, Message("Convex hull"), look="outline"))
    return roc_space(series)


def point(
    item: PlotItem, specificity: Estimate, sensitivity: Estimate, shown: Estimate | None = None
) -> Series:
    """A labelled point in ROC space with its intervals, and an estimate for the legend."""
    x, y = 1 - specificity.value, sensitivity.value
    high, low = _limits(specificity)
    return Series(
        np.array([x]),
        np.array([y]),
        item.name,
        item.group,
        "points",
        estimate=shown,
        marks=(Mark(x, y, item.name),),
        x_bars=(1 - low, 1 - high),
        y_bars=_limits(sensitivity),
    )


def cost_lines(items: Sequence[PlotItem]) -> Lines:
    """The expected cost of each classifier, a straight line from its FPR to its FNR."""
    return cost_space(
        [
            Series(np.array(UNIT), 1 - np.array(_rates(item), float), item.name, item.group)
            for item in items
        ]
    )


def confusion(item: PlotItem) -> Matrix:
    table = item.subject
    return Matrix(tuple(map(text_of, table.classes)), np.asarray(table.counts, float))


def _rates(item: PlotItem) -> tuple[Estimate, Estimate]:
    if item.subject.positive is None:
        raise UnsupportedError(
            "A point in ROC space needs two classes, with {option} naming the positive one.",
            option=Option("positive"),
        )
    return item.measures.get("specificity", item.subject.specificity()), item.measures.get(
        "recall", item.subject.recall()
    )


def _limits(estimate: Estimate) -> tuple[Floats, Floats]:
    return np.array([estimate.low], float), np.array([estimate.high], float)


def _each_classifier(build: Builder) -> Builder:
    return apart(lambda item: build(item.of(item.subject.confusions)))


CONFUSION: dict[str, Builder] = {"confusion": apart(confusion), "roc": points, "cost": cost_lines}
CLASSIFIERS: dict[str, Builder] = {
    "roc": apart(lambda item: points(item.of(item.subject.confusions), item.subject.hull)),
    "cost": _each_classifier(cost_lines),
    "confusion": _each_classifier(apart(confusion)),
}
