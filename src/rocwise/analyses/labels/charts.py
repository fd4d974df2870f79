"""Charts of hard decisions: classifiers that give only labels, and detections."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rocwise.charts.items import PlotItem
from rocwise.charts.precision import PRECISION, RECALL, cost_space
from rocwise.charts.roc import roc_space
from rocwise.errors import UnsupportedError
from rocwise.i18n import Message, Option
from rocwise.results.arrays import Floats
from rocwise.results.chart import UNIT, Axis, Lines, Mark, Series, guide
from rocwise.results.estimate import Estimate


def points(traces: Sequence[PlotItem], hull: Sequence[Any] = ()) -> Lines:
    """A labelled point for each confusion matrix, and the hull through the best of them."""
    series = []
    for trace in traces:
        specificity, sensitivity = _rates(trace)
        x, y = 1 - specificity.value, sensitivity.value
        high, low = _limits(specificity)
        series.append(
            Series(
                np.array([x]),
                np.array([y]),
                trace.name,
                trace.group,
                "points",
                estimate=trace.subject.balanced_accuracy,
                marks=(Mark(x, y, trace.name),),
                x_bars=(1 - low, 1 - high),
                y_bars=_limits(sensitivity),
            )
        )
    if hull:
        fpr, tpr = np.array([(vertex.fpr, vertex.sensitivity) for vertex in hull]).T
        series.append(Series(fpr, tpr, Message("Convex hull"), look="outline"))
    return roc_space(series)


def cost_lines(traces: Sequence[PlotItem]) -> Lines:
    """The expected cost of each classifier, a straight line from its FPR to its FNR."""
    return cost_space(
        [Series(np.array(UNIT), 1 - np.array(_rates(t), float), t.name, t.group) for t in traces]
    )


def detection(traces: Sequence[PlotItem]) -> Lines:
    """The share of all objects found against the false positives. Each stops at its ceiling."""
    per_image = all(trace.subject.images for trace in traces)
    series = []
    for trace in traces:
        found = trace.subject.coordinates(most=trace.most)
        x, y = found["per_image" if per_image else "false_positives"], found["detection_rate"]
        line = Series(x, y, trace.name, trace.group, thresholds=found["threshold"])
        series.append(replace(line, estimate=trace.measure("ceiling"), marks=(Mark(x[-1], y[-1]),)))
    right = max(each.x[-1] for each in series) or 1
    ceilings = [guide((0, right), (s.y[-1], s.y[-1]), group=s.group) for s in series]
    label = Message("False positives per image") if per_image else Message("False positives")
    rate = Axis(Message("Detection rate"), UNIT)
    return Lines(Axis(label, (0, right)), rate, (*ceilings, *series))


def log_detection(traces: Sequence[PlotItem]) -> Lines:
    chart = detection(traces)
    return replace(chart, x=Axis(chart.x.label, scale="log"))


def detection_pr(traces: Sequence[PlotItem]) -> Lines:
    series = tuple(
        Series(
            found["detection_rate"],
            found["precision"],
            trace.name,
            trace.group,
            stepped=True,
            estimate=trace.measure("pr_auc"),
            thresholds=found["threshold"],
        )
        for trace in traces
        for found in [trace.subject.coordinates(most=trace.most)]
    )
    return Lines(RECALL, PRECISION, series, corner="lower left")


def _rates(trace: PlotItem) -> tuple[Estimate, Estimate]:
    if trace.subject.positive is None:
        raise UnsupportedError(
            "A point in ROC space needs two classes, with {option} naming the positive one.",
            option=Option("positive"),
        )
    return trace.subject.specificity(), trace.subject.recall()


def _limits(estimate: Estimate) -> tuple[Floats, Floats]:
    return np.array([estimate.low], float), np.array([estimate.high], float)
