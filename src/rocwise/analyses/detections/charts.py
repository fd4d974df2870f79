"""Charts of detections: against false positives, and precision against recall."""

from collections.abc import Sequence
from dataclasses import replace

from rocwise.charts.items import Builder, PlotItem, colored, one
from rocwise.charts.precision import PRECISION, RECALL
from rocwise.i18n import Message
from rocwise.results.chart import UNIT, Axis, Lines, Mark, Series, guide


def detection(items: Sequence[PlotItem]) -> Lines:
    """The detection rate against the false positives. Each stops at its ceiling."""
    per_image = all(item.subject.images for item in items)
    series = []
    for item in items:
        found = item.subject.coordinates(most=item.most)
        x, y = found["per_image" if per_image else "false_positives"], found["detection_rate"]
        line = Series(x, y, item.name, item.group, thresholds=found["threshold"])
        series.append(replace(line, estimate=item.measure("ceiling"), marks=(Mark(x[-1], y[-1]),)))
    right = max(each.x[-1] for each in series) or 1
    ceilings = [guide((0, right), (s.y[-1], s.y[-1]), group=s.group) for s in series]
    label = Message("False positives per image") if per_image else Message("False positives")
    rate = Axis(Message("Detection rate"), UNIT)
    return Lines(Axis(label, (0, right)), rate, (*ceilings, *series))


def log_detection(items: Sequence[PlotItem]) -> Lines:
    chart = detection(items)
    return replace(chart, x=Axis(chart.x.label, scale="log"))


def detection_pr(items: Sequence[PlotItem]) -> Lines:
    series = tuple(
        Series(
            found["detection_rate"],
            found["precision"],
            item.name,
            item.group,
            stepped=True,
            estimate=item.measure("pr_auc"),
            thresholds=found["threshold"],
        )
        for item in items
        for found in [item.subject.coordinates(most=item.most)]
    )
    return Lines(RECALL, PRECISION, series, corner="lower left")


DETECTIONS: dict[str, Builder] = {
    "roc": detection,
    "colored-roc": colored(one(detection)),
    "log-roc": log_detection,
    "pr": detection_pr,
    "colored-pr": colored(one(detection_pr)),
}
