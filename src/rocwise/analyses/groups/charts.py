"""Charts of one score in parts of the data: folds with their mean, and forests."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rocwise.analyses.groups.keys import spelt
from rocwise.analyses.multiclass.result import Multiclass
from rocwise.charts.forest import MOST_ROWS, check_count, forest_of, row
from rocwise.charts.items import MOST_CURVES, Builder, PlotItem, apart, colored, faint
from rocwise.charts.precision import pr
from rocwise.charts.roc import roc, roc_space
from rocwise.errors import UnsupportedError
from rocwise.i18n import Message
from rocwise.results.chart import Axis, Band, Forest, Lines, Series


def fold_roc(item: PlotItem, average: str = "vertical") -> Lines:
    """The curve of each fold, their mean, and a band of one standard deviation."""
    check_count(item.subject.n_defined, 10 * MOST_ROWS)
    folds, mean = item.subject, item.subject.mean_curve(average)
    vertical = folds.mean_curve("vertical")
    low, high = (
        (vertical.sensitivity + side * vertical.sensitivity_sd).clip(0, 1) for side in (-1, 1)
    )
    areas = folds._judged_by("auc", {})
    line = Series(
        mean.fpr,
        mean.sensitivity,
        Message("Mean AUC {mean:.3f} (SD {sd:.3f})", mean=areas.mean, sd=areas.sd),
        item.group,
        "mean",
        thresholds=mean.threshold,
        band=Band(vertical.fpr, low, high, Message("± 1 SD")),
    )
    return roc_space([line, *_each_fold(item, [_roc_line(item) for item in item.of(folds.parts)])])


def fold_pr(item: PlotItem) -> Lines:
    """The curve of each fold, and that of all their rows together."""
    chart = pr([PlotItem(_binary(item.subject.pooled), Message("Pooled"), item.group, item.level)])
    each = [s for s in pr(item.of(item.subject.parts)).series if s.look == "line"]
    *guides, pooled = chart.series
    return replace(chart, series=(replace(pooled, look="mean"), *_each_fold(item, each), *guides))


def subgroups(item: PlotItem) -> Forest:
    """The metric in each group, and in all of them together."""
    groups, color = item.subject, item.group
    check_count(groups.n_groups, MOST_ROWS)
    parts, found = groups.parts, groups.estimates(level=item.level)
    rows = [row(spelt(k), parts.get(k), found.get(k), color) for k in groups.labels]
    overall = groups._estimate_of(groups.pooled, item.level)
    chart = forest_of([*rows, row(Message("All"), groups.pooled, overall, color, "whole")])
    if groups.metric.name == "auc":
        return chart
    return replace(chart, x=Axis(groups._title), reference=None)


def subgroup_roc(item: PlotItem) -> Lines:
    check_count(item.subject.n_defined, 2 * MOST_CURVES)
    return roc(item.of({spelt(name): _binary(part) for name, part in item.subject.parts.items()}))


def _roc_line(item: PlotItem) -> Series:
    if isinstance(item.subject, Multiclass):
        mean = item.subject.mean_curve("macro", most=item.most)
        return Series(mean.fpr, mean.sensitivity, item.name)
    return roc([item]).series[1]


def _each_fold(item: PlotItem, series: Sequence[Series]) -> list[Series]:
    return faint(series, Message("Each of {n} folds", n=len(series)), item.group)


def _binary(subject: Any) -> Any:
    if isinstance(subject, Multiclass):
        raise UnsupportedError("This figure needs an outcome with two classes.")
    return subject


GROUPS: dict[str, Builder] = {"forest": apart(subgroups), "roc": apart(subgroup_roc)}
FOLDS: dict[str, Builder] = {
    "roc": apart(fold_roc),
    "colored-roc": colored(lambda item: fold_roc(item, "threshold")),
    "pr": apart(fold_pr),
    "colored-pr": colored(fold_pr),
    "forest": apart(subgroups),
}
