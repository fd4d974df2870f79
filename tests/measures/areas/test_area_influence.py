"""Each influence is the derivative of its statistic by a row's weight, however blocks are cut."""

import numpy as np
import pytest

import rocwise as rw
from rocwise.measures.areas.average_precision import PrArea
from rocwise.measures.areas.ks import KS
from rocwise.measures.areas.partial_auc import PartialAuc
from rocwise.measures.shapes.binormal import binormal
from rocwise.measures.shapes.kernel import kernel
from rocwise.ranking.source import COUNTS, EVERY_SCORE

STATISTICS = [
    PartialAuc(0, 0.23),
    PartialAuc(0.11, 0.62),
    PartialAuc(0.7, 1, by_sensitivity=True),
    PartialAuc(0.2, 0.55, by_sensitivity=True),
    PrArea(),
    PrArea("step", 0.1),
    PrArea("integral"),
    PrArea("integral", 0.8),
    KS,
]


def check_derivative(seed, value, influence, need=COUNTS, tolerance=1e-7):
    rng = np.random.default_rng(seed)
    truth, weight = np.arange(24) < 10, rng.uniform(0.5, 2, 24)
    score = np.round(rng.normal(truth) * [2, 1000][seed % 2])

    def at(weights):
        return value(rw.roc(truth, score, weight=weights).source)

    source = rw.roc(truth, score, weight=weight).source
    tally, entry = source.locate(need)
    as_positive, as_negative = influence(source)(tally)
    scale = source.rows.weight / weight
    slopes = [(at(weight + step) - at(weight - step)) / 2e-6 for step in np.eye(24) * 1e-6]
    got = np.where(truth, as_positive[entry], as_negative[entry]) * scale
    np.testing.assert_allclose(got, slopes, atol=tolerance)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("statistic", STATISTICS, ids=lambda statistic: statistic.name)
def test_influence_is_the_derivative(statistic, seed):
    check_derivative(seed, statistic.value, lambda s: statistic.influence(s, statistic.value(s)))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "fit",
    [binormal, lambda source: kernel(source, 1.5)],
    ids=["binormal", "kernel"],
)
def test_influence_of_a_smooth_area(fit, seed):
    check_derivative(seed, lambda s: fit(s).area, lambda s: fit(s).influence(), EVERY_SCORE)
