"""The Obuchowski-Rockette analysis, from each reader's accuracy and each case's influence on it.

Obuchowski and Rockette (1995), Communications in Statistics: Simulation and Computation 24,
285-308, with the degrees of freedom of Hillis (2007), Statistics in Medicine 26, 596-619.

Two accuracies have the covariance that is the dot product of their influences, and a case that a
reader did not see has none. So the same lines serve designs in which readers see different cases.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np

from rocwise.inference.influence import StandardError
from rocwise.results.arrays import Floats

Fixed = Literal["nothing", "readers", "cases"]
_ROUNDING = 1e-28  # a variance under this is what rounding leaves of zero


@dataclass(frozen=True, slots=True)
class Panel:
    """A value for each of some readers, and a row for each with the influence of every case."""

    values: Floats
    influences: Floats

    def __sub__(self, other: Self) -> "Panel":
        return Panel(self.values - other.values, self.influences - other.influences)

    def __neg__(self) -> "Panel":
        return Panel(-self.values, -self.influences)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def mean(self) -> float:
        return float(self.values.mean())

    @property
    def mean_square(self) -> float:
        """The variance of the values between the readers."""
        return float(self.values.var(ddof=1))

    @property
    def error(self) -> float:
        """The variance of one reader's value over samples of cases, averaged over the readers."""
        return _squares(self.influences) / len(self)

    @property
    def covariance(self) -> float:
        """The covariance of two readers' values over samples of cases, averaged over the pairs."""
        n = len(self)
        return (_squares(self.influences.sum(axis=0)) / n - self.error) / (n - 1)


@dataclass(frozen=True, slots=True)
class Variance:
    """The variance of a mean or a difference, in parts, each with its degrees of freedom."""

    parts: Sequence[tuple[float, float]]

    @classmethod
    def of(cls, panels: Sequence[Panel], fixed: Fixed, cases_df: float = math.inf) -> Self:
        """Give that of the sum of the means of panels that share no reader.

        With one panel of J readers it is ``MS / J + max(covariance, 0)``. For the readers'
        differences between two modalities that is Hillis's
        ``2 MS(T*R) / J + 2 max(Cov2 - Cov3, 0)``.
        """
        of_cases = _squares(np.sum([panel.influences.mean(axis=0) for panel in panels], axis=0))
        if fixed == "readers":
            return cls([(of_cases, math.inf)])
        of_readers = [(panel.mean_square / len(panel), len(panel) - 1.0) for panel in panels]
        if fixed == "cases":
            return cls(of_readers)
        # The spread between readers already holds the part of the cases' variance not shared.
        unshared = sum((panel.error - panel.covariance) / len(panel) for panel in panels)
        return cls([*of_readers, (max(of_cases - unshared, 0), cases_df)])

    @property
    def standard_error(self) -> StandardError:
        """Its root, with Satterthwaite's degrees of freedom, which here are Hillis's."""
        total = sum(part for part, _df in self.parts)
        if total <= _ROUNDING:
            return StandardError(0.0)
        noise = sum(part**2 / df for part, df in self.parts if part > _ROUNDING)
        return StandardError(math.sqrt(total), total**2 / noise if noise else math.inf)

    def margin(self, tail: float) -> float:
        """Give the half-width of an interval in which each part has its own critical value.

        Banerjee (1961), Sankhya A 23, 359-378. Satterthwaite's degrees of freedom are too many
        just when a few readers happen to agree; these do not depend on the estimates.
        """
        from scipy.special import ndtri, stdtrit

        limits = (ndtri(tail) if math.isinf(df) else stdtrit(df, tail) for _part, df in self.parts)
        return math.sqrt(sum(p * t**2 for (p, _df), t in zip(self.parts, limits, strict=True)))

    def tail(self, distance: float) -> float:
        """Give the one-sided p value that goes with `margin`, by bisection of its logarithm."""
        low, high = -100.0, math.log(0.5)
        for _step in range(55):
            middle = (low + high) / 2
            is_inside = self.margin(math.exp(middle)) > abs(distance)
            low, high = (middle, high) if is_inside else (low, middle)
        return math.exp(high) if distance > 0 else 1 - math.exp(high)


class Components(NamedTuple):
    """The variances and covariances of the Obuchowski-Rockette model. Some may be negative."""

    reader: float
    modality_by_reader: float
    error: float
    cov1: float
    cov2: float
    cov3: float


def components(modalities: Sequence[Panel]) -> Components:
    """Estimate the model from two or more modalities with the same readers (Hillis 2007)."""
    n_modalities = len(modalities)
    error = float(np.mean([panel.error for panel in modalities]))
    cov2 = float(np.mean([panel.covariance for panel in modalities]))
    average = Panel(
        np.mean([panel.values for panel in modalities], axis=0),
        np.mean([panel.influences for panel in modalities], axis=0),
    )
    cov1 = (n_modalities * average.error - error) / (n_modalities - 1)
    cov3 = (n_modalities * average.covariance - cov2) / (n_modalities - 1)
    deviations = [(panel - average).mean_square for panel in modalities]
    interaction = sum(deviations) / (n_modalities - 1) - error + cov1 + cov2 - cov3
    unshared = average.error - average.covariance
    reader = average.mean_square - interaction / n_modalities - unshared
    return Components(reader, interaction, error, cov1, cov2, cov3)


def f_test(modalities: Sequence[Panel], fixed: Fixed) -> tuple[float, float] | None:
    """Give F for equal modalities with the same readers, and its denominator degrees of freedom."""
    n_modalities, n_readers = len(modalities), len(modalities[0])
    found = components(modalities)
    shared = found.cov2 - found.cov3
    mean_square = found.modality_by_reader + found.error - found.cov1 - shared
    if fixed == "readers":
        denominator = found.error - found.cov1 + (n_readers - 1) * shared
    else:
        denominator = mean_square + (0 if fixed == "cases" else n_readers * max(shared, 0))
    if denominator < 1e-15:
        return None
    df = math.inf
    if fixed != "readers" and mean_square > 1e-15:
        df = (denominator / mean_square) ** 2 * (n_modalities - 1) * (n_readers - 1)
    between = n_readers * np.var([panel.mean for panel in modalities], ddof=1)
    return float(between / denominator), df


def _squares(values: Floats) -> float:
    return float(np.square(values).sum())
