"""The chart of a hull or a smoothed curve."""

from collections.abc import Sequence

from rocwise.charts.items import Builder, PlotItem, within
from rocwise.charts.roc import SHAPE_NAMES, roc_space
from rocwise.results.chart import Lines, Series


def shapes(items: Sequence[PlotItem]) -> Lines:
    """Hulls or smoothed curves without the curves that they came from."""
    return roc_space(
        [
            Series(
                s.fpr,
                s.sensitivity,
                within(item.name, SHAPE_NAMES[s.kind]),
                item.group,
                estimate=s.area,
            )
            for item in items
            for s in [item.subject]
        ]
    )


SHAPE: dict[str, Builder] = {"roc": shapes}
