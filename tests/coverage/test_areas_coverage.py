"""A quick seeded part of the coverage study."""

import pytest

from benchmarks.coverage.areas import METHODS
from benchmarks.coverage.study import check_quickly


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_method_is_near_its_nominal_level(method):
    check_quickly(method, runs=25)
