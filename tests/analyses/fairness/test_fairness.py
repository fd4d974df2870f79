import numpy as np
import pytest
from sklearn.metrics import precision_score, recall_score, roc_auc_score
from statsmodels.stats.proportion import confint_proportions_2indep

import rocwise as rw

RNG = np.random.default_rng(0)
Y, GROUP = RNG.random(2000) < 0.3, RNG.choice(["a", "b", "c"], 2000, p=[0.2, 0.5, 0.3])
SCORE = RNG.normal(1.5 * Y + 0.7 * (GROUP == "c"))


def test_each_measure_is_scikit_learns():
    found, called = rw.fairness(Y, SCORE, GROUP, threshold=1), SCORE >= 1
    assert found.reference == "b"
    for label in "abc":
        own = label == GROUP
        expected = {
            "sensitivity": recall_score(Y[own], called[own]),
            "fpr": called[own & ~Y].mean(),
            "ppv": precision_score(Y[own], called[own]),
            "auc": roc_auc_score(Y[own], SCORE[own]),
            "bpsn": roc_auc_score(Y[own != Y], SCORE[own != Y]),
            "bnsp": roc_auc_score(Y[own == Y], SCORE[own == Y]),
        }
        ours = {name: each[label].value for name, each in found.estimates.items()}
        assert ours == pytest.approx(expected)
    assert {k: gap.significant for k, gap in found.gaps["fpr"].items()} == {"a": False, "c": True}
    assert found.to_dict()["fpr_gap"] == found.gaps["fpr"]["c"].difference.value
    assert found.table()["fpr_gap"][1] is None
    assert found.largest_gap("recall") is found.largest_gap("sensitivity")


def test_a_gap_has_newcombes_interval_or_walds_if_that_is_wider():
    gap = rw.fairness(Y, SCORE, GROUP, threshold=2, reference="a").gaps["fpr"]["c"]
    sides = (SCORE[~Y & (label == GROUP)] >= 2 for label in "ca")
    counts = [n for side in sides for n in (side.sum(), len(side))]
    peers = [confint_proportions_2indep(*counts, method=m) for m in ("newcomb", "wald")]
    expected = np.min(peers), np.max(peers)
    assert (gap.difference.low, gap.difference.high) == pytest.approx(expected)


def test_the_verdict_agrees_with_the_adjusted_interval():
    for threshold in np.linspace(-2, 4, 25):
        for gaps in rw.fairness(Y, SCORE, GROUP, threshold=threshold).gaps.values():
            for gap in gaps.values():
                shown = gap.difference_adjusted or gap.difference
                assert gap.significant == (not shown.low <= 0 <= shown.high)


def test_a_group_of_one_class_keeps_the_rate_and_the_auc_that_it_has():
    found = rw.fairness(Y & (GROUP != "a"), SCORE, GROUP, threshold=1)
    assert [name for name, each in found.estimates.items() if "a" in each] == ["fpr", "bpsn"]
    assert found.estimates["fpr"]["a"].value == pytest.approx((SCORE[GROUP == "a"] >= 1).mean())
    assert [caution.code for caution in found.cautions] == ["one-class-groups"]


def test_bad_input_is_refused():
    with pytest.raises(rw.InputError, match="not among the groups"):
        rw.fairness(Y, SCORE, GROUP, reference="z")
    with pytest.raises(rw.InputError, match="from 2 to 100 groups"):
        rw.fairness(Y, SCORE, np.arange(2000))


def test_a_group_without_scores_is_named():
    rows = {"y": Y, "s": np.where(GROUP == "c", np.nan, SCORE), "g": GROUP}
    asked = {"truth": "y", "scores": "s", "fairness": "g", "cutoff": 1}
    for found in (rw.fairness("y", "s", "g", data=rows, missing="drop"), rw.analyze(rows, **asked)):
        (caution,) = (each for each in found.cautions if each.code == "empty-groups")
        assert str(caution).endswith(": c.")
    assert "empty-groups" not in [
        each.code for each in rw.analyze(rows, where="g!=c", **asked).cautions
    ]
