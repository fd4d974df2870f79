"""rocwise.metrics against scikit-learn: its own tests, random inputs, and its model selection."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sklearn.metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_validate

from rocwise import metrics
from tests import oracles

NAMES = [name for name in metrics._OWN if name.islower()]
# These compare the text of a warning word for word.
WORDING = {
    "test_prf_warnings",
    "test_recall_warnings",
    "test_precision_warnings",
    "test_fscore_warnings",
}


def test_scikit_learns_own_tests_pass(tmp_path):
    modules = [
        f"sklearn.metrics.tests.test_{name}" for name in ("ranking", "classification", "common")
    ]
    command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "substitute", "--pyargs"]
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    done = subprocess.run(
        [*command, *modules], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert set(re.findall(r"^(?:FAILED|ERROR) \S*::(\w+)", done.stdout, re.MULTILINE)) == WORDING
    assert int(re.search(r"(\d+) passed", done.stdout)[1]) > 1000


@pytest.mark.parametrize("name", NAMES)
def test_signatures_match(name):
    assert getattr(sklearn.metrics, name).__module__.startswith("sklearn")  # the oracle is theirs

    def parameters(module):
        found = inspect.signature(getattr(module, name)).parameters.values()
        return [(each.name, each.kind, repr(each.default)) for each in found]

    assert parameters(metrics) == parameters(sklearn.metrics)


def assert_same(name, *arguments, **options):
    ours, theirs = (getattr(m, name)(*arguments, **options) for m in (metrics, sklearn.metrics))
    for found, wanted in (
        zip(ours, theirs, strict=True) if isinstance(ours, tuple) else [(ours, theirs)]
    ):
        if wanted is not None:
            assert np.shape(found) == np.shape(wanted)
            np.testing.assert_allclose(found, wanted, rtol=1e-11, atol=1e-14)


@pytest.mark.parametrize("seed", range(8))
def test_curves_and_areas_match(seed):
    rng = np.random.default_rng(seed)
    truth, score = rng.choice([-1, 1], 200), rng.normal(size=200).round(seed % 3)
    weight = {"sample_weight": rng.integers(0, 3, 200) if seed % 2 else None}
    with oracles.kernels(seed > 3):
        for name in ("roc_curve", "precision_recall_curve", "det_curve"):
            for drop in (True, False):
                assert_same(name, truth, score, drop_intermediate=drop, **weight)
        assert_same("average_precision_score", truth, score, pos_label=-1, **weight)
        for max_fpr in (None, 0.3):
            assert_same("roc_auc_score", truth, score, max_fpr=max_fpr, **weight)
        classes, shares = rng.choice(["b", "A", "a", "c"], 200), rng.dirichlet(np.ones(4), 200)
        for average in ("macro", "weighted"):
            assert_same("roc_auc_score", classes, shares, multi_class="ovo", average=average)
        for average in ("macro", "weighted", "micro", None):
            assert_same(
                "roc_auc_score", classes, shares, multi_class="ovr", average=average, **weight
            )
            assert_same("average_precision_score", classes, shares, average=average, **weight)


@pytest.mark.parametrize("seed", range(6))
def test_label_metrics_match(seed):
    rng = np.random.default_rng(seed)
    labels = [[3, 7, 100, -2], ["x", "X", "y ", "y"], [0.0, 1.0, 2.0, 3.0]][seed % 3]
    pair = rng.choice(labels, (2, 150))
    weight = {"sample_weight": rng.random(150) if seed % 2 else None}
    for name in ("accuracy_score", "balanced_accuracy_score", "matthews_corrcoef"):
        assert_same(name, *pair, **weight)
    for chosen in (None, labels[2::-1]):
        assert_same("confusion_matrix", *pair, labels=chosen, **weight)
        assert_same("cohen_kappa_score", *pair, labels=chosen, weights="quadratic", **weight)
        for average in ("macro", "micro", "weighted", None):
            options = {"labels": chosen, "average": average, "beta": 2}
            assert_same("precision_recall_fscore_support", *pair, **options, **weight)


def test_they_serve_as_scorers_in_worker_processes():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(120, 2))
    truth = np.where(features[:, 0] + rng.normal(size=120) > 0, "b", "a")

    def scores(module, jobs):
        scoring = {
            "auc": sklearn.metrics.make_scorer(
                module.roc_auc_score, response_method="predict_proba"
            ),
            "f1": sklearn.metrics.make_scorer(module.f1_score, pos_label="a"),
        }
        found = cross_validate(LogisticRegression(), features, truth, scoring=scoring, n_jobs=jobs)
        return [*found["test_auc"], *found["test_f1"]]

    assert scores(metrics, 2) == pytest.approx(scores(sklearn.metrics, 1), rel=1e-12)


@pytest.mark.parametrize("part", ["", ".cluster", ".pairwise"])
def test_every_other_name_is_scikit_learns_own(part):
    ours, theirs = {}, {}
    exec(f"from rocwise.metrics{part} import *", ours)
    exec(f"from sklearn.metrics{part} import *", theirs)
    assert set(theirs) <= set(ours)
    differing = {name for name in theirs if ours[name] is not theirs[name]} - {"cluster"}
    assert differing == (set() if part else set(NAMES))


def test_a_misspelt_name_is_an_import_error():
    with pytest.raises(ImportError, match="roc_auc_scor"):
        from rocwise.metrics import roc_auc_scor  # noqa: F401


def test_without_scikit_learn_our_own_still_import(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    names = {}
    exec("from rocwise.metrics import *", names)
    assert names["roc_auc_score"]([0, 1], [1, 2]) == 1
    with pytest.raises(ImportError, match="pip install scikit-learn"):
        from rocwise.metrics import log_loss  # noqa: F401


@pytest.mark.parametrize("dtype", ["bfloat16", "float16", "float32"])
def test_tensors_with_gradients_are_taken(dtype):
    torch = pytest.importorskip("torch")
    rng = np.random.default_rng(0)
    truth = torch.tensor(rng.integers(0, 2, (50, 3)))
    score = torch.tensor(rng.random((50, 3)), dtype=getattr(torch, dtype), requires_grad=True)
    plain = score.detach().double().numpy()
    for name in ("roc_auc_score", "average_precision_score"):
        found = getattr(metrics, name)(truth, score, sample_weight=score[:, 0])
        wanted = getattr(sklearn.metrics, name)(truth.numpy(), plain, sample_weight=plain[:, 0])
        assert found == pytest.approx(wanted)
    found = metrics.f1_score(truth, score.round(), labels=torch.tensor([0, 2]), average="macro")
    wanted = sklearn.metrics.f1_score(truth.numpy(), plain.round(), labels=[0, 2], average="macro")
    assert found == pytest.approx(wanted)
    assert metrics.auc(torch.arange(50), score[:, 0]) == pytest.approx(
        np.trapezoid(plain[:, 0]), 1e-2
    )
