"""The coverage study still runs, and intervals hold their level where the usual ones fail."""

import pkgutil
from dataclasses import replace
from importlib import import_module

import pytest

from benchmarks import coverage
from benchmarks.coverage import areas, cutoffs
from benchmarks.coverage.study import LEAST_COVERAGE, MOST_SIZE, run

NAMES = [each.name for each in pkgutil.iter_modules(coverage.__path__) if each.name != "__main__"]
MODULES = {name: import_module(f"benchmarks.coverage.{name}") for name in NAMES}
TOPICS = {name: module for name, module in MODULES.items() if hasattr(module, "METHODS")}


@pytest.mark.parametrize("module", TOPICS.values(), ids=TOPICS)
def test_every_method_of_the_study_gives_a_share(module, monkeypatch):
    monkeypatch.setattr(module, "POPULATION", 50_000, raising=False)
    methods = [replace(m, scenarios=m.scenarios[:1]) for m in module.METHODS]
    for method, cells in run(methods, 1, width_runs=0).items():
        (share,) = cells.values()
        assert 0 <= share <= 1 or share.withheld == 1, method.name


@pytest.mark.parametrize(
    ("name", "scenario"),
    [
        ("AUC and Gini", "gamma 0.97"),
        ("AUC and Gini", "lognormal 0.97"),
        ("Paired difference: AUC", "lognormal 0.97"),
        ("Unpaired difference: AUC", "gamma 0.97"),
        ("Partial AUC, sensitivity 0.9-1", "wide"),
        ("Average precision at 2% prevalence", "ratings"),
        ("Average precision", "12 clusters"),
        ("Kernel area", "gamma 0.97"),
        ("Partial AUC, sensitivity 0.9-1", "zeros 0.93"),
        ("Non-inferiority at the margin", "mixed 0.97"),
        ("Three AUCs, unpaired", "zeros 0.93"),
        ("Specificity ≥ 0.9: threshold", "12 clusters"),
        ("Specificity ≥ 0.9: ratios", "mixed 0.97"),
        ("Youden's cut-off: threshold", "mixed 0.97"),
    ],
)
def test_a_method_holds_its_level_where_the_usual_one_fails(name, scenario):
    (method,) = (method for method in areas.METHODS + cutoffs.METHODS if method.name == name)
    method = replace(method, scenarios=[each for each in method.scenarios if each.name == scenario])
    (share,) = run([method], 600, width_runs=0)[method].values()
    assert share <= MOST_SIZE if method.test else share >= LEAST_COVERAGE
