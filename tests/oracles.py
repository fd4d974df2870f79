"""Slow, obvious answers, and the ways of ranking that must all give them."""

from contextlib import contextmanager
from dataclasses import dataclass, replace
from unittest import mock

import numpy as np

from rocwise.ranking import jit_policy
from rocwise.ranking.source import COUNTS, EVERY_SCORE, whole
from rocwise.ranking.tally import pool


def wins(truth, score):
    """Give the outcome of every (positive, negative) pair: 1, 1/2 or 0."""
    truth, score = np.asarray(truth, bool), np.asarray(score)
    positives, negatives = score[truth][:, None], score[~truth]
    return (positives > negatives) + (positives == negatives) / 2


def pair_auc(truth, score, weight=None):
    truth = np.asarray(truth, bool)
    pairs = None if weight is None else np.outer(weight[truth], weight[~truth])
    return np.average(wins(truth, score), weights=pairs)


def placement_variance(pairs):
    """Give DeLong's variance of the mean of a matrix of pairs."""
    return sum(np.var(pairs.mean(axis), ddof=1) / pairs.shape[1 - axis] for axis in (0, 1))


def mean_precision(truth, score, weight=None):
    truth, score = np.asarray(truth, bool), np.asarray(score)
    weight = np.ones(len(truth)) if weight is None else weight
    precisions = [np.average(truth[score >= s], weights=weight[score >= s]) for s in score[truth]]
    return np.average(precisions, weights=weight[truth])


@contextmanager
def kernels(used=True):
    """Force the compiled kernels on, whatever the size of the input, or off."""
    # A command run by an earlier test leaves the count of steps far below zero.
    policy = {"SMALLEST": 0 if used else np.inf, "REPAID_AFTER": 0, "_steps_so_far": 0}
    with mock.patch.multiple(jit_policy, WAIT=True, **policy):
        yield


def in_blocks(curve, size, pooled=True):
    """Give the curve on a source like a large file's: no rows, many blocks, and no extras."""
    source = curve.source
    tally = whole(source, EVERY_SCORE._replace(squares=True))
    blocks = [
        replace(
            tally,
            tp=tally.tp[i : i + size + 1],
            fp=tally.fp[i : i + size + 1],
            scores=tally.scores[i : i + size],
            squares=None if tally.squares is None else tally.squares[:, i : i + size],
        )
        for i in range(0, len(tally), size)
    ]
    frugal = _Frugal(blocks, pooled, source.lower, source.weighted, source.sizes)
    return type(curve)(frugal, curve.reading, curve.frame_kind)


@dataclass
class _Frugal:
    blocks: list
    pooled: bool
    lower: bool
    weighted: bool
    sizes: object
    rows: None = None

    def map(self, work, need=COUNTS):
        blocks = [pool(b)[0] if self.pooled and not need.every else b for b in self.blocks]
        if not need.scores:
            blocks = [replace(block, scores=None, firsts=None) for block in blocks]
        if not need.squares:
            blocks = [replace(block, squares=None) for block in blocks]
        return [work(block) for block in blocks]
