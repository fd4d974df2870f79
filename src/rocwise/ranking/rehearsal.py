"""The program that `background` starts: it compiles one kernel, and those usually wanted with it.

A job stops at its first missing kernel. Without a rehearsal of the rest, a script would have to
run once for each of them.
"""

import pickle
import sys
from importlib import import_module
from pathlib import Path

import numpy as np

from rocwise.ranking import jit_policy
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.bucket_sort import prepare
from rocwise.ranking.buckets import Buckets
from rocwise.ranking.cells import Cells
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import COUNTS
from rocwise.ranking.wins import doubled_area, doubled_wins


def main() -> None:
    try:
        (module, name), signature = pickle.loads(bytes.fromhex(sys.argv[2]))
        getattr(import_module(module), name).compile(signature)
        jit_policy.SMALLEST = jit_policy.REPAID_AFTER = 0
        if module.endswith((".sort_kernels", ".tally_kernels")):
            rehearse_ranking()
        if module.endswith(".draw_kernels"):
            rehearse_bootstrap()
        if module.endswith(".win_kernels"):
            for dtype in (np.float64, np.float32):
                doubled_wins(np.arange(2) > 0, np.zeros(2, dtype), compiled=True)
    finally:
        Path(sys.argv[1]).unlink(missing_ok=True)


def rehearse_ranking() -> None:
    """Rank shuffled, sorted and tied scores of both float types, with and without their rows."""
    steps = np.arange(4096)
    for dtype in (np.float64, np.float32):
        for score in (steps * 7 % 4096, steps, steps % 5):
            source = ArraySource(Rows(steps % 3 == 0, score.astype(dtype)))
            source.map(len)
            source.locate()
            if isinstance(buckets := prepare(source.rows, False, False), Buckets):
                buckets.doubled_wins()


def rehearse_bootstrap() -> None:
    cells = Cells([ArraySource(Rows(np.arange(8) % 2 == 0, np.arange(8.0)))], COUNTS, True)
    cells.prepare(2)
    [batch] = cells.replicates(np.random.Generator(np.random.SFC64(0)), 2)
    doubled_area(batch.tp, batch.fp)
