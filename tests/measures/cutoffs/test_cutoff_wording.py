"""A report says which score a cut-off belongs to, and never prints an infinite one."""

import html

import numpy as np
import pytest

import rocwise as rw

Y = np.arange(60) % 2
NOISE = np.random.default_rng(0).normal(size=(2, 60))
# Every positive has less albumin than every negative, so no "at least" rule beats chance.
TABLE = {"y": Y, "ALB (g/L)": 40 - 9 * Y + NOISE[0], "PCT (ng/mL)": Y + NOISE[1], "CRP": NOISE[0]}


def page(scores, **options):
    analysis = rw.analyze(TABLE, truth="y", scores=scores, replicates=50, **options)
    return html.unescape(analysis.to_bytes("html").decode())


@pytest.mark.parametrize(
    ("rule", "cell", "who"),
    [("youden", "All positive", "every"), ("specificity=0.9", "All negative", "no")],
)
def test_a_rule_that_divides_nobody_is_put_into_words(rule, cell, who):
    text = page("ALB (g/L)", cutoff=rule)
    assert f">{cell}<" in text
    assert f"No usable cut-off was found for ALB: the rule called {who} subject positive." in text
    assert "∞ g/L" not in text


def test_a_threshold_among_infinite_scores_is_still_a_threshold():
    found = rw.roc([0, 0, 1], [1, 2, np.inf]).cutoff()
    assert (found.is_trivial, found.label) == (False, "≥ ∞")


def test_a_given_cutoff_names_its_score():
    text = page(["PCT (ng/mL)", "CRP"], cutoff="PCT (ng/mL)=0.5")
    assert "The cut-off was specified in advance: ≥ 0.5 ng/mL for PCT." in text
    assert "PCT: Cut-off given in advance. CRP: Cut-off chosen on these rows" in text


def test_a_cutoff_for_every_score_is_said_once():
    text = page(["PCT (ng/mL)", "CRP"], cutoff=0.5)
    assert "specified in advance: ≥ 0.5 ng/mL for PCT; ≥ 0.5 for CRP." in text
    assert ": Cut-off given in advance" not in text
