"""The two ways to adjust: within strata, and by a regression among the negatives."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from rocwise.analyses.adjusted import compute
from rocwise.analyses.adjusted.compute import Area
from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.i18n import Listing, Message, Option
from rocwise.points.mean_curves import exact_mean
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Array, Bools, Floats
from rocwise.results.mean_curve import MeanCurve
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels
from rocwise.validation.spelling import label_key, meant_by

Covariate = Labels | Numbers
Point = Mapping[str, Any]
MOST_STRATA, MOST_TERMS = 500, 50
MOST_POINTS = 4_000  # of a curve with ten times as many subjects
_QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9)
_MOST_EXTRAPOLATION = 0.25  # beyond a covariate's observed values, as a share of their range


class Adjustment:
    """What both ways share. ``score`` is turned so that higher means positive."""

    def __init__(self, rows: Rows, covariates: Sequence[Covariate], lower: bool) -> None:
        self.rows, self.truth, self.covariates, self.lower = rows, rows.truth, covariates, lower
        self.names = tuple(each.name for each in covariates)
        total = rows.total_weight
        self.weight: Floats = np.ones(len(rows)) if total is None else total.astype(float)
        score = rows.score
        self.score: Array = (-score if score.dtype.kind == "f" else ~score) if lower else score

    def subjects(self, member: Bools) -> int:
        return int(member.sum() if self.rows.count is None else self.rows.count[member].sum())

    @property
    def most_points(self) -> int | None:
        return MOST_POINTS if len(self.rows) > 10 * MOST_POINTS else None


class Strata(Adjustment):
    """Every combination of the covariates' values is a stratum."""

    def __init__(self, rows: Rows, covariates: Sequence[Covariate], lower: bool) -> None:
        super().__init__(rows, covariates, lower)
        labels = [c if isinstance(c, Labels) else as_labels(c.values, c.name) for c in covariates]
        self.codes = np.zeros(len(rows), np.int64)
        for column in labels:
            joint = self.codes * len(column.values) + column.codes
            _keys, first, self.codes = np.unique(joint, return_index=True, return_inverse=True)
        if len(first) > MOST_STRATA:
            raise UnsupportedError(
                "The values of {names} make {n:,} strata, and at most {most} are allowed. Merge "
                "some, or adjust for fewer columns.",
                names=Listing(self.names),
                n=len(first),
                most=MOST_STRATA,
                about="covariates",
            )
        self.points = [
            {
                c.name: _shown(own, c.values[c.codes[row]])
                for c, own in zip(labels, covariates, strict=True)
            }
            for row in first
        ]
        self.negatives = np.bincount(
            self.codes, ~self.truth * (1 if rows.count is None else rows.count)
        )
        if not self.negatives.all():
            raise _no_negatives(self.points[int(self.negatives.argmin())])

    def adjusted(self) -> Area:
        count = self.rows.count
        return compute.stratified_auc(self.score, self.truth, self.weight, self.codes, count)

    def curve(self) -> MeanCurve:
        shares = np.bincount(self.codes, self.weight * self.truth)
        mixture = [
            (share, ArraySource(self.rows.take(self.codes == code), self.lower))
            for code, share in enumerate(shares / shares.sum())
            if share
        ]
        return exact_mean(mixture, self.most_points)

    def members(self, point: Point) -> Bools:
        """Mark the rows of the stratum with these values."""
        keys = [[label_key(each[name]) for name in self.names] for each in (point, *self.points)]
        if keys[0] not in keys[1:]:
            raise InputError("No row has {point}.", point=describe(point), about="at")
        return self.codes == keys.index(keys[0], 1) - 1

    def cutoff(self, point: Point, specificity: float) -> float:
        rows = np.flatnonzero(self.members(point) & ~self.truth)
        found = compute.upper_quantile(self.score[rows], self.weight[rows], specificity)
        return self.rows.score[rows[(self.score[rows] == found).argmax()]].item()


class Regression(Adjustment):
    """What the regressions share: their ``terms``, the first of which is ones."""

    def __init__(self, rows: Rows, covariates: Sequence[Covariate], lower: bool) -> None:
        super().__init__(rows, covariates, lower)
        self.levels = {each.name: _levels(each) for each in covariates if isinstance(each, Labels)}
        self.term_names = [
            name if level is None else f"{name}={level}"
            for name in self.names
            for level in self.levels.get(name, (None, None))[1:]
        ]
        if len(self.term_names) > MOST_TERMS:
            raise UnsupportedError(
                "The covariates {names} make {n:,} terms, and at most {most} are allowed. Merge "
                "some categories.",
                names=Listing(self.names),
                n=len(self.term_names),
                most=MOST_TERMS,
                about="covariates",
            )
        raw = np.vstack([self._terms_of(each) for each in covariates])
        if not (np.isfinite(raw).all() and np.isfinite(self.score).all()):
            raise UndefinedError(
                "A linear model cannot be fitted to infinite values.", about="covariates"
            )
        for column in (each for each in covariates if isinstance(each, Labels)):
            seen = column.take(~self.truth).counts()
            for value in (value for value in column.counts() if value not in seen):
                raise _no_negatives({column.name: value})
        # Standardised terms keep the fit exact for covariates such as dates.
        self._centre = np.average(raw, axis=1, weights=self.weight)[:, None]
        spread = np.sqrt(np.average((raw - self._centre) ** 2, axis=1, weights=self.weight))
        self._spread = np.where(spread > 0, spread, 1)[:, None]
        self.terms = self._standardised(raw)

    @cached_property
    def bending(self) -> Bools:
        """Mark the terms that have more than two values, and so may have a curved effect."""
        return np.array([((t != t.min()) & (t != t.max())).any() for t in self.terms])

    @cached_property
    def typical(self) -> dict[str, Any]:
        """The median of each number and the commonest level of each category."""
        return {
            c.name: self.levels[c.name][0] if isinstance(c, Labels) else self.quantile(c, 0.5)
            for c in self.covariates
        }

    @cached_property
    def points(self) -> list[dict[str, Any]]:
        """Some values of each covariate in turn, with the others at their typical values."""
        found: list[dict[str, Any]] = []
        for column in self.covariates:
            values = self.levels.get(column.name) or [
                self.quantile(column, share) for share in _QUANTILES
            ]
            found += (self.typical | {column.name: value} for value in values)
        return [point for at, point in enumerate(found) if point not in found[:at]]

    def quantile(self, column: Any, share: float) -> float:
        return compute.upper_quantile(column.values, self.weight, share)

    def _standardised(self, raw: Floats) -> Floats:
        return np.vstack([np.ones(raw.shape[1]), (raw - self._centre) / self._spread])

    def _terms_of(self, column: Covariate) -> Floats:
        """Give a number as it is, and a category as indicators of all levels but the commonest."""
        if isinstance(column, Numbers):
            return column.values[None].astype(float)
        codes = np.array([column.values.index(level) for level in self.levels[column.name][1:]])
        return 1.0 * (column.codes == codes[:, None])

    def _terms_at(self, point: Point) -> Floats:
        raw = []
        for name in self.names:
            value = point[name]
            if name in self.levels:
                if not any(marks := meant_by(value, self.levels[name])):
                    raise InputError(
                        "No row has {point}.", point=describe({name: value}), about="at"
                    )
                raw.append(np.array(marks[1:], float)[:, None])
            elif isinstance(value, Real) and np.isfinite(float(value)):
                self._check_within_reach(name, float(value))
                raw.append(np.array([[float(value)]]))
            else:
                raise InputError(
                    "{option} takes a number, not {value!r}.", option=Option("at"), value=value
                )
        return self._standardised(np.vstack(raw))

    @cached_property
    def _ranges(self) -> dict[str, tuple[float, float]]:
        numbers = (column for column in self.covariates if isinstance(column, Numbers))
        return {c.name: (float(c.values.min()), float(c.values.max())) for c in numbers}

    def _check_within_reach(self, name: str, value: float) -> None:
        low, high = self._ranges[name]
        if max(low - value, value - high) > _MOST_EXTRAPOLATION * (high - low):
            raise InputError(
                "{point} lies far outside the rows, which run from {low:g} to {high:g}, so the "
                "model can say nothing of it.",
                point=describe({name: value}),
                low=low,
                high=high,
                about="at",
            )

    def _check_estimable(self, member: Bools) -> None:
        n, terms = self.subjects(member), self.terms[:, member]
        spreads = zip(self.term_names, np.ptp(terms[1:], axis=1), strict=True)
        constant = [name for name, spread in spreads if not spread and name in self.names]
        if constant and n >= len(terms) + 2:
            raise UndefinedError(
                "{name} is the same in all {n:,} {side} subjects, so its effect cannot be "
                "estimated. Leave it out.",
                name=constant[0],
                n=n,
                side=self._side(member),
                about="covariates",
            )
        if n < len(terms) + 2 or np.linalg.matrix_rank(terms @ terms.T, rtol=1e-10) < len(terms):
            raise UndefinedError(
                "The effects of {names} cannot be estimated from the {n:,} {side} subjects: they "
                "are too few, or a covariate is constant or follows from the others.",
                names=Listing(self.names),
                n=n,
                side=self._side(member),
                about="covariates",
            )

    def _nothing_left(self, member: Bools) -> UndefinedError:
        return UndefinedError(
            "Among the {side} subjects the score is constant or follows exactly from {names}, "
            "so nothing is left to compare.",
            side=self._side(member),
            names=Listing(self.names),
            about="covariates",
        )

    def _side(self, member: Bools) -> Message:
        return Message("positive") if self.truth[member.argmax()] else Message("negative")


def describe(point: Point) -> Listing:
    """Name the values of the covariates, as in ``sex = F, age = 60``."""
    return Listing(f"{k} = {f'{v:g}' if isinstance(v, float) else v}" for k, v in point.items())


def _levels(column: Labels) -> tuple[Any, ...]:
    counts = column.counts()
    return tuple(sorted(counts, key=lambda value: -counts[value]))


def _shown(column: Covariate, value: Any) -> Any:
    return column.words.get(value, value) if isinstance(column, Numbers) else value


def _no_negatives(point: Point) -> UndefinedError:
    return UndefinedError(
        "No negative subject has {point}, so the positives there have nobody to be compared with. "
        "Merge that category with another, or leave its rows out.",
        point=describe(point),
        about="covariates",
    )
