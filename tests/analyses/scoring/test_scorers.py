"""Scorers and curves from fitted estimators, against scikit-learn's own."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from matplotlib.figure import Figure
from sklearn.datasets import make_classification, make_multilabel_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import average_precision_score, get_scorer, roc_auc_score, roc_curve
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

import rocwise as rw

X, CODES = make_classification(300, weights=[0.8], flip_y=0.1, random_state=0)
NAMES = np.where(CODES, "fraud", "legit")  # the positive class sorts first
X3, CODES3 = make_classification(300, n_classes=3, n_informative=4, random_state=0)


@pytest.mark.parametrize("model", [LogisticRegression(), LinearSVC(), GaussianNB()], ids=repr)
def test_the_positive_class_gets_its_own_column(model):
    model.fit(X, NAMES)
    has_margin = hasattr(model, "decision_function")
    score = -model.decision_function(X) if has_margin else model.predict_proba(X)[:, 0]
    fpr, tpr, _ = roc_curve(CODES, score)
    for metric, options, wanted in [
        ("auc", {}, roc_auc_score(CODES, score)),
        ("gini", {}, 2 * roc_auc_score(CODES, score) - 1),
        ("pr_auc", {}, average_precision_score(CODES, score)),
        ("partial_auc", {"fpr": (0, 0.1)}, roc_auc_score(CODES, score, max_fpr=0.1)),
        ("ks", {}, max(tpr - fpr)),
        ("sensitivity", {"fpr": 0.051}, np.interp(0.051, fpr, tpr)),
        ("specificity", {"sensitivity": 0.801}, 1 - np.interp(0.801, tpr, fpr)),
    ]:
        scorer = pickle.loads(pickle.dumps(rw.scorer(metric, positive="fraud", **options)))
        found = scorer(model, X, NAMES)
        assert type(found) is float
        assert found == pytest.approx(wanted, rel=1e-12)


@pytest.mark.parametrize("several", [False, True])
def test_a_weighted_search_agrees_with_scikit_learns_scorers(several):
    weight = np.random.default_rng(0).exponential(size=300)

    def search(auc, precision):
        scoring = {"score": auc, "other": precision} if several else precision
        found = GridSearchCV(LogisticRegression(), {"C": [0.01, 1]}, scoring=scoring, refit=False)
        return found.fit(X, CODES, sample_weight=weight).cv_results_["mean_test_score"]

    ours = search(rw.scorer(), rw.scorer("pr_auc"))
    assert ours == pytest.approx(search("roc_auc", "average_precision"), rel=1e-12)


def test_weights_arrive_through_metadata_routing():
    params = {"sample_weight": np.random.default_rng(0).exponential(size=300)}
    with sklearn.config_context(enable_metadata_routing=True):
        model = LogisticRegression().set_fit_request(sample_weight=False)
        theirs = get_scorer("roc_auc").set_score_request(sample_weight=True)
        found = cross_validate(
            model, X, CODES, scoring={"a": rw.scorer(), "b": theirs}, params=params
        )
    assert found["test_a"] == pytest.approx(found["test_b"], rel=1e-12)


def test_classes_and_labels_are_averaged():
    names = np.array(["z", "m", "a"])[CODES3]
    model = LogisticRegression().fit(X3, names)
    for average, peer in (("macro", "ovr"), ("weighted", "ovr_weighted"), ("ovo", "ovo")):
        wanted = get_scorer(f"roc_auc_{peer}")(model, X3, names)
        assert rw.scorer(average=average)(model, X3, names) == pytest.approx(wanted)
    risks = model.predict_proba(X3)
    assert rw.scorer(positive="m")(model, X3, names) == pytest.approx(
        roc_auc_score(names == "m", risks[:, 1])
    )
    rows = names != "m"
    areas = [roc_auc_score(names[rows] == c, risks[rows, i]) for c, i in (("a", 0), ("z", 2))]
    assert rw.scorer(absent="skip")(model, X3[rows], names[rows]) == pytest.approx(np.mean(areas))
    features, labels = make_multilabel_classification(200, n_classes=3, random_state=0)
    forest = RandomForestClassifier(5, max_depth=2, random_state=0)
    for model in (forest, OneVsRestClassifier(GaussianNB())):
        wanted = get_scorer("roc_auc")(model.fit(features, labels), features, labels)
        assert rw.scorer()(model, features, labels) == pytest.approx(wanted)
        named = rw.roc_from_estimator(model, features, pd.DataFrame(labels, columns=list("abc")))
        assert (named.classes, named.auc().value) == (tuple("abc"), pytest.approx(wanted))


def test_a_curve_from_a_pipeline_is_named_and_holds_probabilities():
    frame, truth = pd.DataFrame(X), pd.Series(NAMES)
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(frame, truth)
    curve = rw.roc_from_estimator(model, frame, truth, positive="fraud")
    wanted = rw.roc(NAMES, model.predict_proba(frame)[:, 0], positive="fraud")
    assert (curve.positive, curve.negative) == ("fraud", "legit")
    assert curve.cutoff().threshold == wanted.cutoff().threshold
    assert rw.compare(curve, wanted, paired=True).difference.value == 0
    assert isinstance(curve.points(), pd.DataFrame)
    legend = curve.plot(ax=Figure().add_subplot()).get_legend()
    assert "LogisticRegression" in legend.get_texts()[0].get_text()
    with pytest.raises(rw.InputError, match="different indexes"):
        rw.roc_from_estimator(model, frame, truth[::-1], positive="fraud")


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda: rw.scorer("roc"), "must be one of"),
        (lambda: rw.scorer("partial_auc"), "needs one range"),
        (lambda: rw.scorer("sensitivity", fpr=5), "between 0 and 1"),
        (lambda: rw.scorer(max_fpr=0.1), "no option 'max_fpr'"),
        (lambda: rw.scorer(average="marco"), "must be one of"),
        (lambda: rw.scorer()(GaussianNB().fit(X, NAMES), X, NAMES), "positive="),
        (lambda: rw.scorer(positive="frod")(GaussianNB().fit(X, NAMES), X, NAMES), "'fraud'"),
        (lambda: rw.scorer()(GaussianNB().fit(X, CODES), X, CODES3), "not among the classes"),
        (lambda: rw.scorer()(GaussianNB(), X, CODES), "fit it first"),
        (
            lambda: rw.scorer()(LinearRegression().fit(X, CODES), X, CODES),
            "pass its scores",
        ),
        (lambda: rw.scorer("ks")(GaussianNB().fit(X3, CODES3), X3, CODES3), "needs two classes"),
        (
            lambda: rw.scorer()(SVC(decision_function_shape="ovo").fit(X3, CODES3), X3, CODES3),
            "pairs of classes",
        ),
    ],
)
def test_mistakes_are_named(call, says):
    with pytest.raises(rw.InputError, match=says):
        call()


@pytest.mark.parametrize("positive", ["fraud", "legit"])
def test_a_threshold_applies_to_the_models_own_decision_function(positive):
    model = LinearSVC().fit(X, NAMES)
    cutoff = rw.roc_from_estimator(model, X, NAMES, positive=positive).cutoff(fpr=0.05)
    alerts = cutoff.predict(model.decision_function(X))
    assert alerts[positive != NAMES].mean() <= 0.05
    assert alerts[positive == NAMES].sum() == cutoff.tp > 0


def test_the_names_of_machine_learning_work():
    model = GaussianNB().fit(X, CODES)
    score = model.predict_proba(X)[:, 1]
    for name in ("roc_auc", "average_precision"):
        assert rw.scorer(name)(model, X, CODES) == pytest.approx(get_scorer(name)(model, X, CODES))
    curve, (fpr, tpr, _) = rw.roc(CODES, score), roc_curve(CODES, score, drop_intermediate=False)
    for cutoff in (curve.cutoff(recall=0.8), curve.cutoff(tpr=0.8)):
        assert cutoff.fpr.value == pytest.approx(fpr[tpr >= 0.8].min())
    assert CODES[curve.cutoff(precision=0.7).predict(score)].mean() >= 0.7
    test = rw.compare(curve, rw.roc(CODES, X[:, 0]), paired=True, metric="average_precision")
    assert test.first.value == pytest.approx(average_precision_score(CODES, score))
    at_recall = rw.scorer("specificity", recall=0.8)(model, X, CODES)
    assert at_recall == pytest.approx(rw.scorer("specificity", sensitivity=0.8)(model, X, CODES))
    halves = rw.groups(CODES, score, np.arange(300) % 2, metric="precision", threshold=0.5)
    assert halves.values[0] == pytest.approx(CODES[::2][score[::2] >= 0.5].mean())
    table = rw.confusion(CODES, score >= 0.5)
    assert table.ppv().value == pytest.approx(CODES[score >= 0.5].mean())
    assert table.tpr().value == pytest.approx((score[CODES == 1] >= 0.5).mean())
    with pytest.raises(rw.InputError, match="top=100"):
        curve.cutoff(budget=100)
    with pytest.raises(rw.InputError, match="average"):
        rw.scorer("auc", average=None)
