"""The candidates for a model, and what one step of selection makes of them."""

from typing import NamedTuple

import numpy as np

from rocwise.inference.regression.families import Family
from rocwise.results.arrays import Bools, Floats, Ints


class Candidates(NamedTuple):
    """Predictors to choose among, with a column of ``design`` for each subject.

    ``owner`` gives the predictor of each row of the design after the intercept. ``unit`` numbers
    the subjects at random, and copies of one subject alike. ``observed`` is the proportion of each
    predictor that was not imputed.
    """

    family: Family
    design: Floats
    owner: Ints
    unit: Ints
    observed: Floats

    @property
    def df(self) -> Ints:
        """The number of terms of each predictor."""
        return np.bincount(self.owner)

    def free(self, kept: Bools) -> Bools:
        """Mark the coefficients of the models that hold the predictors ``kept``."""
        return self.family.free(kept[:, self.owner])

    def rows(self, predictor: int) -> Ints:
        """Give a predictor's rows of the design."""
        return 1 + np.flatnonzero(self.owner == predictor)


class Path(NamedTuple):
    """The LASSO at each penalty: its standardised coefficients and its cross-validated deviance.

    The arrays are NaN beyond the penalty at which the path was stopped. ``least`` and ``sparsest``
    are the places of the least deviance, and of the largest penalty within one standard error.
    """

    penalty: Floats
    coefficients: Floats
    deviance: Floats
    se: Floats
    least: Ints
    sparsest: Ints


class Choice(NamedTuple):
    """What a step did, with a row for each resample and a column for each predictor.

    ``forced`` marks the resamples in which no predictor met the criterion, so that the strongest
    was kept. ``statistic`` is a likelihood-ratio χ², and ``order`` counts the removals from 1.
    """

    kept: Bools
    forced: Bools
    statistic: Floats | None = None
    order: Ints | None = None
    path: Path | None = None
