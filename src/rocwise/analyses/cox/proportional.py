"""The test that hazard ratios stay the same over time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rocwise.analyses.cox.references import GRAMBSCH_1994
from rocwise.analyses.cox.regression import CoxRegression
from rocwise.analyses.survival.follow_up import ProductLimit, sum_after
from rocwise.errors import UndefinedError, UnsupportedError
from rocwise.i18n import N_, _
from rocwise.inference.intervals import joint_p_value
from rocwise.results.arrays import Floats
from rocwise.results.comparison import Test, p_text
from rocwise.results.method import Method

TimeScale = Literal["km", "identity", "log"]

_SCHOENFELD = Method(
    "Schoenfeld residuals",
    cites=[GRAMBSCH_1994],
    prose=N_("the score test on Schoenfeld residuals"),
)


@dataclass(frozen=True, repr=False)
class ProportionalHazards:
    """Tests of a trend in the hazard ratios over time. A small p-value speaks against the model.

    Attributes
    ----------
    predictors : dict of Test
        Of each predictor, with all its terms together.
    test : Test
        Of the whole model.
    """

    predictors: Mapping[str, Test]
    test: Test

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        each = {name: test.to_dict() for name, test in self.predictors.items()}
        return {"predictors": each, "test": self.test.to_dict()}

    def __repr__(self) -> str:
        tests = [*self.predictors.items(), (_("Whole model"), self.test)]
        return "\n".join(f"{name}: {p_text(test.p_value)}" for name, test in tests)


def proportional_hazards(
    model: CoxRegression, places: Mapping[str, Sequence[int]], scale: TimeScale
) -> ProportionalHazards:
    """Give the score test for adding each term times a function of time.

    Grambsch and Therneau (1994), Biometrika 81, 515-526, with the exact information in place of
    their average, as in R's ``cox.zph`` since version 3 of survival.
    """
    if not model.is_simple:
        raise UnsupportedError(
            "The test of proportional hazards does not allow for weights or clusters."
        )
    clock, coefficients = _clock(model, scale), model.fit.coefficients
    score, crossed = model.likelihood.weighted_over_time(coefficients, clock)
    own = model.likelihood.weighted_over_time(coefficients, clock**2)[1]
    variance = own - crossed @ model.fit.covariance @ crossed

    def test(terms: Sequence[int]) -> Test:
        block, part = variance[np.ix_(terms, terms)], score[list(terms)]
        if np.linalg.eigvalsh(block)[0] <= 1e-12 * own.max():
            return Test(test=_SCHOENFELD)  # such as a level whose events all share one time
        statistic, df = float(part @ np.linalg.solve(block, part)), len(terms)
        p_value = joint_p_value(statistic, df)
        return Test(test=_SCHOENFELD, statistic=statistic, df=df, p_value=p_value)

    each = {name: test(terms) for name, terms in places.items()}
    return ProportionalHazards(each, test(range(len(score))))


def _clock(model: CoxRegression, scale: TimeScale) -> Floats:
    """Give the function of time at each time of an event, centred."""
    follow_up, times = model.follow_up, model.likelihood.event_times
    if scale == "log" and times[0] == 0:
        raise UndefinedError("An event at time 0 has no logarithm. Use another scale of time.")
    if scale == "km":
        leaving = follow_up.by_time(follow_up.total_weight)
        events = follow_up.by_time(follow_up.total_weight * follow_up.subjects.truth)
        before = ProductLimit(events, sum_after(leaving) + leaving - events).survival[:-1]
        clock = 1 - before[events > 0]
    else:
        clock = np.log(times) if scale == "log" else times
    return clock - clock.mean()
