"""Small inputs on which other tools have gone wrong, through `roc` and `compare`."""

import numpy as np
import polars as pl
import pytest

import rocwise as rw
from tests import oracles
from tests.reference import TRAPS


def column(values, dtype=None):
    values = [float(value) if isinstance(value, str) else value for value in values]
    return (
        pl.Series(values, dtype=pl.Int64) if dtype == "int64" else np.array(values, dtype or float)
    )


def curve(given, score="score"):
    if "groups" in given:
        truth, values, count = zip(*(group.values() for group in given["groups"]), strict=True)
        return rw.roc(
            np.repeat(np.array(truth, bool), count),
            np.repeat(column(values, given["dtype"]), count),
        )
    options = {name: given[name] for name in ("positive", "weight", "missing") if name in given}
    lower = given.get("direction") == "lower"
    return rw.roc(given["truth"], column(given[score], given.get("dtype")), lower=lower, **options)


def steps(name):
    """Give a trap's input and expectation, then those of each variation."""
    trap = TRAPS[name]
    return [
        (trap["input"] | step["input"], step["expect"]) for step in [trap, *trap.get("then", [])]
    ]


def codes(result):
    return {caution.code for caution in result.cautions}


FACTS = {
    "auc": lambda roc: roc.auc().value,
    "average_precision": lambda roc: roc.pr_auc().value,
    "delong_variance": lambda roc: roc.auc().se ** 2,
    "roc_points": lambda roc: len(roc.points()),
    "first_point": lambda roc: roc.points().select("fpr", "sensitivity").row(0),
    "last_point": lambda roc: roc.points().select("fpr", "sensitivity").row(-1),
    "false_positives": lambda roc: roc.points()["fp"].to_list()[1:],
    "wald_ci95": lambda roc: [roc.auc(ci="delong").low, roc.auc(ci="delong").high],
    "n_used": lambda roc: roc.n,
    "n_pos": lambda roc: roc.n_positive,
    "n_neg": lambda roc: roc.n_negative,
    "n_dropped": lambda roc: roc.n_dropped,
}
ONE_SCORE = [
    pytest.param(given, expect, id=name)
    for name, trap in TRAPS.items()
    if trap["kind"] not in ("multiclass", "file misread") and "score2" not in trap["input"]
    for given, expect in steps(name)
    if FACTS.keys() & expect.keys()
]


@pytest.mark.parametrize(("given", "expect"), ONE_SCORE)
@pytest.mark.parametrize("compiled", [False, True])
def test_numbers(given, expect, compiled):
    with oracles.kernels(compiled or "groups" in given):
        roc = curve(given)
        for fact in FACTS.keys() & expect.keys():
            assert FACTS[fact](roc) == pytest.approx(expect[fact], rel=1e-12, abs=1e-30), fact


@pytest.mark.parametrize(
    ("name", "step", "says"),
    [
        ("case-control-labels", 1, ["'treated' (n = 3)", "'sham' (n = 3)", "positive="]),
        ("one-two-coding", 0, ["1 (n = 3)", "2 (n = 4)", "positive="]),
        ("stray-third-label", 0, ["'unclear' (n = 1)", "'yes' (n = 3)"]),
        ("one-class", 0, ["no positive rows (0 positive, 4 negative)"]),
        ("negative-weight", 0, ["weight holds -2 in row 3"]),
    ],
)
def test_errors(name, step, says):
    with pytest.raises(rw.InputError) as error:
        curve(steps(name)[step][0])
    assert [words for words in says if words not in str(error.value)] == []


@pytest.mark.parametrize(
    ("name", "code", "says"),
    [
        ("no-auto-flip", "below-chance", "(lower=) and the positive class (positive=)"),
        ("missing-values", "rows-dropped", "1 missing in truth, 2 missing in score"),
        ("hard-predictions", "two-scores", "only two distinct values"),
        ("perfect-auc-interval", "no-overlap", "do not overlap"),
        ("single-positive", "too-few-rows", "at least 2 rows per class"),
    ],
)
def test_cautions(name, code, says):
    auc = curve(TRAPS[name]["input"]).auc()
    assert code in codes(auc)
    assert says in repr(auc)


def test_degenerate_intervals():
    perfect = curve(TRAPS["perfect-auc-interval"]["input"]).auc()
    assert perfect.low < TRAPS["perfect-auc-interval"]["expect"]["default_interval_low_below"]
    single = curve(TRAPS["single-positive"]["input"])
    assert single.auc().low is None
    assert single.auc(ci="bootstrap").low is None


def test_a_rare_class_is_in_every_replicate():
    roc = curve(TRAPS["bootstrap-rare-class"]["input"])
    first, again = (roc.auc(ci="bootstrap", replicates=200).to_dict() for _ in range(2))
    assert first == again
    assert "200 replicates" in first["method"]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("paired-missing", "common-rows"),
        ("identical-rankings", "same-ranking"),
        ("zero-variance-difference", "zero-variance"),
    ],
)
def test_paired_tests(name, code):
    [(given, expect)] = steps(name)
    test = rw.compare(curve(given), curve(given, "score2"), paired=True)
    found = {
        "auc": test.first.value,
        "auc2": test.second.value,
        "difference": test.difference.value,
        "variance_of_difference": test.difference.se**2,
        "z": test.statistic,
        "p": test.p_value,
        "n_used": test.n,
    }
    for fact in found.keys() & expect.keys():
        assert found[fact] == pytest.approx(expect[fact], abs=1e-12), fact
    assert code in codes(test)
