"""The forest plot of the weakest slices."""

from rocwise.charts.items import Builder, PlotItem, apart
from rocwise.i18n import Message
from rocwise.results.chart import Axis, Forest, Row

MOST_SHOWN = 12


def weakest(item: PlotItem) -> Forest:
    """The slices with the surest shortfall, against the value in all rows."""
    found, rows = item.subject, []
    headings = {True: Message("Worse than all rows"), False: Message("Not shown to be worse")}
    for flagged, heading in headings.items():
        shown = [each for each in found.slices[:MOST_SHOWN] if each.flagged == flagged]
        rows += [Row(heading, look="heading")] if shown else []
        rows += [
            Row(each.name, each.estimate, f"{each.n_positive:,.0f}/{each.n:,}", group=int(flagged))
            for each in shown
        ]
    rows.append(
        Row(Message("All"), found.overall, f"{found.n_positive:,.0f}/{found.n:,}", look="whole")
    )
    return Forest(Axis(found._title), tuple(rows), Message("Positives/n"), found.overall.value)


SLICES: dict[str, Builder] = {"forest": apart(weakest)}
