"""Choosing among the kinds of figure that a result has."""

from collections.abc import Mapping, Sequence
from typing import Any

from rocwise.charts.items import Builder, PlotItem
from rocwise.errors import InputError
from rocwise.results.chart import Chart
from rocwise.validation.options import check_choice


def kinds_of(subject: Any) -> Mapping[str, Builder]:
    """Give the builder of each kind of figure that a result has. The first is its default."""
    if hasattr(type(subject), "_charts"):
        return subject._charts()
    raise InputError(
        "A {kind} has no figure. Give a result such as that of rw.roc(), or a list or "
        "dictionary of them.",
        kind=type(subject).__name__,
    )


def chart_of(items: Sequence[PlotItem], kind: str | None) -> Chart:
    """Build a chart of results that are all of one class."""
    kinds = kinds_of(items[0].subject)
    kind = next(iter(kinds)) if kind is None else kind
    check_choice("kind", kind, kinds)
    if any(kinds_of(item.subject).get(kind) is not kinds[kind] for item in items):
        raise InputError(
            "Results of different kinds cannot share a figure. Draw them in turn on one Axes."
        )
    return kinds[kind](items)
