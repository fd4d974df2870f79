"""A quick seeded cell of the coverage study for several labels."""

from dataclasses import replace

from benchmarks.coverage import multilabel
from benchmarks.coverage.study import run


def test_the_macro_interval_covers_when_labels_are_alike_and_missing():
    """Taking these labels as independent covers in under 80% of runs."""
    [alike] = [scenario for scenario in multilabel.SCENARIOS if scenario.name == "alike"]
    method = replace(multilabel.METHODS[0], scenarios=[alike])
    assert run([method], 150)[method][alike] >= 0.92
