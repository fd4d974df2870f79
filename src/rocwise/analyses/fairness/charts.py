"""A forest plot of the groups for each measure."""

from typing import Any

from rocwise.analyses.groups.keys import spelt
from rocwise.charts.items import Builder, PlotItem, apart, side_by_side
from rocwise.i18n import Message
from rocwise.results.chart import Axis, Chart, Forest, Row


def _forest(found: Any, measure: str, color: int) -> Forest:
    estimates = found.estimates[measure]
    rows = tuple(
        Row(spelt(label), estimates.get(label), f"{n:,}", Message("Undefined"), group=color)
        for label, n in found.sizes.items()
    )
    name, reference = next(iter(estimates.values())).name, estimates.get(found.reference)
    return Forest(Axis(Message(name)), rows, "n", None if reference is None else reference.value)


def by_group(item: PlotItem) -> Chart:
    """The rates on the left and the AUCs on the right, each against the reference group's."""
    found = item.subject
    order = ("sensitivity", "auc", "fpr", "bpsn", "ppv", "bnsp")
    panels = [_forest(found, name, item.group) for name in order if found.estimates.get(name)]
    return side_by_side(panels, 2 if found.gaps else 1)


FAIRNESS: dict[str, Builder] = {"forest": apart(by_group)}
