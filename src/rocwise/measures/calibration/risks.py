"""A Curve whose scores are probabilities: calibration and net benefit."""

from typing import TYPE_CHECKING, Any

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.points.base import CurveBase
from rocwise.ranking.source import CORNERS
from rocwise.ranking.tally import Tally

if TYPE_CHECKING:
    from rocwise.measures.calibration.result import Calibration
    from rocwise.measures.decision.result import NetBenefit


class RiskMethods(CurveBase):
    __slots__ = ()

    @property
    def is_probability(self) -> bool:
        """Whether the scores could be probabilities of being positive: all from 0 to 1."""
        curve = self._as_risk()
        lowest, highest = _score_range(curve)
        return not curve.lower and lowest >= 0 and highest <= 1

    def calibration(
        self, *, bins: int = 10, binning: str = "quantile", level: float = 0.95
    ) -> "Calibration":
        """Compare predicted probabilities with what happened.

        ``slope`` is the coefficient of the log-odds in a logistic regression of the outcome, and
        ``intercept`` is fitted with that slope fixed at 1. Perfect calibration gives 1 and 0.

        Parameters
        ----------
        bins, binning
            The grouped points: ``"quantile"`` groups are of equal size, ``"uniform"`` ones of
            equal width. Tied probabilities stay together, and a group includes its upper edge.

        References
        ----------
        Van Calster and others (2016). Journal of Clinical Epidemiology 74, 167-176.

        Examples
        --------
        >>> import rocwise as rw
        >>> curve = rw.roc([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.6, 0.8, 0.9])
        >>> round(curve.calibration().brier, 3)
        0.158
        """
        from rocwise.measures.calibration.result import Calibration

        return Calibration(self._as_risk(), bins, binning, level)

    def net_benefit(
        self,
        thresholds: Any = None,
        *,
        prevalence: float | None = None,
        harm: float = 0,
        level: float = 0.95,
    ) -> "NetBenefit":
        """Give the decision curve: what treating by the model gains over treating nobody.

        Whoever has a probability of ``t`` or more is treated, and the net benefit is
        ``(tp - fp * t / (1 - t)) / n - harm``.

        Parameters
        ----------
        thresholds
            Risks between 0 and 1 at which treatment becomes worthwhile; by default 0.01 to 0.99.
        prevalence
            That of the population, for case-control data.
        harm
            The harm of the test itself, in true positives per person.

        References
        ----------
        Vickers and Elkin (2006). Medical Decision Making 26, 565-574.

        Examples
        --------
        >>> import rocwise as rw
        >>> curve = rw.roc([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.6, 0.8, 0.9])
        >>> curve.net_benefit([0.25, 0.5]).value.round(3)
        array([0.444, 0.167])
        """
        from rocwise.measures.decision.result import decision_curve

        return decision_curve(self._as_risk(), thresholds, prevalence, harm, level)


def require_probabilities(curve: CurveBase) -> None:
    """Refuse scores that cannot be the probability of being positive."""
    lowest, highest = _score_range(curve)
    if curve.lower and lowest >= 0 and highest <= 1:
        raise InputError(
            "This needs the probability of being positive, but {name} was given with {option}. "
            "If it is the probability of being negative, use 1 minus it. Where events compete, "
            "give the predicted cumulative incidence of this event.",
            name=curve.name,
            option=Option("lower"),
            about="score",
        )
    if lowest < 0 or highest > 1:
        raise InputError(
            "This needs probabilities from 0 to 1, but {name} runs from {lowest:g} to {highest:g}. "
            "Divide percentages by 100, and turn a marker into probabilities with a model.",
            name=curve.name,
            lowest=lowest,
            highest=highest,
            about="score",
        )


def _score_range(curve: CurveBase) -> tuple[float, float]:
    if (rows := curve.source.rows) is not None:
        return float(rows.score.min()), float(rows.score.max())
    ends = [end for both in curve.source.map(_ends, CORNERS) for end in both]
    return min(ends), max(ends)


def _ends(block: Tally) -> tuple[float, float]:
    return float(block.leading[0]), float(block.observed[-1])
