"""A forest plot of the groups for each measure."""

from collections.abc import Sequence
from typing import Any

from rocwise.analyses.groups.keys import spelt
from rocwise.charts.items import Builder, PlotItem, apart, side_by_side
from rocwise.i18n import Message
from rocwise.results.chart import Axis, Chart, Forest, Row, Text


def _forest(found: Any, measure: str, color: int) -> Forest:
    estimates = found.estimates[measure]
    rows = tuple(
        Row(
            _name(label, found.reference),
            estimates.get(label),
            f"{n:,}",
            Message("Undefined"),
            group=color,
        )
        for label, n in found.sizes.items()
    )
    name, reference = next(iter(estimates.values())).name, estimates.get(found.reference)
    title = Message("Cut-off {cutoff}", cutoff=found.cutoff) if measure in found.gaps else ""
    line = None if reference is None else reference.value
    return Forest(Axis(Message(name)), rows, "n", line, title)


def _name(label: Any, reference: Any) -> Text:
    if label == reference:
        return Message("{group} (reference)", group=spelt(label))
    return spelt(label)


def by_group(item: PlotItem) -> Chart:
    """The rates on the left and the AUCs on the right, each against the reference group's."""
    found = item.subject
    order = ("sensitivity", "auc", "fpr", "bpsn", "ppv", "bnsp")
    panels = [_forest(found, name, item.group) for name in order if found.estimates.get(name)]
    return side_by_side(panels, 2 if found.gaps else 1)


def of_each(items: Sequence[PlotItem]) -> Chart:
    """Each score starts a new row of panels."""
    return apart(by_group, 2 if items[0].subject.gaps else 3)(items)


FAIRNESS: dict[str, Builder] = {"forest": of_each}
