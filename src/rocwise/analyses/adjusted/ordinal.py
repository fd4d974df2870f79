"""An ordinal regression of the score, which uses only its ranks and so suits any scale.

In one class, ``P(score <= y) = Phi((cut[y] - mean) / sd)``, where the mean and the logarithm of the
SD are linear in some terms: the model of Tosteson and Begg (1988), Medical Decision Making 8,
204-215. Each distinct score has its own cut, as in Liu and others (2017), Statistics in Medicine
36, 4316-4335.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from rocwise.analyses.adjusted.compute import Area, density
from rocwise.errors import UndefinedError
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Bools, Floats, Ints

_FAR = 1e6  # stands for the infinite cuts at both ends
_TOLERANCE = 1e-10  # of the gain in log-likelihood that is left, per subject


class Terms(NamedTuple):
    """The terms of the mean and of the log SD: a row for each term, a column for each subject."""

    mean: Floats
    spread: Floats

    def take(self, rows: Bools | Ints) -> "Terms":
        return Terms(self.mean[:, rows], self.spread[:, rows])


class Edge(NamedTuple):
    """Some cuts as standard scores, with their derivatives by the cut and by the coefficients."""

    places: Ints
    z: Floats
    by_cut: Floats
    by_coefficient: Floats


@dataclass(frozen=True)
class OrdinalFit:
    """The model of the rows that are ``member``. Make it with `fit_ordinal`.

    ``levels`` are their distinct scores, and level ``k`` lies between cuts ``k`` and ``k + 1``.
    ``precision`` is that of a normal prior on each coefficient.
    """

    member: Bools
    levels: Ints
    codes: Ints
    weight: Floats
    terms: Terms
    precision: Floats
    cuts: Floats
    coefficients: Floats

    def bounds(self, score: Ints, terms: Terms) -> Floats:
        """Give two rows: the probability of less than each score, and of no more than it."""
        from scipy.special import ndtr

        return ndtr([edge.z for edge in self._around(score, terms)])

    def shares(self, at: Terms) -> Floats:
        """Give the probability of each level for one subject's terms."""
        from scipy.special import ndtr

        return np.diff(ndtr(self._edge(np.arange(len(self.cuts)), at).z))

    def mean_placement(self, score: Ints, shares: Floats, terms: Terms) -> Area:
        """Average by ``shares`` the probability of less than each score, a tie counting half."""
        value = float(dot(shares, self.bounds(score, terms).mean(axis=0)))

        def influence() -> Floats:
            edges = self._around(score, terms)
            slopes = [shares * density(edge.z) / 2 for edge in edges]
            cuts, coefficients = self._solve(*self._gradient(edges, slopes))
            own = sum(
                slope * (edge.by_cut * cuts[edge.places] + coefficients @ edge.by_coefficient)
                for edge, slope in zip(self._edges, self._slopes, strict=True)
            )
            found = np.zeros(len(self.member))
            found[self.member] = own
            return found

        return Area(min(1.0, value), influence)

    def improved(self) -> Self | None:
        """Take a Newton step, halved until it gains. At the maximum, give ``None``."""
        cuts, coefficients = self._gradient(self._edges, [self.weight * s for s in self._slopes])
        coefficients -= self.precision * self.coefficients
        steps = self._solve(cuts, coefficients)
        if cuts @ steps[0] + coefficients @ steps[1] < _TOLERANCE * self.weight.sum():
            return None
        for size in 0.5 ** np.arange(30) / max(1, np.abs(steps[1]).max()):
            moved = self.cuts + size * steps[0], self.coefficients + size * steps[1]
            trial = replace(self, cuts=moved[0], coefficients=moved[1])
            if (np.diff(trial.cuts) > 0).all() and trial._likelihood > self._likelihood:
                return trial
        return None

    def _around(self, score: Ints, terms: Terms) -> tuple[Edge, Edge]:
        """Give the cuts below and above each score, which are one cut if no member has it."""
        low, high = self.levels.searchsorted(score), self.levels.searchsorted(score, "right")
        return self._edge(low, terms), self._edge(high, terms)

    def _edge(self, places: Ints, terms: Terms) -> Edge:
        of_mean, of_spread = np.split(self.coefficients, [len(terms.mean)])
        by_cut = np.exp(-(of_spread @ terms.spread))
        z = (self.cuts[places] - of_mean @ terms.mean) * by_cut
        by_mean = np.broadcast_to(terms.mean * by_cut, (len(of_mean), len(z)))
        return Edge(places, z, by_cut, -np.vstack([by_mean, terms.spread * z]))

    @cached_property
    def _edges(self) -> tuple[Edge, Edge]:
        return self._edge(self.codes, self.terms), self._edge(self.codes + 1, self.terms)

    @cached_property
    def _log_shares(self) -> Floats:
        """The log probability of each member's own level, taken in the nearer tail."""
        from scipy.special import log_ndtr

        low, high = (edge.z for edge in self._edges)
        inner, outer = log_ndtr(np.minimum(high, -low)), log_ndtr(np.minimum(low, -high))
        return inner + np.log(-np.expm1(np.minimum(outer - inner, -1e-15)))

    @cached_property
    def _likelihood(self) -> float:
        return float(dot(self.weight, self._log_shares) - self.precision @ self.coefficients**2 / 2)

    @cached_property
    def _slopes(self) -> tuple[Floats, Floats]:
        """The derivatives of each member's log probability by its two standard scores."""
        low, high = (density(0.0) * np.exp(-(e.z**2) / 2 - self._log_shares) for e in self._edges)
        return -low, high

    def _gradient(self, edges: tuple[Edge, Edge], slopes: list[Floats]) -> tuple[Floats, Floats]:
        """Turn derivatives by standard scores into those by the cuts and the coefficients."""
        cuts, coefficients = np.zeros(len(self.cuts)), np.zeros(len(self.coefficients))
        for edge, slope in zip(edges, slopes, strict=True):
            cuts += np.bincount(edge.places, slope * edge.by_cut, len(cuts))
            coefficients += edge.by_coefficient @ slope
        return cuts, coefficients

    def _solve(self, cuts: Floats, coefficients: Floats) -> tuple[Floats, Floats]:
        """Divide a gradient by the information.

        Away from the maximum that may not be positive, and Gauss and Newton's part of it is used.
        """
        from scipy.linalg import solve_banded

        bands, across, own = self._information()
        more_across, more_own = self._through_spread()
        for side, block in ((across + more_across, own + more_own), (across, own)):
            inner = np.zeros((len(cuts), 1 + len(side)))
            inner[1:-1] = solve_banded((1, 1), bands[:, 1:-1], np.vstack([cuts, side]).T[1:-1])
            rest = block - side @ inner[:, 1:]
            if np.linalg.eigvalsh(rest)[0] > 0:
                break
        found = np.linalg.solve(rest, coefficients - side @ inner[:, 0]).astype(float)
        return inner[:, 0] - inner[:, 1:] @ found, found

    def _information(self) -> tuple[Floats, Floats, Floats]:
        """Give Gauss and Newton's blocks: the cuts' three diagonals, the mixed one and the rest."""
        n, edges, slopes = len(self.cuts), self._edges, self._slopes
        mixed = self.weight * slopes[0] * slopes[1]
        bands, across = np.zeros((3, n)), np.zeros((len(self.coefficients), n))
        own = np.diag(self.precision)
        for edge, other, slope in zip(edges, edges[::-1], slopes, strict=True):
            curvature = self.weight * slope * (slope + edge.z)
            rows = edge.by_coefficient * curvature + other.by_coefficient * mixed
            own = own + rows @ edge.by_coefficient.T
            across += [np.bincount(edge.places, row * edge.by_cut, n) for row in rows]
            bands[1] += np.bincount(edge.places, curvature * edge.by_cut**2, n)
        bands[2] = np.bincount(self.codes, mixed * edges[0].by_cut ** 2, n)
        bands[0, 1:] = bands[2, :-1]
        bands[1] += 1e-12  # a cut between levels that the terms separate has no information
        return bands, across, own

    def _through_spread(self) -> tuple[Floats, Floats]:
        """Give what the last two blocks gain because a standard score is not linear in the SD."""
        n, p, first = len(self.cuts), len(self.coefficients), len(self.terms.mean)
        across, own = np.zeros((p, n)), np.zeros((p, p))
        for edge, slope in zip(self._edges, self._slopes, strict=True):
            rows = self.terms.spread * (self.weight * slope)
            across[first:] += [np.bincount(edge.places, row * edge.by_cut, n) for row in rows]
            own[first:] += rows @ edge.by_coefficient.T
        own[:first, first:] = own[first:, :first].T
        return across, own


def fit_ordinal(
    score: Ints, member: Bools, weight: Floats, terms: Terms, precision: Floats
) -> OrdinalFit:
    """Maximise the penalised likelihood of one class, which must have two distinct scores."""
    from scipy.special import ndtri

    levels, codes = np.unique(score[member], return_inverse=True)
    reached = np.bincount(codes, weight[member]).cumsum()
    cuts = np.concatenate([[-_FAR], ndtri(reached[:-1] / reached[-1]), [_FAR]])
    rows = member, levels, codes, weight[member], terms.take(member)
    fit = OrdinalFit(*rows, precision, cuts, np.zeros(len(precision)))
    for _ in range(500):
        if (better := fit.improved()) is None:
            return fit
        fit = better
    raise UndefinedError("The ordinal regression did not converge.", about="covariates")
