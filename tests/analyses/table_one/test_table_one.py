"""The baseline table, against R, SciPy and enumeration."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import rocwise as rw
from rocwise.analyses.table_one import compute
from tests.contract import cohort
from tests.reference import SAMPLES, cases, check, table


def described(case, **options):
    given = case["given"]
    found = rw.table_one(
        table(case["data"]), given["group"], given["variable"], groups=given["levels"], **options
    )
    return found[given["variable"]]


def outcome(test):
    df = test.df if test.denominator_df is None else [test.df, test.denominator_df]
    return {"statistic": test.statistic, "df": df, "p_value": test.p_value}


def expecting(case, *unused):
    """Leave out the corrections for continuity, which the table does not make."""
    return case | {"expect": {k: v for k, v in case["expect"].items() if k not in unused}}


@cases("baseline", "numeric_by_group")
def test_numbers_agree_with_r(case):
    welch, ranks = described(case, summary="mean"), described(case, summary="median")
    pooled = described(case, summary="mean", equal_variances=True, quartiles=6)
    groups = {
        str(label): {name: getattr(part, name) for name in ("n", "mean", "sd", "median")}
        | {"quartiles_type_7": [part.q1, part.q3]}
        | {"quartiles_type_6": [pooled.groups[label].q1, pooled.groups[label].q3]}
        for label, part in welch.groups.items()
    }
    tests = [outcome(each.test) for each in (pooled, welch, ranks)] * 2
    names = ("student", "welch", "mann_whitney", "anova", "welch_anova", "kruskal_wallis")
    found = dict(zip(names, tests, strict=True))
    check(expecting(case, "mann_whitney_continuity"), groups=groups, smd=welch.smd, **found)


@cases("baseline", "category_by_group")
def test_categories_agree_with_r(case):
    found = described(case, categorical=case["given"]["variable"])
    counts = np.array([list(part.counts.values()) for part in found.groups.values()])
    fisher, chi_square = compute.fisher_test(counts), compute.chi_square_test(counts)
    check(
        expecting(case, "chi_square_yates", "smallest_expected"),
        counts={str(k): {str(v): n for v, n in p.counts.items()} for k, p in found.groups.items()},
        chi_square=outcome(chi_square),
        fisher_p_value=fisher.p_value,
        absolute_smd=found.smd,
    )
    assert found.test == (fisher if case["expect"]["smallest_expected"] < 5 else chi_square)


@cases("baseline", "shapiro_wilk")
def test_normality_agrees_with_r_and_chooses_the_summary(case):
    found, expected = described(case), [each["p_value"] for each in case["expect"].values()]
    assert [part.normality for part in found.groups.values()] == pytest.approx(expected, rel=1e-5)
    assert found.summary == ("mean" if min(expected) >= 0.05 else "median")


@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 2), (3, 3)])
def test_fishers_test_is_the_share_of_permutations(shape):
    rng = np.random.default_rng(sum(shape))
    rows, columns = (rng.permutation(np.arange(7) % k) for k in shape)

    def chance(order):
        return 1 / math.prod(map(math.factorial, np.bincount(rows * shape[1] + order)))

    chances = np.array([chance(np.array(p)) for p in set(itertools.permutations(columns))])
    for order in (columns, np.sort(columns)[rows.argsort().argsort()]):
        counts = stats.contingency.crosstab(rows, order).count
        expected = np.mean(chances <= chance(order))
        assert compute.fisher_test(counts).p_value == pytest.approx(expected)


def test_random_tables_stand_in_for_too_many(monkeypatch):
    counts = np.array([[8, 3, 1, 4], [2, 9, 3, 5]])
    exact = compute.fisher_test(counts)
    monkeypatch.setattr(compute, "MOST_TABLES", 10)
    drawn = compute.fisher_test(counts)
    assert "Monte Carlo" in drawn.method
    assert drawn.p_value == pytest.approx(exact.p_value, abs=0.003)


def test_the_tests_are_scipys():
    data = cohort()
    groups = [data["x2"][data["y"] == value] for value in (False, True)]
    means, ranks = (rw.table_one(data, "y", "x2", summary=s)["x2"].test for s in ("mean", "median"))
    expected = stats.ttest_ind(*groups, equal_var=False)
    assert (means.statistic, means.p_value, means.df) == pytest.approx((*expected, expected.df))
    assert (ranks.z, ranks.p_value) == pytest.approx(tuple(stats.ranksums(*groups)))


def test_counts_are_repeated_rows():
    data = {"y": [0, 0, 0, 1, 1, 1], "x": [1, 2, 4, 3, 5, 9], "s": list("abaabb")}
    times = [3, 0, 7, 2, 9, 4]
    repeated = {name: np.repeat(values, times) for name, values in data.items()}
    counted = rw.table_one(data | {"n": times}, "y", count="n")
    assert counted.to_dict() == rw.table_one(repeated, "y").to_dict()


def test_missing_values_are_counted_and_left_out_of_percentages():
    frame = pd.DataFrame({"y": [0, 0, 0, 1, 1], "sex": ["f", "m", None, "f", "f"]})
    shown = rw.table_one(frame, "y").table()
    assert shown["y = 0 (n = 3)"].tolist() == ["", "1 (50.0%)", "1 (50.0%)", "1"]
    frame.loc[0, "y"] = None
    with pytest.raises(rw.InputError, match="1 missing in y"):
        rw.table_one(frame, "y")
    assert rw.table_one(frame, "y", missing="drop").n == 4


def test_ordered_ratings_are_counted_in_order_and_ranked():
    order = ["low", "middle", "high"]
    ranks = np.array([0, 0, 1, 1, 2, 1, 2, 2])
    grade = pd.Categorical.from_codes(ranks, order, ordered=True)
    found = rw.table_one(pd.DataFrame({"y": np.arange(8) > 3, "grade": grade}), "y")["grade"]
    assert list(found.overall.counts) == order
    assert found.test.statistic == stats.mannwhitneyu(ranks[:4], ranks[4:]).statistic


def test_a_detection_limit_has_no_mean(tmp_path):
    path = tmp_path / "limits.csv"
    path.write_text("y,x\n" + "0,<0.1\n" * 4 + "0,0.2\n1,0.3\n1,0.5\n1,0.4\n1,0.7\n")
    found = rw.table_one(path, "y", summary="mean")["x"]
    assert (found.summary, found.groups[0].median, found.groups[0].mean) == ("median", "<0.1", None)


def test_bands_of_a_file_are_categories_in_their_order(tmp_path):
    path = tmp_path / "bands.csv"
    path.write_text("y,band\n" + "0,5-9\n0,10-19\n1,20+\n1,5-9\n" * 3)
    study = rw.analyze(path, truth="y", covariate="band").findings.baseline
    for found in (study, rw.table_one(path, "y")):
        assert found["band"].overall.counts == {"5-9": 6, "10-19": 3, "20+": 3}
        assert list(found["band"].overall.counts) == ["5-9", "10-19", "20+"]


def test_ids_are_passed_over():
    found = rw.table_one(SAMPLES / "sepsis_gbk.csv", "脓毒症", missing="drop")
    assert [each.name for each in found][:2] == ["性别", "年龄"]


def test_constant_and_empty_groups_have_no_test():
    data = {"y": [0, 0, 0, 1, 1], "same": [2] * 5, "half": [1.5, 2.5, 4, np.nan, np.nan]}
    found = rw.table_one(data, "y")
    assert [(each.test, each.smd) for each in found] == [(None, None)] * 2
    assert "nan" not in repr(found)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "x1"}, "from 2 to 30 groups, but x1"),
        ({"by": "y", "variables": "y"}, "nothing to describe"),
        ({"by": "y", "variables": "x9"}, "x9"),
        ({"by": "y", "categorical": "x1"}, "x1 has 150 different values"),
        ({"by": "g", "groups": [7]}, "names 7"),
        ({"variables": "wild"}, "wild holds inf in row 1"),
    ],
)
def test_bad_input_names_the_column(options, message):
    data = cohort() | ({"wild": [np.inf] * 150} if "wild" in message else {})
    with pytest.raises(rw.InputError, match=message):
        rw.table_one(data, **options)


def test_a_study_compares_the_sets_and_then_the_training_outcomes():
    data = cohort()
    record = rw.analyze(data, truth="y", covariate=["x1", "said"], split="set").to_dict()
    by_set, by_outcome = record["baseline_by_set"], record["baseline"]
    assert by_set["groups"] == [{"group": "train", "n": 90}, {"group": "test", "n": 60}]
    assert [each["name"] for each in by_set["characteristics"]] == ["x1", "said", "y"]
    positives = by_outcome["characteristics"][0]["groups"][0]
    assert positives["mean"] == pytest.approx(data["x1"][:90][data["y"][:90]].mean())


def test_the_figure_shows_each_difference():
    found = rw.table_one(cohort(), "y", ["x1", "x2"])
    ax = found.plot(ax=Figure().add_subplot())
    drawn = [line.get_xdata()[0] for line in ax.lines if line.get_marker() == "s"]
    assert drawn == [abs(each.smd) for each in found]
