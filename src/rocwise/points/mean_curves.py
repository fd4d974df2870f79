"""Averages of ROC curves over classes or folds.

For vertical and threshold averaging see Fawcett (2006), Pattern Recognition Letters 27, 861-874.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from rocwise.points.segments import coordinates
from rocwise.points.thresholds import entries_called
from rocwise.ranking.source import EVERY_SCORE, Source
from rocwise.ranking.tally import Tally
from rocwise.results.arrays import Floats
from rocwise.results.mean_curve import MeanCurve

# Curves with their weights in an average, which add up to 1.
Mixture = Sequence[tuple[float, Source]]


def exact_mean(mixture: Mixture, most: int | None = None) -> MeanCurve:
    """Average the sensitivities at every false positive rate where some curve bends.

    Both ends of each vertical run are kept, so the area is the mean of the areas. A curve that
    could exceed ``most`` points is read on a grid instead; its points are still exact.
    """
    if most is not None and 2 * sum(sum(source.map(len)) + 1 for _, source in mixture) > most:
        fpr = np.union1d(np.linspace(0, 1, most // 4), np.geomspace(1e-7, 1, most // 4))
    else:
        fpr = np.unique(np.concatenate([x for _, source in mixture for x in source.map(_fpr)]))
    low, high = _mean_heights(mixture, fpr)
    kept = np.column_stack([high > low, np.ones(len(fpr), bool)])
    return MeanCurve(fpr.repeat(kept.sum(axis=1)), np.column_stack([low, high])[kept])


def vertical_mean(folds: Sequence[Mixture], fpr: Floats) -> MeanCurve:
    """Average the folds' sensitivities at given rates, taking the top of a vertical run."""
    mean, sd = _mean_and_sd([_mean_heights(mixture, fpr)[1] for mixture in folds])
    return MeanCurve(fpr, mean, sd)


def threshold_mean(folds: Sequence[Mixture], thresholds: Floats) -> MeanCurve:
    """Average the rates that each fold has at given thresholds."""
    rates = [
        np.average([_rates(source, thresholds) for _, source in mix], 0, [w for w, _ in mix])
        for mix in folds
    ]
    (fpr, sensitivity), (fpr_sd, sensitivity_sd) = _mean_and_sd(rates)
    return MeanCurve(fpr, sensitivity, sensitivity_sd, fpr_sd, thresholds)


def _mean_and_sd(folds: Sequence[Floats]) -> tuple[Floats, Floats]:
    return np.mean(folds, axis=0), np.std(folds, axis=0, ddof=1)


def _rates(source: Source, thresholds: Floats) -> Floats:
    return np.max(source.map(partial(_reached, thresholds, source.lower), EVERY_SCORE), axis=0)


def _reached(thresholds: Floats, lower: bool, block: Tally) -> Floats:
    """Give both rates at each threshold that calls some of the block positive, and else 0."""
    called = entries_called(block, thresholds, lower)
    return np.array(coordinates(block))[:, called] * (called > 0)


def _mean_heights(mixture: Mixture, fpr: Floats) -> Floats:
    """Give two rows: the mean curve's lowest and highest sensitivity at each rising rate."""
    total = np.zeros((2, len(fpr)))
    for weight, source in mixture:
        ends = np.array([np.ones(len(fpr)), np.zeros(len(fpr))])
        for span, low, high in source.map(partial(_heights, fpr)):
            ends[0, span] = np.minimum(ends[0, span], low)
            ends[1, span] = np.maximum(ends[1, span], high)
        total += weight * ends
    return total / sum(weight for weight, _ in mixture)


def _fpr(block: Tally) -> Floats:
    """Give the rates at which the curve can bend, whether or not its entries are pooled."""
    rises = block.pos > 0
    ends = block.fp[:-1][rises], block.fp[1:][rises], [0, block.negatives]
    return np.concatenate(ends) / block.negatives


def _heights(fpr: Floats, block: Tally) -> tuple[slice, Floats, Floats]:
    x, y = coordinates(block)
    span = slice(fpr.searchsorted(x[0]), fpr.searchsorted(x[-1], "right"))
    at = fpr[span]
    high = np.interp(at, x, y)  # of equal x, it takes the last
    first = x.searchsorted(at)
    return span, np.where(x[first] == at, y[first], high), high
