"""The charts of a meta-analysis."""

from typing import TYPE_CHECKING

import numpy as np

from rocwise.charts.forest import MOST_ROWS, check_count
from rocwise.charts.items import Builder, apart
from rocwise.charts.roc import roc_space
from rocwise.i18n import Message
from rocwise.results.chart import UNIT, Axis, Forest, Grid, Lines, Row, Series

if TYPE_CHECKING:
    from rocwise.analyses.meta.result import MetaAnalysis


def sroc(found: "MetaAnalysis") -> Lines:
    """The studies, the summary point with its two regions, and the summary curve."""
    x, y = np.transpose([(each.fpr.value, each.sensitivity.value) for each in found.studies])
    point = np.array([[1 - found.specificity.value], [found.sensitivity.value]])
    level = 100 * found.level
    confidence = Message("{level:g}% confidence region", level=level)
    prediction = Message("{level:g}% prediction region", level=level)
    series = [
        Series(point[0], point[1], Message("Summary point"), 1, "points"),
        Series(x, y, Message("Study"), 0, "points"),
        Series(*found.region(), confidence, 1, "filled"),
        Series(*found.region(prediction=True), prediction, 1, "segment"),
    ]
    if found.auc is not None:
        series.append(Series(*found.curve(), Message("Summary ROC curve")))
    return roc_space(series)


def paired_forest(found: "MetaAnalysis") -> Grid:
    """The sensitivity and the specificity of each study, and the pooled ones."""
    check_count(len(found.studies), MOST_ROWS)
    panels = []
    for key, right, wrong in (("sensitivity", "tp", "fn"), ("specificity", "tn", "fp")):
        rows = []
        for study in found.studies:
            hits, misses = getattr(study, right), getattr(study, wrong)
            rows.append(Row(study.name, study.rates[key], f"{hits:,}/{hits + misses:,}"))
        pooled = found.estimates()[key]
        rows.append(Row(Message("Pooled"), pooled, look="whole", group=1))
        panels.append(Forest(Axis(Message(pooled.name), UNIT), tuple(rows), "n/N", pooled.value))
    return Grid(tuple(panels), 2)


def funnel(found: "MetaAnalysis") -> Lines:
    """Deeks' funnel plot, with its regression line."""
    line = found._funnel
    series = [Series(line.imprecision, line.log_odds_ratio, Message("Study"), 0, "points")]
    if found.deeks.p_value is not None:
        ends = np.array([line.imprecision.min(), line.imprecision.max()])
        fitted = line.intercept + line.slope * ends
        series.append(Series(ends, fitted, Message("Regression line"), look="smooth"))
    x, y = Axis(Message("1/√(effective sample size)")), Axis(Message("Log diagnostic odds ratio"))
    return Lines(x, y, tuple(series))


CHARTS: dict[str, Builder] = {
    "sroc": apart(lambda item: sroc(item.subject)),
    "forest": apart(lambda item: paired_forest(item.subject)),
    "funnel": apart(lambda item: funnel(item.subject)),
}
