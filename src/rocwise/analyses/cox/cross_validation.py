"""How a Cox model performs in subjects that it was not fitted to.

As for a logistic model, only subjects of one fold are compared, and the variance allows for the
refitting: see `rocwise.analyses.models.cross_validation`.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rocwise.analyses.cox.hazards import Hazard, Hazards, fit_hazards
from rocwise.analyses.cox.resampling import by_subject
from rocwise.analyses.models.cross_validation import instability_of, wins_and_pairs
from rocwise.analyses.models.learning import Learning, Resample
from rocwise.analyses.survival.censoring import CensoredRows, Controls
from rocwise.analyses.survival.concordance import concordant_pairs
from rocwise.analyses.survival.follow_up import FollowUp
from rocwise.errors import UndefinedError
from rocwise.i18n import N_
from rocwise.ranking.progress import each_with_progress
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Floats, Ints


class _Repeat(NamedTuple):
    """Each subject's fold, and the model that was fitted without each fold.

    ``terms`` are each subject's, with any gaps filled from the other folds.
    """

    fold: Ints
    models: list[Hazards]
    terms: Floats


class CrossValidation:
    """Models fitted without each fold. ``follow_up`` has a row for each subject."""

    def __init__(
        self,
        follow_up: FollowUp,
        terms: Floats,
        whole: Hazards,
        plan: tuple[int, int, int],
        learning: Learning | None = None,
    ) -> None:
        follow_up, terms = by_subject(follow_up, terms)
        self._learning, self._score = learning, whole.event.linear(terms)
        terms = terms if learning is None else learning.filled[1:]
        self.follow_up, self._terms, self._whole = follow_up, terms, whole
        self._folds, repeats, self._seed = plan
        self._repeats = each_with_progress(self._repeat, range(repeats), N_("Cross-validating"))
        self._scores: dict[float | None, Floats] = {}

    def scores(self, at: float | None) -> Floats:
        """Give, for each repeat, the held-out risks by a horizon, or else the linear predictors."""
        if at not in self._scores:
            found = np.empty((len(self._repeats), len(self.follow_up.time)))
            mean = self._terms.mean(axis=1, keepdims=True)  # so that the folds' scores line up
            for scores, (fold, models, held_out) in zip(found, self._repeats, strict=True):
                for k, model in enumerate(models):
                    terms = held_out[:, fold == k]
                    own = model.event.linear(terms - mean) if at is None else model.risk(terms, at)
                    scores[fold == k] = own
            self._scores[at] = found
        return self._scores[at]

    def risks_by_fold(self, at: float) -> Iterator[Floats]:
        """Give everybody's risks from each model of the first repeat."""
        return (model.risk(self._terms, at) for model in self._repeats[0].models)

    @cached_property
    def instability(self) -> float:
        """The proportion by which the refitting adds to a variance."""
        slopes = (np.stack([m.event.coefficients for m in each.models]) for each in self._repeats)
        return float(np.mean([instability_of(each, self._terms, self._score) for each in slopes]))

    def auc(self, rows: CensoredRows) -> float:
        """Give the time-dependent AUC, with the censoring weights of all the subjects."""
        assert rows.weight is not None
        totals, known = np.zeros(2), rows.weight > 0
        for scores, (fold, *_rest) in zip(self.scores(rows.at), self._repeats, strict=True):
            held_out = Rows(rows.truth[known], scores[known], None, rows.weight[known])
            totals += wins_and_pairs(held_out, fold[known])
            if rows.cluster is not None:
                totals -= wins_and_pairs(held_out, rows.cluster[known])
        return _proportion_won(*totals)

    def concordance(self, at: float | None, controls: Controls) -> float:
        """Give Harrell's C of the `scores` at a horizon."""
        return _proportion_won(*np.sum(list(self._concordant(at, controls)), axis=0))

    def _concordant(self, at: float | None, controls: Controls) -> Iterator[tuple[float, float]]:
        for scores, (fold, *_rest) in zip(self.scores(at), self._repeats, strict=True):
            for k in range(self._folds):
                part = self.follow_up.take(fold == k)
                rank = np.unique(scores[fold == k], return_inverse=True)[1]
                concordant, pairs = concordant_pairs(part, rank, controls)
                yield (part.total_weight * concordant).sum(), (part.total_weight * pairs).sum()

    def _repeat(self, index: int) -> _Repeat:
        fold, models = self._draw_folds(np.random.default_rng([self._seed, index])), []
        if self._learning is not None:
            terms, times = np.empty_like(self._terms), fold != np.arange(self._folds)[:, None]
            for k, learnt in enumerate(self._learning.resamples(times)):
                models.append(self._fit_learnt(learnt))
                terms[:, fold == k] = learnt.filled[1:, fold == k]
            return _Repeat(fold, models, terms)
        for k in range(self._folds):
            rest = self.follow_up.take(fold != k)
            models.append(fit_hazards(rest, self._terms[:, fold != k], self._whole)[0])
        return _Repeat(fold, models, self._terms)

    def _fit_learnt(self, learnt: Resample) -> Hazards:
        """Fit the terms that were selected, and give the other candidates a coefficient of 0."""
        everybody, each, kept = self.follow_up, learnt.subjects, learnt.terms[1:]
        rows = Rows(everybody.subjects.truth[each], each)
        rest = FollowUp(rows, everybody.time[each], everybody.competing[each])
        event, rival = fit_hazards(rest, learnt.completed[1:][kept])[0]

        def padded(hazard: Hazard) -> Hazard:
            coefficients = np.zeros(len(kept))
            coefficients[kept] = hazard.coefficients
            return hazard._replace(coefficients=coefficients, centre=np.zeros(len(kept)))

        return Hazards(padded(event), rival and padded(rival))

    def _draw_folds(self, generator: np.random.Generator) -> Ints:
        """Deal the subjects, or the clusters, so that each fold has its share of each outcome.

        Balancing the times too would keep close, and so hard, pairs apart and flatter Harrell's C.
        """
        follow_up, cluster = self.follow_up, self.follow_up.subjects.cluster
        unit = np.arange(len(follow_up.time))
        if cluster is not None:
            unit = np.unique(cluster, return_inverse=True)[1]
        keys = (follow_up.time, follow_up.competing, follow_up.subjects.truth)
        time, *outcome = (np.bincount(unit, key) / np.bincount(unit) for key in keys)
        shuffled = generator.permutation(np.lexsort([time, *outcome]))
        dealt = shuffled[np.lexsort([each[shuffled] for each in outcome])]
        return (dealt.argsort() % self._folds)[unit]


def _proportion_won(wins: float, pairs: float) -> float:
    if pairs <= 0:
        raise UndefinedError("No fold holds a pair that can be compared. Use fewer folds.")
    return float(np.clip(np.round(wins / pairs, 12), 0, 1))
