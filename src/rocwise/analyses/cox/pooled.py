"""A Cox regression pooled over imputations."""

from collections.abc import Sequence

import numpy as np

from rocwise.analyses.cox.hazards import Hazard, Hazards, fit_hazards
from rocwise.analyses.cox.regression import CoxRegression
from rocwise.analyses.imputation.pooling import Pooled
from rocwise.analyses.survival.follow_up import FollowUp
from rocwise.results.arrays import Floats
from rocwise.results.comparison import Test
from rocwise.results.estimate import Interval


class PooledCox(CoxRegression):
    """The fits to several ``completed`` sets of terms, as one. Its ``terms`` have no gaps."""

    def __init__(self, follow_up: FollowUp, terms: Floats, completed: Sequence[Floats]) -> None:
        self.each = [CoxRegression(follow_up, own) for own in completed]
        estimates = [model.fit.coefficients for model in self.each]
        df = max(1, int(follow_up.subjects.truth.sum()) - len(terms))
        self.pooled = Pooled.of(estimates, [model.covariance for model in self.each], df)
        mean = float(np.mean([model.fit.log_likelihood for model in self.each]))
        fit = self.each[0].fit._replace(coefficients=self.pooled.mean, log_likelihood=mean)
        super().__init__(follow_up, terms, fit)
        self.covariance = self.pooled.covariance

    def interval(self, contrast: Floats, level: float) -> tuple[Interval, float]:
        return self.pooled.interval(contrast, level)

    def test(self, dropped: Sequence[int]) -> Test:
        return self.pooled.test(dropped)

    def hazards(self, efron: bool) -> Hazards:
        """Average the coefficients and the logarithms of the baseline hazards."""
        fits = (fit_hazards(self.follow_up, model.terms, efron=efron)[0] for model in self.each)
        events, rivals = zip(*fits, strict=True)
        return Hazards(_mean(events), rivals[0] and _mean(rivals))


def _mean(hazards: Sequence[Hazard]) -> Hazard:
    return hazards[0]._replace(
        coefficients=np.mean([each.coefficients for each in hazards], axis=0),
        cumulative=np.exp(np.log([each.cumulative for each in hazards]).mean(axis=0)),
    )
