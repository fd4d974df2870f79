"""A stream of small batches, beside keeping them all and ranking them with scors at the end."""

import numpy as np
import scors

import rocwise as rw
from benchmarks.scores import sample
from benchmarks.timing import Row, best, warm

BATCH = 4096


def rows(quick):
    truth, score = sample(10**7)
    batches = [(truth[at : at + BATCH], score[at : at + BATCH]) for at in range(0, 10**7, BATCH)]

    def ours():
        total = rw.Accumulator()
        for batch in batches:
            total.update(*batch)
        return total.curve().auc().value

    def theirs():
        return scors.roc_auc(*map(np.concatenate, zip(*batches, strict=True)))

    (seconds, found), (peer, wanted) = warm(ours), best(theirs, least=3)
    assert abs(found - wanted) < 1e-9
    yield Row(
        "Accumulator, 10⁷ rows in batches of 4,096", seconds, "concatenate, then scors", peer, 8
    )
