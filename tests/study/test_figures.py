"""The figures of a study show its own numbers, and cope with odd studies."""

from pathlib import Path

import numpy as np

import rocwise as rw
from rocwise.results.chart import Lines, panels_of
from rocwise.study.figures import figures

SAMPLES = Path(__file__).parents[1] / "data" / "samples"
RNG = np.random.default_rng(5)
RISK = RNG.random(200)
TABLE = {
    "ill": RNG.random(200) < RISK,
    "a": RISK,
}
ONE = {"data": TABLE, "truth": "ill", "scores": "a"}


def test_a_figure_carries_the_numbers_of_the_report():
    found = rw.analyze(**ONE, ci="delong", level=0.9, cutoff="specificity=0.8").findings
    (result,), (_, line, *_) = found.results, figures(found)[0].chart.series
    cutoff = result.cutoffs[0].cutoff
    assert line.estimate.to_dict() == result.auc.to_dict()
    assert (line.marks[0].x, line.marks[0].y) == (cutoff.fpr.value, cutoff.sensitivity.value)


def test_subgroups_that_all_lack_a_class_have_no_curves():
    found = rw.analyze(**ONE | {"data": TABLE | {"same": TABLE["ill"]}}, by="same").findings
    assert [figure.name for figure in figures(found)] == [
        "roc",
        "pr",
        "distribution",
        "forest",
        "flow",
    ]


def test_a_model_has_a_panel_in_each_set():
    table = SAMPLES / "three_classes.csv"
    found = rw.analyze(table, truth="group", scores=["lr_*", "rf_*"], split="group1").findings
    panels = panels_of(figures(found)[0].chart)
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
