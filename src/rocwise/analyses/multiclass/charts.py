"""Charts of several classes: curves by class and by pair, and the confusion matrix."""

from dataclasses import replace
from itertools import combinations

from rocwise.analyses.labels.charts import confusion
from rocwise.charts.forest import forest
from rocwise.charts.items import (
    MOST_CURVES,
    Builder,
    PlotItem,
    apart,
    faint,
    in_turn,
    of_method,
    renamed,
    side_by_side,
    text_of,
)
from rocwise.charts.precision import pr
from rocwise.charts.roc import roc
from rocwise.errors import UnsupportedError
from rocwise.i18n import N_, Message
from rocwise.measures.calibration.charts import calibration
from rocwise.results.chart import Chart, Lines, Look, Matrix, Series

_MOST_PAIRED = 6


def by_class(item: PlotItem) -> Lines:
    """Each class against the rest, with the macro and micro averages.

    An ordered marker has a curve for each pair of classes instead.
    """
    model = item.subject
    if model.kind == "ordered":
        both = combinations(model.classes, 2)
        return _faint_if_many(roc(item.of({_against(b, a): model.pair(b, a) for a, b in both})))
    chart = _faint_if_many(roc(_parts(item)))
    micro = Message("Micro average (no skill {value:.3f})", value=model.no_skill)
    averages: tuple[tuple[str, str, Message, Look], ...] = (
        ("macro", "auc", Message("Macro average"), "mean"),
        ("micro", "auc_micro", micro, "second mean"),
    )
    means = []
    for average, key, name, look in averages:
        mean = model.mean_curve(average, most=item.most)
        area = renamed(item.measure(key, "auc", average=average), N_("AUC"))
        means.append(Series(mean.fpr, mean.sensitivity, name, None, look, estimate=area))
    return replace(chart, series=(*chart.series, *means))


def pr_by_class(item: PlotItem) -> Lines:
    """Each class against the rest, over a baseline in its own colour."""
    return _faint_if_many(pr(_parts(item)))


def pairs(item: PlotItem) -> Chart:
    """A panel for each pair of classes, with the curve of each one's own score."""
    model, panels = item.subject, []
    if len(model.classes) > _MOST_PAIRED:
        raise UnsupportedError(
            "A figure of pairs takes at most {most} classes, not {n}. Draw the pairs that you "
            "need one by one.",
            most=_MOST_PAIRED,
            n=len(model.classes),
        )
    for (i, a), (j, b) in combinations(enumerate(model.classes), 2):
        if model.kind == "ordered":
            items = [PlotItem(model.pair(b, a), level=item.level)]
        else:
            items = [
                PlotItem(model.pair(a, b), text_of(a), i, item.level),
                PlotItem(model.pair(b, a), text_of(b), j, item.level),
            ]
        panels.append(replace(roc(items), title=_against(a, b)))
    return side_by_side(panels)


def top_score_confusion(item: PlotItem) -> Matrix:
    return confusion(PlotItem(item.subject.confusion()))


def _parts(item: PlotItem) -> list[PlotItem]:
    if item.subject.kind == "ordered":
        raise UnsupportedError("One ordered marker has no curve for each class. Draw its pairs.")
    return in_turn(item.parts) or item.of(item.subject.curves)


def _against(first: object, second: object) -> Message:
    return Message("{first} vs {second}", first=text_of(first), second=text_of(second))


def _faint_if_many(chart: Lines) -> Lines:
    """Draw the curves faintly, without baselines, if there are too many to tell apart."""
    curves = [series for series in chart.series if series.look == "line"]
    if len(curves) <= MOST_CURVES:
        return chart
    guides = [s for s in chart.series if s.look == "guide" and s.group is None]
    return replace(
        chart, series=(*guides, *faint(curves, Message("Each of {n} curves", n=len(curves))))
    )


MULTICLASS: dict[str, Builder] = {
    "roc": apart(by_class),
    "pr": apart(pr_by_class),
    "pairs": apart(pairs),
    "confusion": apart(top_score_confusion),
    "forest": forest,
    "calibration": of_method("calibration", calibration),
}
