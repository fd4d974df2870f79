"""The parts of a report agree with each other, and with the design that was declared."""

import html
import pickle
import re
from collections import defaultdict

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import chi2, norm

import rocwise as rw


@pytest.fixture(scope="module")
def patients():
    rng, n = np.random.default_rng(1), 160
    x, z = rng.normal(size=(2, n))
    time, lost = rng.exponential(5 * np.exp(-0.3 * x)), rng.exponential(12, n)
    return pl.DataFrame(
        {
            "unit": np.arange(n),
            "y": rng.random(n) < expit(0.6 * x + 0.2 * z),
            "x": x,
            "z": z,
            "p": expit(x),
            "q": expit((x + z) / 2),
            "site": rng.choice(["a", "b"], n),
            "t": np.minimum(time, lost),
            "event": time < lost,
            "grade": np.digitize(x + rng.normal(size=n), [-0.6, 0.6]),
            "test_1": x > 0,
            "test_2": z > 0,
        }
    )


def records(value, path=""):
    """Give every dictionary in a report's JSON, with its path."""
    if isinstance(value, dict):
        yield path, value
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from records(each, f"{path}/{key}")


def text_of(analysis):
    return " ".join(
        html.unescape(re.sub("<[^>]*>", "", analysis.to_bytes("html").decode())).split()
    )


def p_values(analysis):
    found = records(analysis.to_dict())
    return {path: own["p_value"] for path, own in found if isinstance(own.get("p_value"), float)}


FOLLOWED = {"truth": "event", "time": "t", "at": 3}
DESIGNS = {
    "follow-up": FOLLOWED | {"scores": ["x", "z"], "by": "site"},
    "cox": FOLLOWED | {"model": ["A=z+site", "B=z+site+x"]},
    "logistic": {"truth": "y", "model": ["A=z+site", "B=z+site+x"], "cutoff": "none"},
    "baseline": {"truth": "y", "scores": "x", "covariate": ["z", "site"]},
    "risks": {"truth": "y", "scores": ["p", "q"], "nri": True, "calibration": True},
    "cut-offs": {"truth": "y", "scores": ["x", "z"], "compare": ["auc", "mcnemar"], "by": "site"},
    "tests": {"truth": "y", "predicted": ["test_1", "test_2"]},
    "slices": {"truth": "y", "scores": "x", "slice": "site", "min_size": 20},
    "fairness": {"truth": "y", "scores": "x", "fairness": "site"},
}


@pytest.mark.parametrize("design", DESIGNS)
def test_no_test_takes_copies_within_a_cluster_for_new_evidence(patients, design):
    how = DESIGNS[design] | {"replicates": 200}
    once = p_values(rw.analyze(patients, **how))
    copied = p_values(rw.analyze(pl.concat([patients] * 5), cluster="unit", **how))
    both = once.keys() & copied.keys()
    assert both
    for path in both:  # a test that ignored the clusters would have its z multiplied by 2.2
        assert norm.isf(copied[path] / 2) < 1.35 * norm.isf(once[path] / 2) + 0.1, path


def test_groups_that_share_clusters_have_a_log_rank_test_that_is_called_robust(patients):
    eyes = patients.with_columns(unit=pl.col("unit") // 2)
    how = FOLLOWED | {"by": "site", "cluster": "unit"}
    alone, scored = rw.analyze(eyes, **how), rw.analyze(eyes, scores="x", cutoff="none", **how)
    assert "shared-clusters" not in {each.code for each in alone.cautions}
    assert "no test compares how well a score does" in " ".join(scored.to_text().split())
    assert "robust log-rank p" in text_of(alone)


@pytest.mark.parametrize(
    "chosen", [{"ci": "logit"}, {"ci": "delong"}, {"ci": "bootstrap"}, {"methods": "standard"}]
)
@pytest.mark.parametrize(
    "design",
    [
        {"truth": "y", "scores": ["x", "z"], "combine": True, "by": "site"},
        {"truth": "y", "scores": ["x", "z"], "partial_auc": "fpr=0:0.3", "compare": "partial_auc"},
        {"truth": "grade", "scores": ["x", "z"], "classes": [0, 1, 2]},
        FOLLOWED | {"scores": ["x", "z"], "combine": True},
    ],
)
def test_an_area_has_one_interval(patients, design, chosen):
    if "classes" in design and chosen.get("ci") == "bootstrap":
        return  # it is refused
    cutoff = {} if "classes" in design else {"cutoff": "none"}
    analysis = rw.analyze(patients, replicates=200, **cutoff, **design, **chosen)
    limits, methods = defaultdict(set), set()
    for path, own in records(analysis.to_dict()):
        is_area = path.endswith(("auc", "auc_apparent", "/first", "/second"))
        if is_area and "low" in own and not path.endswith("pr_auc"):
            limits[own["value"]].add((own["low"], own["high"]))
            methods.add(own["method"])
    assert len(limits) >= 2
    assert not {key: found for key, found in limits.items() if len(found) > 1}
    if chosen.get("ci") in ("logit", "delong"):
        assert not [method for method in methods if "Newcombe" in str(method)]


def test_a_pickled_model_keeps_the_interval_of_its_study(patients):
    how = {"truth": "y", "scores": ["x", "z"], "combine": True, "cutoff": "none", "ci": "delong"}
    model = rw.analyze(patients, **how).results[-1].combination
    for auc in (model.auc, pickle.loads(pickle.dumps(model)).auc):
        assert auc.high - auc.value == pytest.approx(norm.isf(0.025) * auc.se)


def borderline():
    """Find a sample in which the likelihood ratio is significant and Wald's test is not."""
    for seed in range(1000):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(60, 2))
        y = 1 * (rng.random(60) < expit(x @ [1.5, 0.7]))
        full, less = (sm.Logit(y, sm.add_constant(own)).fit(disp=0) for own in (x, x[:, 0]))
        p = chi2.sf(2 * (full.llf - less.llf), 1)
        if 0.04 < p < 0.048 and full.pvalues[2] > 0.052:
            return {"y": y, "a": x[:, 0], "b": x[:, 1]}, p
    raise AssertionError


@pytest.mark.parametrize(
    ("select", "reason"),
    [
        ("backward", "kept b (p = {p:.3f}), since its rule was p < 0.05 by the likelihood-ratio"),
        ("backward-aic", "kept b, since it selects by Akaike"),
        ("lasso", "kept b, since it selects by prediction error"),
    ],
)
def test_the_text_says_why_a_predictor_that_is_not_significant_was_kept(select, reason):
    data, p = borderline()
    analysis = rw.analyze(data, truth="y", model="M=a+b", select=select, cutoff="none")
    text = text_of(analysis)
    assert "not significant for b." in text
    assert reason.format(p=p) in text


@pytest.mark.parametrize("how", [{"scores": "x"}, {"model": "M=x+z"}])
def test_a_horizon_that_is_too_late_is_refused_in_the_declared_unit(patients, how):
    last = f"{patients['t'].max():.5g}"
    with pytest.raises(rw.UndefinedError, match=f"ends at {last} months"):
        rw.analyze(patients, **FOLLOWED | {"at": 500}, time_unit="months", **how)
    curves = rw.kaplan_meier([1, 2, 3], [1, 1, 0], time_unit="days")
    with pytest.raises(rw.UndefinedError, match="ends at 3 days"):
        curves["all"].survival(500)
