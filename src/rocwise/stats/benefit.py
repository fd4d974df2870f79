"""Net benefit: the share of true positives, less that of false ones at the threshold's odds."""

from functools import partial
from typing import NamedTuple

import numpy as np

from rocwise.ranking.source import EVERY_SCORE, Source, whole
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Floats
from rocwise.stats.censoring import CensoredRows
from rocwise.stats.coarse import coarsen
from rocwise.stats.covariance import covariance, cross
from rocwise.stats.proportion import share_limits
from rocwise.stats.thresholds import calls


class Treated(NamedTuple):
    """At each threshold, the shares of everyone who are treated rightly and wrongly.

    They are ``scale * rates``: ``rates`` is (thresholds, 2) and ``covariance`` (thresholds, 2, 2).
    ``sizes`` are the numbers of subjects of whom the two rates are shares.
    """

    prevalence: float
    rates: Floats
    covariance: Floats
    sizes: tuple[float, float]
    scale: tuple[float, float] = (1, 1)


def treated(source: Source, thresholds: Floats, prevalence: float | None) -> Treated:
    """Count who reaches each rising threshold, in the sample or at a given prevalence."""
    coarse, sizes = coarsen(source, thresholds), source.sizes
    tally = whole(coarse, EVERY_SCORE)
    steps = np.arange(len(thresholds))
    points = np.count_nonzero(tally.observed > steps[:, None], axis=1)
    counts = np.column_stack([tally.tp[points], tally.fp[points]])
    if prevalence is None:
        everyone = tally.positives + tally.negatives
        rates, n = counts / everyone, sizes.effective
        matrices = covariance(coarse, partial(_of_everyone, rates))
        return Treated(tally.positives / everyone, rates, matrices, (n, n))
    rates = counts / [tally.positives, tally.negatives]
    return Treated(
        prevalence,
        rates,
        covariance(coarse, partial(_of_each_class, rates)),
        (sizes.effective_positive, sizes.effective_negative),
        (prevalence, 1 - prevalence),
    )


def _of_everyone(rates: Floats, block: Tally) -> tuple[Floats, Floats]:
    reaches = block.observed > np.arange(len(rates))[:, None, None]
    everyone = block.positives + block.negatives
    as_positive, as_negative = (
        (reaches * own - rates[..., None]) / everyone for own in np.eye(2)[..., None]
    )
    return as_positive, as_negative


def _of_each_class(rates: Floats, block: Tally) -> tuple[Floats, Floats]:
    excess = (block.observed > np.arange(len(rates))[:, None, None]) - rates[..., None]
    positive, negative = np.eye(2)[..., None]
    return excess * positive / block.positives, excess * negative / block.negatives


def treated_when_censored(rows: CensoredRows, thresholds: Floats) -> Treated:
    """Split the treated by their Kaplan-Meier risk.

    See Vickers, Cronin, Elkin and Gonen (2008), BMC Medical Informatics and Decision Making 8, 53.
    """
    follow_up, everyone = rows.follow_up, rows.follow_up.mass.sum()
    rates, matrices = np.zeros((len(thresholds), 2)), np.zeros((len(thresholds), 2, 2))
    for i, threshold in enumerate(thresholds.tolist()):
        reaches = calls(follow_up.subjects.score, threshold, ">=")
        if not reaches.any():
            break
        share = follow_up.mass[reaches].sum() / everyone
        risk, of_risk = follow_up.risk(rows.at, reaches)
        of_share = (reaches - share) / everyone
        of_right = risk * of_share + share * of_risk
        terms = np.stack([follow_up.units(of_right), follow_up.units(of_share - of_right)])
        rates[i], matrices[i] = (share * risk, share * (1 - risk)), cross(terms, terms)
    n = rows.sizes.effective
    return Treated(rows.risk, rates, matrices, (n, n))


def net_benefit(found: Treated, odds: Floats, z: float) -> tuple[Floats, Floats, Floats]:
    """Give the net benefit, with limits recovered from Wilson's for each of its two rates.

    This is the MOVER method of Zou and Donner (2008), Statistics in Medicine 27, 1693-1702. Unlike
    a symmetric interval, it keeps a width where hardly anyone is treated.
    """
    variances = np.einsum("tii->ti", found.covariance)
    low, high = share_limits(found.rates, variances, found.sizes, z)
    product = np.sqrt(variances.prod(axis=1))
    correlation = found.covariance[:, 0, 1] / np.where(product > 0, product, np.inf)
    worth = np.column_stack([np.ones(len(odds)), odds]) * found.scale
    gain, cost = (worth * found.rates).T
    down, up = (worth * (found.rates - low)).T, (worth * (high - found.rates)).T

    def margin(a: Floats, b: Floats) -> Floats:
        return np.sqrt(np.maximum(a * a + b * b - 2 * correlation * a * b, 0))

    value = gain - cost
    return value, value - margin(down[0], up[1]), value + margin(up[0], down[1])
