"""Reading a Curve between its points: at one fixed rate, or along a confidence band."""

from typing import TYPE_CHECKING, Any

from rocwise.points.base import CurveBase
from rocwise.results.estimate import Estimate

if TYPE_CHECKING:
    from rocwise.measures.bands.result import Band


class BandMethods(CurveBase):
    __slots__ = ()

    def interpolate(
        self,
        *,
        specificity: float | None = None,
        sensitivity: float | None = None,
        fpr: float | None = None,
        ci: str | None = "score",
        level: float = 0.95,
        replicates: int = 2000,
        seed: int = 0,
    ) -> Estimate:
        """Give the sensitivity at exactly this specificity or false positive rate, or the reverse.

        The points are joined by straight lines, and a vertical or flat run counts at its best
        end. No threshold need give this pair of rates; `cutoff` gives the best one that exists.

        Parameters
        ----------
        ci
            ``"score"`` allows for both classes without resampling, ``"bootstrap"`` is the
            percentile interval that pROC gives, and ``None`` gives none.

        Examples
        --------
        >>> import rocwise as rw
        >>> curve = rw.roc_from_counts([1, 2, 3], positives=[10, 20, 70], negatives=[60, 30, 10])
        >>> round(curve.interpolate(specificity=0.75), 3)
        0.8
        """
        from rocwise.inference.bootstrap import Bootstrap
        from rocwise.measures.bands.result import Interpolation, fixed_rate

        limits = Interpolation(self, ci, level, Bootstrap(replicates, seed))
        return limits.estimate(
            fixed_rate(specificity=specificity, sensitivity=sensitivity, fpr=fpr)
        )

    def band(
        self,
        *,
        fpr: Any = None,
        simultaneous: bool = False,
        ci: str = "score",
        level: float = 0.95,
        replicates: int = 2000,
        seed: int = 0,
    ) -> "Band":
        """Give confidence limits for the sensitivity at each false positive rate.

        Parameters
        ----------
        fpr
            The rates, which are sorted; by default 101 from 0 to 1.
        simultaneous
            Hold the whole true curve with this confidence, rather than each point of it.
        ci, replicates, seed
            As in `interpolate`. The bootstrap band is pointwise only.

        References
        ----------
        Nair (1984). Technometrics 26, 265-275, for bands of equal precision.

        Examples
        --------
        >>> import rocwise as rw
        >>> rw.roc([0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]).band()
        95% pointwise band of score at 101 false positive rates (hybrid score interval)
        """
        from rocwise.inference.bootstrap import Bootstrap
        from rocwise.measures.bands.result import Interpolation, fpr_grid

        limits = Interpolation(self, ci, level, Bootstrap(replicates, seed))
        return limits.band(fpr_grid(fpr), simultaneous)
