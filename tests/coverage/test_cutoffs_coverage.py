"""A quick seeded part of the coverage study of cut-offs and bands."""

from dataclasses import replace

import pytest

from benchmarks.coverage.cutoffs import FAST, FLOOR, YOUDEN
from benchmarks.coverage.study import MEAN_COVERAGE, check_quickly, run


@pytest.mark.parametrize("method", [*FAST, YOUDEN[0], FLOOR[0]], ids=lambda method: method.name)
def test_method_is_near_its_nominal_level(method):
    check_quickly(method, runs=20)


@pytest.mark.parametrize(
    ("method", "name"),
    [(FLOOR[-1], "12 clusters"), (FLOOR[-2], "mixed 0.97"), (YOUDEN[-1], "mixed 0.97")],
)
def test_a_chosen_cutoff_is_covered_where_plain_percentiles_fail(method, name):
    method = replace(method, scenarios=[each for each in method.scenarios if each.name == name])
    (share,) = run([method], 400, width_runs=0)[method].values()
    assert share >= MEAN_COVERAGE[0]
