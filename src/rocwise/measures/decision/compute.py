"""Net benefit: true positives per subject, less false ones weighted by the threshold's odds.

Vickers and Elkin (2006), Medical Decision Making 26, 565-574.
"""

from functools import partial
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from rocwise.i18n import Message
from rocwise.inference.covariance import covariance
from rocwise.inference.proportion import proportion_limits
from rocwise.points.coarse import coarsen
from rocwise.ranking.source import EVERY_SCORE, Source, whole
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Floats


class Treated(NamedTuple):
    """At each threshold, the proportions of subjects who are treated rightly and wrongly.

    They are ``scale * rates``: ``rates`` is (thresholds, 2) and ``covariance`` (thresholds, 2, 2).
    ``sizes`` are the numbers of subjects in the denominators of the two rates.
    """

    prevalence: float
    rates: Floats
    covariance: Floats
    sizes: tuple[float, float]
    scale: tuple[float, float] = (1, 1)


@runtime_checkable
class Followed(Protocol):
    """Rows with censored outcomes, which estimate `treated` in their own way."""

    def treated(self, source: Source, thresholds: Floats) -> tuple[Treated, Treated, Message]:
        """Give those who reach each threshold, the others, and the label of the method."""


def treated(
    source: Source, thresholds: Floats, prevalence: float | None
) -> tuple[Treated, Treated]:
    """Count who reaches each rising threshold, and who does not.

    The proportions are those of the sample, or are restated at a given prevalence.
    """
    coarse, sizes = coarsen(source, thresholds), source.sizes
    tally = whole(coarse, EVERY_SCORE)
    steps = np.arange(len(thresholds))
    points = np.count_nonzero(tally.observed > steps[:, None], axis=1)
    counts = np.column_stack([tally.tp[points], tally.fp[points]])
    totals = np.array([tally.positives, tally.negatives])
    if prevalence is None:
        everyone = tally.positives + tally.negatives
        n, risk = sizes.effective, tally.positives / everyone
        rates, rest = counts / everyone, (totals - counts) / everyone
        return (
            Treated(risk, rates, covariance(coarse, partial(_of_everyone, rates, True)), (n, n)),
            Treated(risk, rest, covariance(coarse, partial(_of_everyone, rest, False)), (n, n)),
        )
    rates = counts / totals
    found = Treated(
        prevalence,
        rates,
        covariance(coarse, partial(_of_each_class, rates)),
        (sizes.effective_positive, sizes.effective_negative),
        (prevalence, 1 - prevalence),
    )
    return found, found._replace(rates=1 - rates)


def _of_everyone(rates: Floats, is_treated: bool, block: Tally) -> tuple[Floats, Floats]:
    counted = (block.observed > np.arange(len(rates))[:, None, None]) == is_treated
    everyone = block.positives + block.negatives
    as_positive, as_negative = (
        (counted * own - rates[..., None]) / everyone for own in np.eye(2)[..., None]
    )
    return as_positive, as_negative


def _of_each_class(rates: Floats, block: Tally) -> tuple[Floats, Floats]:
    excess = (block.observed > np.arange(len(rates))[:, None, None]) - rates[..., None]
    positive, negative = np.eye(2)[..., None]
    return excess * positive / block.positives, excess * negative / block.negatives


def net_benefit(found: Treated, odds: Floats, z: float) -> tuple[Floats, Floats, Floats]:
    """Give the net benefit, with limits recovered from Wilson's for each of its two rates.

    This is the MOVER method of Zou and Donner (2008), Statistics in Medicine 27, 1693-1702. Unlike
    a symmetric interval, it keeps a width where hardly anyone is treated.
    """
    variances = np.einsum("tii->ti", found.covariance)
    low, high = proportion_limits(found.rates, variances, found.sizes, z)
    product = np.sqrt(variances.prod(axis=1))
    correlation = found.covariance[:, 0, 1] / np.where(product > 0, product, np.inf)
    worth = np.column_stack([np.ones(len(odds)), odds]) * found.scale
    gain, cost = (worth * found.rates).T
    down, up = (worth * (found.rates - low)).T, (worth * (high - found.rates)).T

    def margin(a: Floats, b: Floats) -> Floats:
        return np.sqrt(np.maximum(a * a + b * b - 2 * correlation * a * b, 0))

    value = gain - cost
    return value, value - margin(down[0], up[1]), value + margin(up[0], down[1])
