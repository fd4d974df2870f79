"""Intervals for the metrics of a confusion matrix. Rows are as in `validation.predicted`."""

import math
from dataclasses import replace

import numpy as np

from rocwise.analyses.labels.compute import Metric
from rocwise.i18n import Message
from rocwise.inference import influence, intervals
from rocwise.inference.proportion import proportion
from rocwise.inference.references import WILSON_1927
from rocwise.inference.widening import widened
from rocwise.points.rate_intervals import fixed_interval
from rocwise.points.two_by_two import Table
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import Sizes
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array, Floats
from rocwise.results.estimate import Interval
from rocwise.results.method import Method


def class_table(rows: Rows, place: int) -> Table:
    """Give the 2x2 table of one class against the rest."""
    return Table.of_rows(replace(rows, truth=rows.truth == place), rows.score == place)


def accuracy_interval(rows: Rows, level: float) -> Interval:
    """Give the interval of the proportion of subjects who are classified correctly."""
    return fixed_interval(
        Table.of_rows(_one_class(rows), rows.truth == rows.score), "sensitivity", level
    )


def overall_sizes(rows: Rows) -> Sizes:
    """Give the sizes of a sample that is not divided by class."""
    sizes = _one_class(rows).sizes
    return replace(sizes, n_negative=sizes.n, effective_negative=sizes.effective_positive)


def units(metric: Metric, counts: Array, rows: Rows, sizes: Sizes) -> Floats:
    """Give each unit's influence, scaled so that the squares add up to the variance."""
    terms = rows.per_unit(metric.influence(counts, sizes.n)[rows.truth, rows.score])
    return terms if sizes.clusters is None else terms * math.sqrt(sizes.corrections[0])


def delta_interval(
    metric: Metric, counts: Array, rows: Rows, level: float, least: float, most_df: float = math.inf
) -> Interval:
    """Give the delta method's interval, symmetric in the log-odds of a metric from ``least`` to 1.

    Where the metric has no variance, as without any error, the smallest class limits what is known.
    """
    sizes, width = overall_sizes(rows), 1 - least
    if undefined := influence.too_few(sizes):
        return Interval(cautions=undefined.cautions)
    terms = units(metric, counts, rows, sizes) / width
    error = influence.from_variance(dot(terms, terms), sizes)
    error = replace(error, df=min(error.df, most_df))
    scaled = min(max((metric(counts) - least) / width, 0), 1)
    if error.se and 0 < scaled < 1:
        found = intervals.logit(scaled, error, level, Message("delta method, logit scale"))
    else:
        true = counts.sum(axis=1)
        smallest = sizes.smaller * true[true > 0].min() / true.sum()
        method = Method("Wilson, at the size of the smallest class", cites=[WILSON_1927])
        found = replace(proportion(scaled, smallest, level), method=method)
    return intervals.scaled(found, width, least)


def average_interval(metric: Metric, counts: Array, rows: Rows, level: float) -> Interval:
    """Give the same for an average over classes, which a few subjects of one class can dominate.

    A sample that lacks them has a small variance, so each margin is joined by the most that one
    more subject could move the average. That shrinks as ``1 / n``.
    """
    n = rows.sizes.n
    shifts = np.nan_to_num(metric.influence(counts, n)) * counts.sum() / n
    found = delta_interval(metric, counts, rows, level, 0, _fewest_clusters(rows))
    return widened(found, metric(counts), shifts.min(), shifts.max())


def _fewest_clusters(rows: Rows) -> float:
    """Give the least effective number of clusters in which a predicted class occurs."""
    if rows.cluster is None:
        return math.inf
    by_cluster = (rows.per_unit((rows.score == place) * 1.0) for place in np.unique(rows.score))
    return min(float(sums.sum() ** 2 / dot(sums, sums)) for sums in by_cluster)


def _one_class(rows: Rows) -> Rows:
    return replace(rows, truth=np.ones(len(rows), bool))
