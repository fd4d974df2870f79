"""The bootstrap. A replicate gives new weights to the same ranking, so nothing is sorted again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from rocwise.i18n import N_
from rocwise.ranking.cells import Cells
from rocwise.ranking.progress import each_with_progress
from rocwise.ranking.source import COUNTS, Need, Source
from rocwise.ranking.threads import spans
from rocwise.results.arrays import Array
from rocwise.validation.options import check_whole

T = TypeVar("T")

MOST_REPLICATES = 10_000_000
_BATCH_VALUES = 1 << 17  # values per array of a batch, so that a batch stays in cache


@dataclass(frozen=True, slots=True)
class Bootstrap:
    """How many replicates to draw, and the seed that decides all of them."""

    replicates: int = 2000
    seed: int = 0

    def __post_init__(self) -> None:
        check_whole("seed", self.seed, 0)
        check_whole("replicates", self.replicates, 2, MOST_REPLICATES)

    def run(self, batch: Callable[["np.random.Generator", int], Array], width: int) -> Array:
        """Call ``batch(generator, size)`` until there are enough replicates, and stack them.

        ``width`` is the number of values that one replicate holds. Batches depend on it alone
        and each has its own stream, so the number of threads changes no digit.
        """

        def run_batch(span: slice) -> Array:
            generator = np.random.Generator(np.random.SFC64([self.seed, span.start]))
            return np.array(batch(generator, span.stop - span.start))

        batches = spans(self.replicates, min(500, max(1, _BATCH_VALUES // width)))
        return np.concatenate(each_with_progress(run_batch, batches, N_("Resampling")))


def resample(
    sources: Sequence[Source],
    work: Callable[..., Array],
    bootstrap: Bootstrap,
    *,
    stratified: bool = True,
    need: Need = COUNTS,
) -> Array:
    """Give ``work(*tallies)`` for each replicate of sources that share their rows.

    Each tally holds a batch of replicates along its first axis, and so must the result. Subjects
    are drawn within each class if ``stratified``, and whole clusters if there are any. A
    replicate that lacks a class is drawn again.
    """
    cells = Cells(sources, need, stratified)
    return bootstrap.run(
        lambda generator, size: work(*cells.replicates(generator, size)),
        cells.prepare(bootstrap.replicates),
    )
