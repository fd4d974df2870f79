"""Tallying scores that take few distinct values: they are counted, and only the counts sorted."""

import numpy as np

from rocwise.ranking import tally_kernels
from rocwise.ranking.keys import from_bits
from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import Tally, sort_scores
from rocwise.ranking.threads import each, spans
from rocwise.results.arrays import Array

MOST_DISTINCT = 1 << 15


def tally_few(rows: Rows, bits: Array, sample: Array, lower: bool) -> Tally | None:
    """Give the whole tally, or ``None`` if the sorted sample or the rows hold too many scores."""
    edges = np.concatenate([[True], sample[1:] != sample[:-1], [True]]).nonzero()[0]
    repeats = edges[1:] - edges[:-1]
    once, twice = np.count_nonzero(repeats == 1), np.count_nonzero(repeats == 2)
    if once > 8 * twice:  # the rest of the rows look all distinct, as beside a spike at zero
        expected = len(repeats) + once * len(bits) // len(sample)
    else:  # the bias-corrected form of Chao's estimator (1984, Scand J Stat 11:265)
        expected = len(repeats) + once * (once - 1) // (2 * twice + 2)
    if rows.soft or expected > min(MOST_DISTINCT, len(bits) // 16):
        return None
    weight = rows.total_weight
    slot_bits = max(10, int(4 * expected).bit_length())

    def count(chunk: slice) -> tuple[Array, Array] | None:
        found = np.empty(1 << slot_bits, bits.dtype)
        amounts = np.zeros(2 << slot_bits, np.int64 if weight is None else weight.dtype)
        columns = bits[chunk], rows.truth[chunk], None if weight is None else weight[chunk]
        if not tally_kernels.count_distinct(*columns, np.uint64(slot_bits), found, amounts):
            return None
        used = np.flatnonzero(amounts[::2] + amounts[1::2] > 0)
        return found.take(used), amounts.reshape(-1, 2).take(used, axis=0)

    # The chunks depend on the length alone, so threads do not change how weights are added.
    counted = each(
        count, spans(len(bits), max(-(-len(bits) // 16), min(1 << 20, -(-len(bits) // 2))))
    )
    tables = [table for table in counted if table is not None]
    if len(tables) < len(counted):
        return None
    distinct, sums = (np.concatenate(part) for part in zip(*tables, strict=True))
    scores = from_bits(distinct, rows.score.dtype)
    order, ties = sort_scores(scores, lower)
    return Tally.of(np.add.reduceat(sums[order], ties[:-1]).T[::-1], scores[order[ties[:-1]]])
