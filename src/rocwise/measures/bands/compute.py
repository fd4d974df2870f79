"""The height of the interpolated curve at fixed rates, and score intervals for it."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rocwise.i18n import N_
from rocwise.inference.intervals import critical
from rocwise.inference.proportion import jeffreys
from rocwise.inference.statistic import Statistic
from rocwise.points.operating_points import pick, tables_at
from rocwise.points.rate_intervals import effective_size
from rocwise.points.rates import sensitivity, specificity, youden
from rocwise.points.segments import ROUNDING, coordinates, passed
from rocwise.points.two_by_two import Table
from rocwise.ranking.source import EVERY_SCORE, Influence, Source
from rocwise.ranking.tally import Tally, reaching
from rocwise.results.arrays import Floats, Ints


@dataclass(frozen=True, slots=True, eq=False)
class Heights:
    """The sensitivity at each false positive rate of ``grid``.

    ``mirrored`` makes it the specificity at each false negative rate. Points are joined by
    straight lines, and a vertical run counts at its best end.
    """

    grid: Floats
    mirrored: bool = False

    def part(self, block: Tally) -> Floats:
        """Give a block's part of each height, in a row for each replicate."""
        return np.divide(*self._rise(block))

    def of(self, source: Source) -> Floats:
        # Counts are summed before they are divided, so that a full height is exactly 1.
        rises, totals = zip(*source.map(self._rise), strict=True)
        return np.minimum(sum(rises) / totals[0], 1)

    def _rise(self, block: Tally) -> tuple[Floats, Any]:
        block = self.turned(block)
        x, y = np.atleast_2d(block.fp), np.atleast_2d(block.tp)
        width = np.reshape(block.negatives, (-1, 1))
        wanted = self.grid * width
        reach = (wanted + ROUNDING * width).astype(x.dtype)
        after = np.array([row.searchsorted(at, "right") for row, at in zip(x, reach, strict=True)])
        rows = np.arange(len(x))[:, None]
        low, high = (rows, np.maximum(after - 1, 0)), (rows, np.minimum(after, len(block)))
        run = x[high] - x[low]
        along = np.maximum(wanted - x[low], 0) / (run + (run == 0))
        rise = np.where(self.grid < 0, 0, y[low] - y[:, :1] + along * (y[high] - y[low]))
        return rise.reshape(*block.tp.shape[:-1], -1), np.expand_dims(block.positives, -1)

    def turned(self, block: Tally) -> Tally:
        """Exchange the classes and reverse the order, if mirrored."""
        if not self.mirrored:
            return block
        tp, fp = (
            np.expand_dims(total, -1) - reached[..., ::-1]
            for total, reached in ((block.negatives, block.fp), (block.positives, block.tp))
        )
        return Tally(tp, fp, block.negatives, block.positives)

    def around(self, source: Source, n: Any, z: float) -> Floats:
        """Give the heights where a sample of ``n`` may put the threshold of each true rate.

        That is ``z`` binomial standard errors to either side, with the skewness allowed for
        (Cornish and Fisher), less half a subject since a step of the curve counts at its top.
        """
        rate = self.grid
        margin = z * np.sqrt(rate * (1 - rate) / n)
        skew = (z * z - 1) * (1 - 2 * rate) / (6 * n)
        below = np.minimum(rate - margin + np.minimum(skew, margin) - 0.5 / n, rate)
        above = np.maximum(rate + margin + skew - 0.5 / n, rate)
        return Heights(np.concatenate([below, above]), self.mirrored).of(source).reshape(2, -1)

    def entries(self, block: Tally) -> Ints:
        """Choose, for each rate, the entry in which the curve reaches it."""
        reached, total = (
            (block.tp, block.positives) if self.mirrored else (block.fp, block.negatives)
        )
        wanted = ((1 - self.grid[::-1] if self.mirrored else self.grid) * total).clip(1e-300)
        return reaching(reached, wanted)


def score_limits(
    source: Source,
    heights: Heights,
    values: Floats,
    level: float,
    z: float,
    simultaneous: bool = False,
) -> tuple[Floats, Floats]:
    """Give limits for the heights of a rising grid that are ``z`` standard errors away.

    A height errs through its own class, by Jeffreys's margin, and through the threshold that the
    other class sets, by the rise of the curve over that class's margin. The two are added in
    quadrature (Zou and Donner 2008, Statistics in Medicine 27, 1693-1702), which needs no
    estimate of the curve's slope.
    """
    own, other, correlation = _design(source, heights, level)
    if simultaneous:
        # Among so many rates, a few clusters give some a correlation near -1 by chance, and the
        # two margins would cancel there.
        correlation = np.maximum(correlation, 0)
    limits = []
    moved = heights.around(source, other, z)
    for side, fixed, shifted in zip((-1, 1), jeffreys(values, own, z), moved, strict=True):
        a, b = fixed - values, shifted - values
        limits.append(values + side * np.sqrt(a * a + b * b + 2 * correlation * a * b))
    low, high = np.clip(limits, 0, 1)
    return np.where(heights.grid == 1, values, low), high


def _design(source: Source, heights: Heights, level: float) -> Any:
    """Give the effective sizes of a height's class and of the other, and their correlation."""
    sizes, order = source.sizes, slice(None, None, -1 if heights.mirrored else 1)
    if not source.weighted and sizes.clusters is None:
        return *[sizes.n_positive, sizes.n_negative][order], 0.0
    points = pick(source, heights.entries, EVERY_SCORE).take(slice(1, None))
    tables = tables_at(source, points, EVERY_SCORE)[order]
    found = np.array([_sizes(table, level) for table in tables])
    return *found[:, :2].T[order], found[:, 2]


def _sizes(table: Table, level: float) -> list[float]:
    sizes = [effective_size(table, name, level)[0] for name in ("sensitivity", "specificity")]
    formulas = sensitivity, specificity, youden
    a, b, both = (table.standard_error(table.gradient(formula)).se or 0 for formula in formulas)
    correlation = (both**2 - a**2 - b**2) / (2 * a * b) if min(a, b) > 1e-12 else 0.0
    return [*sizes, min(max(correlation, -0.999), 1)]


def simultaneous_critical(grid: Floats, n: float, level: float) -> float:
    """Give the value that a standardised Brownian bridge stays within at every rate of the grid.

    It is the approximation of Miller and Siegmund (1982), Biometrics 38, 1011-1016, over the
    rates that ``n`` subjects can tell apart. Each step of the grid is discounted for the
    crossings that it passes over (Siegmund and Yakir 2007, The Statistics of Gene Mapping).
    """
    from scipy.optimize import brentq
    from scipy.special import logit, ndtr

    steps = np.diff(logit(np.unique(grid.clip(0.5 / n, 1 - 0.5 / n))))

    def density(x: Any) -> Any:
        return np.exp(-x * x / 2) / math.sqrt(2 * math.pi)

    def excess(z: float) -> float:
        half = z * np.sqrt(steps) / 2
        seen = (ndtr(half) - 0.5) / half / (half * ndtr(half) + density(half))
        return 2 * ndtr(-z) + z * density(z) * (steps * seen).sum() - (1 - level)

    return brentq(excess, critical(level) / 2, 40)


class AtRate(Statistic):
    """The sensitivity at a ``fixed="specificity"``, or the reverse, on the interpolated curve."""

    def __init__(self, fixed: str, rate: float) -> None:
        mirrored = fixed == "sensitivity"
        self.heights = Heights(np.array([1.0 - rate]), mirrored)
        self.name = N_("Interpolated specificity") if mirrored else N_("Interpolated sensitivity")

    def part(self, block: Tally) -> Any:
        return self.heights.part(block)[..., 0]

    def value(self, source: Source) -> float:
        return self.heights.of(source).item()

    def influence(self, source: Source, value: float) -> Influence:
        # A staircase has no slope, so it is taken over two standard errors on either side.
        rate, mirrored, sizes = self.heights.grid.item(), self.heights.mirrored, source.sizes
        n = sizes.effective_positive if mirrored else sizes.effective_negative
        reach = 2 * math.sqrt(rate * (1 - rate) / n) + 1 / n
        ends = np.clip([rate - reach, rate + reach], 0, 1)
        slope = np.diff(Heights(ends, mirrored).of(source)) / np.diff(ends)
        # A flat run that holds the rate counts as one, however the source has cut it up.
        starts, stops = zip(*source.map(partial(self._flat_run, value)), strict=True)
        fraction = passed(np.array([min(starts), max(stops)]), rate).item()
        return partial(self._influence, value, slope.item(), fraction)

    def _flat_run(self, value: float, block: Tally) -> tuple[float, float]:
        x, y = coordinates(self.heights.turned(block))
        run, rate = x[abs(y - value) < ROUNDING], self.heights.grid.item()
        return run.min(initial=rate), run.max(initial=rate)

    def _influence(
        self, value: float, slope: float, fraction: float, block: Tally
    ) -> tuple[Floats, Floats]:
        rate, turned = self.heights.grid.item(), self.heights.turned(block)
        x, y = coordinates(turned)
        called, level = passed(x, rate + ROUNDING), abs(y - value) < ROUNDING
        called[level[1:] & level[:-1]] = fraction
        own, other = (called - value) / turned.positives, slope * (rate - called) / turned.negatives
        return (other[::-1], own[::-1]) if self.heights.mirrored else (own, other)
