"""A quick seeded part of the coverage study."""

from dataclasses import replace

import pytest

from benchmarks.coverage.areas import METHODS
from benchmarks.coverage.study import LEAST_COVERAGE, MOST_SIZE, check_quickly, run


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_method_is_near_its_nominal_level(method):
    check_quickly(method, runs=25)


@pytest.mark.parametrize(
    ("name", "scenario"),
    [
        ("AUC and Gini", "gamma 0.97"),
        ("AUC and Gini", "lognormal 0.97"),
        ("Paired difference: AUC", "lognormal 0.97"),
        ("Unpaired difference: AUC", "gamma 0.97"),
        ("Partial AUC, sensitivity 0.9-1", "wide"),
        ("Average precision at 2% prevalence", "ratings"),
        ("Average precision", "12 clusters"),
        ("Kernel area", "gamma 0.97"),
        ("Partial AUC, sensitivity 0.9-1", "zeros 0.93"),
        ("Non-inferiority at the margin", "mixed 0.97"),
        ("Three AUCs, unpaired", "zeros 0.93"),
    ],
)
def test_a_method_holds_its_level_where_the_usual_one_fails(name, scenario):
    (method,) = (method for method in METHODS if method.name == name)
    method = replace(method, scenarios=[each for each in method.scenarios if each.name == scenario])
    (share,) = run([method], 600, width_runs=0)[method].values()
    assert share <= MOST_SIZE if method.test else share >= LEAST_COVERAGE
