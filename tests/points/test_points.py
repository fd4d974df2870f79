"""The table of points: every cut-off, thinned, restated, and in the scores' own terms."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import rocwise as rw
from tests.oracles import in_blocks
from tests.reference import TRAPS


def sample(seed, n):
    rng = np.random.default_rng(seed)
    truth = rng.random(n) < 0.3
    return truth, np.round(rng.normal(truth) * [3, 1e6][seed % 2])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("lower", [False, True])
def test_each_row_is_the_table_at_its_threshold(seed, lower):
    truth, score = sample(seed, 50)
    curve = rw.roc(truth, score, lower=lower)
    points = curve.points()
    assert len(points) == len(set(score)) + 1
    for column in ("threshold", "observed"):
        limits = points[column].to_numpy()[:, None]
        called = score <= limits if lower else score >= limits
        assert points["tp"].to_list() == called[:, truth].sum(axis=1).tolist()
        assert points["tn"].to_list() == (~called)[:, ~truth].sum(axis=1).tolist()
    for size in (1, 7):
        assert_frame_equal(in_blocks(curve, size).points(), points)


@pytest.mark.parametrize("most", [20, 100])
@pytest.mark.parametrize("weighted", [False, True])
def test_thinning_keeps_exact_points_whatever_the_blocks(most, weighted):
    curve = rw.roc(*sample(1, 600), weight=np.linspace(1, 2, 600) if weighted else None)
    every, thinned = curve.points(), curve.points(most=most)
    assert most / 4 < len(thinned) <= most
    assert_frame_equal(
        thinned, every.join(thinned, on="observed", how="semi", maintain_order="left")
    )
    assert_frame_equal(thinned[[0, -1]], every[[0, -1]])
    for size in (1, 3, 64):
        assert_frame_equal(in_blocks(curve, size).points(most=most), thinned)


def test_a_short_curve_is_not_thinned():
    assert len(rw.roc(np.arange(19) % 2, np.arange(19)).points(most=20)) == 20


def test_another_prevalence_follows_bayes_rule():
    points = rw.roc(*sample(0, 80)).points(prevalence=0.02, costs=(1, 5))[1:]
    found, alarms = 0.02 * points["sensitivity"], 0.98 * points["fpr"]
    np.testing.assert_allclose(points["ppv"], found / (found + alarms))
    np.testing.assert_allclose(points["cost"], alarms + 5 * (0.02 - found))
    assert points["tp"][-1] == sample(0, 80)[0].sum()


@pytest.mark.parametrize("series", [pl.Series, pd.Series])
def test_large_integers_stay_exact(series):
    scores = TRAPS["int64-above-2p53"]["input"]["score"][:4]
    points = rw.roc([0, 1, 0, 1], series(scores)).points()
    assert list(points["observed"]) == list(points["threshold"]) == [scores[-1] + 1, *scores[::-1]]


def test_the_largest_integer_has_nothing_beyond_it():
    points = rw.roc([0, 1], np.array([2**64 - 2, 2**64 - 1], np.uint64)).points()
    assert points["observed"].to_list() == ["inf", str(2**64 - 1), str(2**64 - 2)]


def test_ratings_are_named():
    levels = ["normal", "unsure", "abnormal"]
    score = pd.Categorical(["normal", "unsure", "unsure", "abnormal"], levels, ordered=True)
    points = rw.roc([0, 0, 1, 1], pd.Series(score)).points()
    assert list(points["observed"]) == list(points["threshold"]) == ["inf", *levels[::-1]]


def test_a_detection_limit_is_named_and_thresholds_stay_numbers(tmp_path):
    (tmp_path / "lab.csv").write_text("sick,pct\n0,<0.01\n0,0.5\n1,0.25\n1,2.5\n")
    points = rw.roc("sick", "pct", data=tmp_path / "lab.csv").points()
    assert points["observed"].to_list() == ["inf", "2.5", "0.5", "0.25", "<0.01"]
    assert points["threshold"].to_list() == [np.inf, 1.5, 0.375, 0.25, -np.inf]


def test_infinite_scores_are_points_of_their_own():
    given = TRAPS["infinite-scores"]["input"]
    points = rw.roc(given["truth"], np.array(given["score"], float)).points()
    assert points.select("tp", "fp").rows() == [(0, 0), (1, 1), (2, 1), (2, 2), (2, 3), (3, 4)]


@pytest.mark.parametrize(
    ("rates", "options", "words"),
    [
        (["recal"], {}, "'sensitivity'"),
        ([], {"most": 3}, "at least 20"),
        ([], {"costs": 2}, "two numbers"),
        ([], {"costs": (1, -1)}, "two numbers"),
        ([], {"prevalence": 0}, "between 0 and 1"),
    ],
)
def test_bad_options(rates, options, words):
    with pytest.raises(rw.InputError, match=words):
        rw.roc([0, 1], [1, 2]).points(*rates, **options)


def test_habits_from_other_libraries_get_the_right_call():
    curve = rw.roc([0, 1], [1, 2])
    with pytest.raises(rw.InputError, match=r"write threshold=0\.5"):
        curve.cutoff(0.5)
