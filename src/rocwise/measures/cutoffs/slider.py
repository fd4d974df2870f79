"""The exact points of a curve at which the page's slider may stop."""

from collections.abc import Sequence
from typing import Any

from rocwise.document.outline import printable
from rocwise.points.listing import point_columns
from rocwise.points.point import points_at

MOST_POINTS = 2000


def slider_points(curve: Any, cutoffs: Sequence[Any]) -> dict[str, Any]:
    """Give the text and counts of each stop, the reported cut-offs among them, and the first."""
    columns = point_columns(curve, MOST_POINTS - len(cutoffs))
    found = [*points_at(curve, columns["tp"], columns["fp"]), *reversed(cutoffs)]
    by_counts = {_counts(point): point for point in found}
    order = sorted(by_counts)
    return {
        "text": [printable(by_counts[counts].text) for counts in order],
        "tp": [tp for tp, _fp in order],
        "fp": [fp for _tp, fp in order],
        "start": order.index(_counts(cutoffs[0])) if cutoffs else len(order) // 2,
    }


def _counts(point: Any) -> tuple[float, float]:
    # Sums of weights differ in their last digits with the order of adding.
    tp, fp = (n if isinstance(n, int) else float(f"{n:.10g}") for n in (point.tp, point.fp))
    return tp, fp
