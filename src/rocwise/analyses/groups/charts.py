"""Charts of one score in parts of the data: folds with their mean, and forests."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rocwise.charts.items import MOST_CURVES, PlotItem, text_of
from rocwise.charts.precision import pr
from rocwise.charts.roc import roc, roc_space
from rocwise.errors import UnsupportedError
from rocwise.i18n import Message
from rocwise.results.chart import Axis, Band, Forest, Lines, Row, Series, Text
from rocwise.results.estimate import Estimate

MOST_ROWS = 100


def crowd(series: Sequence[Series], name: Text, group: int = 0) -> list[Series]:
    """Draw curves faintly in one colour. The legend names them all at once."""
    return [
        replace(each, look="faint", group=group, estimate=None, shared_name=name) for each in series
    ]


def fold_roc(trace: PlotItem, average: str = "vertical") -> Lines:
    """The curve of each fold, their mean, and a band of one standard deviation."""
    _check_count(trace.subject.n_defined, 10 * MOST_ROWS)
    folds, mean = trace.subject, trace.subject.mean_curve(average)
    vertical = folds.mean_curve("vertical")
    low, high = (
        (vertical.sensitivity + side * vertical.sensitivity_sd).clip(0, 1) for side in (-1, 1)
    )
    line = Series(
        mean.fpr,
        mean.sensitivity,
        Message("Mean AUC {mean:.3f} (SD {sd:.3f})", mean=folds.mean, sd=folds.sd),
        trace.group,
        "mean",
        thresholds=mean.threshold,
        band=Band(vertical.fpr, low, high, Message("± 1 SD")),
    )
    return roc_space([line, *_each_fold(trace, [_roc_line(t) for t in trace.of(folds.parts)])])


def fold_pr(trace: PlotItem) -> Lines:
    """The curve of each fold, and that of all their rows together."""
    chart = pr(
        [PlotItem(_binary(trace.subject.pooled), Message("Pooled"), trace.group, trace.level)]
    )
    each = [s for s in pr(trace.of(trace.subject.parts)).series if s.look == "line"]
    *guides, pooled = chart.series
    return replace(chart, series=(replace(pooled, look="mean"), *_each_fold(trace, each), *guides))


def row(name: Text, subject: Any, auc: Estimate | None, group: int, look: Any = "part") -> Row:
    if auc is None:
        return Row(name, note=Message("Undefined"))
    positives = getattr(subject, "n_positive", None)
    size = f"{subject.n:,}" if positives is None else f"{positives:,.0f}/{subject.n:,}"
    return Row(name, auc, size, look=look, group=group)


def forest_of(rows: Sequence[Row]) -> Forest:
    _check_count(sum(row.look == "part" for row in rows), MOST_ROWS)
    shares = any("/" in str(row.size) for row in rows)
    heading = Message("Positives/n") if shares else "n"
    return Forest(Axis(Message("AUC")), tuple(rows), heading, reference=0.5)


def forest(traces: Sequence[PlotItem]) -> Forest:
    """The AUC of each score."""
    return forest_of([row(t.name, t.subject, t.measure("auc"), 0) for t in traces])


def subgroups(trace: PlotItem) -> Forest:
    """The AUC in each group, and in all of them together."""
    groups, color = trace.subject, trace.group
    _check_count(groups.n_groups, MOST_ROWS)
    options = {"level": trace.level} | ({"average": groups.average} if groups.average else {})
    parts = groups.parts
    aucs = {label: part.auc(**options) for label, part in parts.items()}
    rows = [row(text_of(k), parts.get(k), aucs.get(k), color) for k in groups.labels]
    whole = row(Message("All"), groups.pooled, groups.pooled.auc(**options), color, "whole")
    return forest_of([*rows, whole])


def subgroup_roc(trace: PlotItem) -> Lines:
    _check_count(trace.subject.n_defined, 2 * MOST_CURVES)
    return roc(trace.of({name: _binary(part) for name, part in trace.subject.parts.items()}))


def _roc_line(trace: PlotItem) -> Series:
    if hasattr(trace.subject, "mean_curve"):
        mean = trace.subject.mean_curve("macro", most=trace.most)
        return Series(mean.fpr, mean.sensitivity, trace.name)
    return roc([trace]).series[1]


def _each_fold(trace: PlotItem, series: Sequence[Series]) -> list[Series]:
    return crowd(series, Message("Each of {n} folds", n=len(series)), trace.group)


def _check_count(n: int, most: int) -> None:
    if n > most:
        raise UnsupportedError(
            "This figure holds at most {most:,} groups, not {n:,}. Merge some, or draw fewer.",
            most=most,
            n=n,
        )


def _binary(subject: Any) -> Any:
    if hasattr(subject, "classes"):
        raise UnsupportedError("This figure needs an outcome with two classes.")
    return subject
