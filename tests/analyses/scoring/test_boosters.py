"""Early stopping in the real LightGBM and XGBoost ends at the best round, not the worst."""

import pickle

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.metrics import average_precision_score, roc_auc_score

import rocwise as rw
import rocwise.lightgbm
import rocwise.xgboost

X, Y = make_classification(1200, n_informative=8, weights=[0.8], flip_y=0.1, random_state=0)
X3, Y3 = make_classification(1200, n_classes=3, n_informative=6, random_state=0)
WEIGHT = np.random.default_rng(0).integers(1, 5, 600).astype(float)
LIGHT = {"verbose": -1, "metric": "None", "n_jobs": 1}


@pytest.fixture
def lgb():
    return pytest.importorskip("lightgbm")


@pytest.fixture
def xgb():
    return pytest.importorskip("xgboost")


def test_lightgbm_train(lgb):
    log, valid = {}, lgb.Dataset(X[600:], Y[600:], weight=WEIGHT)
    booster = lgb.train(
        LIGHT | {"objective": "binary"},
        lgb.Dataset(X[:600], Y[:600]),
        valid_sets=[valid],
        feval=rocwise.lightgbm.metric("partial_auc", fpr=(0, 0.1)),
        callbacks=[lgb.early_stopping(5, verbose=False), lgb.record_evaluation(log)],
    )
    values = log["valid_0"]["rocwise_partial_auc_fpr_0_0.1"]
    wanted = roc_auc_score(Y[600:], booster.predict(X[600:]), max_fpr=0.1, sample_weight=WEIGHT)
    assert max(values) == values[booster.best_iteration - 1] == pytest.approx(wanted)
    assert 1 < booster.best_iteration < 95


@pytest.mark.filterwarnings("ignore:.*eval_set")  # its successor, eval_y, takes no text
def test_lightgbm_classifier_with_a_positive_class_that_sorts_first(lgb):
    names = np.where(Y, "fraud", "legit")
    metric = rocwise.lightgbm.metric("pr_auc", positive="fraud", classes=["legit", "fraud"])
    model = lgb.LGBMClassifier(**LIGHT).fit(
        X[:600],
        names[:600],
        eval_set=[(X[600:], names[600:])],
        eval_sample_weight=[WEIGHT],
        eval_metric=metric,
        callbacks=[lgb.early_stopping(5, verbose=False)],
    )
    risk = 1 - model.booster_.predict(X[600:])
    wanted = average_precision_score(Y[600:], risk, sample_weight=WEIGHT)
    assert model.best_score_["valid_0"]["rocwise_pr_auc"] == pytest.approx(wanted)


@pytest.mark.filterwarnings("ignore:.*eval_set")
@pytest.mark.parametrize("labels", [("fraud", "legit"), (1, 2), (1, 0)])
def test_lightgbm_classifier_never_guesses_the_positive_class(lgb, labels):
    def fit(truth, *name, **options):
        metric = rocwise.lightgbm.metric(*name, **options)
        model = lgb.LGBMClassifier(n_estimators=2, **LIGHT)
        model.fit(X[:600], truth[:600], eval_set=[(X[600:], truth[600:])], eval_metric=metric)
        risk = model.predict_proba(X[600:])[:, list(model.classes_).index(labels[0])]
        return next(iter(model.best_score_["valid_0"].values())), risk

    truth = np.where(Y, *labels)
    for options in ({}, {"positive": 1}):
        with pytest.raises(rw.InputError, match="classes="):
            fit(truth, "pr_auc", **options)
    with pytest.raises(rw.InputError, match="classes="):
        fit(Y3 + 1, "auc", positive=1)
    found, risk = fit(truth, "pr_auc", positive=labels[0], classes=labels)
    assert found == pytest.approx(average_precision_score(Y[600:], risk))
    for name in ("auc", "gini", "ks"):
        named = fit(truth, name, positive=labels[0], classes=labels)[0]
        assert fit(truth, name)[0] == pytest.approx(named)
    assert fit(truth)[0] == pytest.approx(roc_auc_score(Y[600:], risk))


def test_lightgbm_with_three_classes(lgb):
    booster = lgb.train(
        LIGHT | {"objective": "multiclass", "num_class": 3},
        lgb.Dataset(X3[:600], Y3[:600]),
        num_boost_round=3,
        valid_sets=[lgb.Dataset(X3[600:], Y3[600:])],
        feval=[rocwise.lightgbm.metric(), rocwise.lightgbm.metric("pr_auc", positive=2)],
    )
    risks, found = booster.predict(X3[600:]), booster.best_score["valid_0"]
    assert found["rocwise_auc"] == pytest.approx(roc_auc_score(Y3[600:], risks, multi_class="ovr"))
    wanted = average_precision_score(Y3[600:] == 2, risks[:, 2])
    assert found["rocwise_pr_auc"] == pytest.approx(wanted)


def test_xgboost_train_maximises_without_being_told(xgb):
    log, valid = {}, xgb.DMatrix(X[600:], Y[600:], weight=WEIGHT)
    booster = xgb.train(
        {"objective": "binary:logistic", "nthread": 1},
        xgb.DMatrix(X[:600], Y[:600]),
        100,
        evals=[(valid, "valid")],
        custom_metric=rocwise.xgboost.metric("sensitivity", fpr=0.05),
        early_stopping_rounds=5,
        evals_result=log,
        verbose_eval=False,
    )
    values = log["valid"]["prefer_high_sensitivity_fpr_0.05"]
    assert booster.best_iteration == np.argmax(values) != np.argmin(values)


@pytest.mark.parametrize("kind", ["binary", "classes", "labels"])
def test_xgboost_classifier(xgb, kind):
    features, truth = (X, Y) if kind == "binary" else (X3, Y3)
    truth = np.column_stack([Y3 == 0, Y3 < 2]).astype(int) if kind == "labels" else truth
    metric = rocwise.xgboost.metric("pr_auc")
    model = xgb.XGBClassifier(eval_metric=metric, early_stopping_rounds=3, n_jobs=1).fit(
        features[:600],
        truth[:600],
        eval_set=[(features[600:], truth[600:])],
        sample_weight_eval_set=[WEIGHT],
        verbose=False,
    )
    risks = pickle.loads(pickle.dumps(model)).predict_proba(features[600:])
    risks = risks[:, 1] if kind == "binary" else risks
    wanted = average_precision_score(truth[600:], risks, sample_weight=WEIGHT)
    values = model.evals_result()["validation_0"]["prefer_high_pr_auc"]
    assert model.best_score == max(values) == pytest.approx(wanted, abs=1e-6)  # it logs 6 digits


def test_two_columns_of_a_softmax_are_two_classes():
    risk = np.random.default_rng(0).random(len(Y))
    found = rocwise.xgboost.metric("pr_auc")(Y, np.column_stack([1 - risk, risk]))
    assert found == pytest.approx(average_precision_score(Y, risk))


@pytest.mark.parametrize("module", [rocwise.lightgbm, rocwise.xgboost])
def test_a_class_is_named_only_among_all_the_classes(module):
    with pytest.raises(rw.InputError, match="classes="):
        module.metric(positive="fraud")
    with pytest.raises(rw.InputError, match="positive="):
        module.metric(classes=["fraud", "legit"])


def test_a_booster_of_classes_without_probabilities_is_told_its_objective(xgb):
    rows, how = xgb.DMatrix(X3, Y3), {"objective": "multi:softmax", "num_class": 3, "nthread": 1}
    with pytest.raises(rw.InputError, match="multi:softprob"):
        xgb.train(how, rows, 1, evals=[(rows, "a")], custom_metric=rocwise.xgboost.metric("auc"))
