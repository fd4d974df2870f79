"""Applying a model to a subject who lacks some predictors, and whose outcome is not known."""

from typing import NamedTuple

import numpy as np

from rocwise.results.arrays import Floats


class Moments(NamedTuple):
    """The mean and covariance of a model's terms in its completed training data."""

    mean: Floats
    covariance: Floats

    @classmethod
    def of(cls, terms: Floats) -> "Moments":
        return cls(terms.mean(axis=1), np.atleast_2d(np.cov(terms)))

    def fill(self, terms: Floats) -> Floats:
        """Replace each missing term by its linear regression on the subject's other terms."""
        gaps = np.isnan(terms)
        if not len(lacking := np.flatnonzero(gaps.any(axis=0))):
            return terms
        scale = np.sqrt(self.covariance.diagonal()).clip(1e-150)
        correlation = self.covariance / scale / scale[:, None] + 1e-9 * np.eye(len(scale))
        patterns, which = np.unique(gaps[:, lacking].T, axis=0, return_inverse=True)
        groups = np.split(lacking[which.argsort(kind="stable")], np.bincount(which).cumsum()[:-1])
        filled, z = terms.copy(), (terms - self.mean[:, None]) / scale[:, None]
        for gap, subjects in zip(patterns, groups, strict=True):
            slopes = np.linalg.solve(correlation[~gap][:, ~gap], correlation[~gap][:, gap])
            expected = z[np.ix_(~gap, subjects)].T @ slopes * scale[gap] + self.mean[gap]
            filled[np.ix_(gap, subjects)] = expected.T
        return filled
