"""Net benefit: the share of true positives, less that of false ones at the threshold's odds."""

from functools import partial
from typing import NamedTuple

import numpy as np

from rocwise.analyses.survival.censoring import CensoredRows
from rocwise.inference.covariance import covariance, cross
from rocwise.inference.proportion import share_limits
from rocwise.points.coarse import coarsen
from rocwise.points.thresholds import calls
from rocwise.ranking.source import EVERY_SCORE, Source, whole
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Floats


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


def treated(
    source: Source, thresholds: Floats, prevalence: float | None
) -> tuple[Treated, Treated]:
    """Count who reaches each rising threshold, and who does not.

    The shares are those of the sample, or are restated at a given prevalence.
    """
    coarse, sizes = coarsen(source, thresholds), source.sizes
    tally = whole(coarse, EVERY_SCORE)
    steps = np.arange(len(thresholds))
    points = np.count_nonzero(tally.observed > steps[:, None], axis=1)
    counts = np.column_stack([tally.tp[points], tally.fp[points]])
    totals = np.array([tally.positives, tally.negatives])
    if prevalence is None:
        everyone = tally.positives + tally.negatives
        n, share = sizes.effective, tally.positives / everyone
        rates, rest = counts / everyone, (totals - counts) / everyone
        return (
            Treated(share, rates, covariance(coarse, partial(_of_everyone, rates, True)), (n, n)),
            Treated(share, rest, covariance(coarse, partial(_of_everyone, rest, False)), (n, n)),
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


def treated_when_censored(rows: CensoredRows, thresholds: Floats) -> tuple[Treated, Treated]:
    """Split the treated by their cumulative incidence. The others have the rest of the events.

    See Vickers, Cronin, Elkin and Gonen (2008), BMC Medical Informatics and Decision Making 8, 53.
    """
    follow_up, everyone = rows.follow_up, rows.follow_up.mass.sum()
    rates, matrices = np.zeros((len(thresholds), 2)), np.zeros((2, len(thresholds), 2, 2))
    of_all = follow_up.units(follow_up.risk(rows.at, np.ones(len(rows), bool))[1])
    for i, threshold in enumerate(thresholds.tolist()):
        reaches = calls(rows.own_score, threshold, ">=")
        if not reaches.any():
            break
        share = follow_up.mass[reaches].sum() / everyone
        risk, of_risk = follow_up.risk(rows.at, reaches)
        of_share = (reaches - share) / everyone
        of_right = risk * of_share + share * of_risk
        terms = np.stack([follow_up.units(of_right), follow_up.units(of_share - of_right)])
        others = np.stack([of_all, -of_all]) - terms
        rates[i] = share * risk, share * (1 - risk)
        matrices[:, i] = cross(terms, terms), cross(others, others)
    n = rows.sizes.effective
    rest = np.subtract([rows.risk, 1 - rows.risk], rates)
    return (
        Treated(rows.risk, rates, matrices[0], (n, n)),
        Treated(rows.risk, rest, matrices[1], (n, n)),
    )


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
