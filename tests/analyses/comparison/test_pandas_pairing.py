"""Paired results from pandas data must have the same index."""

import numpy as np
import pandas as pd
import pytest

import rocwise as rw

RNG = np.random.default_rng(0)
TRUTH = np.arange(80) < 40
FRAME = pd.DataFrame({"y": TRUTH, "a": RNG.normal(TRUTH), "time": RNG.exponential(size=80)})
FRAME["b"] = FRAME.a + RNG.normal(size=80) / 3
SHUFFLED = FRAME.iloc[np.r_[RNG.permutation(40), 40 + RNG.permutation(40)]]
MAKERS = {
    "columns": lambda data, name: rw.roc(data.y, data[name]),
    "data": lambda data, name: rw.roc("y", name, data=data),
    "missing": lambda data, name: rw.roc(
        data.y, data[name].drop(3).reindex(data.index), missing="drop"
    ),
    "combination": lambda data, name: rw.combine("y", [name, "time"], data=data).curve,
    "survival": lambda data, name: rw.time_roc("time", "y", name, at=0.7, data=data),
    "confusion": lambda data, name: rw.confusion(data.y, data[name] > 0.5),
    "marker": lambda data, name: rw.multiclass(data.y * 1, data[name], classes=[0, 1]),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_rows_in_another_order_within_each_class_are_refused(make):
    first = make(FRAME, "a")
    with pytest.raises(rw.InputError, match=r"different indexes.*sort_index"):
        rw.compare(first, make(SHUFFLED, "b"), paired=True)
    sorted_again, plain = (
        rw.compare(first, make(data, "b"), paired=True) for data in (SHUFFLED.sort_index(), FRAME)
    )
    assert sorted_again.p_value == plain.p_value
    assert rw.compare(first, make(SHUFFLED, "b"), paired=False).p_value > 0


def test_arrays_pair_by_position():
    a, b = rw.roc(FRAME.y, FRAME.a), rw.roc(FRAME.y, FRAME.b)
    bare = rw.roc(TRUTH, FRAME.b.to_numpy())
    assert rw.compare(a, bare, paired=True).p_value == rw.compare(a, b, paired=True).p_value
