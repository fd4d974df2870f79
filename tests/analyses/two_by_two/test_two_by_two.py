"""Yes/no tests, alone and in pairs, and graded results."""

import json
import math
import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import rocwise as rw
from rocwise.cli import main
from tests.reference import FOLDER, cases, check, needs_third_party

CELLS = ("tp", "fp", "fn", "tn")
RATES = ("sensitivity", "specificity", "ppv", "npv")
PATTERNS = {"both": (1, 1), "first_only": (1, 0), "second_only": (0, 1), "neither": (0, 0)}
ILL, A, B = np.array([(ill, *calls) for ill in (1, 0) for calls in PATTERNS.values()]).T
COUNTS = [40, 22, 9, 6, 8, 25, 11, 90]


def limits(test):
    return {
        k: {"estimate": e.value, "lower": e.low, "upper": e.high} for k, e in test.rates.items()
    }


@cases("two_by_two", "table_intervals")
def test_a_table_gives_the_reference_intervals(case):
    given = {key: case["given"][key] for key in CELLS} | {"level": case["given"]["confidence"]}
    found = limits(rw.two_by_two(**given))
    expect = dict(case["expect"])
    # We keep a ratio of 0 or infinity, and take its one finite limit from the table with halves.
    for key, halves in expect.pop("ratios_half_added", {}).items():
        if found[key]["estimate"] in (0, math.inf):
            end = "lower" if found[key]["estimate"] else "upper"
            assert found[key][end] == pytest.approx(halves[end], rel=1e-9)
    exact = limits(rw.two_by_two(**given, ci="exact"))
    check(case | {"expect": expect}, wilson=found, clopper_pearson=exact, ratios=found)


@cases("two_by_two", "paired_tests")
def test_two_tests_give_the_reference_values(case):
    counts = [case["given"][side][key] for side in ("positives", "negatives") for key in PATTERNS]
    pair = rw.two_tests(ILL, A, B, count=counts)
    got = {name: getattr(pair, name).rates for name in ("first", "second", "series", "parallel")}
    for key in RATES[:2]:
        exact = pair.compare(key).p_value
        got[f"mcnemar_{key}"] = {"exact_p_value": exact, "mid_p_value": pair.mid_p(key)}
    for key in RATES[2:]:
        test = pair.compare(key)
        got[f"score_test_{key}"] = {
            "statistic": test.statistic**2,
            "df": 1,
            "p_value": test.p_value,
        }
    check(case, **got)


def test_predictive_values_follow_bayes():
    test = rw.two_by_two(tp=85, fp=20, fn=15, tn=180, prevalence=0.02)
    assert test.ppv.value == pytest.approx(0.85 * 0.02 / (0.85 * 0.02 + 0.1 * 0.98))
    # Mercaldo's variance of the logit.
    margin = 1.959964 * math.sqrt(0.15 / 85 + 0.9 / 20)
    assert test.ppv.low / (1 - test.ppv.low) == pytest.approx(8.5 * 0.02 / 0.98 / math.exp(margin))
    assert pickle.loads(pickle.dumps(test)).to_dict() == test.to_dict()


def test_rows_counts_and_the_command_agree(capsys):
    ill, said = np.repeat([["yes", "no"] * 2, ["yes", "yes", "no", "no"]], [85, 20, 15, 180], 1)
    want = rw.two_by_two(tp=85, fp=20, fn=15, tn=180).to_dict()
    assert rw.two_by_two(ill, said).to_dict() | {"name": ""} == want
    assert main(["table", "85", "20", "15", "180", "--json"]) == 0
    (result,) = json.loads(capsys.readouterr().out)["results"]
    assert result["two_by_two"] | {"name": ""} == want
    assert (result["npv"]["value"], result["lr_positive"]["value"]) == (180 / 195, 8.5)


def test_the_study_tests_two_results_in_every_rate():
    data = {"ill": ILL, "a": A, "b": B, "n": COUNTS}
    analysis = rw.analyze(data, truth="ill", predicted=["a", "b"], count="n")
    found = {each.metric: each.comparison for each in analysis.comparisons}
    assert list(found) == ["accuracy", *RATES]
    assert found["sensitivity"].p_value == pytest.approx(stats.binomtest(9, 31).pvalue)
    assert found["specificity"].p_value == pytest.approx(stats.binomtest(11, 36).pvalue)
    (pair,) = analysis.to_dict()["two_tests"]
    assert (pair["series"]["tp"], pair["parallel"]["tn"]) == (40, 90)


def test_the_interval_of_predictive_values_agrees_with_the_test():
    rng = np.random.default_rng(0)
    for _ in range(60):
        pair = rw.two_tests(ILL, A, B, count=1 + rng.poisson(np.array(COUNTS) / 3))
        for found in map(pair.compare, RATES):
            assert (found.p_value < 0.05) == (found.difference.low * found.difference.high > 0)


def test_copies_within_a_cluster_add_nothing_to_leisenrings_test():
    once = [np.repeat(column, COUNTS) for column in (ILL, A, B)]
    twice = rw.two_tests(*np.tile(once, 2), cluster=np.tile(np.arange(sum(COUNTS)), 2))
    want = rw.two_tests(*once).compare("ppv").statistic
    assert twice.compare("ppv").statistic == pytest.approx(want)


def test_a_test_that_calls_nobody_positive_has_no_ppv():
    test = rw.two_by_two(tp=0, fp=0, fn=5, tn=9)
    assert test.to_dict()["ppv"] is None
    with pytest.raises(rw.UndefinedError, match="same result"):
        test.ppv  # noqa: B018


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("85 -20 15 180", "FP is -20"),
        ("85 20 1.5 180", "FN is 1.5"),
        ("85 20 15", "needs TP FP FN TN"),
        ("0 20 0 180", "TP and FN are both 0"),
        ("85 20 15 180 --prevalence 5", "--prevalence"),
    ],
)
def test_bad_counts_are_refused_by_name(words, says, capsys):
    assert main(["table", *words.split(), "--lang", "en"]) != 0
    assert says in capsys.readouterr().err


def test_four_numbers_in_a_row_are_not_guessed_at():
    with pytest.raises(rw.InputError, match="by name"):
        rw.two_by_two(85, 20)


def test_each_grade_has_simels_ratio():
    found = rw.grades(rw.roc_from_counts([1, 2, 3], [5, 15, 30], [60, 30, 10]), prevalence=0.2)
    top = found.grades[-1]
    margin = 1.959964 * math.sqrt(1 / 30 - 1 / 50 + 1 / 10 - 1 / 100)
    assert top.likelihood_ratio.high == pytest.approx(6 * math.exp(margin))
    assert [each.probability.value for each in found.grades] == pytest.approx([0.04, 0.2, 0.6])


@pytest.mark.parametrize("lower", [False, True])
def test_a_band_holds_its_lower_limit(lower):
    curve = rw.roc([0, 0, 1, 0, 1, 1], np.float32([0.1, 0.2, 0.7, 0.7, 2, 3]), lower=lower)
    found = [(g.name, g.positives, g.negatives) for g in rw.grades(curve, [0.7, 2]).grades]
    assert found == [("< 0.7", 0, 2), ("≥ 0.7, < 2", 1, 1), ("≥ 2", 2, 0)]


@needs_third_party
def test_a_two_by_two_table_in_a_file_is_read_the_right_way_up(capsys):
    path = Path(FOLDER).parent / "faults" / "two_by_two.csv"
    (result,) = rw.analyze(path, scores="超声", count=["恶性", "良性"]).results
    cutoff = result.cutoffs[0].cutoff
    assert (cutoff.sensitivity.value, cutoff.specificity.value) == (0.85, 0.9)
    found = rw.analyze(path, predicted="超声", count=["恶性", "良性"]).results[0].two_by_two
    assert (found.sensitivity.value, found.specificity.value) == (0.85, 0.9)
