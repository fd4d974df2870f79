"""Predicted labels: peers' values, and intervals against derivatives taken by brute force."""

import json
import pickle
from io import BytesIO

import docx
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from scipy import stats
from scipy.stats import t as student
from sklearn import metrics

import rocwise as rw
from tests import oracles, reference

LABELS = pl.read_csv(reference.SAMPLES / "hard_labels.csv")
NAMES = ["iRF", "RF", "KNN", "SVM", "tree", "ANN"]


def simulate(seed, n=60, k=3):
    rng = np.random.default_rng(seed)
    truth = rng.integers(k, size=n)
    return truth, np.where(rng.random(n) < 0.5, truth, rng.integers(k, size=n)), rng


def rates(result, **options):
    named = {"precision": result.precision(**options), "recall": result.recall(**options)}
    named |= {f"f{beta}": result.f_score(beta, **options) for beta in (1, 2, 0.5)}
    named["g_measure"] = result.g_score(**options)
    return {name: estimate.value for name, estimate in named.items()}


@reference.cases("label_metrics")
def test_reference(case):
    given = case["given"]
    options = {name: given.get(name) for name in ("positive", "weight")}
    result = rw.confusion(given["truth"], given["predicted"], data=reference.rows(case), **options)
    undefined, classes = given.get("undefined_precision"), result.classes
    rows = (dict(zip(classes, row, strict=True)) for row in result.counts)
    reference.check(
        case,
        confusion=dict(zip(classes, rows, strict=True)),
        per_class={label: rates(result, of=label, undefined=undefined) for label in classes},
        one_point_auc=result.balanced_accuracy.value,
        **{n: getattr(result, n).value for n in ("accuracy", "balanced_accuracy", "kappa", "mcc")},
        **{
            a: rates(result, average=a, undefined=undefined) for a in ("macro", "micro", "weighted")
        },
        **rates(result, undefined=undefined),
    )


@pytest.mark.parametrize(
    ("ours", "theirs", "options"),
    [
        (lambda c: c.balanced_accuracy, metrics.balanced_accuracy_score, {}),
        (lambda c: c.kappa, metrics.cohen_kappa_score, {}),
        (lambda c: c.mcc, metrics.matthews_corrcoef, {}),
        (lambda c: c.precision(), metrics.precision_score, {"average": "macro"}),
        (
            lambda c: c.f_score(2, average="weighted"),
            metrics.fbeta_score,
            {"beta": 2, "average": "weighted"},
        ),
    ],
)
def test_standard_error_is_that_of_the_derivatives_by_each_subject(ours, theirs, options):
    truth, predicted, rng = simulate(0, n=30)
    weight = rng.uniform(0.5, 2, 30)
    at, *moved = (
        theirs(truth, predicted, sample_weight=weight + step, **options)
        for step in (0, *np.eye(30) * 1e-6)
    )
    copies = 10**6  # so many that the small-sample correction vanishes
    estimate = ours(rw.confusion(truth, predicted, weight=weight, count=np.full(30, copies)))
    assert estimate.value == pytest.approx(at)
    want = np.linalg.norm(weight * (np.array(moved) - at)) / 1e-6 / copies**0.5
    assert estimate.se == pytest.approx(want, rel=1e-4)


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("values", [[0, 1, 2], [-3, 4, 90], [10**12, 7, 8], [1.0, 2.0, 3.0]])
def test_the_matrix_is_scikit_learns(values, compiled):
    truth, predicted = (np.array(values)[codes] for codes in simulate(1)[:2])
    with oracles.kernels(compiled):
        result = rw.confusion(truth, predicted)
        assert result.classes == tuple(sorted(values))
        assert result.counts.tolist() == metrics.confusion_matrix(truth, predicted).tolist()


def test_shares_have_wilsons_interval():
    result = rw.confusion([[8, 1, 1], [2, 6, 2], [0, 1, 9]])
    for estimate, k, n in ((result.accuracy, 23, 30), (result.precision(of=2), 9, 12)):
        want = stats.binomtest(k, n).proportion_ci(method="wilson")
        assert (estimate.low, estimate.high) == pytest.approx(want)


def test_every_form_of_table_equals_its_rows():
    truth, predicted = (np.array(["x", "y", "z"])[codes] for codes in simulate(2)[:2])
    crosstab, want = pd.crosstab(truth, predicted), rw.confusion(truth, predicted)
    for result in (
        rw.confusion(crosstab[["z", "x", "y"]]),
        rw.confusion(crosstab.to_dict("index")),
        rw.confusion(crosstab.to_numpy(), classes=["x", "y", "z"]),
        rw.confusion(pl.DataFrame(crosstab.to_dict("list"))),
    ):
        assert (result.classes, result.n) == (want.classes, 60)
        for name, estimate in want.estimates().items():
            assert result.estimates()[name].to_dict() == pytest.approx(estimate.to_dict())
    with pytest.raises(rw.UnsupportedError, match="table of counts"):
        rw.compare(result, result, paired=True)


def test_repeating_each_subject_within_a_cluster_gains_nothing():
    truth, predicted, _ = simulate(3)
    thrice = rw.confusion(truth.repeat(3), predicted.repeat(3), cluster=np.arange(180) // 3)
    once = rw.confusion(truth, predicted).kappa.se
    assert thrice.kappa.se == pytest.approx(once, rel=1 / 60)  # small-sample factors differ


def test_a_class_that_is_never_predicted_has_no_precision():
    result = rw.confusion(["a", "b", "c", "c"], ["a", "b", "b", "a"])
    with pytest.raises(rw.UndefinedError, match=r"'c'.*undefined=0"):
        result.precision()
    assert result.precision(undefined=0).value == pytest.approx(1 / 3)
    assert result.table()["precision"].to_list() == [0.5, 0.5, None]
    assert "precision" not in json.loads(json.dumps(result.to_dict(), allow_nan=False))


def test_a_faultless_classifier_gets_no_false_certainty():
    result = pickle.loads(pickle.dumps(rw.confusion(np.diag([9, 5, 4]))))
    assert all(e.value == pytest.approx(1) and e.low < 0.9 for e in result.estimates().values())


def test_predictions_in_other_words_are_read_only_when_they_are_plain():
    truth = ["Poor", "Good", "Poor", "Good"]
    result = rw.confusion(truth, ["阳性", "阴性", "阴性", "阴性"], positive="Poor")
    assert (result.recall(), result.specificity()) == (0.5, 1)
    assert [why.code for why in result.cautions] == ["labels-translated"]
    assert rw.confusion(truth, ["poor ", "GOOD", "good", "good"]).accuracy == 0.75


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([0, 1, 1], [0.2, 0.7, 1.0]), {}, "scores, not predicted classes"),
        ((["a", "b", "c"], [0, 1, 2]), {}, "the same way in both"),
        (([1, 2, 2], [0, 1, 1]), {"positive": 2}, "more than two values"),
        ((["a", "b"], ["a", "c"]), {"classes": ["a", "b"]}, "not among the classes"),
        ((["a", None], ["a", "b"]), {}, "missing='drop'"),
        (([[1, 2, 3], [4, 5, 6]],), {}, "square table"),
        (([0, 1, 1],), {}, "Give the predicted classes"),
        ((pd.crosstab(np.array(["a", "b"]), np.array(["a", "b"]), margins=True),), {}, "totals"),
        (([[1, -2], [3, 4]],), {}, "not negative"),
        (([[0, 0], [0, 0]],), {}, "no rows"),
        ((np.arange(6000), np.arange(6000)), {}, "at most 5,000"),
    ],
)
def test_bad_input_is_refused_with_the_cause(arguments, options, message):
    with pytest.raises(rw.InputError, match=message):
        rw.confusion(*arguments, **options)


def test_sample_classifiers():
    result = rw.classifiers("y", NAMES, data=LABELS)
    areas = [round(c.balanced_accuracy, 6) for c in result.confusions.values()]
    assert areas == [0.821441, 0.750253, 0.800860, 0.777918, 0.738276, 0.711538]
    assert result.table()["classifier"].to_list() == NAMES
    assert "AUC" not in repr(result)
    json.dumps(result.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    ("metric", "among"), [("accuracy", [0, 1]), ("sensitivity", [1]), ("specificity", [0])]
)
def test_paired_shares_get_mcnemars_test(metric, among):
    results = rw.classifiers("y", NAMES, data=LABELS).confusions
    got = rw.compare(results["SVM"], results["KNN"], paired=True, metric=metric)
    curves = (rw.roc("y", name, data=LABELS) for name in ("SVM", "KNN"))
    want = rw.compare(*curves, paired=True, metric=metric, thresholds=(0.5, 0.5))
    rows = LABELS.filter(pl.col("y").is_in(among))
    gain = (rows["SVM"] == rows["y"]).mean() - (rows["KNN"] == rows["y"]).mean()
    assert "McNemar" in got.method
    assert (got.difference.value, got.p_value) == pytest.approx((gain, want.p_value))


@pytest.mark.parametrize("seed", range(20))
def test_each_corner_of_the_hull_costs_least_in_its_range(seed):
    rng = np.random.default_rng(seed)
    truth = np.arange(12) < 5
    calls = {str(i): rng.normal(truth) > rng.normal(0.5) for i in range(1 + seed % 6)}
    hull = rw.classifiers(truth, calls).hull
    assert (hull[0].low, hull[-1].high) == (0, np.inf)
    for vertex in (vertex for vertex in hull if vertex.low < np.inf):
        for ratio in (vertex.low, min(vertex.high, 99)):
            options = (*calls.values(), truth & False, truth | True)
            least = min(ratio * (truth & ~call).sum() + (call & ~truth).sum() for call in options)
            assert ratio * 5 * (1 - vertex.sensitivity) + 7 * vertex.fpr == pytest.approx(least)


@pytest.mark.parametrize(("cluster", "df"), [(None, 20 / 2), (np.arange(200) % 13, 12 / 2)])
def test_a_test_of_a_macro_average_rests_on_the_smallest_class_or_the_clusters(cluster, df):
    rng, truth = np.random.default_rng(0), np.repeat([0, 1, 2], [120, 60, 20])
    calls = np.where(rng.random((2, 200)) < 0.6, truth, rng.integers(3, size=(2, 200)))
    both = [rw.confusion(truth, called, cluster=cluster) for called in calls]
    for metric in ("balanced_accuracy", "f_score"):
        found = rw.compare(*both, paired=True, metric=metric)
        assert found.p_value == pytest.approx(2 * student.sf(abs(found.statistic), df))


def test_predictions_of_one_class_beside_gaps_are_refused():
    with pytest.raises(rw.InputError, match="never taken as negative"):
        rw.confusion(["yes", "no", "yes", "no"], ["yes", None, "yes", None], missing="drop")


def test_of_many_classes_a_document_lists_the_commonest_confusions():
    true = [f"c{i}" for i in range(40)] * 10
    called = list(true)
    called[3::40], called[7] = ["c5"] * 6 + ["c3"] * 4, "c0"
    analysis = rw.analyze({"y": true, "p": called}, truth="y", predicted="p")
    [listed] = [
        table
        for table in docx.Document(BytesIO(analysis.to_bytes("docx"))).tables
        if "Predicted class" in [cell.text for cell in table.rows[0].cells]
    ]
    rows = [[cell.text for cell in row.cells][-3:] for row in listed.rows[1:]]
    assert rows == [["c3", "c5", "6"], ["c7", "c0", "1"]]
    sheet = openpyxl.load_workbook(BytesIO(analysis.to_bytes("xlsx")))["Confusion"]
    assert sum(n for row in sheet.values for n in row if isinstance(n, int)) == len(true)
