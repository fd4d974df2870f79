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


def pr(traces: Sequence[PlotItem]) -> Lines:
    """Precision against recall, in the steps whose area is the average precision."""
    series = [
        Series(
            trace.rate("sensitivity"),
            trace.rate("ppv"),
            trace.name,
            trace.group,
            stepped=True,
            estimate=trace.measure("pr_auc"),
            thresholds=thresholds_of(trace),
            band=trace.band and _band(trace, named=len(traces) == 1),
            marks=tuple(_marks(trace.cutoffs, alone=len(traces) == 1)),
        )
        for trace in traces
    ]
    shares = [float(trace.rate("ppv")[-1]) for trace in traces]
    if np.allclose(shares, shares[0], atol=0):
        name = Message("Baseline {share:.3g}", share=shares[0])
        baselines = [guide(UNIT, (shares[0],) * 2, name)]
    else:
        baselines = [
            guide(UNIT, (p, p), group=t.group) for t, p in zip(traces, shares, strict=True)
        ]
    axis = threshold_axis(traces)
    return Lines(RECALL, PRECISION, (*baselines, *series), corner="lower left", thresholds=axis)


def lift(traces: Sequence[PlotItem]) -> Lines:
    """How many times richer in positives than the whole the top share of scores is."""
    series = (guide(UNIT, (1, 1)), *_against_called(traces, "lift"))
    return Lines(_CALLED, Axis(Message("Lift")), series, corner="upper right")


def gain(traces: Sequence[PlotItem]) -> Lines:
    """The share of the positives that lie in the top share of scores."""
    axis = Axis(Message("Share of positives found"), UNIT)
    return Lines(_CALLED, axis, (CHANCE, *_against_called(traces, "sensitivity")))


def cost(traces: Sequence[PlotItem]) -> Lines:
    """The least expected cost at each mix of prevalence and costs (Drummond and Holte, 2006)."""
    series = []
    for trace in traces:
        hull = trace.subject.hull()
        across, up = np.diff(hull.fpr), np.diff(hull.sensitivity)
        # Two neighbouring corners of the hull cost the same at this probability cost.
        x = across / (across + up)
        y = x * (1 - hull.sensitivity[1:]) + (1 - x) * hull.fpr[1:]
        series.append(Series(np.r_[0, x, 1], np.r_[0, y, 0], trace.name, trace.group))
    return cost_space(series)


def cost_space(series: Sequence[Series]) -> Lines:
    trivial = guide((0, 0.5, 1), (0, 0.5, 0), Message("Without a test"))
    x = Axis(Message("Probability cost of a positive"), UNIT)
    y = Axis(Message("Normalised expected cost"), (0, 0.5))
    return Lines(x, y, (trivial, *series), corner="upper right", square=False)


def _against_called(traces: Sequence[PlotItem], rate: str) -> Iterable[Series]:
    for t in traces:
        yield Series(
            t.rate("positive_rate"), t.rate(rate), t.name, t.group, thresholds=thresholds_of(t)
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
            yield Mark(x, y, label if alone else cutoff.text)


def _band(trace: PlotItem, *, named: bool) -> Band:
    """Restate the ROC curve's band as precision, holding the prevalence fixed."""
    band, share = with_fine_band(trace).band, trace.rate("ppv")[-1]
    recall = np.linspace(0.005, 0.995, 199)
    low, high = (
        share
        * recall
        / (share * recall + (1 - share) * np.interp(recall, np.maximum.accumulate(edge), band.fpr))
        for edge in (band.low, band.high)
    )
    name = Message("{level:g}% band at this prevalence", level=band.level * 100)
    return Band(recall, low, high, name if named else "")
