"""The ranking of a model's probabilities, with what is known of them beyond their values."""

from dataclasses import replace

from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Floats
from rocwise.stats.refitting import Subjects


class ModelSource(ArraySource):
    """``log_odds`` ranks the same rows, and stays apart where probabilities round to 0 or 1.

    Probabilities that were fitted to these rows have the ``subjects`` to fit again, and
    out-of-fold ones the ``instability`` of the fit. Those of new rows have neither.
    """

    def __init__(
        self,
        rows: Rows,
        log_odds: Floats,
        subjects: Subjects | None = None,
        instability: float | None = None,
    ) -> None:
        from scipy.special import expit

        super().__init__(replace(rows, score=expit(log_odds)))
        self.log_odds = ArraySource(replace(rows, score=log_odds))
        self.subjects, self.instability = subjects, instability

    @property
    def fitted_here(self) -> bool:
        return self.subjects is not None or self.instability is not None
