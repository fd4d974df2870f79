"""What a model learns before its coefficients: missing values, and which predictors to keep.

A `Learning` does that once for the reported model, and again for each resample or training fold.
"""

import zlib
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from rocwise.analyses.imputation.chained import draw_donors
from rocwise.analyses.imputation.filling import Moments
from rocwise.analyses.imputation.result import check_imputations
from rocwise.analyses.imputation.settings import IMPUTATIONS_IN_RESAMPLE
from rocwise.analyses.models.coding import Coding, Forms, Marker
from rocwise.analyses.models.logistic import standardise
from rocwise.analyses.models.predictors import (
    Design,
    Predictors,
    check_distinct,
    check_events,
    check_size,
    terms_in,
)
from rocwise.analyses.selection.candidates import Candidates
from rocwise.analyses.selection.compute import choose
from rocwise.analyses.selection.methods import Plan, read_plan
from rocwise.analyses.selection.result import Selection
from rocwise.errors import UndefinedError, UnsupportedError
from rocwise.i18n import Option
from rocwise.inference.regression.families import Family
from rocwise.inference.regression.refitting import Subjects
from rocwise.io.state import State
from rocwise.ranking.rows import Rows
from rocwise.ranking.threads import spans
from rocwise.results.arrays import Array, Bools, Floats, Ints
from rocwise.validation.column import Numbers

_BATCH_VALUES = 1 << 14  # subjects times resamples; the LASSO holds eleven fits of each
_LEAST_OBSERVED = 5


class Request(NamedTuple):
    """The selection and the number of imputations that were asked for."""

    plan: Plan
    imputations: int
    seed: int

    @classmethod
    def read(cls, select: Any, select_p: float, impute: int | None, seed: int) -> "Request":
        return cls(read_plan(select, select_p), check_imputations(impute), seed)

    def __bool__(self) -> bool:
        return bool(self.plan.methods or self.imputations)

    def needed(self, markers: Sequence[Marker]) -> list[Numbers]:
        """Give columns whose gaps rule a row out: none do if they are to be imputed."""
        gaps = [None if self.imputations else each.missing for each in markers]
        return [
            Numbers(m.name, np.zeros(len(m)), gap) for m, gap in zip(markers, gaps, strict=True)
        ]


class Resample(NamedTuple):
    """What was learnt from one resample, in the standardised terms of all the candidates.

    ``completed`` has a column for each of ``subjects``, who recur with each imputation. ``filled``
    has one for everybody, completed without the outcome. ``terms`` marks the rows that were kept.
    """

    subjects: Ints
    completed: Floats
    filled: Floats
    terms: Bools


class Learning:
    """The candidates of a model, with a column of ``values`` for each subject and NaN for a gap.

    Attributes
    ----------
    design
        Of the predictors that were kept. Its gaps are filled without the outcome.
    completed
        Each imputation of ``design.standardised``; none if no value was missing.
    moments
        What fills the gaps of new rows, if imputation was asked for.
    """

    def __init__(
        self, candidates: Predictors, values: Floats, family: Family, request: Request
    ) -> None:
        self.candidates, self.values, self.family, self.request = (
            candidates,
            values,
            family,
            request,
        )
        self._owner = np.arange(len(candidates)).repeat([each.size for each in candidates])
        gaps = np.isnan(values)
        self.gaps = gaps[np.unique(self._owner, return_index=True)[1]]
        centred = standardise(np.where(gaps, np.nanmedian(values, axis=1)[:, None], values))[0]
        self._design = np.vstack([centred[:1], np.where(gaps, np.nan, centred[1:])])
        # Random numbers follow the subjects' values, so that the order of the rows changes nothing.
        self._order = np.lexsort([*values, *family.summaries()])
        rng = np.random.default_rng(request.seed)
        self._unit = rng.permutation(len(self._order))[self._order.argsort()]

        everybody, m = self._order, request.imputations if gaps.any() else 0
        donors = [self._donors(everybody, rng)[:, everybody.argsort()] for _ in range(m)]
        stacked = np.hstack([self._take(self._design, each) for each in donors] or [self._design])
        subjects = np.tile(np.arange(len(everybody)), m or 1)
        weights = np.full((1, len(subjects)), 1 / (m or 1))
        choices = choose(self._candidates(subjects, stacked), weights, request.plan)
        kept = choices[-1].kept[0] if choices else np.ones(len(candidates), bool)
        self.terms = np.append(True, kept[self._owner])
        self.selection = None
        if choices:
            self.selection = Selection._of(list(candidates), request.plan, choices)

        own = self.terms[1:]
        completed = [np.take_along_axis(values, each, 1)[own] for each in donors]
        self.moments = None
        filled = values[own]
        if request.imputations:
            self.moments = Moments.of(np.hstack(completed or [filled]))
            filled = self.moments.fill(filled)
        predictors = Predictors(tuple(compress(candidates, kept)))
        self.design = Design(predictors, filled, *standardise(filled))
        to_standard = self.design.unstandardise.T
        self.completed = [to_standard @ np.vstack([centred[:1], each]) for each in completed]
        self.filled = self._filled(stacked, np.ones(len(centred), bool))
        self.filled[self.terms] = self._filled(stacked, self.terms)[self.terms]
        check_size(predictors, int(family.event.sum()))
        for each in self.completed or [self.design.standardised]:
            check_distinct(predictors, each)

    @classmethod
    def of(
        cls, markers: Sequence[Marker], forms: Forms, rows: Rows, family: Family, request: Request
    ) -> "Learning":
        """Learn from the ``rows`` in use, refusing by name a candidate that they cannot judge."""
        _check_plain(rows, request)
        used = np.arange(len(markers[0])) if rows.kept is None else np.flatnonzero(rows.kept)
        known = [_observed(marker.take(used)) for marker in markers]
        candidates = Predictors(tuple(Coding._of(each, forms) for each in known))
        # Only backward elimination has to fit every candidate at once.
        starts_whole = not request.plan.methods or request.plan.methods[0].startswith("backward")
        check_size(candidates, int(rows.truth.sum()) if starts_whole else None)
        values = terms_in(candidates, markers, rows.kept)
        for coding, marker in zip(candidates, markers, strict=True):
            own = values[candidates.places[coding.name]]
            check_distinct(Predictors((coding,)), standardise(own[:, ~np.isnan(own[0])])[0])
            if coding.levels:
                check_events(coding, marker.take(used[rows.truth]))
        # A repeated column shows in the complete rows, if they are enough to tell.
        complete = values[:, ~np.isnan(values).any(axis=0)]
        if complete.shape[1] > len(values) + 1 and np.ptp(complete, axis=1).all():
            check_distinct(candidates, standardise(complete)[0])
        return cls(candidates, values, family, request)

    def __call__(self, times: Array) -> tuple[Floats, Floats]:
        """Learn everything again for each row of ``times``, as `Subjects.learner` does."""
        family, coefficients = self.family, np.empty((len(times), len(self._design)))
        if not self.completed:
            for batch in spans(len(times), max(1, _BATCH_VALUES // times.shape[1])):
                weights = 1.0 * times[batch]
                free = family.free(self._kept(slice(None), self._design, weights))
                used = free.any(axis=0) | (np.arange(len(self._design)) == 0)
                coefficients[batch] = 0
                coefficients[batch, used] = family.fit(self._design[used], weights, free[:, used])
            return coefficients, coefficients @ self._design
        linear = np.empty(times.shape)
        for at, (subjects, completed, filled, terms) in enumerate(self.resamples(times)):
            weights = np.full((1, len(subjects)), 1 / IMPUTATIONS_IN_RESAMPLE)
            fitted = family.take(subjects).fit(completed, weights, family.free(terms[None, 1:]))
            coefficients[at], linear[at] = fitted[0], fitted[0] @ filled
        return coefficients, linear

    def subjects(self, rows: Rows, linear: Floats) -> Subjects:
        """Give what a resampling needs, for the model that has this ``linear`` predictor."""
        coefficients = np.zeros(len(self.terms))
        coefficients[self.terms] = np.linalg.lstsq(self.filled[self.terms].T, linear)[0]
        return Subjects(self.filled, rows, coefficients, self)

    def resamples(self, times: Array) -> Iterator[Resample]:
        """Impute and select for each row of ``times``, which leaves the fitting to the caller."""
        if not self.completed:
            for own, kept in zip(
                times, self._kept(slice(None), self._design, 1.0 * times), strict=True
            ):
                taken = np.arange(len(own)).repeat(own)
                yield Resample(taken, self._design[:, taken], self._design, np.append(True, kept))
            return
        for own in times[:, self._order].astype(np.int64):
            rng = np.random.default_rng([self.request.seed, zlib.crc32(own.tobytes())])
            taken = self._order.repeat(own)
            donors = [self._donors(taken, rng) for _ in range(IMPUTATIONS_IN_RESAMPLE)]
            completed = np.nan_to_num(np.hstack([self._take(self._design, d) for d in donors]))
            subjects = np.tile(taken, len(donors))
            weights = np.full((1, len(subjects)), 1 / len(donors))
            terms = np.append(True, self._kept(subjects, completed, weights)[0])
            yield Resample(subjects, completed, self._filled(completed, terms), terms)

    def to_state(self) -> State:
        plan, imputations, seed = self.request
        return {
            "candidates": [coding.to_dict() for coding in self.candidates],
            "values": self.values,
            "request": [list(plan.methods), plan.alpha, imputations, seed],
        }

    @classmethod
    def from_state(cls, state: State, family: Family) -> "Learning":
        methods, alpha, imputations, seed = state["request"]
        candidates = Predictors(tuple(map(Coding._from_dict, state["candidates"])))
        request = Request(Plan(tuple(methods), alpha), imputations, seed)
        return cls(candidates, state["values"], family, request)

    def _candidates(self, subjects: Any, design: Floats) -> Candidates:
        observed = 1 - self.gaps.mean(axis=1)
        family = self.family.take(subjects)
        return Candidates(family, design, self._owner, self._unit[subjects], observed)

    def _kept(self, subjects: Any, design: Floats, weights: Floats) -> Bools:
        """Mark the terms that are selected under each row of weights."""
        if not self.request.plan.methods:
            return np.ones((len(weights), len(self._owner)), bool)
        choices = choose(self._candidates(subjects, design), weights, self.request.plan)
        return choices[-1].kept[:, self._owner]

    def _donors(self, subjects: Ints, rng: "np.random.Generator") -> Ints:
        """Impute some subjects from each other: give whose value each of their terms takes."""
        is_category = np.array([bool(coding.levels) for coding in self.candidates])
        outcome = self.family.take(subjects).summaries()
        design = self._design[1:, subjects]
        return subjects[draw_donors(design, self._owner, is_category, outcome, rng)]

    @staticmethod
    def _take(design: Floats, donors: Ints) -> Floats:
        return np.vstack([np.ones(donors.shape[1]), np.take_along_axis(design[1:], donors, 1)])

    def _filled(self, completed: Floats, terms: Bools) -> Floats:
        """Complete everybody's ``terms`` from each other, as they go together in ``completed``."""
        filled, own = np.nan_to_num(self._design), np.flatnonzero(terms)[1:]
        filled[own] = Moments.of(completed[own]).fill(self._design[own])
        return filled


def _check_plain(rows: Rows, request: Request) -> None:
    for name in ("count", "weight", "cluster"):
        if getattr(rows, name) is not None:
            option = "select" if request.plan.methods else "impute"
            raise UnsupportedError(
                "{option} needs a row for each subject, and independent subjects, so it cannot be "
                "used with {other}. Leave one of them out.",
                option=Option(option),
                other=Option(name),
                about=option,
            )


def _observed(marker: Marker) -> Marker:
    if marker.missing is None:
        return marker
    if len(known := marker.take(~marker.missing)) < _LEAST_OBSERVED:
        raise UndefinedError(
            "{name} has a value in only {n} of the rows used, too few to impute the others from. "
            "Leave it out.",
            name=marker.name,
            n=len(known),
        )
    return known
