"""Charts that depend on the mix of classes: precision and recall, lift, gain and cost."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from rocwise.charts.items import PlotItem
from rocwise.charts.roc import CHANCE, with_fine_band
from rocwise.charts.scores import threshold_axis, thresholds_of
from rocwise.i18n import Message
from rocwise.results.chart import UNIT, Axis, Band, Lines, Mark, Series, guide

RECALL = Axis(Message("Recall (sensitivity)"), UNIT)
PRECISION = Axis(Message("Precision (PPV)"), UNIT)
_CALLED = Axis(Message("Share called positive"), UNIT)


def pr(items: Sequence[PlotItem]) -> Lines:
    """Precision against recall, in the steps whose area is the average precision."""
    series = [
        Series(
            item.rate("sensitivity"),
            item.rate("ppv"),
            item.name,
            item.group,
            stepped=True,
            estimate=item.measure("pr_auc"),
            thresholds=thresholds_of(item),
            band=item.band and _band(item, named=len(items) == 1),
            marks=tuple(_marks(item.cutoffs, alone=len(items) == 1)),
        )
        for item in items
    ]
    prevalences = [float(item.rate("ppv")[-1]) for item in items]
    if np.allclose(prevalences, prevalences[0], atol=0):
        name = Message("Baseline {share:.3g}", share=prevalences[0])
        baselines = [guide(UNIT, (prevalences[0],) * 2, name)]
    else:
        baselines = [
            guide(UNIT, (p, p), group=item.group)
            for item, p in zip(items, prevalences, strict=True)
        ]
    axis = threshold_axis(items)
    return Lines(RECALL, PRECISION, (*baselines, *series), corner="lower left", thresholds=axis)


def lift(items: Sequence[PlotItem]) -> Lines:
    """The precision over the prevalence, against the proportion called positive."""
    series = (guide(UNIT, (1, 1)), *_against_called(items, "lift"))
    return Lines(_CALLED, Axis(Message("Lift")), series, corner="upper right")


def gain(items: Sequence[PlotItem]) -> Lines:
    """The sensitivity against the proportion called positive."""
    axis = Axis(Message("Share of positives found"), UNIT)
    return Lines(_CALLED, axis, (CHANCE, *_against_called(items, "sensitivity")))


def cost(items: Sequence[PlotItem]) -> Lines:
    """The least expected cost at each mix of prevalence and costs (Drummond and Holte, 2006)."""
    series = []
    for item in items:
        hull = item.subject.hull()
        across, up = np.diff(hull.fpr), np.diff(hull.sensitivity)
        # Two neighbouring corners of the hull cost the same at this probability cost.
        x = across / (across + up)
        y = x * (1 - hull.sensitivity[1:]) + (1 - x) * hull.fpr[1:]
        series.append(Series(np.r_[0, x, 1], np.r_[0, y, 0], item.name, item.group))
    return cost_space(series)


def cost_space(series: Sequence[Series]) -> Lines:
    trivial = guide((0, 0.5, 1), (0, 0.5, 0), Message("Without a test"))
    x = Axis(Message("Probability cost of a positive"), UNIT)
    y = Axis(Message("Normalised expected cost"), (0, 0.5))
    return Lines(x, y, (trivial, *series), corner="upper right", square=False)


def _against_called(items: Sequence[PlotItem], rate: str) -> Iterable[Series]:
    for item in items:
        yield Series(
            item.rate("positive_rate"),
            item.rate(rate),
            item.name,
            item.group,
            thresholds=thresholds_of(item),
        )


def _marks(cutoffs: Sequence[Any], *, alone: bool) -> Iterable[Mark]:
    for cutoff in cutoffs:
        if "ppv" in cutoff.rates:
            x, y = cutoff.sensitivity.value, cutoff.ppv.value
            label = Message(
                "{cutoff}\nRecall {recall:.1%}\nPrecision {precision:.1%}",
                cutoff=cutoff.caption,
                recall=x,
                precision=y,
            )
            yield Mark(x, y, label if alone else cutoff.label)


def _band(item: PlotItem, *, named: bool) -> Band:
    """Restate the ROC curve's band as precision, holding the prevalence fixed."""
    band, prevalence = with_fine_band(item).band, item.rate("ppv")[-1]
    recall = np.linspace(0.005, 0.995, 199)
    low, high = (
        prevalence
        * recall
        / (
            prevalence * recall
            + (1 - prevalence) * np.interp(recall, np.maximum.accumulate(edge), band.fpr)
        )
        for edge in (band.low, band.high)
    )
    name = Message("{level:g}% band at this prevalence", level=band.level * 100)
    return Band(recall, low, high, name if named else "")
