"""The cut-offs of a Curve."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rocwise.points.base import CurveBase

if TYPE_CHECKING:
    from rocwise.measures.cutoffs.grey_zone import GreyZone
    from rocwise.measures.cutoffs.result import Cutoff


class CutoffMethods(CurveBase):
    __slots__ = ()

    def cutoff(
        self,
        criterion: str | Callable[..., Any] | None = None,
        *,
        threshold: Any = None,
        sensitivity: float | None = None,
        specificity: float | None = None,
        fpr: float | None = None,
        ppv: float | None = None,
        npv: float | None = None,
        cost: float | None = None,
        prevalence: float | None = None,
        beta: float = 1,
        ci: str | None = "auto",
        level: float = 0.95,
        replicates: int = 2000,
        seed: int = 0,
    ) -> "Cutoff":
        """Choose a cut-off, or measure a given one. With no argument it is Youden's.

        Optima are compared in exact arithmetic. Those that tie are all in ``ties``, and the most
        sensitive is returned.

        Parameters
        ----------
        criterion
            ``"youden"`` maximises sensitivity + specificity, and ``"product"`` their product.
            ``"top-left"`` is the point closest to the perfect one, and ``"equal"`` the one where
            the two rates differ least. ``"accuracy"``, ``"f_score"``, ``"g_score"``, ``"kappa"``
            and ``"mcc"`` maximise that rate, and ``"cost"`` minimises ``cost * fn + fp``. A
            function of the arrays ``tp, fp, tn, fn`` is maximised.
        threshold
            A score, a rating, or a Cutoff from other data. Scores equal to it are positive.
        sensitivity, specificity, fpr, ppv, npv
            The best real point with at least this rate (at most, for ``fpr``). PPV is precision.
        cost, prevalence
            What a missed case costs relative to a false alarm, and the prevalence to choose for.
            ``"youden"`` and ``"top-left"`` then weight specificity by
            ``(1 - prevalence) / (cost * prevalence)``; the defaults are 1 and 0.5.
        beta
            How many times more recall matters than precision, in the F-score.
        ci
            By default, Wilson's and delta-method intervals at a given threshold. At a chosen one
            the choice is resampled too, when an interval is first used: over 5,000 rows in a
            large-sample form, unless ``"bootstrap"`` asks for the rows. ``"exact"`` makes the
            fixed-threshold intervals Clopper-Pearson's and Fisher's. ``None`` gives none.

        References
        ----------
        Youden (1950). Cancer 3, 32-35.
        Perkins and Schisterman (2006). American Journal of Epidemiology 163, 670-675.

        Examples
        --------
        >>> import rocwise as rw
        >>> curve = rw.roc([0, 0, 0, 1, 0, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8, 9])
        >>> best = curve.cutoff("youden")
        >>> best.text, best.observed, best.sensitivity.value
        ('≥ 6.5', 7, 0.75)
        >>> curve.cutoff(threshold=4).specificity
        Specificity 0.600 (95% CI 0.231 to 0.882, Wilson)
        """
        from rocwise.inference.bootstrap import Bootstrap
        from rocwise.measures.cutoffs.selection import Request

        floors = {"sensitivity": sensitivity, "specificity": specificity, "fpr": fpr}
        ways = {"criterion": criterion, "threshold": threshold, **floors, "ppv": ppv, "npv": npv}
        request = Request(self, beta, ci, level, Bootstrap(replicates, seed))
        return request.answer(ways, {"cost": cost, "prevalence": prevalence})

    def grey_zone(
        self, *, sensitivity: float = 0.95, specificity: float = 0.95, **options: Any
    ) -> "GreyZone":
        """Give a cut-off to rule out at this sensitivity, and one to rule in at this specificity.

        ``options`` are those of `cutoff`.

        References
        ----------
        Coste and Pouchot (2003). International Journal of Epidemiology 32, 304-313.

        Examples
        --------
        >>> import rocwise as rw
        >>> zone = rw.roc([0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]).grey_zone()
        >>> zone.rule_out.text, zone.rule_in.text, zone.share
        ('≥ 3.5', '≥ 5.5', 0.25)
        """
        from rocwise.measures.cutoffs.grey_zone import GreyZone

        rule_out = self.cutoff(sensitivity=sensitivity, **options)
        return GreyZone(rule_out, self.cutoff(specificity=specificity, **options))
