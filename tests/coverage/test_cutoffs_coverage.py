"""A quick seeded part of the coverage study of cut-offs and bands."""

from dataclasses import replace

import pytest

from benchmarks.coverage.cutoffs import FAST, FLOOR, YOUDEN
from benchmarks.coverage.scenarios import HARD
from benchmarks.coverage.study import MEAN_COVERAGE, check_quickly, run


@pytest.mark.parametrize("method", [*FAST, YOUDEN[0], FLOOR[0]], ids=lambda method: method.name)
def test_method_is_near_its_nominal_level(method):
    check_quickly(method, runs=20)


def test_the_threshold_of_a_floor_is_covered_with_few_clusters():
    few = [scenario for scenario in HARD if scenario.name == "12 clusters"]
    method = replace(FLOOR[-1], scenarios=few)
    (share,) = run([method], 400, width_runs=0)[method].values()
    assert share >= MEAN_COVERAGE[0]
