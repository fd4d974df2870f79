"""Sample sizes for sensitivity and specificity."""

import numpy as np
import pytest
from scipy import stats

import rocwise as rw
from tests.reference import cases, check


@cases("two_by_two", "buderer_sample_size")
def test_buderers_size(case):
    given = case["given"]
    plan = rw.power(
        **{key: given[key] for key in ("sensitivity", "specificity", "prevalence")},
        width=2 * given["half_width"],
        alpha=1 - given["confidence"],
    )
    check(case, **plan.to_dict(), n=plan.total)


@pytest.mark.parametrize("correlation", [0, 0.4])
def test_two_tests_have_the_power_planned(correlation):
    plan = rw.power(sensitivity=0.9, versus=0.8, correlation=correlation, power=0.8)
    both = 0.72 + correlation * 0.3 * 0.4
    shares = [0.9 - both, 0.8 - both, 2 * both - 0.7]
    b, c, _ = np.random.default_rng(0).multinomial(plan.positives, shares, 40_000).T
    # The formula is an approximation, which errs on the safe side when few pairs are discordant.
    assert 0.79 < np.mean(abs(b - c) > 1.96 * np.sqrt(b + c)) < 0.85
    exact = np.mean(2 * stats.binom.cdf(np.minimum(b, c), b + c, 0.5) <= 0.05)
    assert 0.74 < exact < 0.8  # as docs/power.md says
    again = rw.power(
        sensitivity=0.9, versus=0.8, correlation=correlation, n_positive=plan.n_positive
    )
    assert again.power == pytest.approx(0.8)


def test_a_specificity_is_tested_against_a_target_among_the_negatives():
    plan = rw.power(specificity=0.9, null=0.8, power=0.8, prevalence=0.25)
    negatives = ((1.959964 * 0.4 + 0.841621 * 0.3) / 0.1) ** 2
    assert (plan.n_negative, plan.n_positive) == pytest.approx((negatives, negatives / 3), rel=1e-6)


def test_the_paragraph_gives_every_assumption_in_both_languages():
    plan = rw.power(sensitivity=0.9, width=0.1, prevalence=0.2, dropout=0.1)
    for lang in ("en", "zh"):  # 1.96^2 x 0.09 / 0.05^2 / 0.2 = 691.5, and 692 / 0.9 = 768.9
        with rw.language(lang):
            for part in ("90%", "±5", "95%", "20%", "692", "10%", "769", "Buderer NM"):
                assert part in plan.paragraph


@pytest.mark.parametrize(
    ("given", "says"),
    [
        ({}, "Give one of"),
        ({"auc": 0.8, "width": 0.1}, "neither"),
        ({"width": 0.1, "prevalence": 0.2, "ratio": 2}, "not both"),
        ({"versus": 0.6, "correlation": 0.8, "power": 0.8}, "to 0.40"),
        ({"versus": 0.9, "power": 0.8}, "nothing to detect"),
        ({"specificity": 0.8, "power": 0.8}, "one rate"),
        ({"width": 0.1, "dropout": 10}, "dropout"),
    ],
)
def test_a_plan_that_cannot_be_made_is_refused(given, says):
    with pytest.raises(rw.InputError, match=says):
        rw.power(sensitivity=0.9, **given)


def test_without_a_prevalence_only_the_class_of_the_rate_is_planned_for():
    plan = rw.power(specificity=0.9, width=0.1)  # 1.96^2 x 0.09 / 0.05^2 = 138.3
    assert (plan.positives, plan.negatives, plan.total) == (0, 139, 139)
    assert "139 subjects without the condition" in plan.paragraph
