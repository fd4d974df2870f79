"""The time-dependent AUC at several horizons, as a result."""

from dataclasses import dataclass
from typing import Any, Literal

from rocwise.analyses.survival.time_unit import duration
from rocwise.charts.plottable import Charts, Plottable
from rocwise.io.frames import make_table
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class TimeAuc(Plottable[Literal["time"]]):
    """The time-dependent AUC at each of several times, with pointwise intervals.

    Attributes
    ----------
    times : ndarray
        The horizons.
    aucs : tuple of Estimate
        The AUC at each.
    time_unit : str or None
    """

    name: str
    times: Floats
    aucs: tuple[Estimate, ...]
    cautions: tuple[Caution, ...]
    frame_kind: str
    time_unit: str | None = None

    def points(self) -> Any:
        """List the AUCs with their limits.

        Returns
        -------
        DataFrame
            A row for each time.
        """
        return make_table(self.to_dict(), self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The columns of `points`.
        """
        columns = {"time": self.times.tolist(), "auc": [auc.value for auc in self.aucs]}
        return columns | {k: [getattr(auc, k) for auc in self.aucs] for k in ("low", "high", "se")}

    def __repr__(self) -> str:
        unit = self.time_unit
        times = (duration(at, unit) if unit else f"t = {at:g}" for at in self.times.tolist())
        lines = [f"{at}: {auc}" for at, auc in zip(times, self.aucs, strict=True)]
        return with_cautions("\n".join(lines), self.cautions)

    def _charts(self) -> Charts:
        from rocwise.analyses.survival.charts import TIME_AUC

        return TIME_AUC
