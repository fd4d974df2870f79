"""Charts along the score's own axis: rates against the threshold, and distributions."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocwise.charts.items import PlotItem
from rocwise.errors import UnsupportedError
from rocwise.i18n import Listing, Message
from rocwise.points.histogram import histogram
from rocwise.points.rates import RATES
from rocwise.results.arrays import Floats
from rocwise.results.chart import THRESHOLDS, UNIT, Axis, Lines, Series, Text

_USUAL_RATES = ("sensitivity", "specificity", "ppv", "npv")
_FEW = 12  # up to this many distinct scores stand evenly spaced, under their own names


def thresholds_of(item: PlotItem) -> Floats:
    """Give the threshold of each point; of ratings, its place among them."""
    if not _is_rating(item):
        return item.points["threshold"].astype(float)
    return np.r_[np.nan, _distinct(item).searchsorted(item.points["observed"][1:])]


def threshold_axis(items: Sequence[PlotItem]) -> Axis:
    alone = len(items) == 1 and _is_rating(items[0])
    return replace(THRESHOLDS, levels=_levels(items[0])) if alone else THRESHOLDS


def rates(item: PlotItem) -> Lines:
    """Rates against the threshold."""
    axis = _axis(item, Message("Threshold of {name}", name=item.name or item.subject.name))
    # Backwards, because a point's rates hold from its own score to the next.
    x = _places(item, axis, item.points["observed"][:0:-1])
    shown = np.isfinite(x) & ((x > 0) | (axis.scale == "linear"))
    series = tuple(
        Series(x[shown], y[shown], Message(RATES[name].label), group, stepped=not axis.levels)
        for group, name in enumerate(item.rates or _USUAL_RATES)
        for y in [item.rate(name)[:0:-1]]
    )
    in_unit = not any(((each.y < 0) | (each.y > 1)).any() for each in series)
    y = Axis(Message("Value"), UNIT if in_unit else None)
    return Lines(axis, y, series, rules=_rules(item, axis, 0.5), square=False)


def distribution(item: PlotItem) -> Lines:
    """A histogram of each class, as percentages of that class."""
    curve, values = item.subject, _distinct(item)
    axis = _axis(item, item.name or curve.name)
    if axis.levels:
        inner, edges = values[1:], np.arange(len(values) + 1) - 0.5
    else:
        edges = _edges(item, axis)
        inner = edges[1:-1]
        if values[0] < edges[0] or values[-1] > edges[-1]:
            axis = replace(
                axis, label=Message("{name} (end bars hold all beyond)", name=axis.label)
            )
    classes = (curve.positive, curve.n_positive), (curve.negative, curve.n_negative)
    x, series = np.r_[edges[0], edges, edges[-1]], []
    for group, (label, n), counts in zip(
        (1, 0), classes, histogram(curve.source, inner), strict=True
    ):
        name = Message("{name} (n = {n:,.0f})", name=class_name(label, positive=group == 1), n=n)
        y = np.r_[0, 0, 100 * counts / counts.sum(), 0]
        series.append(Series(x, y, name, group, "filled", stepped=True))
    top = max(each.y.max() for each in series)
    percent = Axis(Message("Share of the class (%)"), (0, 1.35 * top))
    rules = _rules(item, axis)
    return Lines(axis, percent, tuple(series), corner="upper right", rules=rules, square=False)


def class_name(label: object, *, positive: bool) -> Text:
    """Name a class by its outcome value, unless that is a mere code."""
    if isinstance(label, tuple):
        return str(Listing(label, most=3))
    if isinstance(label, str) and not label.lstrip("-").isdigit():
        return label
    return Message("Positive") if positive else Message("Negative")


def _distinct(item: PlotItem) -> Floats:
    return np.sort(item.points["observed"][1:])


def _is_rating(item: PlotItem) -> bool:
    words = item.subject.reading.words
    return bool(words) and all(value in words for value in _distinct(item))


def _levels(item: PlotItem) -> tuple[str, ...]:
    words, values = item.subject.reading.words, _distinct(item)
    spec = ".6g" if len({f"{value:.6g}" for value in values}) == len(values) else ""
    return tuple(words.get(value, format(value, spec)) for value in values)


def _quantiles(item: PlotItem, probabilities: Sequence[float], above: float = -np.inf) -> Floats:
    """Give quantiles of the finite scores, with the two classes weighted alike."""
    scores = item.points["observed"][1:].astype(float)
    weights = np.diff(item.rate("sensitivity") + item.rate("fpr"))
    kept = np.isfinite(scores) & (scores > above)
    return np.quantile(scores[kept], probabilities, weights=weights[kept], method="inverted_cdf")


def _axis(item: PlotItem, label: Text) -> Axis:
    """Choose named levels for few scores, and a log scale for those with a long right tail."""
    values = _distinct(item)
    if len(values) <= _FEW or _is_rating(item):
        return Axis(label, levels=_levels(item))
    least, most = _quantiles(item, [0, 1])
    if most - least <= 1e-14 * abs(most):
        raise UnsupportedError(
            "The scores differ too little to draw on an axis. Subtract their mean."
        )
    if values[0] >= 0:
        low, middle, high = _quantiles(item, [0.02, 0.5, 0.98], above=0)
        if high - middle > 4 * (middle - low) and high > 20 * low:
            return Axis(label, scale="log")
    return Axis(label)


def _places(item: PlotItem, axis: Axis, scores: Floats) -> Floats:
    return (_distinct(item).searchsorted(scores) if axis.levels else scores).astype(float)


def _rules(item: PlotItem, axis: Axis, inset: float = 0) -> tuple[tuple[float, Text], ...]:
    """Give a line at each cut-off. Between levels, it moves ``inset`` towards the positive one."""
    lower, rules = item.subject.lower, []
    for cutoff in item.cutoffs:
        place = cutoff.boundary
        if math.isfinite(place) and (place > 0 or axis.scale == "linear"):
            if axis.levels:
                below = _distinct(item).searchsorted(place, "right" if lower else "left")
                place = below - 0.5 + (-inset if lower else inset)
            rules.append((place, cutoff.caption))
    return tuple(rules)


def _edges(item: PlotItem, axis: Axis) -> Floats:
    """Give even bins that leave far outliers out, and hold equally many of any rounded values."""
    log = axis.scale == "log"
    ends = _quantiles(item, [0, 0.01, 0.99, 1], above=0 if log else -np.inf)
    least, low, high, most = np.log(ends) if log else ends
    reach = (high - low) / 2 or most - least
    low, high = max(least, low - reach), min(most, high + reach)
    smaller = min(item.subject.n_positive, item.subject.n_negative)
    bins = int(np.clip(3.2 * smaller ** (1 / 3), 10, 50))
    # A cut-off lies between bars, not inside one.
    nudge = 1e-12 if item.subject.lower else -1e-12
    cuts = [place + nudge * abs(place) for place, _ in _rules(item, axis)]
    if log:
        width, anchor = (high - low) / bins or 1, np.log(cuts[0]) if cuts else low - 1e-9
    else:
        values = _distinct(item).astype(float)
        resolution = max(np.diff(values[np.isfinite(values)]).min(), (high - low) * 1e-9)
        width = math.ceil((high - low) / bins / resolution) * resolution
        anchor = low + resolution * ((math.ceil((cuts[0] - low) / resolution) if cuts else 0) - 0.5)
    edges = anchor + width * np.arange((low - anchor) // width, (high - anchor) // width + 2)
    if log:
        return np.exp(edges)
    return edges.clip(0, 1) if least >= 0 and most <= 1 else edges
