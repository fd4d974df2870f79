"""The charts of a Curve, and the measures that can be shown on them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from rocwise.charts import precision, roc, scores
from rocwise.charts.forest import forest
from rocwise.charts.items import Builder, PlotItem, apart, colored, of_method, one, side_by_side
from rocwise.i18n import Message
from rocwise.measures.calibration.charts import calibration
from rocwise.measures.choices import CriterionName
from rocwise.measures.decision.charts import decision
from rocwise.points.rates import own_rate
from rocwise.results.chart import Chart, Matrix
from rocwise.validation.options import check_choice


def with_extras(
    item: PlotItem,
    cutoff: Any = False,
    band: Any = False,
    hull: bool = False,
    smooth: str | bool = False,
    partial: Any = None,
    rates: Sequence[str] = (),
) -> PlotItem:
    """Add to a curve's item what the options of `rocwise.draw` ask to show beside it."""
    curve, level = item.subject, item.level
    if isinstance(band, bool | str):
        check_choice("band", band, (True, False, "pointwise", "simultaneous"))
        band = curve.band(simultaneous=band == "simultaneous", level=level) if band else None
    shapes = [curve.hull()] if hull else []
    if smooth:
        shapes.append(curve.smooth() if smooth is True else curve.smooth(method=smooth))
    rates = [own_rate(name) for name in ([rates] if isinstance(rates, str) else rates)]
    wanted = cutoff if isinstance(cutoff, list | tuple) else [cutoff]
    return replace(
        item,
        cutoffs=tuple(_cutoff(curve, c) for c in wanted if c is not False and c is not None),
        band=band,
        shapes=tuple(shapes),
        partial={"fpr": partial} if isinstance(partial, tuple | list) else partial or {},
        rates=rates,
    )


def _cutoff(curve: Any, given: Any) -> Any:
    if given is True:
        return curve.cutoff(ci=None)
    if callable(given) or (isinstance(given, str) and given in get_args(CriterionName)):
        return curve.cutoff(given, ci=None)
    return curve.cutoff(threshold=given, ci=None)


def cutoff_confusion(item: PlotItem) -> Chart:
    """The 2x2 table at each cut-off, or else at Youden's."""
    curve = item.subject
    names = (
        scores.class_name(curve.positive, positive=True),
        scores.class_name(curve.negative, positive=False),
    )
    return side_by_side(
        [
            Matrix(
                names,
                np.array([[c.tp, c.fn], [c.fp, c.tn]], float),
                Message("Cut-off {cutoff}", cutoff=c.text),
            )
            for c in item.cutoffs or [curve.cutoff(ci=None)]
        ]
    )


CURVE: dict[str, Builder] = {
    "roc": roc.roc,
    "panels": apart(one(roc.roc)),
    "colored-roc": colored(one(roc.roc)),
    "log-roc": roc.log_roc,
    "det": roc.det,
    "pr": precision.pr,
    "colored-pr": colored(one(precision.pr)),
    "rates": lambda items: side_by_side([*map(scores.rates, items)]),
    "distribution": lambda items: side_by_side([*map(scores.distribution, items)]),
    "confusion": apart(cutoff_confusion),
    "lift": precision.lift,
    "gain": precision.gain,
    "cost": precision.cost,
    "forest": forest,
    "calibration": of_method("calibration", calibration),
    "decision": of_method("net_benefit", decision),
}
