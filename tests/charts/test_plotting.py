"""What the charts of results hold, against scikit-learn and brute force."""

import csv
import re
from types import SimpleNamespace
from typing import get_args

import numpy as np
import polars as pl
import pytest
from matplotlib.figure import Figure
from scipy.special import softmax
from sklearn import metrics

import rocwise as rw
from rocwise.charts.drawing import _prepare
from rocwise.charts.kinds import kinds_of
from rocwise.charts.plottable import Plottable
from rocwise.plot.export import render
from rocwise.points.histogram import histogram
from tests.oracles import in_blocks

RNG = np.random.default_rng(3)
ILL = RNG.random(150) < 0.4
SCORE = RNG.normal(1.2 * ILL).round(1)
RISK = 1 / (1 + np.exp(1 - SCORE))
CLASS = RNG.integers(3, size=150)
CURVE = rw.roc(ILL, SCORE)


def chart(results, kind=None, **options):
    return _prepare(results, kind, **options)[0]


def drawn(results, kind=None, look="line", **options):
    return [series for series in chart(results, kind, **options).series if series.look == look]


def line_on_axes(results, kind):
    ax = rw.draw(results, kind, ax=Figure().add_subplot())
    return max((line.get_xydata() for line in ax.lines if line.get_gid()), key=len).T


def test_the_roc_line_is_scikit_learns():
    fpr, tpr, _ = metrics.roc_curve(ILL, SCORE, drop_intermediate=False)
    assert line_on_axes(CURVE, "roc") == pytest.approx(np.array([fpr, tpr]))


def test_the_area_under_the_drawn_pr_line_is_the_average_precision():
    recall, precision = line_on_axes(CURVE, "pr")
    expected = metrics.average_precision_score(ILL, SCORE)
    assert np.trapezoid(precision, recall) == pytest.approx(expected)


@pytest.mark.parametrize("lower", [False, True])
def test_a_rate_is_drawn_right_at_every_threshold(lower):
    curve = rw.roc(ILL, SCORE, lower=lower)
    ax = curve.plot("rates", Figure().add_subplot(), rates="sensitivity")
    x, y = ax.lines[0].get_xydata()[:: -1 if lower else 1].T
    for threshold in np.unique(SCORE)[1:] - 0.03:
        called = np.less_equal(SCORE, threshold) if lower else np.greater_equal(SCORE, threshold)
        assert np.interp(threshold, x, y) == pytest.approx(called[ILL].mean())


def test_the_mark_and_its_segment_are_youdens():
    fpr, tpr, _ = metrics.roc_curve(ILL, SCORE)
    (segment,), (line,) = drawn(CURVE, look="segment", cutoff=True), drawn(CURVE, cutoff=True)
    assert np.ptp(segment.y) == pytest.approx((tpr - fpr).max())
    assert (line.marks[0].x, line.marks[0].y) == (segment.x[1], segment.y[1])


@pytest.mark.parametrize("partial", [{"fpr": (0.13, 0.42)}, {"sensitivity": (0.77, 0.95)}])
def test_the_shaded_area_is_the_partial_auc(partial):
    shade = drawn(CURVE, partial=partial)[0].shade
    expected = CURVE.partial_auc(**partial, scale="raw").value
    assert np.trapezoid(shade.high - shade.low, shade.x) == pytest.approx(expected)


def test_the_cost_curve_is_the_cheapest_threshold_everywhere():
    (line,), (fpr, tpr, _) = drawn(CURVE, "cost"), metrics.roc_curve(ILL, SCORE)
    for x in np.linspace(0.01, 0.99, 40):
        assert np.interp(x, line.x, line.y) == pytest.approx((x * (1 - tpr) + (1 - x) * fpr).min())


@pytest.mark.parametrize("lower", [False, True])
def test_a_histogram_is_numpys_in_any_blocks(lower):
    edges = np.array([-1, 0, 0.25, 2.0])
    found = histogram(in_blocks(rw.roc(ILL, SCORE, lower=lower), 7).source, edges)
    expected = [np.histogram(SCORE[rows], [-99, *edges, 99])[0] for rows in (ILL, ~ILL)]
    assert found.tolist() == np.array(expected).tolist()


@pytest.mark.parametrize("score", [SCORE, np.exp(2 * SCORE), (SCORE * 30).round()])
def test_the_bars_past_the_cutoff_add_up_to_the_sensitivity(score):
    found = chart(rw.roc(ILL, score), "distribution", cutoff=True)
    positives, ((cut, _),) = found.series[0], found.rules
    past = (positives.x[1:] + positives.x[:-1]) / 2 > cut
    assert positives.y[1:][past].sum() == pytest.approx(100 * (score[ILL] >= cut).mean())


@pytest.mark.parametrize(("lower", "place"), [(False, 1.5), (True, 0.5)])
def test_a_cutoff_among_ratings_lies_between_their_bars(lower, place):
    grades = pl.Series(
        np.array(["low", "middle", "high"])[CLASS], dtype=pl.Enum(["low", "middle", "high"])
    )
    curve = rw.roc(ILL, grades, lower=lower)
    found = chart(curve, "distribution", cutoff="low" if lower else "high")
    assert (found.x.levels, found.rules[0][0]) == (("low", "middle", "high"), place)


def test_thinning_is_invisible_on_linear_and_log_axes():
    truth = RNG.random(200_000) < 0.05
    score = RNG.normal(2.0 * truth)
    fpr, tpr, _ = metrics.roc_curve(truth, score)
    (line,) = drawn(rw.roc(truth, score))
    assert len(line.x) <= 4000
    for scale in (lambda x: x, lambda x: np.log10(x.clip(1e-6)) / 6):
        # Along the diagonal both lines rise, and they lie at most this far apart across it.
        along, across = scale(fpr) + tpr, scale(fpr) - tpr
        thinned = np.interp(along, scale(line.x) + line.y, scale(line.x) - line.y)
        assert np.abs(thinned - across).max() / np.sqrt(2) < 0.002  # 0.15 mm


RESULTS = {
    "time": lambda: rw.time_roc(RNG.exponential(np.exp(-SCORE)), ILL, RISK, at=0.5),
    "shape": CURVE.hull,
    "multiclass": lambda: rw.multiclass(CLASS, softmax(RNG.normal(np.eye(3)[CLASS]), axis=1)),
    "confusion": lambda: rw.confusion(ILL, SCORE > 0.5),
    "classifiers": lambda: rw.classifiers(ILL, {"a": SCORE > 0, "b": SCORE > 1}),
    "groups": lambda: rw.groups(ILL, SCORE, np.where(ILL & (CLASS == 0), "ill only", CLASS)),
    "folds": lambda: rw.folds(ILL, SCORE, CLASS),
    "detections": lambda: rw.detections(ILL, SCORE, total_positives=100),
}


def test_the_type_of_each_result_names_its_kinds_of_figure():
    public = (getattr(rw, name) for name in rw.__all__)
    classes = [each for each in public if isinstance(each, type) and issubclass(each, Plottable)]
    # Only a survival curve's kinds depend on the result: on whether events compete.
    results = [SimpleNamespace(competes=competes) for competes in (False, True)]
    for each in classes:
        kinds = {kind for result in results for kind in each._charts(result)}
        (declared,) = (literal for base in each.__orig_bases__ for literal in get_args(base))
        # A TimeCurve is a Curve, so it declares its further kind on its own `plot`.
        assert kinds == {*get_args(declared), *["time"] * (each is rw.TimeCurve)}, each


@pytest.mark.parametrize("name", RESULTS)
def test_every_kind_of_every_result_is_drawn(name):
    result = RESULTS[name]()
    for kind in kinds_of(result):
        svg = render(chart(result, kind), "svg")
        letters = set(b"".join(re.findall(rb">([^<]*)</text>", svg)))
        assert svg.count(b"<path") + len(letters) > 20, kind


@pytest.mark.parametrize(
    "score",
    [
        np.zeros(150),
        ILL * 1.0,
        np.where(SCORE > 2, np.inf, np.where(SCORE < -1, -np.inf, SCORE)),
        np.where(SCORE < 0.5, 0, np.exp(3 * SCORE)),
        1e12 + SCORE * 10,
        SCORE * 1e-200,
    ],
    ids=["constant", "perfect", "infinite", "zeros", "offset", "tiny"],
)
def test_odd_scores_are_drawn(score):
    for kind in ("colored-roc", "det", "rates", "distribution"):
        figure = Figure()
        rw.roc(ILL, score).plot(kind, figure.add_subplot(), cutoff=True, band=True)
        assert np.isfinite(figure.axes[0].viewLim).all()


def test_a_csv_file_holds_every_point(tmp_path):
    with rw.language("en"):
        rw.save_figure({"a": CURVE}, tmp_path / "roc.CSV")
    with (tmp_path / "roc.CSV").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    fpr = metrics.roc_curve(ILL, SCORE, drop_intermediate=False)[0]
    assert [float(row["1 − specificity"]) for row in rows] == pytest.approx(fpr)


@pytest.mark.parametrize(
    ("subject", "kind", "options", "named"),
    [
        (CURVE, "rock", {}, "'roc'"),
        (CURVE, "roc", {"colour": "red"}, "colors"),
        (CURVE, "rates", {"rates": ["nope"]}, "sensitivity"),
        ([CURVE, CURVE], "panels", {"ax": Figure().add_subplot()}, "2 matplotlib Axes"),
        ([CURVE, CURVE.hull()], None, {}, "different kinds"),
        ([], None, {}, "nothing"),
        (SCORE, None, {}, "ndarray"),
    ],
)
def test_bad_requests_name_the_fix(subject, kind, options, named):
    with rw.language("en"), pytest.raises(rw.InputError, match=named):
        rw.draw(subject, kind, **options)
