"""What logistic and Cox models share while they still hold the rows that they were fitted to."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from rocwise.analyses.imputation.pooling import pooled_area
from rocwise.analyses.imputation.result import Imputation
from rocwise.analyses.models.cautions import EVENTS_PER_MARKER
from rocwise.analyses.models.coding import Coding
from rocwise.analyses.models.fitted import FittedModel
from rocwise.analyses.models.learning import Learning
from rocwise.analyses.models.logistic import standardise
from rocwise.analyses.models.predictors import Design, Predictors
from rocwise.analyses.models.terms import Term, terms_of
from rocwise.analyses.selection.result import Selection
from rocwise.analyses.validation.bootstrap import Areas
from rocwise.analyses.validation.result import Corrector, Optimism
from rocwise.inference.regression.families import Family
from rocwise.inference.regression.refitting import Subjects
from rocwise.io.state import State
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution
from rocwise.results.comparison import Test
from rocwise.results.estimate import Estimate
from rocwise.validation.binary import Reading

_ROWS = ("truth", "score", "count", "weight", "cluster", "kept", "index")


class LearntModel(FittedModel):
    """A model that knows how it was learnt, and can learn again from resamples of its rows."""

    _design: Design
    _learning: Learning | None
    _reading: Reading

    _RATIO: ClassVar[str]  # `terms.ODDS_RATIO` or `terms.HAZARD_RATIO`
    _POOLED: ClassVar[str]  # the names of its discrimination: pooled over imputations,
    _CORRECTED: ClassVar[str]  # and corrected for optimism

    @property
    def selection(self) -> Selection | None:
        """How the predictors were selected, if they were."""
        return None if self._learning is None else self._learning.selection

    @cached_property
    def imputation(self) -> Imputation | None:
        """How missing predictors were imputed, if any were."""
        if self._learning is None or not self._completed:
            return None
        pooled, areas = self._imputed_fits()
        auc = pooled_area(self._POOLED, areas, self.n, self.level)
        candidates, gaps = self._learning.candidates.names, self._learning.gaps
        return Imputation._of(candidates, gaps, self.predictors, pooled, auc, self._kind)

    @property
    def parameters(self) -> int:
        """The number of terms, counting those of every candidate for selection."""
        return self.selection.parameters if self.selection else len(self.coefficients)

    @property
    def events_per_parameter(self) -> float:
        """The events, or in a logistic model the smaller class, for each of the `parameters`."""
        return self._events() / self.parameters

    def optimism(
        self, *, method: Corrector = "auto", replicates: int | None = None, seed: int = 0
    ) -> Optimism:
        """Correct the apparent performance by a bootstrap that repeats all the learning.

        Parameters
        ----------
        method
            By default Harrell's, but ``"632+"`` after selection, where Harrell's leaves much of
            the slope's optimism.
        replicates
            By default 2,000, or 200 if each has to select or impute.

        Returns
        -------
        Optimism
            Of the AUC or Harrell's C, the calibration slope and the Brier score.
        """
        from rocwise.analyses.validation.compute import optimism_of

        learning = self._learning
        return optimism_of(
            *self._resampling(),
            name=self._CORRECTED,
            candidates=learning.candidates.places if learning and learning.selection else {},
            is_slow=learning is not None,
            method=method,
            replicates=replicates,
            seed=seed,
            kind=self._kind,
        )

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The model, with any selection and imputation.
        """
        parts = {"selection": self.selection, "imputation": self.imputation}
        own = {name: part.to_dict() for name, part in parts.items() if part is not None}
        return super().to_dict() | {"events_per_parameter": self.events_per_parameter} | own

    def _take_design(self, given: Design | Learning) -> Design:
        """Keep the design of the predictors that the model holds, and how they came to be."""
        if isinstance(given, Learning):
            self._learning, self._design, self._moments = given, given.design, given.moments
        else:
            self._learning, self._design = None, given
        self.predictors = self._design.predictors
        return self._design

    @property
    def _completed(self) -> list[Floats]:
        """Each imputation of the standardised design."""
        return [] if self._learning is None else self._learning.completed

    def _learning_cautions(self, of_fit: Iterable[Caution]) -> Iterator[Caution]:
        """Add to the cautions of the fit. After selection, every candidate needs its events."""
        is_selected = self.selection is not None
        yield from (why for why in of_fit if not (is_selected and why.code == "few-events"))
        if is_selected and self.events_per_parameter < EVENTS_PER_MARKER:
            yield Caution(
                "few-events",
                "There are only {events:,} events for {n} candidate parameters, under 10 for each. "
                "Other subjects would probably lead to other predictors: trust only the model's "
                "validated performance.",
                events=self._events(),
                n=self.parameters,
            )
        for part in (self.selection, self.imputation):
            yield from part.cautions if part else ()

    def _terms(
        self, model: Any, coding: Coding, places: Sequence[int], test: Test, **more: Any
    ) -> Iterator[Term]:
        """Describe a predictor that has these ``places`` among the coefficients of a regression."""
        own = np.add(self.predictors.places[coding.name], 1)
        contrasts = np.zeros((len(own), len(model.fit.coefficients)))
        contrasts[:, places] = self._design.unstandardise[np.ix_(own, own)]
        found: list[Any] = [
            (float(c @ model.fit.coefficients), *model.interval(c, self.level)) for c in contrasts
        ]
        bend = model.test(places[1:]) if coding.knots else None
        return terms_of(coding, found, self._RATIO, self.level, test, non_linearity=bend, **more)

    def _state_of_rows(self, rows: Rows) -> State:
        return {
            "rows": {name: getattr(rows, name) for name in _ROWS},
            "predictors": [coding.to_dict() for coding in self.predictors],
            "values": self._design.values,
            "reading": self._reading._asdict(),
            "learning": self._learning and self._learning.to_state(),
        }

    @staticmethod
    def _stored_design(state: State, family: Family) -> Design | Learning:
        if learning := state.get("learning"):
            return Learning.from_state(learning, family)
        predictors = Predictors(tuple(map(Coding._from_dict, state["predictors"])))
        return Design(predictors, state["values"], *standardise(state["values"]))

    def _events(self) -> int:
        raise NotImplementedError

    def _resampling(self) -> tuple[Subjects, Family, Areas, Estimate]:
        """Give the subjects, their outcome, and how to measure discrimination, with its value."""
        raise NotImplementedError

    def _imputed_fits(self) -> tuple[Any, list[Estimate]]:
        """Give the pooled coefficients, and the apparent discrimination of each imputation."""
        raise NotImplementedError
