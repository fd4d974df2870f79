"""Both ways of ranking, against counting pairs and against a dictionary of counts."""

from collections import Counter
from unittest import mock

import numpy as np
import pytest
from scipy.stats import rankdata

import rocwise as rw
from rocwise.ranking import arrays, buckets
from rocwise.ranking.source import CORNERS, EVERY_SCORE, whole
from rocwise.ranking.tally import pool
from tests import oracles


def spaced(rng, n):
    """Neighbouring floats among far ones, so that shortened keys collide."""
    near = 1 + np.spacing(1.0) * rng.integers(0, 40, n)
    return np.where(rng.random(n) < 0.97, near, rng.normal(size=n) * 1e200)


def with_rare_neighbours(rng, n):
    score = rng.normal(size=n) * 1e6
    score[:6] = 1e300 * (1 + np.spacing(1.0) * rng.permutation(6))
    return score


def extremes(dtype):
    info = np.iinfo(dtype)
    edges = np.array([info.min, info.min + 1, 0, 1, info.max - 1, info.max], dtype)
    return lambda rng, n: np.append(edges, rng.integers(info.min, info.max, n - 6, dtype))


SHAPES = {
    "normal": lambda rng, n: rng.normal(size=n),
    "float32": lambda rng, n: rng.normal(size=n).astype("f4"),
    "float16": lambda rng, n: rng.normal(size=n).astype("f2"),
    "long double": lambda rng, n: 1 + rng.integers(0, 9, n) * np.finfo(np.longdouble).eps,
    "heavy ties": lambda rng, n: rng.integers(0, 4, n) / 2,
    "rounded": lambda rng, n: rng.normal(size=n).round(1),
    "constant": lambda rng, n: np.full(n, 7.0),
    "half zeros": lambda rng, n: np.maximum(rng.normal(size=n), 0),
    "signed zeros": lambda rng, n: rng.normal(size=n) * (rng.random(n) < 0.5),
    "infinities": lambda rng, n: rng.normal(size=n) * rng.choice([1, 1, np.inf], n),
    "adjacent floats": spaced,
    "rare neighbours": with_rare_neighbours,
    "subnormal": lambda rng, n: rng.integers(-99, 99, n) * 5e-324,
    "many magnitudes": lambda rng, n: np.exp(rng.uniform(-700, 700, n)),
    "sorted": lambda rng, n: np.sort(rng.normal(size=n).round(3)),
    "reversed": lambda rng, n: -np.sort(rng.normal(size=n).round(3)),
    "sorted but one": lambda rng, n: np.insert(np.arange(n - 1.0), rng.integers(n), -1.5),
    "above 2^53": lambda rng, n: 2**62 + rng.integers(0, 2 * n, n),
    "bool": lambda rng, n: rng.random(n) < 0.5,
    **{dtype: extremes(dtype) for dtype in ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8")},
}


@pytest.fixture(params=["library", "kernels"], autouse=True)
def path(request):
    """Rank each way; the kernels get tiny buckets and blocks, so that there are many."""
    tiny = mock.patch.multiple(buckets, BUCKET_ROWS=64, BLOCK_ROWS=100)
    with oracles.kernels(request.param == "kernels"), tiny:
        yield


def draw(shape, n, seed=0):
    rng = np.random.default_rng([seed, n])
    truth = rng.random(n) < rng.choice([0.05, 0.3, 0.9])
    truth[:4] = True, True, False, False
    return rng, rng.permutation(truth), SHAPES[shape](rng, n)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("buckets_from", [0, np.inf])
def test_wins_without_a_tally_are_those_of_the_pairs(shape, buckets_from, monkeypatch):
    monkeypatch.setattr(arrays, "BUCKETS_FROM", buckets_from)
    for seed, n in enumerate([9, 40, 700, 700, 700, 1500]):
        _, truth, score = draw(shape, n, seed)
        for lower in (False, True):
            monkeypatch.setattr(arrays, "_tally_follows", False)
            auc = rw.roc(truth, score, lower=lower).auc()
            assert auc.value == oracles.pair_auc(truth ^ lower, score)
            ranked = rw.roc(truth, score, lower=lower)
            whole(ranked.source)
            assert ranked.auc().to_dict() == auc.to_dict()  # the ranking goes on from the count


@pytest.mark.parametrize("shape", SHAPES)
def test_wins_in_buckets_of_the_usual_size_are_the_rank_sum(shape, monkeypatch):
    monkeypatch.setattr(buckets, "BUCKET_ROWS", 4096)
    monkeypatch.setattr(buckets, "BLOCK_ROWS", 1 << 16)
    monkeypatch.setattr(arrays, "_tally_follows", False)
    _, truth, score = draw(shape, 150_000)
    ranks = rankdata(np.unique(score, return_inverse=True)[1])
    m, n = truth.sum(), (~truth).sum()
    assert rw.roc(truth, score).auc().value == (ranks[truth].sum() - m * (m + 1) / 2) / (m * n)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("n", [9, 700])
def test_areas_and_variance_are_those_of_the_pairs(shape, n):
    rng, truth, score = draw(shape, n)
    pairs = oracles.wins(truth, score)
    auc = rw.roc(truth, score).auc()
    assert auc.value == pytest.approx(pairs.mean(), abs=1e-14)
    assert auc.se**2 == pytest.approx(oracles.placement_variance(pairs), rel=1e-9, abs=1e-25)
    assert rw.roc(truth, score, lower=True).auc().value == pytest.approx(1 - pairs.mean())
    assert rw.roc(truth, score).pr_auc().value == pytest.approx(
        oracles.mean_precision(truth, score)
    )
    weight = rng.exponential(size=n)
    weighted = rw.roc(truth, score, weight=weight)
    assert weighted.auc().value == pytest.approx(oracles.pair_auc(truth, score, weight), abs=1e-13)


@pytest.mark.parametrize("shape", SHAPES)
def test_paired_variance_is_that_of_the_pairs(shape):
    rng, truth, score = draw(shape, 400)
    other = rng.normal(size=400).round(1)
    test = rw.compare(rw.roc(truth, score), rw.roc(truth, other, lower=True), paired=True)
    pairs = oracles.wins(truth, score) - oracles.wins(truth, -other)
    assert test.difference.value == pytest.approx(pairs.mean(), abs=1e-14)
    assert test.difference.se**2 == pytest.approx(oracles.placement_variance(pairs), rel=1e-9)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("lower", [False, True])
def test_the_tally_counts_each_distinct_score(shape, lower):
    _, truth, score = draw(shape, 9000)
    distinct = sorted(set(score), reverse=not lower)
    positives, negatives = Counter(score[truth]), Counter(score[~truth])
    source = rw.roc(truth, score, lower=lower).source
    for tally in (whole(source, EVERY_SCORE), source.locate(EVERY_SCORE)[0]):
        assert list(tally.scores) == distinct
        assert tally.pos.tolist() == [positives[s] for s in distinct]
        assert tally.neg.tolist() == [negatives[s] for s in distinct]
    assert (tally.scores[source.locate(EVERY_SCORE)[1]] == score).all()
    pooled, wanted = pool(whole(source, CORNERS))[0], pool(tally)[0]
    for field in ("tp", "fp", "scores", "firsts"):
        assert (getattr(pooled, field) == getattr(wanted, field)).all()


@pytest.mark.parametrize("shape", ["normal", "heavy ties", "infinities", "adjacent floats"])
@pytest.mark.parametrize("seed", range(3))
def test_row_order_and_monotone_transforms_change_no_digit(shape, seed):
    rng, truth, score = draw(shape, 600, seed)
    order, ranks = rng.permutation(600), np.unique(score, return_inverse=True)[1]
    auc = rw.roc(truth, score).auc().value
    assert rw.roc(truth[order], score[order]).auc().value == auc
    assert rw.roc(truth, np.exp(ranks / 50)).auc().value == auc
    assert rw.roc(truth, -score, lower=True).auc().value == auc


@pytest.mark.parametrize("shape", ["normal", "heavy ties"])
def test_counts_equal_repeated_rows(shape):
    rng, truth, score = draw(shape, 300)
    count = rng.integers(0, 4, 300)
    counted = rw.roc(truth, score, count=count)
    repeated = rw.roc(truth.repeat(count), score.repeat(count))
    assert counted.points().equals(repeated.points())
    for options in ({}, {"ci": "bootstrap", "replicates": 50}):
        assert counted.auc(**options).to_dict() == pytest.approx(repeated.auc(**options).to_dict())


def test_soft_labels_are_two_weighted_rows():
    rng, _, score = draw("rounded", 300)
    share = rng.choice([0, 0.2, 0.7, 1], 300)
    wanted = oracles.pair_auc(
        np.repeat([1, 0], 300), np.tile(score, 2), np.append(share, 1 - share)
    )
    assert rw.roc(share, score, soft=True).auc().value == pytest.approx(wanted, abs=1e-13)


def test_a_sample_that_shows_few_scores_does_not_hide_many():
    score = np.arange(60_000.0)
    score[buckets.sampled_rows(60_000)] = 0
    truth = np.arange(60_000) % 3 == 0
    assert len(rw.roc(truth, score).points()) == len(set(score)) + 1
