"""A bound on the rows that are kept alive by estimates whose intervals nobody has read yet.

An interval is computed when first used, so until then its estimate holds the rows. A value that
is used at once and dropped never pays for an interval. An estimate that is kept while the program
goes on to other rows is completed, and so lets go of its own.
"""

import weakref
from collections import deque
from contextlib import suppress
from typing import TypeVar

from rocwise.ranking.source import Source, TallySource, WithoutRows
from rocwise.results.estimate import Estimate

E = TypeVar("E", bound=Estimate)

FEW_ROWS = 50_000  # small samples may wait until they add up to this
MOST_WAITING = 256

_waiting: deque[tuple[int, weakref.ref[Estimate]]] = deque()
_rows_so_far = _latest = 0


def holding(estimate: E, source: Source) -> E:
    """Note that an estimate holds the rows of a source, and complete those that are due.

    One is due once more rows than its own have come after it. So a loop that assigns each
    estimate to the same variable completes none.
    """
    global _rows_so_far, _latest
    if source.rows is not None:
        rows = len(source.rows.truth)
    elif isinstance(source, WithoutRows):
        rows = source.sizes.n
    elif isinstance(source, TallySource):
        rows = sum(map(len, source.blocks))
    else:  # the rows are not in memory, and an interval would cost a pass over them
        return estimate
    if id(source) != _latest:
        _rows_so_far, _latest = _rows_so_far + rows, id(source)
    _waiting.append((_rows_so_far + max(rows, FEW_ROWS), weakref.ref(estimate)))
    try:
        while len(_waiting) > MOST_WAITING or _waiting[0][0] < _rows_so_far:
            if (kept := _waiting.popleft()[1]()) is not None:
                with suppress(Exception):  # it fails again when it is read, where that belongs
                    kept.complete()
    except IndexError:  # another thread has taken the last
        pass
    return estimate
