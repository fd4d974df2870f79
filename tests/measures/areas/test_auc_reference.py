"""The AUC, the curve and DeLong's method against pROC, scikit-learn and published values."""

import pytest

import rocwise as rw
from tests.reference import FOLDER, THIRD_PARTY, cases, check, curve

ALTERNATIVES = {"two-sided": "two-sided", "first is greater": "greater", "first is less": "less"}


@cases("auc", "auc")
def test_auc(case):
    roc = curve(case)
    check(case, auc=roc.auc().value, n_positive=roc.n_positive, n_negative=roc.n_negative)


@cases("weighted_auc")
def test_weighted_auc(case):
    check(case, auc=curve(case).auc().value)


@cases("published", "auc")
def test_published_auc(case):
    check(case, auc=curve(case).auc().value)


@cases("auc", "roc_curve")
def test_points(case):
    points = curve(case).points()
    check(case, observed_threshold=points["observed"], **points.to_dict())


@cases("delong", "delong_interval")
def test_delong_interval(case):
    auc = curve(case).auc(ci="delong", level=case["given"]["confidence"])
    check(case, auc=auc.value, variance=auc.se**2, lower=auc.low, upper=auc.high)


@cases("delong", "delong_covariance")
def test_delong_covariance(case):
    test = rw.compare(curve(case), curve(case, "2"), paired=True)
    check(case, covariance=(test.first.se**2 + test.second.se**2 - test.difference.se**2) / 2)


@cases("delong_test")
def test_delong_test(case):
    given = case["given"]
    test = rw.compare(
        curve(case),
        curve(case, "2"),
        paired=given["quantity"] == "delong_paired_test",
        alternative=ALTERNATIVES[given["alternative"]],
        level=given.get("confidence", 0.95),
    )
    check(
        case,
        auc=test.first.value,
        auc2=test.second.value,
        statistic=test.statistic,
        p_value=test.p_value,
        df=test.df,
        difference_lower=test.difference.low,
        difference_upper=test.difference.high,
    )


@cases("clustered")
def test_clustered_variance_is_near_the_jackknife(case):
    auc = curve(case).auc()
    assert auc.value == pytest.approx(case["expect"]["auc"], rel=1e-9)
    assert auc.se**2 == pytest.approx(case["expect"]["variance"], rel=0.05)


@cases("pr", "average_precision")
def test_average_precision(case):
    check(case, average_precision=curve(case).pr_auc().value)


@cases("monte_carlo", "bootstrap_auc")
def test_bootstrap_interval(case):
    auc = curve(case).auc(ci="bootstrap", replicates=case["given"]["replicates"])
    check(case, lower=auc.low, upper=auc.high)


@pytest.mark.skipif(not THIRD_PARTY, reason="aSAH is third-party data")
def test_delongs_interval_for_ndka_agrees_with_its_p_value():
    data = FOLDER / "data" / "asah.csv"
    options = {"truth": "outcome", "positive": "Poor", "scores": "ndka", "cutoff": "none"}
    (result,) = rw.analyze(data, ci="delong", **options).to_dict()["results"]
    assert (result["auc"]["low"], result["auc"]["high"]) == pytest.approx((0.501, 0.723), abs=5e-4)
    assert result["chance"]["p_value"] < 0.05
