"""Optimism and the Hosmer-Lemeshow test, against rms and against loops written out."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import chi2
from sklearn.metrics import brier_score_loss, roc_auc_score

import rocwise as rw
from rocwise.measures.cutoffs.refitted_bootstrap import draw
from tests.reference import cases, check, rows


def fitted(case):
    given = case["given"]
    named = {key: given.get(key) for key in ("positive", "reference")}
    return rw.combine(given["truth"], given["predictors"], data=rows(case), **named)


@cases("logistic", "bootstrap_optimism")
def test_optimism_is_that_of_rms(case):
    auc = fitted(case).optimism(replicates=case["given"]["replicates"]).auc
    check(case, optimism=auc.optimism, corrected_auc=auc.corrected.value)


@cases("logistic", "hosmer_lemeshow")
def test_hosmer_lemeshow_is_that_of_the_formula(case):
    check(case, **fitted(case).hosmer_lemeshow(case["given"]["groups"]).to_dict())


def simulated(n=120):
    rng = np.random.default_rng(0)
    x = rng.integers(0, 3, (n, 4)).astype(float)  # so that predictions tie
    return rng.random(n) < expit(x[:, 0] - 0.5 * x[:, 1] - 0.8), x


def resamples(model, replicates):
    subjects = model._resampling()[0]
    generator = np.random.Generator(np.random.SFC64([0, 0]))
    times = draw(subjects, subjects.units(), False, generator, replicates)
    return [np.arange(len(own)).repeat(own) for own in times]


def measures(truth, linear):
    slope = sm.Logit(truth, sm.add_constant(linear)).fit(disp=0).params[1]
    return roc_auc_score(truth, linear.round(9)), slope, brier_score_loss(truth, expit(linear))


def test_both_corrections_are_those_of_a_plain_loop():
    truth, x = simulated()
    model, design, found = rw.combine(truth, x), sm.add_constant(x), []
    for taken in resamples(model, 12):
        linear = design @ sm.Logit(truth[taken], design[taken]).fit(disp=0).params
        sets = taken, np.arange(120), np.setdiff1d(np.arange(120), taken)
        found.append([measures(truth[each], linear[each]) for each in sets])
    own, original, left_out = np.mean(found, axis=0)
    apparent = np.array(measures(truth, model.linear_predictor(x)))
    harrell = [each.corrected.value for each in model.optimism(replicates=12).measures.values()]
    np.testing.assert_allclose(harrell, apparent - (own - original), atol=1e-6)
    weight = 0.632 / (1 - 0.368 * (apparent[0] - left_out[0]) / (apparent[0] - 0.5))
    plus = model.optimism(method="632+", replicates=12).auc.corrected.value
    assert plus == pytest.approx((1 - weight) * apparent[0] + weight * left_out[0])


def test_a_cox_model_is_corrected_as_by_refitting_its_resamples():
    event, x = simulated()
    time = np.random.default_rng(1).exponential(np.exp(-x[:, 0]))
    model, found = rw.cox(time, event, x), []
    for taken in resamples(model, 8):
        again = rw.cox(time[taken], event[taken], x[taken])
        outside = rw.cox(time, event, {"lp": again.linear_predictor(x)})
        lost = again.apparent_concordance - outside.apparent_concordance
        found.append([lost, 1 - outside.coefficients[0]])
    optimism = model.optimism(replicates=8)
    assert optimism.brier is None
    got = optimism.concordance.optimism, optimism.slope.optimism
    np.testing.assert_allclose(got, np.mean(found, axis=0), atol=2e-3)


def test_counts_are_subjects_and_clusters_are_drawn_whole():
    truth, x = simulated()
    counted = rw.combine(truth, x, count=np.full(120, 3)).optimism(replicates=300)
    copies = truth.repeat(3), x.repeat(3, axis=0)
    assert counted.auc.optimism == pytest.approx(
        rw.combine(*copies).optimism(replicates=300).auc.optimism
    )
    clustered = rw.combine(*copies, cluster=np.arange(360) // 3).optimism(replicates=300)
    plain = rw.combine(truth, x).optimism(replicates=300)
    assert clustered.auc.optimism == pytest.approx(plain.auc.optimism, abs=0.01)
    assert clustered.auc.optimism > 1.8 * counted.auc.optimism


def test_separated_classes_have_a_corrected_auc_but_no_slope():
    truth, x = simulated(40)
    found = rw.combine(truth, {"a": 9 * truth + x[:, 0], "b": x[:, 1]}).optimism(replicates=50)
    assert (found.auc.corrected.value, found.slope) == (1, None)
    assert "no-corrected-slope" in {why.code for why in found.cautions}


def test_a_sparse_group_of_other_rows_joins_its_neighbour():
    risk, truth = (
        np.repeat([0.01, 0.2, 0.5, 0.8], 10),
        np.arange(40) % 10 < np.repeat([1, 2, 5, 8], 10),
    )
    found = rw.hosmer_lemeshow(rw.roc(truth, risk))
    assert (found.n.tolist(), found.df) == ([20, 10, 10], 3)
    assert found.statistic == pytest.approx(0.9**2 / (2.1 * (1 - 2.1 / 20)))


def test_risks_from_elsewhere_keep_every_degree_of_freedom():
    risk, truth = np.repeat([0.2, 0.5, 0.9], 10), np.r_[[1] * 4, [0] * 11, [1] * 15]
    found = rw.hosmer_lemeshow(rw.roc(truth, risk))
    statistic = 2**2 / 1.6 + 0 + 1 / 0.9
    assert (found.statistic, found.df) == (pytest.approx(statistic), 3)
    assert found.p_value == pytest.approx(chi2.sf(statistic, 3))
    assert rw.hosmer_lemeshow(rw.roc(truth, risk), fitted_here=True).df == 1
    with pytest.raises(rw.InputError, match="probabilities"):
        rw.hosmer_lemeshow(rw.roc(truth, 10 * risk))
    with pytest.raises(rw.UnsupportedError, match="without weights"):
        rw.hosmer_lemeshow(rw.roc(truth, risk, weight=risk))
