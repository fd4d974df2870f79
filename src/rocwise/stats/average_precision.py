"""Average precision: the step area under the precision-recall curve."""

from functools import partial
from typing import Any

import numpy as np

from rocwise.i18n import N_
from rocwise.ranking.source import Influence, Source
from rocwise.ranking.tally import Tally, dot
from rocwise.results.arrays import Floats
from rocwise.stats.statistic import Statistic

_TINY = np.finfo(float).tiny  # a replicate may call nobody positive at its first entries


class AveragePrecision(Statistic):
    """The mean over the positives of the precision at their own score, ties included."""

    name = N_("Average precision")
    stratified = False

    def part(self, block: Tally) -> Any:
        return dot(block.pos, _precision(block)[0]) / block.positives

    def value(self, source: Source) -> float:
        return min(1.0, super().value(source))

    def influence(self, source: Source, value: float) -> Influence:
        # A row moves the precision of every positive at or below it, so a block needs the sums
        # from its top to the end of the ranking. They are looked up by the positives above it.
        tops, sums = zip(*source.map(_block_sums), strict=True)
        to_end = np.cumsum(sums[::-1], axis=0)[::-1]
        return partial(_influence, value, dict(zip(tops, to_end, strict=True)))


AVERAGE_PRECISION = AveragePrecision()


def _precision(block: Tally) -> tuple[Floats, Floats]:
    called = np.add(block.tp[..., 1:], block.fp[..., 1:], dtype=float)
    called += _TINY
    return block.tp[..., 1:] / called, called


def _slopes(block: Tally) -> tuple[Floats, Floats]:
    """Give the precision, and each entry's gain per positive and loss per negative above it."""
    precision, called = _precision(block)
    share = block.pos / called
    return precision, np.stack([share * (1 - precision), share * precision])


def _block_sums(block: Tally) -> tuple[float, Floats]:
    return block.tp[0].item(), _slopes(block)[1].sum(axis=1)


def _influence(value: float, to_end: dict[float, Floats], block: Tally) -> tuple[Floats, Floats]:
    precision, slopes = _slopes(block)
    gain, loss = to_end[block.tp[0].item()][:, None] - slopes.cumsum(axis=1) + slopes
    return (precision - value + gain) / block.positives, -loss / block.positives
