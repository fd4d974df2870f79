"""Choosing the scale on which a score is regressed. The rule is our own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from rocwise.analyses.adjusted.methods import Covariate
from rocwise.analyses.adjusted.models import LinearModel, OrdinalModel
from rocwise.errors import UndefinedError
from rocwise.inference.influence import row_standard_error
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Bools, Floats

Scale = Literal["auto", "raw", "log", "ranks"]
Doubt = Literal["ties", "skew", "pattern"]
Model = LinearModel | OrdinalModel
MOST_TIED = 0.1  # the share of a class at its lowest or highest score
MOST_SKEWNESS = 2.0
PATTERN_LEVEL = 0.05
FEWEST = 10  # subjects of a class, below which its fit cannot be judged
MOST_CHANGE, MOST_CHANGE_IN_SE = 0.01, 1 / 3  # of the adjusted AUC


@dataclass(frozen=True, eq=False)
class Choice:
    """The models in use. ``start`` has the scale that was asked for, or is raw if ``automatic``."""

    start: Model
    automatic: bool

    @cached_property
    def doubt(self) -> Doubt | None:
        return doubt_about(self.start)

    @property
    def overall(self) -> Model:
        """The model of the adjusted curve."""
        return self._better if self.automatic and self._matters else self.start

    @cached_property
    def specific(self) -> Model:
        """The model at given covariates, where errors in a line do not average out."""
        if not self.automatic:
            return self.start
        if not (self.doubt or doubt_about(self.start, positives=True)):
            return self.start
        return self._ordinal if doubt_about(self._better, positives=True) else self._better

    @property
    def misleads(self) -> bool:
        return not self.automatic and self._matters

    @cached_property
    def _matters(self) -> bool:
        """Whether the line is in doubt, and a model that fits gives another adjusted AUC."""
        if not self.doubt:
            return False
        better = self._better.adjusted()
        change, influence = abs(better.value - self.start.adjusted().value), better.influence()
        se = row_standard_error(self.start.rows, influence, influence).se
        return change > min(MOST_CHANGE, MOST_CHANGE_IN_SE * (se or 0))

    @cached_property
    def _better(self) -> Model:
        start = self.start
        if start.rows.score.min() > 0:
            logged = LinearModel(start.rows, start.covariates, start.lower, log=True)
            if not doubt_about(logged):
                return logged
        return self._ordinal

    @cached_property
    def _ordinal(self) -> OrdinalModel:
        return OrdinalModel(self.start.rows, self.start.covariates, self.start.lower)


def choose(rows: Rows, covariates: Sequence[Covariate], lower: bool, scale: Scale) -> Choice:
    if scale == "ranks":
        return Choice(OrdinalModel(rows, covariates, lower), False)
    return Choice(LinearModel(rows, covariates, lower, scale == "log"), scale == "auto")


def doubt_about(model: Model, positives: bool = False) -> Doubt | None:
    """Say what speaks against the line of one class."""
    member = model.truth == positives
    if isinstance(model, OrdinalModel) or (n := model.subjects(member)) < FEWEST:
        return None
    try:
        line = model.positive if positives else model.negative
    except UndefinedError:
        return None
    score, terms = model.score[member], model.terms[:, member]
    shares = model.weight[member] / model.weight[member].sum()
    tied = max(shares[score == end].sum() for end in (score.min(), score.max()))
    if tied > max(MOST_TIED, 2.5 / n):
        return "ties"
    z = (score - line.predict(terms)) / line.sd
    if abs(shares @ z**3) / (shares @ z**2) ** 1.5 > MOST_SKEWNESS:
        return "skew"
    if model.rows.weight is not None:
        n = model.weight[member].sum() / (shares @ model.rows.weight[member])  # Kish's size
    return "pattern" if _pattern_p(z, terms, model.bending, shares, n) < PATTERN_LEVEL else None


def _pattern_p(z: Floats, terms: Floats, bending: Bools, shares: Floats, n: float) -> float:
    """Test that the residuals' ranks, and their distances from the middle, ignore the terms.

    Each of the two regressions gives n R², which is chi-squared, as in Koenker (1981), Journal of
    Econometrics 17, 107-112. That of the ranks has the squares of the numeric terms too.
    """
    from scipy.special import chdtrc

    ranks = np.unique(z, return_inverse=True)[1]
    amounts = np.bincount(ranks, shares)
    centred = (amounts.cumsum() - amounts / 2 - 0.5)[ranks]
    statistic, df, root = 0.0, 0, np.sqrt(shares)
    for values, on in ((centred, np.vstack([terms, terms[bending] ** 2])), (abs(centred), terms)):
        target, design = (values - shares @ values) * root, (on * root).T
        fitted = design @ np.linalg.lstsq(design, target)[0]
        statistic += n * (fitted @ fitted) / max(target @ target, 1e-12)
        df += len(on) - 1
    return float(chdtrc(df, statistic))
