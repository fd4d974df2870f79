"""Adjusted curves against brute force, and with bad input."""

import numpy as np
import polars as pl
import pytest

import rocwise as rw


def cohort(n=240, seed=0):
    rng = np.random.default_rng(seed)
    sick = rng.random(n) < 0.4
    age, site = rng.normal(50 + 8 * sick, 10), rng.choice(["A", "B", "C"], n)
    marker = 0.1 * age + 2 * (site == "B") + sick + rng.normal(size=n)
    columns = {"sick": sick, "age": age, "site": site, "sex": rng.integers(2, size=n)}
    return pl.DataFrame(
        columns | {"marker": marker, "grade": marker.round(), "k": rng.integers(1, 4, n)}
    )


DATA = cohort()


def adjusted(covariates, score="marker", data=DATA, **options):
    return rw.adjusted_roc("sick", score, covariates, data=data, **options)


def test_strata_compare_each_positive_with_the_negatives_of_its_own():
    placements = [
        (
            np.sign(
                row["grade"]
                - DATA.filter(sick=False, site=row["site"], sex=row["sex"])["grade"].to_numpy()
            ).mean()
            + 1
        )
        / 2
        for row in DATA.filter("sick").iter_rows(named=True)
    ]
    found = adjusted(["site", "sex"], "grade")
    assert found.method == "strata"
    assert found.auc().value == pytest.approx(np.mean(placements))


def test_one_stratum_is_the_ordinary_auc_with_delongs_interval():
    found = adjusted("one", "grade", DATA.with_columns(one=0))
    assert (found.auc().low, found.auc().se) == pytest.approx(
        (found.crude.auc().low, found.crude.auc().se)
    )


@pytest.mark.parametrize("covariates", ["site", ["age", "site"]])
def test_the_curve_has_the_area_and_lower_mirrors_the_score(covariates):
    found = adjusted(covariates, "grade")
    curve = found.curve()
    assert np.trapezoid(curve.sensitivity, curve.fpr) == pytest.approx(found.auc().value)
    mirrored = adjusted(covariates, "grade", DATA.with_columns(-pl.col("grade")), lower=True)
    assert mirrored.auc().to_dict() == pytest.approx(found.auc().to_dict())
    assert mirrored.table()["cutoff"].to_numpy() == pytest.approx(
        -found.table()["cutoff"].to_numpy()
    )


@pytest.mark.parametrize("covariates", ["site", ["age", "site"]])
def test_a_count_is_a_repeated_row_and_the_scale_of_weights_is_nothing(covariates):
    repeated = adjusted(covariates, data=DATA[np.repeat(np.arange(len(DATA)), DATA["k"])])
    counted = adjusted(covariates, count="k")
    assert counted.auc().to_dict() == pytest.approx(repeated.auc().to_dict())
    assert counted.table()["low"].to_numpy() == pytest.approx(repeated.table()["low"].to_numpy())
    weighted = adjusted(covariates, weight="w", data=DATA.with_columns(w=7.0))
    assert weighted.auc().to_dict() == pytest.approx(adjusted(covariates).auc().to_dict())


@pytest.mark.parametrize(
    "estimate",
    [
        lambda data: adjusted("site", data=data).auc(),
        lambda data: adjusted("age", data=data).auc(),
        lambda data: adjusted("age", data=data).auc(errors="normal"),
        lambda data: adjusted("age", data=data).auc(68),
        lambda data: adjusted("age", data=data).auc(68, errors="normal"),
    ],
)
def test_the_standard_error_is_that_of_a_bootstrap_that_refits(estimate):
    rng = np.random.default_rng(0)
    values = [estimate(DATA[rng.integers(len(DATA), size=len(DATA))]).value for _ in range(300)]
    assert estimate(DATA).se == pytest.approx(np.std(values), rel=0.15)


def test_copies_within_a_cluster_add_no_precision():
    twice = pl.concat([DATA.with_row_index("patient")] * 2)
    assert adjusted("age", data=twice, cluster="patient").auc().se == pytest.approx(
        adjusted("age").auc().se, rel=0.1
    )


@pytest.mark.parametrize("covariate", ["site", "age"])
def test_the_cut_offs_give_their_specificity(covariate):
    found, healthy = adjusted(covariate), DATA.filter(sick=False)
    cutoffs = np.array([found.cutoff(value, specificity=0.8) for value in healthy[covariate]])
    assert 0.8 <= np.mean(healthy["marker"].to_numpy() <= cutoffs + 1e-9) < 0.82


def test_a_covariate_in_other_units_changes_nothing():
    dates = DATA.with_columns(age=1.7e9 + pl.col("age") * 86400)
    assert adjusted("age", data=dates).auc().to_dict() == pytest.approx(
        adjusted("age").auc().to_dict()
    )


def test_the_command_uses_the_same_complete_rows_for_both_curves(tmp_path):
    gaps = DATA.with_columns(DATA["age"].clone().scatter([3, 9], None))
    gaps.write_csv(path := tmp_path / "cohort.csv")
    options = {"truth": "sick", "scores": "marker", "covariate": "age", "cutoff": "none"}
    (result,) = rw.analyze(path, **options, adjust=["age", "site"]).to_dict()["results"]
    expected = adjusted(["age", "site"], data=gaps, missing="drop")
    assert result["n"] == expected.n == len(DATA) - 2
    assert result["auc"]["value"] == expected.crude.auc().value
    assert result["adjusted"]["auc"] == pytest.approx(expected.auc().to_dict())


@pytest.mark.parametrize(
    ("covariates", "data", "message"),
    [
        (
            "site",
            DATA.filter(pl.col("sick") | (pl.col("site") != "B")),
            "No negative subject has site = B",
        ),
        (["age", "site"], DATA.filter(pl.col("sick") | (pl.col("site") != "B")), "has site = B"),
        (
            ["age", "months"],
            DATA.with_columns(months=12 * pl.col("age")),
            "follows from the others",
        ),
        ("copy", DATA.with_columns(copy="marker"), "follows exactly from copy"),
        ("age", DATA.with_columns(DATA["marker"].clone().scatter(0, np.inf)), "infinite"),
        ("age", DATA.with_columns(DATA["age"].clone().scatter(0, None)), "1 missing in age"),
    ],
)
def test_what_cannot_be_adjusted_is_refused(covariates, data, message):
    with pytest.raises(rw.InputError, match=message):
        adjusted(covariates, data=data)


@pytest.mark.parametrize("lower", [False, True])
def test_a_skewed_marker_is_adjusted_as_its_logarithm(lower):
    data = DATA.with_columns(skewed=(pl.col("marker") - pl.col("sick") * 2 * lower).exp())
    found = adjusted(["age", "sex"], "skewed", data, lower=lower, log_if_skewed=True)
    logged = data.with_columns(pl.col("skewed").log())
    by_hand = adjusted(["age", "sex"], "skewed", logged, lower=lower)
    at = {"age": 55, "sex": 1}
    assert found.log
    assert found.auc().value == pytest.approx(by_hand.auc().value)
    assert found.auc(at).value == pytest.approx(by_hand.auc(at).value)
    assert found.cutoff(at) == pytest.approx(np.exp(by_hand.cutoff(at)))
    assert not found.cautions


def test_a_skewed_marker_that_is_taken_as_it_is_gets_a_caution():
    data = DATA.with_columns(skewed=pl.col("marker").exp())
    with_zero = data.with_columns(pl.col("skewed") - pl.col("skewed").min())
    for found in (
        adjusted("age", "skewed", data),
        adjusted("age", "skewed", with_zero, log_if_skewed=True),
    ):
        assert not found.log
        assert [caution.code for caution in found.cautions] == ["skewed-score"]
    assert not adjusted("age", log_if_skewed=True).log


def test_a_report_takes_the_logarithm_of_a_skewed_marker(tmp_path):
    data = DATA.with_columns(skewed=pl.col("marker").exp())
    rw.analyze(data, truth="sick", scores="skewed", adjust="age", cutoff="none").save(
        tmp_path / "paper.json"
    )
    assert '"log": true' in (tmp_path / "paper.json").read_text("utf-8")
