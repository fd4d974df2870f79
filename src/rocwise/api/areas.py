"""The areas of a Curve."""

from rocwise.api.base import CurveBase
from rocwise.i18n import Message, Option
from rocwise.inputs.options import check_choice, check_share
from rocwise.results.caution import Caution
from rocwise.results.estimate import NO_INTERVAL, Estimate, Interval
from rocwise.stats import influence, intervals
from rocwise.stats.auc import AUC, delong_interval
from rocwise.stats.average_precision import AVERAGE_PRECISION


class AreaMethods(CurveBase):
    __slots__ = ()

    def auc(
        self,
        *,
        ci: str | None = "logit",
        level: float = 0.95,
        replicates: int = 2000,
        seed: int = 0,
    ) -> Estimate:
        """Give the area under the ROC curve.

        It is the chance that a random positive outscores a random negative, a tie counting half.

        Parameters
        ----------
        ci
            ``"logit"`` is DeLong's variance on the logit scale, ``"delong"`` the symmetric
            interval that pROC prints, ``"bootstrap"`` the percentile interval, and ``None`` none.
        replicates, seed
            For the bootstrap.

        References
        ----------
        DeLong, DeLong and Clarke-Pearson (1988). Biometrics 44, 837-845.

        Examples
        --------
        >>> import rocwise as rw
        >>> rw.roc([0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]).auc(ci="delong")
        AUC 0.938 (95% CI 0.764 to 1.000, DeLong)
        """
        check_choice("ci", ci, ("logit", "delong", "bootstrap", None))
        check_share("level", level)
        source = self.source
        value = AUC.value(source)

        def interval() -> Interval:
            if ci is None:
                return NO_INTERVAL
            if ci != "bootstrap" or influence.too_few(source.sizes):
                spread = influence.spread(source, AUC.influence(source, value))
                return delong_interval(value, spread, source.sizes, level, ci)
            from rocwise.stats.bootstrap import Bootstrap, resample

            areas = resample([source], AUC.part, Bootstrap(replicates, seed))
            return intervals.percentile(areas, level)

        def cautions() -> tuple[Caution, ...]:
            return self.cautions + ((below_chance(),) if value < 0.5 else ())

        return Estimate(AUC.name, value, interval, level, cautions)

    def pr_auc(self, method: str = "step", *, level: float = 0.95) -> Estimate:
        """Give the area under the precision-recall curve."""
        check_choice("method", method, ("step",))
        source = self.source
        value = AVERAGE_PRECISION.value(source)

        def interval() -> Interval:
            spread = influence.spread(source, AVERAGE_PRECISION.influence(source, value))
            return intervals.logit(value, spread, level, Message("influence, logit scale"))

        return Estimate(AVERAGE_PRECISION.name, value, interval, level, lambda: self.cautions)


def below_chance() -> Caution:
    return Caution(
        "below-chance",
        "The AUC is below 0.5. Check the direction ({lower}) and the positive class ({positive}); "
        "neither is ever changed to fit the data.",
        lower=Option("lower"),
        positive=Option("positive"),
    )
