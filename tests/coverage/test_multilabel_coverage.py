"""A quick seeded part of the coverage study for several labels."""

from dataclasses import replace

import pytest

from benchmarks.coverage import multilabel
from benchmarks.coverage.study import check_quickly


@pytest.mark.parametrize(
    "method", multilabel.METHODS, ids=lambda method: method.name + " test" * method.test
)
def test_method_is_near_its_nominal_level(method):
    scenarios = [s for s in method.scenarios if s.name == "60% missing"]
    check_quickly(replace(method, scenarios=scenarios), runs=80)
