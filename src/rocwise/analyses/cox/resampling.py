"""What the bootstrap of a Cox model needs: its subjects, its refits and their concordance."""

from dataclasses import replace

import numpy as np

from rocwise.analyses.survival.concordance import concordant_pairs
from rocwise.analyses.survival.follow_up import FollowUp
from rocwise.inference.regression.families import Family
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array, Floats


def by_subject(follow_up: FollowUp, terms: Floats) -> tuple[FollowUp, Floats]:
    """Give a row for each subject, where a row stands for several."""
    if follow_up.subjects.count is None:
        return follow_up, terms
    each, subjects = follow_up.subjects.by_subject()
    time, competing = follow_up.time[each], follow_up.competing[each]
    return FollowUp(subjects, time, competing, follow_up.unit), terms[:, each]


def refit(
    family: Family, design: Floats, weight: Floats, start: Floats, times: Array
) -> tuple[Floats, Floats]:
    """Fit every term again for each row of ``times``, as `Subjects.learner` does."""
    free = family.free(np.ones((len(times), len(design) - 1), bool))
    coefficients = family.maximise(design, times * weight, free, np.tile(start, (len(times), 1)))
    return coefficients, coefficients @ design


def concordances(follow_up: FollowUp, linear: Floats, weights: list[Array]) -> list[Floats]:
    """Give Harrell's C of each row of linear predictors. A competing event counts as censoring."""
    ranks = [np.unique(scores, return_inverse=True)[1] for scores in linear]

    def concordance(rank: Array, weight: Floats) -> float:
        rows = replace(follow_up.subjects, weight=weight)
        weighted = FollowUp(rows, follow_up.time, follow_up.competing)
        concordant, pairs = concordant_pairs(weighted, rank, "event-free")
        return dot(weight, concordant) / (dot(weight, pairs) or np.nan)

    each = (np.broadcast_to(own, linear.shape) for own in weights)
    return [np.array(list(map(concordance, ranks, own))) for own in each]
