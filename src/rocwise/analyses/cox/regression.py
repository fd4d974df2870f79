"""The intervals and tests of a Cox regression."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rocwise.analyses.cox.references import LIN_1989
from rocwise.analyses.kaplan_meier.hazard_ratio import ROBUST_WALD, WALD
from rocwise.analyses.survival.follow_up import FollowUp
from rocwise.i18n import N_
from rocwise.inference.intervals import critical, joint_p_value, p_value
from rocwise.inference.regression.cox import CoxFit, PartialLikelihood, fit_cox
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution
from rocwise.results.comparison import Test
from rocwise.results.estimate import Interval
from rocwise.results.method import Method

_ROBUST_TEST = Method("Wald test with a robust variance", cites=[LIN_1989])


class CoxRegression:
    """A fit of the event's hazard to some ``terms``, which have a row each.

    With weights or clusters the variance is the sandwich of Lin and Wei (1989), and tests are
    Wald's. With clusters both are referred to Student's t.
    """

    def __init__(self, follow_up: FollowUp, terms: Floats, fit: CoxFit | None = None) -> None:
        self.follow_up, self.terms, subjects = follow_up, terms, follow_up.subjects
        self._rows = follow_up.time, subjects.truth, terms, follow_up.total_weight, subjects.count
        self.fit = fit or fit_cox(*self._rows)
        self.is_simple = subjects.weight is None and subjects.cluster is None
        clusters = subjects.sizes.clusters
        self._df = math.inf if clusters is None else clusters - 1

    @cached_property
    def likelihood(self) -> PartialLikelihood:
        return PartialLikelihood(*self._rows)

    @cached_property
    def covariance(self) -> Floats:
        if self.is_simple:
            return self.fit.covariance
        units = np.stack([self.follow_up.units(row) for row in self.fit.influence])
        return np.einsum("pu,qu->pq", units, units)

    def interval(self, contrast: Floats, level: float) -> tuple[Interval, float]:
        """Give Wald's interval and p-value for a weighted sum of the coefficients."""
        value = float(contrast @ self.fit.coefficients)
        se = math.sqrt(contrast @ self.covariance @ contrast)
        margin, method = (
            critical(level, self._df) * se,
            WALD if self.is_simple else ROBUST_WALD,
        )
        return Interval(value - margin, value + margin, se, method), p_value(
            value / se, df=self._df
        )

    def test(self, dropped: Sequence[int]) -> Test:
        """Test that the terms at these places have no effect."""
        places, df = list(dropped), len(dropped)
        if self.is_simple:
            rest = np.delete(self.terms, places, axis=0)
            smaller = (
                CoxRegression(self.follow_up, rest).fit
                if len(rest)
                else self.likelihood(np.zeros(df))
            )
            statistic = max(0.0, 2 * (self.fit.log_likelihood - smaller.log_likelihood))
            method = Method("likelihood-ratio test", prose=N_("the likelihood-ratio test"))
        elif df > self._df:
            why = Caution("few-clusters", "There are too few clusters to test so many terms.")
            return Test(test=_ROBUST_TEST, cautions=(why,))
        else:
            own, block = self.fit.coefficients[places], self.covariance[np.ix_(places, places)]
            statistic, method = float(own @ np.linalg.pinv(block) @ own), _ROBUST_TEST
        p = joint_p_value(statistic, df, self._df)
        return Test(test=method, statistic=statistic, df=df, p_value=p)
