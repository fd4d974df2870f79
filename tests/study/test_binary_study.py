"""One or many scores against two classes."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import average_precision_score, roc_auc_score

import rocwise as rw
from rocwise.registry import AnalyzeOptions
from rocwise.study.run import run

SAMPLES = Path(__file__).parents[1] / "data" / "samples"
MARKERS = {"truth": "脓毒症", "scores": ["降钙素原", "C反应蛋白", "白蛋白"], "lower": "白蛋白"}


def study(data, **options):
    return run(data, AnalyzeOptions(**{"replicates": 50} | options))


def codes(findings):
    return {note.caution.code for note in findings.notes}


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(1)
    y = np.arange(240) % 3 == 0
    a, b, c = (rng.normal(y * shift).round(2) for shift in (1.5, 0.8, -1))
    part = np.repeat(["train", "test"], 120)
    return {"y": y * 1, "a": a, "b": b, "c": c, "part": part, "site": rng.choice([*"ABC"], 240)}


def test_a_hospital_sheet_gives_the_known_areas_and_says_who_was_left_out():
    found = study(SAMPLES / "sepsis.xlsx", **MARKERS)
    areas = [result.auc.value for result in found.results]
    assert areas == pytest.approx([0.812214, 0.696647, 0.776030], abs=1e-6)
    assert (found.rows.read, found.rows.used, found.rows.classes["是"]) == (180, 172, 61)
    assert found.rows.dropped_rows == (6, 13, 23, 36, 80, 93, 123, 153)
    assert found.rows.dropped_by_class == {"是": 64 - 61, "否": 115 - 111, None: 1}
    assert {"rows-dropped", "detection-limit"} <= codes(found)


def test_each_score_may_keep_its_own_rows():
    data = {"y": [0, 0, 0, 1, 1, 1], "a": [1, 4, None, 3, 5, None], "b": [None, 1, 2, 3, 0, None]}
    together = study(data, truth="y", scores=["a", "b"])
    each = study(data, truth="y", scores=["a", "b"], missing="each")
    assert [r.n for r in together.results] == [3, 3]
    assert [(r.n, r.auc.value) for r in each.results] == [(4, 0.75), (4, 0.5)]
    assert (each.rows.dropped_rows, each.comparisons[0].comparison.n) == ((6,), 3)
    with pytest.raises(rw.InputError, match="missing"):
        study(data, truth="y", scores="a", missing="raise")


def test_a_pattern_passes_over_columns_that_have_another_part(table):
    found = study(
        table | {"id": np.arange(240)},
        truth="y",
        scores="*",
        split="part",
        by="site",
        cutoff="none",
    )
    assert [result.name for result in found.leading] == ["a", "b", "c"]


def test_direction_is_never_flipped(table):
    plain = study(table, truth="y", scores="c")
    turned = study(table, truth="y", scores="c", lower=True)
    assert plain.results[0].auc.value == pytest.approx(roc_auc_score(table["y"], table["c"]))
    assert turned.results[0].auc.value == pytest.approx(roc_auc_score(table["y"], -table["c"]))
    assert "below-chance" in codes(plain) - codes(turned)


def test_several_values_may_make_one_class_even_where_a_subgroup_lacks_one():
    data = {"y": [*"abcaabaa"], "x": [5, 1, 2, 1.5, 4, 3, 2, 6], "g": [*"uuuuvvvv"]}
    found = study(data, truth="y", scores="x", positive="a", negative=["b", "c"], by="g")
    assert [result.auc.value for result in found.results] == pytest.approx(
        [11.5 / 15, 3 / 4, 2 / 3]
    )
    assert found.negative == ("b", "c")


def test_three_scores_get_an_omnibus_test_and_holm(table):
    found = study(table, truth="y", scores=["a", "b", "c"], lower="c", cutoff="none")
    raw = np.array([contrast.comparison.p_value for contrast in found.comparisons])
    holm = np.maximum.accumulate(np.sort(raw) * [3, 2, 1]).clip(max=1)
    assert sorted(contrast.p_holm for contrast in found.comparisons) == pytest.approx(holm)
    assert [c.first.name + c.second.name for c in found.comparisons] == ["ab", "ac", "bc"]
    assert found.omnibus[0].test.df == 2


def test_a_margin_tests_non_inferiority(table):
    found = study(table, truth="y", scores=["b", "a"], margin=0.2, cutoff="none")
    test = found.comparisons[0].comparison
    z = (test.difference.value + 0.2) / test.difference.se
    assert test.p_value == pytest.approx(norm.sf(z))


def test_cutoff_rules_and_given_thresholds(table):
    rules = ["specificity=0.9", "a=0.5", 1]
    first, second = study(table, truth="y", scores=["a", "b"], cutoff=rules).results
    assert [each.origin for each in first.cutoffs] == ["chosen", "given", "given"]
    assert [each.cutoff.threshold for each in second.cutoffs[1:]] == [1]
    ill, a = table["y"] == 1, table["a"]
    allowed = [t for t in a if (a[~ill] < t).mean() >= 0.9]
    assert first.cutoffs[0].cutoff.tp == (a[ill] >= min(allowed)).sum()
    assert first.cutoffs[1].cutoff.fp == (a[~ill] >= 0.5).sum()


def test_a_prevalence_restates_predictive_values_and_moves_a_cutoff_only_with_a_cost(table):
    how = {"truth": "y", "scores": "a"}
    plain, restated = study(table, **how), study(table, **how, prevalence=0.02)
    priced = study(table, **how, prevalence=0.02, cost=1)
    at, same, moved = (found.results[0].cutoffs[0] for found in (plain, restated, priced))
    assert at.cutoff.threshold == same.cutoff.threshold < moved.cutoff.threshold
    hits, alarms = 0.02 * at.cutoff.tp / 80, 0.98 * at.cutoff.fp / 160
    assert same.restated.ppv.value == pytest.approx(hits / (hits + alarms))
    assert "sample-prevalence" in codes(plain) - codes(restated)


def test_every_area_is_reachable(table):
    (found,) = study(
        table,
        truth="y",
        scores="a",
        partial_auc="specificity=0.8:1",
        pr_area=["step", "integral", "davis-goadrich"],
        measure=["gini", "ks", "eer"],
        hull=True,
        smooth="binormal",
        band="simultaneous",
        cutoff="grey-zone=0.9",
    ).results
    y, a = table["y"], table["a"]
    assert found.measures["partial_auc"].value == pytest.approx(roc_auc_score(y, a, max_fpr=0.2))
    assert found.measures["pr_auc"].value == pytest.approx(average_precision_score(y, a))
    assert found.measures["gini"].value == pytest.approx(2 * roc_auc_score(y, a) - 1)
    others = {"pr_auc_integral", "pr_auc_davis_goadrich", "ks", "eer", "hull_auc", "smooth_auc"}
    assert others <= found.measures.keys()
    assert found.band.simultaneous
    assert found.grey_zone.rule_out.sensitivity >= 0.9 <= found.grey_zone.rule_in.specificity


def test_every_comparison_is_reachable(table):
    metrics = ["pr_auc", "partial_auc", "specificity=0.8", "fpr=0.2", "venkatraman", "mcnemar"]
    found = study(table, truth="y", scores=["a", "b"], compare=metrics, partial_auc="fpr=0:0.2")
    tests = {contrast.metric: contrast.comparison for contrast in found.comparisons}
    y, a, b = table["y"], table["a"], table["b"]
    gain = roc_auc_score(y, a, max_fpr=0.2) - roc_auc_score(y, b, max_fpr=0.2)
    assert tests["partial_auc"].difference.value == pytest.approx(gain)
    gain = average_precision_score(y, a) - average_precision_score(y, b)
    assert tests["pr_auc"].difference.value == pytest.approx(gain)
    assert "Venkatraman" in tests["venkatraman"].method
    assert "McNemar" in tests["sensitivity"].method
    at_rate = tests["sensitivity_at_specificity=0.8"], tests["sensitivity_at_fpr=0.2"]
    assert at_rate[0].p_value == at_rate[1].p_value


def test_the_test_set_leads_and_takes_its_cutoff_from_the_training_rows(table):
    test, train = study(table, truth="y", scores="a", split="part").results
    assert (test.group.split, train.group.split) == ("test", "train")
    y, a = table["y"] == 1, table["a"]
    youden = {t: (a[:120][y[:120]] >= t).mean() - (a[:120][~y[:120]] >= t).mean() for t in a[:120]}
    assert train.cutoffs[0].cutoff.youden.value == pytest.approx(max(youden.values()))
    frozen, threshold = test.cutoffs[0], train.cutoffs[0].cutoff.threshold
    assert (frozen.origin, frozen.cutoff.threshold) == ("learnt", threshold)
    assert frozen.cutoff.tp == (a[120:][y[120:]] >= threshold).sum()


def test_sets_with_other_names_need_the_training_one_named(table):
    data = table | {"part": np.repeat([1, 2], 120)}
    with pytest.raises(rw.InputError) as refusal:
        study(data, truth="y", scores="a", split="part")
    assert refusal.value.about == "train"
    assert study(data, truth="y", scores="a", split="part", train="2").leading[0].group.split == 1


def test_subgroups_are_tested_and_one_with_a_single_class_is_an_empty_cell(table):
    site = np.where((table["site"] == "C") & (table["y"] == 1), "A", table["site"])
    found = study(table | {"site": site}, truth="y", scores="a", by="site")
    by_site = {result.group.by: result for result in found.results}
    rows = site == "B"
    assert by_site["B"].auc.value == pytest.approx(
        roc_auc_score(table["y"][rows], table["a"][rows])
    )
    assert by_site["C"].auc is None
    assert "no positive rows" in str(by_site["C"].reason)
    assert [(c.between, c.comparison.paired) for c in found.comparisons] == [("groups", False)]


def test_very_many_groups_give_their_mean_and_no_result_each(table):
    user = np.arange(240) // 6
    (found,) = study(table | {"user": user}, truth="y", scores="a", by="user").results
    each = [roc_auc_score(table["y"][user == u], table["a"][user == u]) for u in range(40)]
    assert found.measures["gauc"].value == pytest.approx(np.mean(each))
    assert found.by_group.n_defined == 40


def test_where_is_any_of_one_columns_values_and_all_of_the_columns(table):
    found = study(table, truth="y", scores="a", where={"site": ["A", "B"], "part": "test"})
    kept = (table["site"] != "C") & (table["part"] == "test")
    assert (found.rows.used, found.rows.filtered) == (kept.sum(), 240 - kept.sum())


def test_count_tables_wide_and_long():
    how = {"scores": "CMMS", "lower": "CMMS", "positive": "痴呆"}
    wide = study(SAMPLES / "cmms_counts.csv", count=["非痴呆", "痴呆"], **how)
    assert wide.results[0].auc.value == pytest.approx(595.5 / 736)
    assert (wide.rows.used, wide.rows.classes) == (6, {"痴呆": 16, "非痴呆": 46})
    assert wide.results[0].cutoffs[0].cutoff.threshold == "16-20"
    counts = [0, 0, 3, 9, 16, 18, 2, 1, 4, 5, 3, 1]
    long = {"y": ["非痴呆"] * 6 + ["痴呆"] * 6, "CMMS": [*range(6)] * 2, "n": counts}
    assert study(long, truth="y", count="n", **how).results[0].auc == wide.results[0].auc


@pytest.mark.parametrize("lower", [False, True])
def test_distributions_match_numpy(table, lower):
    (found,) = study(table, truth="y", scores="a", lower=lower, cutoff="none").results
    for shown, label in zip(found.distributions, (1, 0), strict=True):
        a = table["a"][table["y"] == label]
        quantiles = [shown.low, shown.q1, shown.median, shown.q3, shown.high]
        assert quantiles == pytest.approx(np.quantile(a, [0, 0.25, 0.5, 0.75, 1]))
        assert (shown.label, shown.mean, shown.sd) == pytest.approx(
            (label, a.mean(), a.std(ddof=1))
        )


def test_cautions_come_only_when_they_apply(table):
    quiet = study(table, truth="y", scores="a", cutoff=0.5, prevalence=0.3)
    assert codes(quiet) == set()
    rare = {"y": np.arange(500) % 50 == 0, "a": np.arange(500.0) % 7}
    assert {"few-events", "rare-positives", "cutoff-chosen"} <= codes(
        study(rare, truth="y", scores="a")
    )
    learnt = np.where(table["part"] == "train", table["y"] * 9 + table["b"], table["b"])
    found = study(table | {"m": learnt}, truth="y", scores=["a", "m"], split="part")
    (note,) = (note for note in found.notes if note.caution.code == "train-above-test")
    assert list(map(str, note.about)) == ["m (test)"]


def test_crossing_curves_are_noticed_and_curves_that_merely_touch_are_not(table):
    rng = np.random.default_rng(2)
    y = np.arange(600) % 2
    even, wide = rng.normal(y), rng.normal(2 * y, 1 + 3 * y)
    data = {"y": y, "even": even, "wide": wide, "twin": even + rng.normal(0, 0.3, 600)}
    assert "curves-cross" in codes(study(data, truth="y", scores=["even", "wide"], cutoff="none"))
    assert not codes(study(data, truth="y", scores=["even", "twin"], cutoff="none"))


def test_repeated_subjects_and_ids_are_noticed(table):
    data = table | {"patient_id": np.arange(240) // 2 + (np.arange(240) == 0) * 999}
    how = {"truth": "y", "cutoff": "none"}
    with pytest.raises(rw.InputError, match="cluster='patient_id'"):
        study(data, scores="a", **how)
    assert not study(data, scores="a", cluster="patient_id", **how).notes
    assert "shared-clusters" in codes(
        study(data, scores="a", cluster="patient_id", by="site", **how)
    )
    assert "id-as-score" in codes(study(data, scores="patient_id", **how))


def test_findings_can_be_pickled(table):
    found = study(table, truth="y", scores=["a", "b"])
    again = pickle.loads(pickle.dumps(found))
    assert again.results[1].auc.low == found.results[1].auc.low
