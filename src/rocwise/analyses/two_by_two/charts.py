"""Charts of yes/no tests."""

from collections.abc import Sequence

import numpy as np

from rocwise.analyses.labels.charts import point
from rocwise.charts.items import Builder, PlotItem, apart
from rocwise.charts.roc import roc_space
from rocwise.i18n import Message
from rocwise.results.chart import UNIT, Axis, Lines, Mark, Series, guide

_BEFORE = Axis(Message("Pre-test probability"), UNIT)
_AFTER = Axis(Message("Post-test probability"), UNIT)


def points(items: Sequence[PlotItem]) -> Lines:
    """Each test as a point in ROC space, with its intervals."""
    return roc_space([point(i, i.subject.specificity, i.subject.sensitivity) for i in items])


def post_test(item: PlotItem) -> Lines:
    """The probability after a positive and after a negative result, at each prevalence."""
    test, before = item.subject, np.linspace(1e-6, 1 - 1e-6, 401)
    here = test.prevalence or (test.tp + test.fn) / test.counts.cells.sum()
    series = [guide(UNIT, UNIT)]
    results = (
        (Message("Positive result"), test.sensitivity.value, test.fpr.value),
        (Message("Negative result"), test.fnr.value, test.specificity.value),
    )
    for group, (name, ill, well) in enumerate(results):
        if ill or well:
            at = np.append(before, here)
            after = at * ill / (at * ill + (1 - at) * well)
            mark = Mark(here, after.item(-1), f"{after[-1]:.1%}")
            series.append(Series(before, after[:-1], name, group, marks=(mark,)))
    return Lines(_BEFORE, _AFTER, tuple(series))


def _pair(item: PlotItem) -> Lines:
    pair = item.subject
    alone = {test.name: test for test in (pair.first, pair.second)}
    both = {Message("In series"): pair.series, Message("In parallel"): pair.parallel}
    return points(item.of(alone | both))


TABLE: dict[str, Builder] = {"roc": points, "post-test": apart(post_test)}
PAIR: dict[str, Builder] = {"roc": apart(_pair)}
