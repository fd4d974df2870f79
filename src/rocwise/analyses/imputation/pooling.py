"""Rubin's rules: one estimate, interval and test from those of several completed data sets.

Rubin (1987), Multiple Imputation for Nonresponse in Surveys, with the degrees of freedom of Barnard
and Rubin (1999), Biometrika 86, 948-955.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, fdtrc, logit

from rocwise.analyses.imputation.references import LI_1991, RUBIN_1987
from rocwise.i18n import N_
from rocwise.inference import intervals
from rocwise.results.arrays import Floats
from rocwise.results.comparison import Test
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.method import Method

RUBIN = Method("Rubin's rules", cites=[RUBIN_1987], prose=N_("Rubin's rules"))
_WALD = Method("pooled Wald test", cites=[LI_1991], prose=N_("the pooled Wald test"))


class Pooled(NamedTuple):
    """The mean of some vectors of estimates, and its variance within and between imputations.

    ``df`` would be the degrees of freedom if no value were missing.
    """

    mean: Floats
    within: Floats
    between: Floats
    imputations: int
    df: float

    @classmethod
    def of(cls, estimates: Sequence[Floats], covariances: Sequence[Floats], df: float) -> "Pooled":
        m = len(estimates)
        between = np.atleast_2d(np.cov(estimates, rowvar=False)) * (1 + 1 / m)
        return cls(np.mean(estimates, axis=0), np.mean(covariances, axis=0), between, m, df)

    @property
    def covariance(self) -> Floats:
        return self.within + self.between

    def lost(self, contrast: Floats) -> float:
        """Give the proportion of a contrast's variance that is due to the missing values."""
        return float(contrast @ self.between @ contrast / (contrast @ self.covariance @ contrast))

    def interval(self, contrast: Floats, level: float) -> tuple[Interval, float]:
        """Give the interval and p-value of a weighted sum of the estimates."""
        value, se = float(contrast @ self.mean), math.sqrt(contrast @ self.covariance @ contrast)
        df = self._df(self.lost(contrast))
        margin = intervals.critical(level, df) * se
        p_value = intervals.p_value(value / se, df=df)
        return Interval(value - margin, value + margin, se, RUBIN), p_value

    def test(self, places: Sequence[int]) -> Test:
        """Test that some estimates are all zero, by D1 of Li, Raghunathan and Rubin (1991).

        The statistic is on the scale of χ². That of one estimate goes with its interval.
        """
        k, block, values = len(places), np.ix_(places, places), self.mean[list(places)]
        increase = np.trace(np.linalg.solve(self.within[block], self.between[block])) / k
        statistic = float(values @ np.linalg.solve(self.within[block], values) / (1 + increase))
        t, increase = k * (self.imputations - 1), max(increase, 1e-12)
        large_sample = None
        if k > 1 and t > 4:
            large_sample = 4 + (t - 4) * (1 + (1 - 2 / t) / increase) ** 2
        elif k > 1:
            large_sample = t * (1 + 1 / k) * (1 + 1 / increase) ** 2 / 2
        df = self._df(increase / (1 + increase), large_sample)
        p_value = float(fdtrc(k, df, statistic / k))
        return Test(test=_WALD, statistic=statistic, df=k, p_value=p_value)

    def _df(self, lost: float, large_sample: float | None = None) -> float:
        observed = (self.df + 1) / (self.df + 3) * self.df * (1 - lost)
        inverse = lost**2 / (self.imputations - 1) if large_sample is None else 1 / large_sample
        return 1 / (inverse + 1 / observed)


def pooled_area(name: str, areas: Sequence[Estimate], n: int, level: float) -> Estimate:
    """Pool AUCs or concordances on the logit scale. One of 0 or 1 leaves no interval."""
    values = np.array([area.value for area in areas])
    if not all(area.se and 0 < area.value < 1 for area in areas):
        return Estimate(name, values.mean(), level=level)
    errors = np.array([area.se for area in areas]) / (values * (1 - values))
    pooled = Pooled.of(logit(values)[:, None], errors[:, None, None] ** 2, n - 1)
    on_logit, value = pooled.interval(np.ones(1), level)[0], float(expit(pooled.mean[0]))
    low, high = expit(np.array([on_logit.low, on_logit.high])).tolist()
    method = Method("Rubin's rules, logit scale", cites=[RUBIN_1987])
    se = math.sqrt(pooled.covariance.item()) * value * (1 - value)
    return Estimate(name, value, Interval(low, high, se, method), level)
