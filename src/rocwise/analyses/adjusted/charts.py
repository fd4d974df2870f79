"""Charts of an adjusted curve: beside the crude one, and along a covariate."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rocwise.analyses.adjusted.methods import Regression, describe
from rocwise.charts.forest import forest_of
from rocwise.charts.items import Builder, PlotItem, apart, renamed, side_by_side
from rocwise.charts.roc import roc, roc_space
from rocwise.errors import UndefinedError
from rocwise.i18n import Listing, Message
from rocwise.results.chart import Axis, Band, Chart, Lines, Panel, Row, Series, guide
from rocwise.validation.column import Numbers

_GRID = np.linspace(0.05, 0.95, 13)  # centiles of a covariate


def beside_crude(item: PlotItem) -> Lines:
    found, points = item.subject, item.subject.curve()
    known = {"auc": item.measures["crude"]} if "crude" in item.measures else {}
    crude = roc([PlotItem(found.crude, Message("Unadjusted"), 1, item.level, known)]).series[1]
    name = Message("Adjusted for {covariates}", covariates=Listing(found.covariates, most=3))
    estimate = renamed(item.measure("auc"), "AUC")
    return roc_space([Series(points.fpr, points.sensitivity, name, 0, estimate=estimate), crude])


def by_covariate(item: PlotItem, specificity: float = 0.9, ci: str = "hybrid") -> Chart:
    """The AUC and the cut-off along each numeric covariate; with none, the AUC of each level."""
    found, how = item.subject, {"specificity": specificity, "ci": ci, "level": item.level}
    model, panels = found._adjustment, list[Panel]()
    for column in model.covariates if isinstance(model, Regression) else ():
        if isinstance(column, Numbers) and len(np.unique(column.values)) > 2:
            x = np.unique([model.quantile(column, share) for share in _GRID])
            at = [model.typical | {column.name: value} for value in x.tolist()]
            panels += _along(item, column.name, x, found.by_covariate(at, **how), specificity)
    if panels:
        return side_by_side(panels, 2)
    rows = [
        Row(str(describe(at)), auc, note=Message("Undefined") if auc is None else "")
        for at, auc, _cutoff in found.by_covariate(**how)
    ]
    whole = Row(Message("Adjusted AUC"), renamed(item.measure("auc"), "AUC"), look="whole")
    return replace(forest_of([*rows, whole]), size_heading="")


def _along(
    item: PlotItem, name: str, x: Any, found: Sequence[Any], specificity: float
) -> list[Lines]:
    _points, aucs, cutoffs = zip(*found, strict=True)
    if any(auc is None or auc.low is None for auc in aucs):
        raise UndefinedError("There is nothing to draw.")
    value, low, high = np.array([(auc.value, auc.low, auc.high) for auc in aucs]).T
    axis, x = Axis(name), x.astype(float)
    area = Series(x, value, "", item.group, band=Band(x, low, high))
    limits = min(0.4, np.floor(low.min() * 10) / 10), 1
    label = Message("Cut-off at {share:g}% specificity", share=round(specificity * 100, 6))
    return [
        Lines(axis, Axis(Message("AUC"), limits), (guide(x[[0, -1]], (0.5, 0.5)), area)),
        Lines(axis, Axis(label), (Series(x, np.array(cutoffs), "", item.group),)),
    ]


ADJUSTED: dict[str, Builder] = {"roc": apart(beside_crude), "by-covariate": apart(by_covariate)}
