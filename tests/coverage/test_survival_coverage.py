"""A quick seeded part of the coverage study of censored outcomes."""

import pytest

from benchmarks.coverage import survival
from benchmarks.coverage.study import check_quickly


@pytest.mark.parametrize("method", survival.METHODS, ids=lambda method: method.name)
def test_method_is_near_its_nominal_level(method):
    check_quickly(method, runs=10)
