"""A quick seeded part of the coverage study of prediction models and censored outcomes."""

import pytest

from benchmarks.coverage import clinical, survival
from benchmarks.coverage.study import check_quickly

METHODS = [*clinical.METHODS, *survival.METHODS]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_method_is_near_its_nominal_level(method):
    check_quickly(method, runs=10)
