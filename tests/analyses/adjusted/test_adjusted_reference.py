"""Covariate-adjusted curves against Janes and Pepe's placement values and ROCnReg."""

import numpy as np

import rocwise as rw
from tests.reference import cases, check, rows


def adjusted(case, covariates):
    given = case["given"]
    how = {"positive": given["positive"], "lower": given["direction"] == "lower"}
    return rw.adjusted_roc(given["truth"], given["score"], covariates, data=rows(case), **how)


@cases("adjusted", "adjusted_auc_strata")
def test_strata(case):
    found = adjusted(case, case["given"]["stratum"])
    curves = {name: found.stratum(name) for name in case["expect"]["strata"]}
    strata = {
        name: {"auc": found.auc(name).value, "n_positive": c.n_positive, "n_negative": c.n_negative}
        for name, c in curves.items()
    }
    check(case, adjusted_auc=found.auc().value, pooled_auc=found.crude.auc().value, strata=strata)


@cases("adjusted", "adjusted_auc_linear")
def test_a_linear_model(case):
    given = case["given"]
    found = adjusted(case, given["covariates"])
    sick = (rows(case)[given["truth"]] == given["positive"]).to_numpy()
    check(
        case,
        adjusted_auc=found.auc().value,
        adjusted_auc_normal=found.auc(errors="normal").value,
        tied_pairs=np.equal.outer(found.residuals[sick], found.residuals[~sick]).sum(),
        coefficients=found.coefficients,
        residual_sd=found.residual_sd,
    )


@cases("adjusted", "covariate_specific_auc")
def test_the_auc_at_a_covariate(case):
    found, at = adjusted(case, case["given"]["covariate"]), case["given"]["at_values"]
    check(
        case,
        auc_normal=[found.auc(x, errors="normal").value for x in at],
        auc_empirical=[found.auc(x).value for x in at],
    )
