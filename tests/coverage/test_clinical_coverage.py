"""A quick seeded part of the coverage study of prediction models."""

import numpy as np
import pytest

from benchmarks.coverage import clinical, combination
from benchmarks.coverage.study import check_quickly, run


@pytest.mark.parametrize("method", clinical.METHODS, ids=lambda method: method.name)
def test_method_is_near_its_nominal_level(method):
    check_quickly(method, runs=10)


def test_a_combination_is_rarely_wrong():
    for method, cells in run(combination.METHODS, runs=2, width_runs=0).items():
        share = np.nanmean(list(cells.values()))
        assert share <= 0.2 if method.test else share >= 0.8, method.name
