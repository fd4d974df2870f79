"""Two-class classifiers that give only labels: a point each in ROC space, and their hull."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from rocwise.analyses.labels.compute import per_class
from rocwise.analyses.labels.confusion import Confusion
from rocwise.charts.plottable import Charts, Plottable
from rocwise.forks import may_need_polars
from rocwise.i18n import _
from rocwise.io.frames import Columns, frame_kind, make_table
from rocwise.io.several import names_in, several
from rocwise.measures.shapes.hull import upper_hull
from rocwise.points.table_columns import estimate_columns
from rocwise.results.caution import Caution, with_cautions
from rocwise.validation.binary import check_class_sizes
from rocwise.validation.convert import as_labels, check_aligned
from rocwise.validation.options import check_proportion
from rocwise.validation.predicted import Naming, predicted_rows
from rocwise.validation.sample import Missing, sample


class Vertex(NamedTuple):
    """A corner of the convex hull of several classifiers.

    Attributes
    ----------
    name : str or None
        The classifier; ``None`` for calling nobody or everybody positive.
    low, high : float
        It costs least while a miss costs from ``low`` to ``high`` times as much as a false alarm,
        at the sample's prevalence.
    """

    name: str | None
    fpr: float
    sensitivity: float
    low: float
    high: float


@dataclass(frozen=True, eq=False, repr=False)
class Classifiers(Plottable[Literal["roc", "cost", "confusion"]]):
    """Several classifiers on the same rows. Make it with `classifiers`.

    Attributes
    ----------
    confusions : mapping
        The Confusion of each, by name.
    """

    confusions: Mapping[str, Confusion]

    @property
    def positive(self) -> Any:
        """The outcome value that means positive."""
        return self._first.positive

    @property
    def n(self) -> int:
        """The number of subjects used."""
        return self._first.n

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return tuple(dict.fromkeys(why for c in self.confusions.values() for why in c.cautions))

    @cached_property
    def hull(self) -> tuple[Vertex, ...]:
        """The classifiers that are best at some cost, by rising false positive rate.

        Provost and Fawcett (2001), Machine Learning 42, 203-231.
        """
        cells = np.array([_cells(result) for result in self.confusions.values()], float)
        tp, fp, tn, fn = cells[0]
        names = [None, *self.confusions, None]
        y, x = np.vstack([(0, 0), cells[:, :2], (tp + fn, fp + tn)]).T
        order = np.lexsort((y, x))
        order = order[y[order] == np.maximum.accumulate(y[order])]
        corners = order[upper_hull(x[order], y[order])]
        with np.errstate(divide="ignore"):
            costs = [0.0, *(np.diff(x[corners]) / np.diff(y[corners])).tolist(), math.inf]
        return tuple(
            Vertex(names[i], x.item(i) / x.item(-1), y.item(i) / y.item(-1), low, high)
            for i, low, high in zip(corners, costs, costs[1:], strict=False)
        )

    def table(self) -> Any:
        """List the classifiers.

        Returns
        -------
        DataFrame
            A row for each; those on the hull have the range of costs at which they are best.
        """
        results, best = self.confusions.values(), {vertex.name: vertex for vertex in self.hull}
        columns: dict[str, list[Any]] = {"classifier": list(self.confusions)}
        columns |= estimate_columns("sensitivity", (c.recall() for c in results))
        columns |= estimate_columns("specificity", (c.specificity() for c in results))
        columns |= estimate_columns("balanced_accuracy", (c.balanced_accuracy for c in results))
        for end in ("low", "high"):
            columns[f"cost_{end}"] = [getattr(best.get(n), end, None) for n in self.confusions]
        return make_table(columns, self._first.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            ``classifiers`` and ``hull``, in which an infinite cost is ``None``.
        """
        hull = [
            {key: None if value == math.inf else value for key, value in vertex._asdict().items()}
            for vertex in self.hull
        ]
        return {"classifiers": [c.to_dict() for c in self.confusions.values()], "hull": hull}

    def __repr__(self) -> str:
        lines = [f"{name}: {c.balanced_accuracy}" for name, c in self.confusions.items()]
        lines += [
            _(
                "{name} is best when a miss costs {low:.3g} to {high:.3g} false alarms",
                name=vertex.name,
                low=vertex.low,
                high=vertex.high,
            )
            for vertex in self.hull
            if vertex.name is not None
        ]
        return with_cautions("\n".join(lines), self.cautions)

    @property
    def _first(self) -> Confusion:
        return next(iter(self.confusions.values()))

    def _charts(self) -> Charts:
        from rocwise.analyses.labels.charts import CLASSIFIERS

        return CLASSIFIERS


@may_need_polars
def classifiers(
    truth: Any,
    predicted: Any,
    *,
    positive: Any = None,
    negative: Any = None,
    level: float = 0.95,
    data: Any = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
) -> Classifiers:
    """Place classifiers that give only labels in ROC space, on the rows complete for all.

    A point has no curve: the area under it is the balanced accuracy, and is named so. `compare`
    tests two of the ``confusions`` with McNemar's test.

    Parameters
    ----------
    predicted
        A column of labels per classifier: a frame, a dictionary or, with ``data``, a pattern or
        a list of names. The other arguments are those of `confusion`.

    Returns
    -------
    Classifiers
        Their confusion matrices and convex hull.

    Examples
    --------
    >>> labels = {"strict": [0, 0, 0, 0, 1, 1], "lax": [0, 1, 1, 1, 1, 1]}
    >>> [vertex.name for vertex in classifiers([0, 0, 0, 1, 1, 1], labels).hull]
    [None, 'strict', 'lax', None]
    """
    check_proportion("level", level)
    kind = frame_kind(data, predicted, truth)
    columns = Columns(data, *names_in(truth, predicted, count, weight, cluster))
    offered = several(predicted, columns, "predicted") or {None: predicted}
    given = [columns.labels(c, "predicted", positive, negative) for c in offered.values()]
    truth = columns.labels(truth, "truth", positive, negative)
    amounts = columns.amounts(count, weight, cluster)
    index = check_aligned(truth, *given, *amounts)
    outcome, calls = as_labels(truth, "truth"), [as_labels(c, "predicted") for c in given]
    if None not in offered:
        calls = [replace(labels, name=str(key)) for key, labels in zip(offered, calls, strict=True)]
    used = sample([outcome, *calls], *amounts, missing, index)
    naming = Naming(None, positive, negative, binary=True)
    found = {
        c.name: Confusion(*predicted_rows(outcome, c, used, naming), level, kind) for c in calls
    }
    tp, fp, tn, fn = _cells(found[calls[0].name])
    check_class_sizes(tp + fn, fp + tn)
    return Classifiers(found)


def _cells(result: Confusion) -> Any:
    return per_class(result.counts)[:, result.classes.index(result.positive)]
