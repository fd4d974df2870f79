"""The forest plot of the weakest slices."""

from collections.abc import Sequence

from rocwise.charts.items import Builder, PlotItem, apart
from rocwise.i18n import Message
from rocwise.results.chart import Axis, Chart, Forest, Row

MOST_SHOWN = 12


def weakest(item: PlotItem) -> Forest:
    """The slices with the surest shortfall, against the value in all rows."""
    found = item.subject
    rows = [
        Row(Message("All"), found.overall, f"{found.n_positive:,.0f}/{found.n:,}", look="whole")
    ]
    headings = {True: Message("Worse than all rows"), False: Message("Not shown to be worse")}
    for flagged, heading in headings.items():
        shown = [each for each in found.slices[:MOST_SHOWN] if each.flagged == flagged]
        rows += [Row(heading, look="heading")] if shown else []
        rows += [
            Row(each.name, each.estimate, f"{each.n_positive:,.0f}/{each.n:,}", group=int(flagged))
            for each in shown
        ]
    return Forest(Axis(found._title), tuple(rows), Message("Positives/n"), found.overall.value)


def of_each(items: Sequence[PlotItem]) -> Chart:
    """The panels are wide, so a few stand one under another."""
    return apart(weakest, 1 if len(items) <= 4 else 2)(items)


SLICES: dict[str, Builder] = {"forest": of_each}
