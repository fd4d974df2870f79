"""Charts of several classes: curves by class and by pair, and the confusion matrix."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from rocwise.analyses.groups.charts import crowd
from rocwise.charts.items import MOST_CURVES, PlotItem, in_turn, renamed, side_by_side, text_of
from rocwise.charts.precision import pr
from rocwise.charts.roc import roc
from rocwise.charts.scores import class_name
from rocwise.errors import UnsupportedError
from rocwise.i18n import N_, Message
from rocwise.results.chart import Chart, Lines, Look, Matrix, Series

_MOST_PAIRED = 6


def by_class(trace: PlotItem) -> Lines:
    """Each class against the rest, with the macro and micro averages.

    An ordered marker has a curve for each pair of classes instead.
    """
    model = trace.subject
    if model.kind == "ordered":
        both = combinations(model.classes, 2)
        return _crowded(roc(trace.of({_against(b, a): model.pair(b, a) for a, b in both})))
    chart = _crowded(roc(_parts(trace)))
    micro = Message("Micro average (no skill {value:.3f})", value=model.no_skill)
    averages: tuple[tuple[str, str, Message, Look], ...] = (
        ("macro", "auc", Message("Macro average"), "mean"),
        ("micro", "auc_micro", micro, "second mean"),
    )
    means = []
    for average, key, name, look in averages:
        mean = model.mean_curve(average, most=trace.most)
        area = renamed(trace.measure(key, "auc", average=average), N_("AUC"))
        means.append(Series(mean.fpr, mean.sensitivity, name, None, look, estimate=area))
    return replace(chart, series=(*chart.series, *means))


def pr_by_class(trace: PlotItem) -> Lines:
    """Each class against the rest, over a baseline in its own colour."""
    return _crowded(pr(_parts(trace)))


def pairs(trace: PlotItem) -> Chart:
    """A panel for each pair of classes, with the curve of each one's own score."""
    model, panels = trace.subject, []
    if len(model.classes) > _MOST_PAIRED:
        raise UnsupportedError(
            "A figure of pairs takes at most {most} classes, not {n}. Draw the pairs that you "
            "need one by one.",
            most=_MOST_PAIRED,
            n=len(model.classes),
        )
    for (i, a), (j, b) in combinations(enumerate(model.classes), 2):
        if model.kind == "ordered":
            traces = [PlotItem(model.pair(b, a), level=trace.level)]
        else:
            traces = [
                PlotItem(model.pair(a, b), text_of(a), i, trace.level),
                PlotItem(model.pair(b, a), text_of(b), j, trace.level),
            ]
        panels.append(replace(roc(traces), title=_against(a, b)))
    return side_by_side(panels)


def confusion(trace: PlotItem) -> Matrix:
    table = trace.subject
    return Matrix(tuple(map(text_of, table.classes)), np.asarray(table.counts, float))


def top_score_confusion(trace: PlotItem) -> Matrix:
    return confusion(PlotItem(trace.subject.confusion()))


def cutoff_confusion(trace: PlotItem) -> Chart:
    """The 2x2 table at each cut-off, or else at Youden's."""
    curve = trace.subject
    names = class_name(curve.positive, positive=True), class_name(curve.negative, positive=False)
    return side_by_side(
        [
            Matrix(
                names,
                np.array([[c.tp, c.fn], [c.fp, c.tn]], float),
                Message("Cut-off {cutoff}", cutoff=c.text),
            )
            for c in trace.cutoffs or [curve.cutoff(ci=None)]
        ]
    )


def _parts(trace: PlotItem) -> list[PlotItem]:
    if trace.subject.kind == "ordered":
        raise UnsupportedError("One ordered marker has no curve for each class. Draw its pairs.")
    return in_turn(trace.parts) or trace.of(trace.subject.curves)


def _against(first: object, second: object) -> Message:
    return Message("{first} vs {second}", first=text_of(first), second=text_of(second))


def _crowded(chart: Lines) -> Lines:
    """Draw more curves than can be told apart as a faint crowd, without baselines."""
    curves = [series for series in chart.series if series.look == "line"]
    if len(curves) <= MOST_CURVES:
        return chart
    guides = [s for s in chart.series if s.look == "guide" and s.group is None]
    return replace(
        chart, series=(*guides, *crowd(curves, Message("Each of {n} curves", n=len(curves))))
    )
