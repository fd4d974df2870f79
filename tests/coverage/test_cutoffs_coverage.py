"""A quick seeded part of the coverage study of cut-offs and bands."""

import pytest

from benchmarks.coverage.cutoffs import FAST, FLOOR, YOUDEN
from benchmarks.coverage.study import check_quickly


@pytest.mark.parametrize("method", [*FAST, YOUDEN[0], FLOOR[0]], ids=lambda method: method.name)
def test_method_is_near_its_nominal_level(method):
    check_quickly(method, runs=20)
