"""A nomogram as rulers, in the order and with the scales that rms draws."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from rocwise.analyses.nomogram.compute import SCALE, choices_of, round_values
from rocwise.analyses.nomogram.labels import value_text
from rocwise.charts.items import PlotItem
from rocwise.i18n import Message
from rocwise.results.chart import Chart, Grid, Ruler, Rulers, Text

if TYPE_CHECKING:
    from rocwise.analyses.nomogram.result import Nomogram, RiskScale

# By precedence, where there is no room for every label.
_PROBABILITIES = (0.5, 0.1, 0.9, 0.01, 0.99, 0.3, 0.7, 0.05, 0.95, 0.2, 0.8, 0.4, 0.6)


def nomogram(
    found: "Nomogram", renamed: Callable[[str], Text] = str, risk: Text = "", title: Text = ""
) -> Rulers:
    """Draw the points, each predictor, the total, the linear predictor and each probability."""
    totals = found._totals(14)
    first, last = found.linear_at_zero + totals[[0, -1]] / found.points_per_unit
    linear = round_values(first, last, 12)
    rulers = [_even(Message("Points (0–100)"), np.arange(0.0, SCALE + 1, 10), 4, above=True)]
    for name in found.points:
        rulers += _predictor(found, name, renamed(name))
    rulers.append(_even(Message("Total points"), totals, 5 if f"{totals[1]:e}"[0] != "2" else 4))
    marks = _marks((linear - first) / (last - first), linear.tolist())
    rulers.append(Ruler(Message("Linear predictor"), marks))
    rulers += (_probability(scale, first, last, risk) for scale in found._scales)
    return Rulers(tuple(ruler for ruler in rulers if ruler.marks), title)


def _marks(
    places: Sequence[float] | np.ndarray, values: Sequence[object]
) -> tuple[tuple[float, str], ...]:
    return tuple((float(at), value_text(value)) for at, value in zip(places, values, strict=True))


def _even(name: Text, values: np.ndarray, divisions: int, above: bool = False) -> Ruler:
    minor = np.linspace(0, 1, (len(values) - 1) * divisions + 1)
    return Ruler(name, _marks(values / values[-1], values.tolist()), tuple(minor), above)


def _predictor(found: "Nomogram", name: str, shown: Text) -> Iterator[Ruler]:
    """Give one ruler, or one for each stretch in which a spline only rises or only falls."""
    points = found.points[name]
    if choices_of(found._codings[name]) or len(points) == 2:
        places = [each / SCALE for each in points.values()]
        yield Ruler(shown, _marks(places, list(points)), every_label=True)
        return
    turns = found._turns(name)
    for low, high in pairwise(turns):
        # A turning point is no round number, so it ends its rulers with three digits.
        ends = [end if end in points else float(f"{end:.3g}") for end in (low, high)]
        values = [*ends, *(value for value in points if low < value < high and value not in ends)]
        yield Ruler(shown, _marks(found._points(name, values) / SCALE, values))


def _probability(scale: "RiskScale", first: float, last: float, risk: Text) -> Ruler:
    shown = np.array(_PROBABILITIES)
    places = (scale.linear(shown if scale.horizon is None else 1 - shown) - first) / (last - first)
    inside = (places >= 0) & (places <= 1)
    if inside.sum() < 3:  # the model's risks are all small, or all alike
        ends = scale.risk([first, last])
        low, high = sorted(ends if scale.horizon is None else 1 - ends)
        shown = round_values(low, high, 8)
        shown = shown[(shown > 0) & (shown < 1)]
        linear = scale.linear(shown if scale.horizon is None else 1 - shown)
        places, inside = (linear - first) / (last - first), np.ones(len(shown), bool)
    name = risk or Message("Risk")
    if scale.horizon is not None:
        name = Message("Survival at {horizon}", horizon=scale.horizon)
    return Ruler(name, _marks(places[inside], shown[inside].tolist()))


def stacked(panels: Sequence[Rulers]) -> Chart:
    return panels[0] if len(panels) == 1 else Grid(tuple(panels), columns=1)


def _of_items(items: Sequence[PlotItem]) -> Chart:
    return stacked([nomogram(each.subject, title=each.name if items[1:] else "") for each in items])


CHARTS = {"nomogram": _of_items}
