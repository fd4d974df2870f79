"""The program that `background` starts: it compiles one kernel, and those usually wanted with it.

A job stops at its first missing kernel. Without a rehearsal of the rest, a script would have to
run once for each of them.
"""

import pickle
import sys
from importlib import import_module
from pathlib import Path

import numpy as np

from rocwise.ranking import columns, jit_policy, wins
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.bucket_sort import prepare
from rocwise.ranking.buckets import Buckets
from rocwise.ranking.cells import Cells
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import COUNTS

_STEPS = np.arange(4096)
_TRUTH, _SHUFFLED, _FLOATS = _STEPS % 3 == 0, _STEPS * 7.0 % 4096, (np.float64, np.float32)


def _ranking() -> None:
    """Rank shuffled, sorted and tied scores of both float types, with and without their rows."""
    for dtype in _FLOATS:
        for score in (_SHUFFLED, _STEPS, _STEPS % 5):
            source = ArraySource(Rows(_TRUTH, score.astype(dtype)))
            source.map(len)
            source.locate()
            if isinstance(buckets := prepare(source.rows, False, False), Buckets):
                buckets.doubled_wins()


def _bootstrap() -> None:
    cells = Cells([ArraySource(Rows(_TRUTH[:8], _SHUFFLED[:8]))], COUNTS, True)
    cells.prepare(2)
    [batch] = cells.replicates(np.random.Generator(np.random.SFC64(0)), 2)
    wins.doubled_area(batch.tp, batch.fp)


_REHEARSALS = {
    "sort_kernels": _ranking,
    "tally_kernels": _ranking,
    "draw_kernels": _bootstrap,
    "win_kernels": lambda: [wins.doubled_wins(_TRUTH, _SHUFFLED.astype(t), True) for t in _FLOATS],
    "column_kernels": lambda: columns.rank_sums(_SHUFFLED[:, None], _STEPS % 2, 2),
    "count_kernels": lambda: columns.losses(_SHUFFLED, _TRUTH),
}


def main() -> None:
    """Take the marker file and the kernel that was missed from the command line."""
    try:
        (module, name), signature = pickle.loads(bytes.fromhex(sys.argv[2]))
        getattr(import_module(module), name).compile(signature)
        jit_policy.SMALLEST = jit_policy.REPAID_AFTER = 0
        if rehearse := _REHEARSALS.get(module.rpartition(".")[2]):
            rehearse()
    finally:
        Path(sys.argv[1]).unlink(missing_ok=True)
