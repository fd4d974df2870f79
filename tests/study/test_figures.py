"""Each kind of study gets its figures, and every kind of figure can be asked for."""

from pathlib import Path

import numpy as np
import pytest

import rocwise as rw
from rocwise.registry import FIGURE_KINDS
from rocwise.results.chart import Lines, panels_of
from rocwise.study.figures import figures

SAMPLES = Path(__file__).parents[1] / "data" / "samples"
RNG = np.random.default_rng(5)
RISK = RNG.random(200)
TABLE = {
    "ill": RNG.random(200) < RISK,
    "a": RISK,
    "b": (RISK + RNG.random(200)) / 2,
    "said": RISK > 0.5,
    "site": RNG.choice(["east", "west"], 200),
    "set": RNG.choice(["train", "test"], 200),
    "fold": np.arange(200) % 4,
    "years": RNG.exponential(1 / RISK),
}
ONE = {"data": TABLE, "truth": "ill", "scores": "a"}
STUDIES = {
    "roc pr distribution": ONE,
    "roc pr distribution panels classifiers": ONE | {"scores": ["a", "b"], "predicted": "said"},
    "roc pr distribution forest subgroups": ONE | {"by": "site"},
    "roc pr distribution sets": ONE | {"split": "set"},
    "roc pr distribution folds": ONE | {"fold": "fold"},
    "roc pr distribution calibration decision": ONE | {"calibration": True, "decision": True},
    "roc sets time": ONE | {"time": "years", "at": [1, 2]},
    "roc pr": ONE | {"total_positives": 150},
    "classifiers confusion": {"data": TABLE, "truth": "ill", "predicted": "said"},
    "roc confusion calibration": {
        "data": SAMPLES / "three_classes.csv",
        "truth": "group",
        "scores": ["lr_*", "rf_*"],
        "split": "group1",
    },
}


@pytest.fixture(scope="module")
def findings():
    return {kinds: rw.analyze(**options).findings for kinds, options in STUDIES.items()}


@pytest.mark.parametrize("kinds", STUDIES)
def test_a_study_has_the_figures_that_it_calls_for(findings, kinds):
    assert [figure.name for figure in figures(findings[kinds])] == kinds.split()


def test_every_kind_is_built_or_refused_by_name_and_each_can_be_had(findings):
    had = set()
    for found in findings.values():
        for kind in FIGURE_KINDS:
            try:
                had |= {figure.name for figure in figures(found, [kind])}
            except rw.InputError as error:
                assert error.about == "figure"
    assert had == set(FIGURE_KINDS)


def test_a_figure_carries_the_numbers_of_the_report():
    found = rw.analyze(**ONE, ci="delong", level=0.9, cutoff="specificity=0.8").findings
    (result,), (_, line, *_) = found.results, figures(found)[0].chart.series
    cutoff = result.cutoffs[0].cutoff
    assert line.estimate.to_dict() == result.auc.to_dict()
    assert (line.marks[0].x, line.marks[0].y) == (cutoff.fpr.value, cutoff.sensitivity.value)


def test_subgroups_that_all_lack_a_class_have_no_curves():
    found = rw.analyze(**ONE | {"data": TABLE | {"same": TABLE["ill"]}}, by="same").findings
    assert [figure.name for figure in figures(found)] == ["roc", "pr", "distribution", "forest"]


def test_a_model_has_a_panel_in_each_set(findings):
    panels = panels_of(figures(findings["roc confusion calibration"])[0].chart)
    with rw.language("en"):
        titles = [str(panel.title) for panel in panels]
    assert titles == ["lr (test)", "rf (test)", "lr (train)", "rf (train)"]


def test_of_many_scores_the_best_twelve_are_drawn_and_all_are_in_a_forest():
    noisy = {f"s{i}": RISK + RNG.normal(size=200) * (9 if i in (3, 8) else 0.1) for i in range(14)}
    found = rw.analyze(
        TABLE | noisy, truth="ill", scores=list(noisy), compare="none", cutoff="none"
    )
    charts = {figure.name: figure.chart for figure in figures(found.findings)}
    assert isinstance(charts["roc"], Lines)
    assert {series.name for series in charts["roc"].series[1:]} == set(noisy) - {"s3", "s8"}
    assert len(charts["forest"].rows) == 14
