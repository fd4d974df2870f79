"""An interval, its p-value and its verdict never disagree."""

import numpy as np
import polars as pl
import pytest

import rocwise as rw
from rocwise.document.outline import Detail
from rocwise.document.terminal import as_text
from rocwise.study.compose import compose
from rocwise.study.demo import demo_table
from tests.analyses.comparison.test_compare import METRICS

SIDES = [
    {},
    {"alternative": "greater"},
    {"alternative": "less"},
    {"margin": 0.12},
    {"margin": 0.12, "alternative": "less"},
]
AT_THRESHOLDS = [
    {"metric": metric, "thresholds": (0.3, 0.8, 0.6)}
    for metric in ("sensitivity", "specificity", "accuracy")
]
RESAMPLED = [options | {"ci": "bootstrap", "replicates": 50} for options in METRICS]


def beyond(test, difference):
    """Read the verdict from an interval alone."""
    if difference.low is None:
        return False
    margin = test.margin or 0
    above, below = difference.low > -margin, difference.high < margin
    return {"greater": above, "less": below}.get(test.alternative, above or below)


def check(make, options):
    verdicts = set()
    for seed in range(20):
        rng = np.random.default_rng(seed)
        n, level = rng.choice([40, 90, 240]), rng.choice([0.8, 0.95, 0.99])
        truth = np.arange(n) % 5 < 2
        scores = rng.normal(size=n) + rng.normal(np.outer(rng.uniform(0, 4, 3), truth))
        design = [{}, {}, {"weight": rng.uniform(1, 3, n)}, {"cluster": np.arange(n) // 3}][
            seed % 4
        ]
        results = [make(truth, score, **design) for score in scores]
        asked = {"paired": seed % 3 > 0, "level": level} | SIDES[seed % 5] | options
        for test in rw.compare_all(results, **asked).pairs:
            alpha = (1 - level) / (1 if test.alternative == "two-sided" else 2)
            assert test.alpha == pytest.approx(alpha)
            assert (test.p_value is None) == (test.difference.low is None)
            if test.p_value is not None:
                assert (test.p_value < alpha) == beyond(test, test.difference)
                assert (test.p_adjusted < alpha) == test.significant
            assert test.significant == beyond(test, test.difference_adjusted)
            good_side = "less" if options.get("metric") == "equal_error_rate" else "greater"
            is_gate = test.margin and test.alternative == good_side
            assert test.passed == (test.significant if is_gate else None)
            verdicts.add(test.significant)
    assert verdicts == {True, False}


@pytest.mark.parametrize("options", METRICS + RESAMPLED + AT_THRESHOLDS, ids=str)
def test_curves(options):
    check(rw.roc, options)


@pytest.mark.parametrize("metric", ["accuracy", "sensitivity", "kappa", "mcc", "f_score"])
def test_classifiers(metric):
    check(lambda y, score, **design: rw.confusion(y, score > 0.8, **design), {"metric": metric})


def test_many_classes():
    def make(truth, score, **design):
        classes = np.where(truth, 2, np.arange(len(truth)) % 2)
        odds = np.exp(np.outer(score, [-1, 0, 1]))
        return rw.multiclass(classes, odds / odds.sum(axis=1)[:, None], classes=[0, 1, 2], **design)

    check(make, {})


def table(seed=3):
    rng = np.random.default_rng(seed)
    truth = np.arange(150) % 3 == 0
    scores = {name: rng.normal(truth * d) for name, d in zip("abc", (1.5, 0.9, 1.2), strict=True)}
    return pl.DataFrame({"y": truth, **scores, "site": np.arange(150) % 2})


def told(**options):
    findings = rw.analyze(table(), truth="y", cutoff="none", **options).findings
    with rw.language("en"):
        return findings.comparisons, as_text(compose(findings, Detail.DOCUMENT), 5000)


@pytest.mark.parametrize(("level", "alpha"), [(0.95, "0.025"), (0.9, "0.05")])
def test_the_report_judges_a_margin_by_the_printed_interval(level, alpha):
    lowest = told(scores=["b", "a"], level=level)[0][0].comparison.difference.low
    for margin, claim in ((-lowest + 1e-3, "b was non-inferior"), (-lowest - 1e-3, "not shown")):
        text = told(scores=["b", "a"], level=level, margin=margin)[1]
        assert claim in text
        assert f"at α = {alpha}; Table" in text
        assert f"Its significance level is {alpha}," in text


@pytest.mark.parametrize("options", [{"scores": ["b", "a"]}, {"scores": ["a"], "by": "site"}])
def test_the_report_tests_at_the_level_of_its_intervals(options):
    p_value = told(**options)[0][0].comparison.p_value
    assert "did not differ significantly" in told(**options, level=1 - p_value / 2)[1]
    assert "was significantly" in told(**options, level=1 - p_value * 1.05)[1]


def test_the_demo_is_not_called_non_inferior_past_its_margin():
    with rw.language("en"):
        scores = {"scores": ["CRP", "albumin"], "lower": "albumin", "cutoff": "none"}
        found = rw.analyze(demo_table(), truth="sepsis", margin=0.16, **scores).findings
    test = found.comparisons[0].comparison
    assert test.difference.low < -0.16
    assert 0.025 < test.p_value < 0.05
    assert test.passed is False


def test_a_sentence_has_the_interval_of_its_adjusted_p_value():
    assert "98.33% CI" in told(scores=["a", "b", "c"])[1].partition("Overall, the")[2]


def test_a_test_of_whole_curves_has_no_interval_to_contradict():
    a, b = (rw.roc("y", name, data=table()) for name in "ab")
    found = rw.compare(a, b, paired=True, metric="venkatraman", replicates=50).difference
    assert (found.value, found.low) == (a.auc() - b.auc().value, None)


def test_a_margin_that_no_difference_can_reach_is_refused():
    a, b = (rw.roc("y", name, data=table()) for name in "ab")
    with pytest.raises(rw.InputError, match="largest difference"):
        rw.compare(a, b, paired=True, metric="partial_auc", fpr=(0, 0.1), scale="raw", margin=0.2)


def test_eleven_discordant_pairs_in_a_table_of_counts():
    cells = {"path": [1] * 4 + [0] * 4, "US": [1, 1, 0, 0] * 2, "MG": [1, 0] * 4}
    counts = pl.DataFrame(cells | {"n": [60, 9, 2, 9, 5, 6, 6, 80]})
    options = {"predicted": ["US", "MG"], "count": "n", "compare": "sensitivity"}
    test = rw.analyze(counts, truth="path", **options).findings.comparisons[0].comparison
    assert test.p_value == pytest.approx(2 * (1 + 11 + 55) / 2**11)
    assert test.difference.low < 0 < test.difference.high
    assert test.method == "McNemar's exact test"


def test_a_table_says_which_pair_had_another_test():
    y = np.arange(60) % 2
    noise = np.random.default_rng(0).normal(size=(2, 60))
    table = {"y": y, "a": noise[0] - 9 * y, "b": noise[1] + y, "c": noise[0]}
    analysis = rw.analyze(table, truth="y", scores=["a", "b", "c"], cutoff="none")
    tests = [str(contrast.comparison.test) for contrast in analysis.comparisons]
    assert tests[0] != tests[1] == tests[2]  # a has no overlap, so its variance is zero
    assert f"{tests[1]}. a vs b: {tests[0]}." in analysis.to_text(width=500)


def test_a_margin_on_an_error_rate_passes_the_better_score_alone():
    rng = np.random.default_rng(0)
    truth, site = rng.random(4000) < 0.4, np.arange(4000) % 5
    good, bad = rng.normal(4 * truth - 2), rng.normal(1.0 * truth)
    curves = [rw.roc(truth, score) for score in (good, bad)]
    folds = [rw.folds(truth, score, site, metric="fpr", threshold=0) for score in (good, bad)]
    for pair, options in ((curves, {"metric": "equal_error_rate"}), (folds, {})):
        assert rw.compare(*pair, paired=True, margin=0.02, **options).passed is True
        assert rw.compare(*pair[::-1], paired=True, margin=0.02, **options).passed is False


def test_a_margin_that_would_pass_a_worse_score_is_refused():
    rng = np.random.default_rng(0)
    truth = rng.random(200) < 0.4
    frame = pl.DataFrame({"y": truth, "bad": rng.normal(truth), "good": rng.normal(3 * truth)})
    pair = [rw.roc("y", score, data=frame) for score in ("bad", "good")]
    with pytest.raises(rw.InputError, match="worse score"):
        rw.compare(*pair, paired=True, metric="equal_error_rate", margin=0.1, alternative="greater")
    asked = {"truth": "y", "scores": ["bad", "good"], "margin": 0.01, "require": "non-inferior"}
    for compare, alternative in (("auc", "less"), ("eer", "greater")):
        with pytest.raises(rw.InputError, match="worse score"):
            rw.analyze(frame, **asked, compare=compare, alternative=alternative)
    assert rw.analyze(frame, **asked, compare="eer", alternative="less").passed is False


def test_a_worse_score_is_non_superior_and_has_not_passed():
    rng = np.random.default_rng(0)
    truth = rng.random(400) < 0.5
    worse, better = (rw.roc(truth, rng.normal(gap * truth)) for gap in (0.2, 2))
    test = rw.compare(worse, better, paired=True, margin=0.01, alternative="less")
    assert test.significant and test.passed is None
    assert "non-superior by 0.01" in repr(test) and "inferior" not in repr(test)
