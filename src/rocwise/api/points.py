"""The points of a Curve, as a table."""

from typing import Any

import numpy as np

from rocwise.api.base import CurveBase
from rocwise.api.frames import make_table
from rocwise.inputs.options import check_whole
from rocwise.results.arrays import Array
from rocwise.stats.points import points
from rocwise.stats.rates import rate

RATE_COLUMNS = ("sensitivity", "specificity", "fpr", "ppv", "npv", "accuracy")


class PointMethods(CurveBase):
    __slots__ = ()

    def points(self, *, most: int | None = None) -> Any:
        """Give a row for each possible cut-off, from nobody positive to everybody.

        ``threshold`` is the midpoint of the gap and ``observed`` the last score called positive.
        With ``most``, a longer curve is thinned to at most that many exact points, evenly on
        linear and logarithmic axes.

        Examples
        --------
        >>> import rocwise as rw
        >>> rw.roc([0, 1, 0, 1], [1, 2, 3, 4]).points().select("threshold", "tp", "fp").rows()
        [(inf, 0, 0), (3.5, 1, 0), (2.5, 1, 1), (1.5, 2, 1), (-inf, 2, 2)]
        """
        return make_table(point_columns(self, most), self.frame_kind)


def point_columns(curve: CurveBase, most: int | None = None) -> dict[str, Array]:
    """Give the columns of `PointMethods.points` as arrays."""
    if most is not None:
        check_whole("most", most, 20)
    found = points(curve.source, curve.reading.words, most)
    tp, fp = found.tp, found.fp
    observed = np.concatenate([found.threshold[:1], found.observed])
    threshold = np.where(np.isnan(found.threshold), observed, found.threshold)
    cells = {"tp": tp, "fp": fp, "tn": fp[-1] - fp, "fn": tp[-1] - tp}
    rates = {name: rate(name, **cells) for name in RATE_COLUMNS}
    return {"threshold": threshold, "observed": observed, **cells, **rates}
