"""Forest plots: an AUC with its interval in each row."""

from collections.abc import Sequence
from typing import Any

from rocwise.charts.items import PlotItem
from rocwise.errors import UnsupportedError
from rocwise.i18n import Message
from rocwise.results.chart import Axis, Forest, Row, Text
from rocwise.results.estimate import Estimate

MOST_ROWS = 100


def row(name: Text, subject: Any, auc: Estimate | None, group: int, look: Any = "part") -> Row:
    if auc is None:
        return Row(name, note=Message("Undefined"))
    positives = getattr(subject, "n_positive", None)
    size = f"{subject.n:,}" if positives is None else f"{positives:,.0f}/{subject.n:,}"
    return Row(name, auc, size, look=look, group=group)


def forest_of(rows: Sequence[Row]) -> Forest:
    check_count(sum(row.look == "part" for row in rows), MOST_ROWS)
    with_positives = any("/" in str(row.size) for row in rows)
    heading = Message("Positives/n") if with_positives else "n"
    return Forest(Axis(Message("AUC")), tuple(rows), heading, reference=0.5)


def forest(items: Sequence[PlotItem]) -> Forest:
    """The AUC of each score."""
    return forest_of([row(item.name, item.subject, item.measure("auc"), 0) for item in items])


def check_count(n: int, most: int) -> None:
    if n > most:
        raise UnsupportedError(
            "This figure holds at most {most:,} groups, not {n:,}. Merge some, or draw fewer.",
            most=most,
            n=n,
        )
