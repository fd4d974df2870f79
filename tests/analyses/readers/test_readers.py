"""Reader studies against brute force, in every layout, and with bad input."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

import rocwise as rw
from tests.analyses.readers.simulated import COLUMNS, long_table, wide_table
from tests.reference import DATA

LONG = long_table()


def study_of(table, **options):
    return rw.readers("truth", "rating", data=table, **COLUMNS | options)


def test_readers_named_by_words_keep_the_order_of_the_rows_and_numbers_rise():
    for names, order in ((list("甲乙丙丁"), list("甲乙丙丁")), ([10, 2, 9, 1], [1, 2, 9, 10])):
        renamed = pl.col("reader").replace_strict(["R1", "R2", "R3", "R4"], names)
        assert list(study_of(LONG.with_columns(renamed)).readers) == order


def aucs(table):
    """Count every pair, for each modality and reader."""
    found = {}
    for key, rows in table.partition_by("mode", "reader", as_dict=True).items():
        rating, sick = rows["rating"].to_numpy(), rows["truth"].to_numpy() == 1
        found[key] = (np.sign(np.subtract.outer(rating[sick], rating[~sick])).mean() + 1) / 2
    return found


def jackknife(table):
    """Give the keys, their AUCs, and their covariance from leaving out each case in turn."""
    whole, cases = aucs(table), table["case"].unique()
    left = np.array(
        [[a[k] for k in whole] for a in (aucs(table.filter(pl.col("case") != c)) for c in cases)]
    )
    return list(whole), np.array(list(whole.values())), np.cov(left.T, bias=True) * (len(cases) - 1)


def test_a_design_with_gaps_has_the_variance_of_the_literal_jackknife():
    table = LONG.filter(np.random.default_rng(1).random(len(LONG)) < 0.8)
    _keys, values, covariance = jackknife(table)
    contrast = np.hstack([np.eye(4), -np.eye(4)])
    differences, between = contrast @ values, contrast @ covariance @ contrast.T
    of_readers, shared = differences.var(ddof=1) / 4, between[~np.eye(4, dtype=bool)].mean()
    assert shared > 0
    study = study_of(table)
    found = study.compare("CT", "MRI", ci="standard")
    assert found.difference.se**2 == pytest.approx(of_readers + shared)
    assert found.df == pytest.approx(3 * (1 + shared / of_readers) ** 2)
    assert study.compare("CT", "MRI", readers="fixed").difference.se ** 2 == pytest.approx(
        between.mean()
    )
    assert [each.code for each in study.cautions] == ["incomplete-design"]


def test_modalities_with_their_own_readers_and_fixed_cases_get_welchs_test():
    table = LONG.with_columns(reader=pl.col("reader") + pl.col("mode"))
    values = np.reshape(list(aucs(table).values()), (2, 4))
    found = study_of(table).compare("CT", "MRI", cases="fixed")
    assert not found.paired
    assert found.p_value == pytest.approx(stats.ttest_ind(*values, equal_var=False).pvalue)


def test_a_reader_of_one_modality_is_left_out_of_the_comparison():
    table = long_table(5).filter((pl.col("reader") != "R5") | (pl.col("mode") == "CT"))
    found = study_of(table).compare("CT", "MRI")
    expected = study_of(table.filter(pl.col("reader") != "R5")).compare("CT", "MRI")
    assert found.to_dict() == expected.to_dict()
    assert "R5" in str(found.cautions[0])


def test_three_modalities_get_the_f_test_of_the_paper():
    table = long_table(4, ("A", "B", "C"), 25)
    keys, values, covariance = jackknife(table)
    same_mode, same_reader = (np.equal.outer(each, each) for each in np.array(keys, object).T)
    cov2, cov3 = (covariance[each & ~same_reader].mean() for each in (same_mode, ~same_mode))
    grid = values.reshape(3, 4)
    interaction = ((grid - grid.mean(0) - grid.mean(1)[:, None] + grid.mean()) ** 2).sum() / 6
    denominator = interaction + 4 * max(cov2 - cov3, 0)
    f, df = 4 * grid.mean(1).var(ddof=1) / denominator, 6 * (denominator / interaction) ** 2
    found = study_of(table).compare_all(ci="standard")
    assert found.omnibus.p_value == pytest.approx(stats.f.sf(f, 2, df))
    assert study_of(table).compare_all().omnibus.p_value == pytest.approx(stats.f.sf(f, 2, 6))
    assert all(pair.p_adjusted >= pair.p_value for pair in found.pairs)


@pytest.mark.parametrize(("n_readers", "n_cases"), [(2, 50), (3, 50), (4, 50), (4, 40)])
def test_the_interval_the_p_value_and_the_verdict_agree(n_readers, n_cases):
    study = study_of(long_table(n_readers, n_cases=n_cases))
    found = study.compare("CT", "MRI")
    at_p = study.compare("CT", "MRI", level=1 - found.p_value).difference
    assert min(abs(at_p.low), abs(at_p.high)) == pytest.approx(0, abs=1e-9)
    pair = ("CT", "MRI") if found.difference < 0 else ("MRI", "CT")
    low = study.compare(*pair, level=0.8).difference.low
    for margin, passed in ((-low * 1.01, True), (-low * 0.99, False)):
        assert study.compare(*pair, margin=margin, level=0.8).passed is passed
    with pytest.raises(rw.InputError, match="would pass a worse score"):
        study.compare(*pair, margin=0.05, alternative="less")
    assert ("Banerjee" in found.method) == (n_readers <= 3 or study.n_positive < 20)


def test_every_layout_gives_the_same_result(tmp_path):
    table = LONG.slice(5)
    expected = study_of(table).compare("CT", "MRI").difference.to_dict()
    by_mode = table.pivot("mode", values="rating")
    layouts = [
        (table.sample(fraction=1, shuffle=True, seed=0), "rating", COLUMNS),
        (by_mode, ["CT", "MRI"], {"reader": "reader", "case": "case"}),
        (table.pivot("reader", values="rating"), "R*", {"case": "case", "modality": "mode"}),
        (wide_table(table), "R*", {}),
    ]
    for data, ratings, options in layouts:
        options = options | {"modalities": ["CT", "MRI"]}
        study = rw.readers("truth", ratings, data=data, **options)
        assert study.compare("CT", "MRI").difference.to_dict() == pytest.approx(expected)
        data.write_csv(path := tmp_path / "study.csv")
        record = rw.analyze(path, truth="truth", scores=ratings, **options).to_dict()
        assert record["reader_study"]["comparisons"][0]["difference"] == pytest.approx(expected)
        assert record["rows"]["classes"] == {"1": 16, "0": 24}


def test_a_modality_whose_name_ends_another_is_told_from_it():
    table = long_table(modalities=("unaided", "aided"))
    study = rw.readers("truth", "R*", data=wide_table(table), modalities=["aided", "unaided"])
    assert (study.readers, study.modalities) == (("R1", "R2", "R3", "R4"), ("aided", "unaided"))
    assert study.curve("R2", "unaided").auc().value == pytest.approx(aucs(table)["unaided", "R2"])


def test_columns_named_by_reader_and_modality_are_not_taken_for_readers():
    with pytest.raises(rw.InputError, match="modalities='CT,MRI'"):
        rw.readers("truth", "R*", data=wide_table(LONG))
    assert len(rw.readers("truth", "R*", data=wide_table(LONG), modalities="none").readers) == 8
    assert rw.readers("truth", "R*", data=wide_table(LONG), modalities="CT,MRI").modalities == (
        "CT",
        "MRI",
    )


def test_the_mean_curve_has_the_mean_area_and_lower_mirrors_the_scale():
    study = study_of(LONG)
    curve = study.mean_curve("CT")
    assert np.trapezoid(curve.sensitivity, curve.fpr) == pytest.approx(study.auc("CT").value)
    mirrored = study_of(LONG.with_columns(rating=6 - pl.col("rating")), lower=True)
    for how, other in (({}, {}), ({"threshold": 4}, {"threshold": 2})):
        metric = "specificity" if how else "auc"
        assert mirrored.mean("CT", metric=metric, **other).to_dict() == pytest.approx(
            study.mean("CT", metric=metric, **how).to_dict()
        )


def test_an_algorithm_on_its_own_scale_needs_its_own_threshold():
    once = LONG.filter(reader="R1", mode="CT").with_columns(
        reader=pl.lit("AI"), mode=pl.lit("alone"), rating=pl.col("rating") / 5 - 0.1
    )
    table = pl.concat([LONG, once], how="vertical_relaxed")
    with pytest.raises(rw.UndefinedError, match="algorithm='AI'"):
        study_of(table).auc("alone")
    study, rate = study_of(table, algorithm="ai"), {"metric": "sensitivity", "threshold": 3}
    assert study.modalities == ("CT", "MRI")
    with pytest.raises(rw.UndefinedError, match="algorithm_threshold"):
        study.compare_algorithm("MRI", **rate)
    found = study.compare_algorithm("MRI", algorithm_threshold=0.45, **rate)
    assert found.first.value == study.by_reader("CT", **rate)["R1"].value


def test_the_algorithms_column_of_a_wide_table_needs_no_modality():
    table = wide_table(LONG).with_columns(AI="R1_CT")
    study = rw.readers(
        "truth", table.drop("truth", "case"), data=table, modalities="CT,MRI", algorithm="AI"
    )
    expected = aucs(LONG)["CT", "R1"] - study.auc("MRI")
    assert study.compare_algorithm("MRI").difference.value == pytest.approx(expected)


def test_perfect_readers_still_get_an_interval():
    found = study_of(LONG.with_columns(rating=pl.col("truth"))).mean(
        "CT", metric="sensitivity", threshold=1
    )
    wilson = stats.binomtest(16, 16).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(wilson)


def test_readers_who_say_yes_or_no_get_their_rates_unasked():
    table = LONG.with_columns(rating=(pl.col("rating") > 2).cast(int))
    record = rw.analyze(table, truth="truth", scores="rating", **COLUMNS).to_dict()["reader_study"]
    expected = table.filter(truth=1, mode="CT")["rating"].mean()
    assert record["rates"][0]["means"][0]["value"] == pytest.approx(expected)


def test_the_long_table_of_the_faults_is_a_reader_study():
    path, options = DATA / "faults" / "readers_long.csv", {"truth": "truth", "scores": "rating"}
    with pytest.raises(rw.InputError, match="reader='reader', case='case' and modality='mode'"):
        rw.analyze(path, **options, by="mode")
    found = rw.analyze(path, **options, **COLUMNS).to_dict()["reader_study"]
    assert round(found["comparisons"][0]["p_value"], 3) == 0.286


def changed(row, **values):
    return LONG.with_columns(LONG[name].clone().scatter(row, v) for name, v in values.items())


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (changed(47, truth=1), "case 7 has the outcome 0 in row 9 but 1 in row 49"),
        (changed(41, case=0), "Rows 42 and 43 both hold a rating of the case 0 by reader 'R2'"),
        (
            changed(50, reader="R22"),
            "'R22' in the modality 'CT', which begin in row 52, are of 1 pos",
        ),
        (LONG.filter((pl.col("reader") != "R2") | (pl.col("truth") == 0)), "row 42, are of 0 pos"),
        (LONG.filter(reader="R1"), "at least 2 readers"),
    ],
)
def test_bad_input_names_its_row_in_the_file(table, message, tmp_path):
    table.write_csv(path := tmp_path / "study.csv")
    with pytest.raises(rw.InputError, match=message):
        rw.analyze(path, truth="truth", scores="rating", **COLUMNS)
    with pytest.raises(rw.InputError, match=message):
        study_of(path)


def test_options_that_a_reader_study_cannot_honour_are_refused():
    for name, value in {"by": "mode", "cutoff": "youden", "ci": "logit", "plan": 5}.items():
        with pytest.raises(rw.InputError) as caught:
            rw.analyze(LONG, truth="truth", scores="rating", **COLUMNS, **{name: value})
        assert caught.value.about == name


def test_a_plan_follows_the_formulas_of_hillis_obuchowski_and_berbaum():
    study = study_of(long_table(6, seed=2))
    found = study.variance_components()
    shared, own = max(found["cov2"] - found["cov3"], 0), found["error"] - found["cov1"]
    interaction = max(found["modality_by_reader"] + shared - found["cov2"] + found["cov3"], 0)

    def power(readers, cases):
        total = interaction + 40 / cases * (own + (readers - 1) * shared)
        df = (readers - 1) * (total / (interaction + 40 / cases * (own - shared))) ** 2
        return stats.ncf.sf(stats.f.isf(0.05, 1, df), 1, df, readers / 2 * 0.08**2 / total)

    assert study.power(0.08, n_readers=7, n_cases=90).power == pytest.approx(power(7, 90))
    n = study.power(0.08, n_readers=10).n_cases
    assert power(10, n - 1) < 0.8 <= power(10, n)
    readers = study.power(0.08, n_cases=n + 20).n_readers
    assert power(readers - 1, n + 20) < 0.8 <= power(readers, n + 20)
    assert study.power(0, margin=0.08, n_readers=10).n_cases == pytest.approx(n, abs=1)
    with pytest.raises(rw.UndefinedError, match="No study"):
        study.power(1e-4)
