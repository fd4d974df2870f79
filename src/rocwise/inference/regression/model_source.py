"""The ranking of a model's probabilities, with what is known of them beyond their values."""

from dataclasses import replace
from typing import Any, NamedTuple

from rocwise.inference.regression.refitting import Subjects
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Floats


class OutOfFold(NamedTuple):
    """The log-odds of the whole model, and the relative increase in variance from refitting."""

    fitted: Rows
    instability: float


class ModelSource(ArraySource):
    """``log_odds`` ranks the same rows, and stays apart where probabilities round to 0 or 1.

    Probabilities that were fitted to these rows have the ``subjects`` to fit again, and
    cross-validated ones ``out_of_fold``. Those of new rows have neither.
    """

    def __init__(
        self,
        rows: Rows,
        log_odds: Floats,
        subjects: Subjects | None = None,
        out_of_fold: OutOfFold | None = None,
    ) -> None:
        from scipy.special import expit

        super().__init__(replace(rows, score=expit(log_odds)))
        self.log_odds = ArraySource(replace(rows, score=log_odds))
        self.subjects, self.out_of_fold = subjects, out_of_fold

    def __reduce__(self) -> tuple[Any, ...]:
        rows = self.log_odds.rows
        return type(self), (rows, rows.score, self.subjects, self.out_of_fold)

    @property
    def fitted_here(self) -> bool:
        return self.subjects is not None or self.out_of_fold is not None
