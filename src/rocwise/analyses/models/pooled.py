"""A logistic regression pooled over imputations."""

from collections.abc import Sequence

import numpy as np

from rocwise.analyses.imputation.pooling import Pooled
from rocwise.analyses.models.logistic import Regression
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Floats
from rocwise.results.comparison import Test
from rocwise.results.estimate import Interval


class PooledRegression(Regression):
    """The fits to several ``completed`` designs, as one. Its own ``design`` has the gaps filled."""

    def __init__(self, design: Floats, completed: Sequence[Floats], rows: Rows) -> None:
        self.design, self.rows = design, rows
        first = Regression(completed[0], rows)
        start = None if first.penalised else first.fit.coefficients
        self.each = [first, *(Regression(own, rows, start) for own in completed[1:])]
        estimates = [model.fit.coefficients for model in self.each]
        df = max(1, len(rows) - len(design))
        self.pooled = Pooled.of(estimates, [model.covariance for model in self.each], df)
        self.fit = first.fit._replace(coefficients=self.pooled.mean)
        self.covariance = self.pooled.covariance
        self.penalised = any(model.penalised for model in self.each)

    @property
    def log_likelihood(self) -> float:
        return float(np.mean([model.log_likelihood for model in self.each]))

    def interval(self, contrast: Floats, level: float) -> tuple[Interval, float | None]:
        return self.pooled.interval(contrast, level)

    def test(self, dropped: Sequence[int]) -> Test:
        return self.pooled.test(dropped)
