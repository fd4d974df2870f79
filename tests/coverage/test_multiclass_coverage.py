"""A quick seeded part of the coverage study for many classes, groups and detections."""

from dataclasses import replace

import pytest

from benchmarks.coverage import multiclass
from benchmarks.coverage.study import check_quickly


@pytest.mark.parametrize(
    "method", multiclass.METHODS, ids=lambda method: method.name + " test" * method.test
)
def test_method_is_near_its_nominal_level(method, monkeypatch):
    monkeypatch.setattr(multiclass, "POPULATION", 50_000)
    scenarios = [s for s in method.scenarios if s.name in ("0.9", "50 groups", "60 objects")]
    check_quickly(replace(method, scenarios=scenarios), runs=80)
