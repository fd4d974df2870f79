"""The bootstrap engine against resampling the rows, and the influence route against differences."""

import numpy as np
import pytest

import rocwise as rw
from rocwise.inference.bootstrap import Bootstrap, resample
from rocwise.measures.areas.auc import AUC
from tests import oracles

DESIGNS = ["plain", "count", "weight", "cluster"]


def sample(design, n=60):
    rng = np.random.default_rng(3)
    truth = np.arange(n) % 3 == 0
    extra = {
        "count": rng.integers(1, 80, n),
        "weight": rng.uniform(0.2, 3, n),
        "cluster": np.arange(n) // 4,
    }
    scores = (rng.normal(size=(2, n)) + truth + rng.normal(size=n)).round(1)
    return truth, scores, {design: extra[design]} if design in extra else {}


def differences(truth, scores, options, replicates=2000):
    sources = [rw.roc(truth, score, **options).source for score in scores]
    return resample(sources, lambda a, b: AUC.part(a) - AUC.part(b), Bootstrap(replicates))


@pytest.mark.parametrize("design", DESIGNS)
def test_replicates_vary_as_those_of_the_rows_do(design):
    truth, scores, options = sample(design)
    rng, count = np.random.default_rng(0), options.get("count", np.ones(60, int))
    pairs, wanted = oracles.wins(truth, scores[0]) - oracles.wins(truth, scores[1]), []
    for _ in range(2000):
        if design == "cluster":
            times = rng.multinomial(15, [1 / 15] * 15)[options["cluster"]]
            sides = times[truth], times[~truth]
        else:
            weight = options.get("weight", np.ones(60))
            sides = [
                rng.multinomial(count[s].sum(), count[s] / count[s].sum()) * weight[s]
                for s in (truth, ~truth)
            ]
        wanted.append(np.average(pairs, weights=np.outer(*sides)))
    found = differences(truth, scores, options)
    assert found.mean() == pytest.approx(np.mean(wanted), abs=0.12 * np.std(wanted))
    assert found.std() == pytest.approx(np.std(wanted), rel=0.08)


@pytest.mark.parametrize("design", DESIGNS)
def test_threads_and_kernels_change_no_digit(design, monkeypatch):
    found = []
    for threads, compiled in (("1", False), ("2", False), ("1", True), ("3", True)):
        monkeypatch.setenv("ROCWISE_THREADS", threads)
        with oracles.kernels(compiled):
            found.append(differences(*sample(design), replicates=1200).tolist())
    assert found[1:] == found[:-1]


@pytest.mark.parametrize("design", DESIGNS)
def test_row_order_changes_no_replicate(design):
    truth, scores, options = sample(design)
    backwards = truth[::-1], scores[:, ::-1], {name: v[::-1] for name, v in options.items()}
    assert differences(*backwards, 50) == pytest.approx(
        differences(truth, scores, options, 50), abs=1e-14
    )


def test_the_variance_with_weights_and_clusters_sums_numerical_derivatives():
    truth, (score, _), options = sample("weight")
    weight, cluster = options["weight"], np.arange(60) // 4
    moved = [oracles.pair_auc(truth, score, weight * (1 + 1e-30j * row)) for row in np.eye(60)]
    terms = np.imag(moved) / 1e-30
    for units in (np.arange(60), cluster):
        scaled = np.zeros(60)
        for side in (truth, ~truth):
            totals = np.bincount(units, weight * side)
            kish = totals.sum() ** 2 / (totals**2).sum()
            scaled += side * terms * np.sqrt(kish / (kish - 1))
        found = rw.roc(
            truth, score, weight=1e6 * weight, cluster=units if units is cluster else None
        )
        assert found.auc().se ** 2 == pytest.approx(
            (np.bincount(units, scaled) ** 2).sum(), rel=1e-8
        )
