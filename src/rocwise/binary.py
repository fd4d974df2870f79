"""Making a Curve from a two-class outcome and a score."""

from typing import Any

import numpy as np

from rocwise.curve import Curve
from rocwise.forks import may_need_polars
from rocwise.io.frames import Columns, frame_kind
from rocwise.io.large import large_source, large_table
from rocwise.ranking.arrays import ArraySource
from rocwise.validation.binary import Reading, binary_rows, plain_rows, require_both_classes
from rocwise.validation.convert import as_numbers, check_aligned
from rocwise.validation.options import check_flag
from rocwise.validation.sample import Missing, check_amounts, require_complete, sample


@may_need_polars
def roc(
    truth: Any,
    score: Any,
    *,
    positive: Any = None,
    negative: Any = None,
    lower: bool = False,
    soft: bool = False,
    data: Any = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
    memory: int | str | None = None,
    name: str | None = None,
) -> Curve:
    """Rank a score against an outcome. Areas, cut-offs and figures are methods of the result.

    Parameters
    ----------
    truth, score
        Lists, arrays or series; with ``data``, the names of its columns.
    positive, negative
        The outcome values of each class, one or a list. ``positive`` is inferred only for
        booleans, 0/1, -1/1 and common word pairs. A third value is refused unless named.
    lower
        Lower scores mean positive. The direction is never chosen from the data.
    soft
        ``truth`` is each row's probability of being positive, from 0 to 1.
    data
        A frame of any kind (Spark too), a dictionary of columns, or a file, folder or pattern.
    count, weight
        ``count`` repeats a row. ``weight`` is a sampling weight, whose scale changes nothing.
    cluster
        Rows with the same label (a patient, a site) are not independent.
    missing
        ``"drop"`` leaves out incomplete rows; by default they are refused.
    memory
        Files, lazy frames and DuckDB relations that need more than this, ``"4GB"`` by default,
        are read in batches. The results are the same.
    name
        What to call the score in text and figures; by default its column's name.

    Returns
    -------
    Curve

    Examples
    --------
    >>> roc(["no", "no", "yes", "no", "yes", "yes"], [1, 2, 3, 4, 5, 6])
    ROC curve of score: AUC 0.889 (95% CI 0.261 to 0.995, DeLong-Newcombe hybrid)
    3 positive ('yes') and 3 negative; higher means positive
    """
    check_flag("lower", lower)
    no_design = data is count is weight is cluster is None and missing == "raise"
    as_given = no_design and positive is negative is None and soft is False
    if as_given and (plain := plain_rows(truth, score)):
        return Curve(ArraySource(plain[0], bool(lower)), _named(plain[1], name))
    check_flag("soft", soft)
    kind = frame_kind(data, score, truth)
    if data is not None:
        if dataset := large_table(data, memory, truth, score, count, weight, cluster):
            outcome = {"truth": truth, "positive": positive, "negative": negative, "soft": soft}
            sampling = {"count": count, "weight": weight, "cluster": cluster, "missing": missing}
            source = large_source(dataset, score=score, lower=lower, **outcome, **sampling)
            return Curve(source, _named(source.reading, name), kind)
        columns = Columns(data, truth, score, count, weight, cluster)
        if soft:
            truth = columns.numbers(truth, "truth")
        else:
            truth = columns.labels(truth, "truth", positive, negative)
        score = columns.numbers(score, "score")
        count, weight, cluster = columns.amounts(count, weight, cluster)
    rows, reading = binary_rows(
        truth,
        score,
        positive=positive,
        negative=negative,
        soft=soft,
        count=count,
        weight=weight,
        cluster=cluster,
        missing=missing,
    )
    require_both_classes(rows)
    return Curve(ArraySource(rows, bool(lower)), _named(reading, name), kind)


def _named(reading: Reading, name: str | None) -> Reading:
    return reading if name is None else reading._replace(name=str(name))


def roc_from_counts(scores: Any, positives: Any, negatives: Any, *, lower: bool = False) -> Curve:
    """Make a Curve from a table with the number of positives and negatives at each score.

    Returns
    -------
    Curve

    Examples
    --------
    >>> round(roc_from_counts([1, 2, 3], positives=[1, 2, 7], negatives=[6, 3, 1]).auc(), 3)
    0.845
    """
    check_aligned(scores, positives, negatives)
    levels = as_numbers(scores, "score")
    counts = as_numbers(positives, "positives"), as_numbers(negatives, "negatives")
    require_complete(levels, *counts)
    sample((levels, *counts))
    for column in counts:
        check_amounts(column, whole=True)
    curve = roc(
        np.repeat([True, False], len(levels)),
        levels.take(np.tile(np.arange(len(levels)), 2)),
        lower=lower,
        count=np.concatenate([column.values.astype(np.int64) for column in counts]),
    )
    curve.frame_kind = frame_kind(scores, positives)
    return curve
