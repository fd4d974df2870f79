"""Average precision, and the two areas under an interpolated precision-recall curve."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from rocwise.i18n import N_
from rocwise.inference.statistic import Statistic
from rocwise.inference.tail_sums import TailSums
from rocwise.ranking.source import Influence, Source
from rocwise.ranking.tally import Tally, dot
from rocwise.results.arrays import Floats

NAMES = {
    "step": N_("Average precision"),
    "integral": N_("PR area (integral)"),
    "davis-goadrich": N_("PR area (Davis-Goadrich)"),
}

_TINY = 1e-300  # an entry of a replicate may be empty


@dataclass(frozen=True)
class PrArea(Statistic):
    """The mean precision over recall, at the sample's prevalence or at another.

    ``"step"`` gives every positive the precision at its own score, ties included. The other two
    let the counts grow in proportion through a tie, continuously or one positive at a time.
    """

    method: str = "step"
    prevalence: float | None = None

    def __post_init__(self) -> None:
        vars(self).update(name=NAMES[self.method], stratified=self.prevalence is not None)

    def part(self, block: Tally) -> Any:
        area = {"step": _step, "integral": _integral, "davis-goadrich": _trapezoids}[self.method]
        return area(self._restated(block)) / block.positives

    def value(self, source: Source) -> float:
        return min(1.0, super().value(source))

    def influence(self, source: Source, value: float) -> Influence:
        return partial(self._influence, value, TailSums(source, self._above))

    def _factor(self, block: Tally) -> Any:
        """Give what each negative must weigh for the prevalence to be the one asked for."""
        assert self.prevalence is not None
        return block.positives / block.negatives * (1 / self.prevalence - 1)

    def _restated(self, block: Tally) -> Tally:
        if self.prevalence is None:
            return block
        return replace(block, fp=block.fp * np.expand_dims(self._factor(block), -1))

    def _slopes(self, block: Tally) -> tuple[Floats, Floats, Floats]:
        """Give the slopes of each entry's area by the two classes above it, and by its own."""
        slopes = _step_slopes if self.method == "step" else _integral_slopes
        block = self._restated(block)
        gain, loss, by_positive, by_negative = slopes(block)
        above = [gain, loss]
        if self.prevalence is not None:  # also by the weight of all the negatives at once
            above.append(loss * block.fp[:-1] + by_negative * block.neg)
        return np.stack(above), by_positive, by_negative

    def _above(self, block: Tally) -> Floats:
        return self._slopes(block)[0]

    def _influence(self, value: float, tail_sums: TailSums, block: Tally) -> tuple[Floats, Floats]:
        above, by_positive, by_negative = self._slopes(block)
        below, m = tail_sums.after(block, above), block.positives
        as_positive, as_negative = by_positive + below[0] - value, by_negative + below[1]
        if self.prevalence is not None:
            as_positive += tail_sums.totals[2] / m
            as_negative = as_negative * self._factor(block) - tail_sums.totals[2] / block.negatives
        return as_positive / m, as_negative / m


AVERAGE_PRECISION = PrArea()


def _precision(block: Tally) -> tuple[Floats, Floats]:
    called = np.add(block.tp[..., 1:], block.fp[..., 1:], dtype=float)
    called += _TINY
    return block.tp[..., 1:] / called, called


def _step(block: Tally) -> Any:
    return dot(block.pos, _precision(block)[0])


def _step_slopes(block: Tally) -> tuple[Floats, ...]:
    precision, called = _precision(block)
    rate = block.pos / called
    gain, loss = rate * (1 - precision), -rate * precision
    return gain, loss, precision + gain, loss


def _through_ties(block: Tally) -> tuple[Floats, Floats, Floats, Floats]:
    """Describe the precision within each entry as ``rate + lead / called``.

    Also give the entry's size, and the number called before it (1 at the top, where lead is 0).
    """
    tp, fp = block.tp[..., :-1], block.fp[..., :-1]
    size = block.pos + block.neg + _TINY
    rate, before = block.pos / size, tp + fp
    return rate, tp - rate * before, size, np.where(before > 0, before, 1.0)


def _integral(block: Tally) -> Any:
    """Keilwagen, Grosse and Grau (2014), PLoS ONE 9, e92209."""
    rate, lead, size, before = _through_ties(block)
    return dot(rate, block.pos + lead * np.log1p(size / before))


def _integral_slopes(block: Tally) -> tuple[Floats, ...]:
    rate, lead, size, before = _through_ties(block)
    log, called = np.log1p(size / before), block.tp[1:] + block.fp[1:]
    mean, at_end = (block.pos + lead * log) / size, lead / called
    bend, rest = at_end - lead / before, 1 - rate
    return (
        rate * (rest * log + bend),
        rate * (bend - rate * log),
        rest * mean + rate * (1 + at_end - (block.fp[:-1] + lead) * log / size),
        rate * (at_end - mean + (block.tp[:-1] - lead) * log / size),
    )


def _trapezoids(block: Tally) -> Any:
    """Davis and Goadrich (2006), International Conference on Machine Learning 23, 233-240."""
    from scipy.special import digamma

    rate, lead, size, before = _through_ties(block)
    positives = np.maximum(block.pos, 1)
    start = before * positives / size.clip(1e-100)  # in steps of one positive with its negatives
    inner = rate * (digamma(start + positives) - digamma(start + 1))
    ends = (1 / before + 1 / (before + size)) / 2
    return dot(block.pos, rate) + dot(lead * (block.pos > 0), inner + ends)
