"""The Confusion, and the function that makes one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, Self

import numpy as np

from rocwise.analyses.labels.metrics import BY_CLASS, OVERALL, PREDICTIVE, LabelMetrics
from rocwise.analyses.labels.predictive import leisenring
from rocwise.charts.plottable import Charts, Plottable
from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.forks import may_need_polars
from rocwise.i18n import Listing, Option, _
from rocwise.inference.comparable import Comparable
from rocwise.inference.mcnemar import mcnemar, pairs
from rocwise.inference.pairing import on_shared_rows
from rocwise.io.frames import Columns, frame_kind, make_table
from rocwise.points.table_columns import estimate_columns, plain_labels
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.comparison import Comparison
from rocwise.results.estimate import Alternative, Estimate
from rocwise.validation.class_names import given_classes, places_among
from rocwise.validation.convert import as_labels, check_aligned
from rocwise.validation.count_table import table_cells
from rocwise.validation.options import check_proportion
from rocwise.validation.predicted import Naming, predicted_rows
from rocwise.validation.sample import Missing, sample

_MOST_SHOWN = 10  # classes in a printed matrix
_CLASS_OPTIONS = ("average", "of", "undefined")


class Confusion(LabelMetrics, Comparable, Plottable[Literal["confusion", "roc", "cost"]]):
    """Predicted classes against true ones. Make it with `confusion`.

    Attributes
    ----------
    classes : tuple
        The classes, in the order of `counts`.
    accuracy, balanced_accuracy, kappa, mcc : Estimate
        The overall metrics, with intervals of this ``level``.
    """

    _metrics = (
        dict.fromkeys(OVERALL, ())
        | dict.fromkeys(BY_CLASS, _CLASS_OPTIONS)
        | dict.fromkeys(["sensitivity", "specificity"], (*_CLASS_OPTIONS, "exact"))
        | dict.fromkeys(PREDICTIVE, ())
        | {"f_score": (*_CLASS_OPTIONS, "beta")}
    )

    @property
    def name(self) -> str:
        """The name of the predictions."""
        return self.reading.name

    @property
    def n(self) -> int:
        """The number of subjects used."""
        return len(self.rows) if self.rows.count is None else int(self.rows.count.sum())

    @property
    def n_dropped(self) -> int:
        """The number of rows left out for a missing value."""
        return self.reading.dropped

    def estimates(self) -> dict[str, Estimate]:
        """Give every metric that is defined.

        Returns
        -------
        dict of Estimate
            By name: of the positive class, or else the macro average.
        """
        found = {name: _defined(partial(getattr, self, name)) for name in OVERALL}
        found |= {name: _defined(getattr(self, name)) for name in BY_CLASS}
        return {name: estimate for name, estimate in found.items() if estimate is not None}

    def table(self) -> Any:
        """List the metrics of each class.

        Returns
        -------
        DataFrame
            A row per class. A rate that is 0/0 has empty cells.
        """
        columns = {"class": plain_labels(self.classes), "n": self.counts.sum(axis=1).tolist()}
        for name in BY_CLASS:
            rates = (_defined(partial(getattr(self, name), of=label)) for label in self.classes)
            columns |= estimate_columns(name, rates)
        return make_table(columns, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The matrix and `estimates`.
        """
        plain = {"name": self.name, "n": self.n, "positive": self.positive}
        matrix = {"classes": list(self.classes), "counts": self.counts.tolist()}
        return plain | matrix | {name: e.to_dict() for name, e in self.estimates().items()}

    def __repr__(self) -> str:
        title = _(
            "{name}: {n:,} subjects in the classes {classes}",
            name=self.name,
            n=self.n,
            classes=Listing(self.classes, quoted=True),
        )
        if self.positive is not None:
            title = _("{title}; {positive!r} is positive", title=title, positive=self.positive)
        lines = [title]
        if len(self.classes) <= _MOST_SHOWN:
            lines.append(_("A row for each true class, a column for each predicted one:"))
            for label, row in zip(self.classes, self.counts, strict=True):
                lines.append(" ".join(f"{round(n, 1):>8,.15g}" for n in row) + f"  {label}")
        lines += [f"{estimate}" for estimate in self.estimates().values()]
        return with_cautions("\n".join(lines), self.cautions)

    def _paired(self, others: Sequence[Self]) -> tuple[Sequence[Self], tuple[Caution, ...]]:
        every = [self, *others]
        if any(result.tabulated for result in every):
            raise UnsupportedError(
                "A table of counts does not say which subjects both classifiers got right. "
                "Give the labels row by row, or use {option} for separate samples.",
                option=Option("paired", False),
                about="paired",
            )
        if any(places_among([other.positive for other in others], [self.positive])):
            raise InputError(
                "Paired classifiers must have the same positive class.", about="positive"
            )
        shared, cautions = on_shared_rows([c.rows for c in every], [c.classes for c in every])
        return [replace(c, rows=rows) for c, rows in zip(every, shared, strict=True)], cautions

    def _exact(
        self,
        other: Self,
        metric: str,
        level: float,
        alternative: Alternative,
        margin: float | None,
        **options: Any,
    ) -> Comparison | None:
        """Give McNemar's test if the metric is a proportion of the same subjects for both.

        Predictive values get Leisenring's test.
        """
        first, second = (c._measure(metric, level, **options).estimate for c in (self, other))
        how: dict[str, Any] = {"alternative": alternative, "level": level, "margin": margin}
        if metric in PREDICTIVE:
            place, theirs = (result._predicted_class(metric) for result in (self, other))
            calls = self.rows.score == place, other.rows.score == theirs
            has_class = self.rows.truth == place
            return leisenring(self.rows, has_class, calls, (first, second), n=self.n, **how)
        if metric not in ("accuracy", "sensitivity", "recall", "specificity"):
            return None
        among, correct = np.ones(len(self.rows)), []
        for result in (self, other):
            truth, called = result.rows.truth, result.rows.score
            if metric != "accuracy":
                position = result._chosen(options.get("average"), options.get("of"))
                if not isinstance(position, int):
                    return None
                truth, called = truth == position, called == position
                among = (truth != (metric == "specificity")).astype(float)
            correct.append(among * (truth == called))
        found = pairs(self.rows, correct[0] - correct[1], among)
        return mcnemar(found, first, second, n=self.n, exact=options.get("exact", False), **how)

    def _charts(self) -> Charts:
        from rocwise.analyses.labels.charts import CONFUSION

        return CONFUSION


@may_need_polars
def confusion(
    truth: Any,
    predicted: Any = None,
    *,
    positive: Any = None,
    negative: Any = None,
    classes: Any = None,
    level: float = 0.95,
    data: Any = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
) -> Confusion:
    """Count predicted classes against true ones.

    Parameters
    ----------
    truth, predicted
        A label per subject. Or give only a square table of counts, whose rows are the true
        classes: a matrix, a pandas crosstab or ``{true: {predicted: count}}``.
    positive, negative
        With two classes, as in `roc`; precision, recall and the rest are then of the positive.
    classes
        The classes in the order wanted. They name the rows and columns of a matrix.
    level
        The confidence level of every interval.
    data, count, weight, cluster, missing
        As in `roc`.

    Returns
    -------
    Confusion
        The matrix, with its metrics.

    References
    ----------
    Cohen (1960). Educational and Psychological Measurement 20, 37-46.
    Gorodkin (2004). Computational Biology and Chemistry 28, 367-374.

    Examples
    --------
    >>> result = confusion(["a", "a", "b", "b", "c", "c"], ["a", "a", "b", "c", "c", "c"])
    >>> result.counts.tolist(), round(result.kappa, 3)
    ([[2, 0, 0], [0, 1, 1], [0, 0, 2]], 0.75)
    """
    check_proportion("level", level)
    classes = None if classes is None else given_classes(classes)
    kind, tabulated = frame_kind(data, predicted, truth), predicted is None
    if tabulated:
        if not all(given is None for given in (data, count, weight, cluster)):
            raise InputError("Give the predicted classes too.", about="predicted")
        truth, predicted, count = table_cells(truth, classes)
    columns = Columns(data, truth, predicted, count, weight, cluster)
    truth = columns.labels(truth, "truth", positive, negative, classes)
    predicted = columns.labels(predicted, "predicted", positive, negative, classes)
    amounts = columns.amounts(count, weight, cluster)
    index = check_aligned(truth, predicted, *amounts)
    labels = as_labels(truth, "truth"), as_labels(predicted, "predicted")
    used = sample(labels, *amounts, missing, index)
    checked = predicted_rows(*labels, used, Naming(classes, positive, negative))
    return Confusion(*checked, level, kind, tabulated)


def _defined(estimate: Callable[[], Estimate]) -> Estimate | None:
    try:
        return estimate()
    except UndefinedError:
        return None
