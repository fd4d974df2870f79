"""Selection against scikit-learn, statsmodels and the conditions for an optimum."""

import pickle

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import chi2
from sklearn.linear_model import LogisticRegression

import rocwise as rw
from rocwise.inference.regression.cox import PartialLikelihood
from rocwise.inference.regression.families import Cox


def simulated(seed, n=160, k=7):
    rng = np.random.default_rng(seed)
    x = (rng.normal(size=(k, n)) + 0.6 * rng.normal(size=n)) * np.arange(1, k + 1)[:, None]
    linear = 0.8 * x[0] - 0.25 * x[1] + 0.1 * x[2]
    time = np.ceil(10 * rng.exponential(np.exp(-linear)))
    return rng.random(n) < expit(linear), time, {f"x{at}": each for at, each in enumerate(x)}


def log_likelihood(truth, terms):
    design = np.column_stack([np.ones(len(truth)), *terms])
    return sm.Logit(truth, design).fit(disp=0).llf


def eliminated(truth, terms, weakness):
    """Refit without each predictor in turn, and remove the weakest."""
    terms, removed = dict(terms), {}
    while len(terms) > 1:
        whole = log_likelihood(truth, terms.values())
        tests = {
            name: (
                2 * (whole - log_likelihood(truth, [v for k, v in terms.items() if k != name])),
                np.reshape(own, (len(truth), -1)).shape[1],
            )
            for name, own in terms.items()
        }
        if weakness(*tests[name := max(tests, key=lambda k: weakness(*tests[k]))]) < 0:
            break
        removed[name] = chi2.sf(*tests[name])
        del terms[name]
    return removed


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("method", "weakness"),
    [
        ("backward", lambda statistic, df: chi2.sf(statistic, df) - 0.05),
        ("backward-aic", lambda statistic, df: 2 * df - statistic),
    ],
)
def test_backward_elimination_is_that_of_refitting_without_each(seed, method, weakness):
    truth, _time, markers = simulated(seed)
    level = np.arange(len(truth)) % 3
    model = rw.combine(truth, markers | {"g": level}, categorical="g", select=method)
    removed = eliminated(truth, markers | {"g": level[:, None] == [1, 2]}, weakness)
    found = model.selection.steps[0].p_values
    assert list(found) == list(removed)
    assert found == pytest.approx(removed, abs=1e-6)
    assert model.markers == [name for name in [*markers, "g"] if name not in removed]


def test_screening_keeps_those_under_the_threshold_and_refits_them():
    truth, _time, markers = simulated(0)
    model, empty = rw.combine(truth, markers, select="univariable", select_p=0.1), []
    statistics = {k: log_likelihood(truth, [v]) for k, v in markers.items()}
    p = {k: chi2.sf(2 * (v - log_likelihood(truth, empty)), 1) for k, v in statistics.items()}
    assert model.selection.steps[0].p_values == pytest.approx(p, abs=1e-7)
    plain = rw.combine(truth, {k: v for k, v in markers.items() if p[k] < 0.1})
    np.testing.assert_allclose(model.coefficients, plain.coefficients)
    assert model.parameters == 7


@pytest.mark.parametrize("method", ["univariable", "backward", "lasso"])
def test_a_predictor_that_separates_the_classes_is_kept(method):
    truth, _time, markers = simulated(1, n=60, k=3)
    model = rw.combine(truth, markers | {"perfect": truth + markers["x2"] / 100}, select=method)
    assert "perfect" in model.markers
    assert model.auc > 0.99


def test_the_logistic_path_is_that_of_scikit_learn():
    truth, _time, markers = simulated(0)
    path = rw.combine(truth, markers, select="lasso").selection.lasso.path
    x = np.column_stack(list(markers.values()))
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    assert not path.coefficients[0].any()
    for at in (1, path.sparsest, path.least, len(path.penalty) - 1):
        strength = 1 / (len(truth) * path.penalty[at])
        peer = LogisticRegression(C=strength, l1_ratio=1, solver="saga", tol=1e-9, max_iter=10**4)
        np.testing.assert_allclose(path.coefficients[at], peer.fit(x, truth).coef_[0], atol=5e-4)
    assert path.deviance[path.sparsest] <= path.deviance.min() + path.se[path.least]
    assert path.deviance[path.sparsest - 1] > path.deviance.min() + path.se[path.least]
    # Without predictors, a subject's deviance is twice the entropy of the outcome.
    null = -2 * log_likelihood(truth, []) / len(truth)
    assert path.deviance[0] == pytest.approx(null, rel=0.01)


def test_the_cox_path_meets_the_conditions_for_an_optimum():
    event, time, markers = simulated(2)
    path = rw.cox(time, event, markers, select="lasso").selection.lasso.path
    x = np.array([each / each.std() for each in markers.values()])
    likelihood = PartialLikelihood(time, event, x, np.ones(len(time)), None)
    for penalty, coefficients in zip(path.penalty[::4], path.coefficients[::4], strict=True):
        pull, active = likelihood(coefficients).score / len(time), coefficients != 0
        np.testing.assert_allclose(pull[active], penalty * np.sign(coefficients[active]), atol=2e-4)
        assert (abs(pull[~active]) <= penalty + 2e-4).all()


def test_a_batch_of_cox_fits_has_the_derivatives_of_efrons_likelihood():
    event, time, markers = simulated(3, k=3)
    x, kept = np.array(list(markers.values())), np.arange(len(time)) % 4 > 0
    design, coefficients = np.vstack([np.ones(len(time)), x]), np.array([[0, 0.5, -0.2, 0.1]])
    loss, score, information = Cox(time, event).derivatives(design, 1.0 * kept[None], coefficients)
    one = PartialLikelihood(time[kept], event[kept], x[:, kept], np.ones(kept.sum()), None)
    expected = one(coefficients[0, 1:])
    assert loss[0] == pytest.approx(-expected.log_likelihood)
    np.testing.assert_allclose(score[0, 1:], expected.score)
    np.testing.assert_allclose(information[0, 1:, 1:], expected.information)


@pytest.mark.parametrize("method", ["univariable", "backward"])
def test_a_resample_learns_what_a_new_model_of_its_rows_would(method):
    truth, _time, markers = simulated(4)
    times = np.random.default_rng(0).multinomial(len(truth), np.full(len(truth), 1 / 160), 4)
    _coefficients, linear = rw.combine(truth, markers, select=method)._subjects.learner(times)
    for own, found in zip(times, linear, strict=True):
        copies = {name: each.repeat(own) for name, each in markers.items()}
        again = rw.combine(truth.repeat(own), copies, select=method)
        np.testing.assert_allclose(found, again.linear_predictor(markers), atol=1e-5)


def test_nothing_that_judges_a_model_of_selected_noise_finds_skill():
    found = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        truth, noise = rng.random(100) < 0.5, rng.normal(size=(100, 30))
        model = rw.combine(truth, noise, select="univariable", select_p=0.1, repeats=1)
        cutoff = model.curve.cutoff(replicates=40)
        youden = cutoff.corrected.sensitivity + cutoff.corrected.specificity - 1
        corrected = model.optimism(replicates=40).auc.corrected.value
        found.append([model.apparent_auc.value, model.auc.value, corrected, 0.5 + youden / 2])
    apparent, *honest = np.mean(found, axis=0)
    assert apparent > 0.66
    np.testing.assert_allclose(honest, 0.5, atol=0.06)  # three standard errors of so few runs


def test_the_strongest_candidate_is_kept_if_none_qualifies():
    truth, _time, markers = simulated(0)
    model = rw.combine(truth, markers, select="univariable", select_p=1e-30)
    assert model.markers == ["x0"]
    assert "nothing-selected" in {why.code for why in model.cautions}


def test_more_candidates_than_events_can_be_screened_but_not_eliminated():
    rng = np.random.default_rng(0)
    truth, x = np.arange(60) < 15, rng.normal(size=(60, 30))
    x[:, 0] += 2 * truth
    assert "x1" in rw.combine(truth, x, select="lasso-1se").markers
    with pytest.raises(rw.UndefinedError, match="15 events"):
        rw.combine(truth, x, select="backward")


def test_a_pickle_and_another_order_of_rows_select_alike():
    truth, time, markers = simulated(5)
    model = rw.combine(truth, markers, select="lasso", repeats=1)
    turned = rw.combine(truth[::-1], {k: v[::-1] for k, v in markers.items()}, select="lasso")
    paths = (each.selection.lasso.path.deviance for each in (model, turned))
    np.testing.assert_allclose(*paths, rtol=1e-6)
    assert pickle.loads(pickle.dumps(model)).auc == model.auc
    timed = rw.cox(time, truth, markers, select="backward", repeats=1)
    assert pickle.loads(pickle.dumps(timed)).concordance == timed.concordance


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"select": "forward"}, "forward"),
        ({"select": "lasso", "select_p": 0.1}, "threshold of"),
        ({"select": "backward", "select_p": 5}, "select_p"),
        ({"select": "lasso", "cluster": np.arange(160) // 2}, "independent subjects"),
    ],
)
def test_bad_requests_are_refused(keywords, message):
    truth, _time, markers = simulated(0)
    with pytest.raises(rw.RocwiseError, match=message):
        rw.combine(truth, markers, **keywords)


@pytest.mark.parametrize("name", ["flat", "twin"])
def test_a_constant_or_repeated_candidate_is_named(name):
    truth, _time, markers = simulated(0)
    column = {"flat": np.ones(160), "twin": 2 * markers["x3"]}[name]
    with pytest.raises(rw.UndefinedError, match=name):
        rw.combine(truth, markers | {name: column}, select="lasso")
