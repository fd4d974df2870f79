"""Adjusted curves against brute force, and with bad input."""

from functools import partial

import numpy as np
import polars as pl
import pytest
from scipy import optimize, stats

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
WAYS = [("site", "auto"), (["age", "site"], "auto"), (["age", "site"], "ranks")]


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


@pytest.mark.parametrize(("covariates", "scale"), WAYS)
def test_the_curve_has_the_area_and_lower_mirrors_the_score(covariates, scale):
    found = adjusted(covariates, "grade", scale=scale)
    curve = found.curve()
    assert np.trapezoid(curve.sensitivity, curve.fpr) == pytest.approx(found.auc().value)
    mirrored = adjusted(
        covariates, "grade", DATA.with_columns(-pl.col("grade")), lower=True, scale=scale
    )
    assert mirrored.auc().to_dict() == pytest.approx(found.auc().to_dict())
    assert mirrored.table()["cutoff"].to_numpy() == pytest.approx(
        -found.table()["cutoff"].to_numpy()
    )


@pytest.mark.parametrize(("covariates", "scale"), WAYS)
def test_a_count_is_a_repeated_row_and_the_scale_of_weights_is_nothing(covariates, scale):
    fitted = partial(adjusted, covariates, scale=scale)
    repeated = fitted(data=DATA[np.repeat(np.arange(len(DATA)), DATA["k"])])
    counted = fitted(count="k")
    assert counted.auc().to_dict() == pytest.approx(repeated.auc().to_dict())
    assert counted.table()["low"].to_numpy() == pytest.approx(repeated.table()["low"].to_numpy())
    weighted = fitted(weight="w", data=DATA.with_columns(w=7.0))
    assert weighted.auc().to_dict() == pytest.approx(fitted().auc().to_dict())


@pytest.mark.parametrize(
    "estimate",
    [
        lambda data: adjusted("site", data=data).auc(),
        lambda data: adjusted("age", data=data, scale="raw").auc(),
        lambda data: adjusted("age", data=data, scale="raw").auc(errors="normal"),
        lambda data: adjusted("age", data=data, scale="raw").auc(68),
        lambda data: adjusted("age", data=data, scale="raw").auc(68, errors="normal"),
        lambda data: adjusted("age", "grade", data, scale="ranks").auc(),
        lambda data: adjusted("age", "grade", data, scale="ranks").auc(62),
    ],
)
def test_the_standard_error_is_that_of_a_bootstrap_that_refits(estimate):
    rng = np.random.default_rng(0)
    values = [estimate(DATA[rng.integers(len(DATA), size=len(DATA))]).value for _ in range(200)]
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
        (["age", "year"], DATA.with_columns(year=2020), "year is the same in all"),
        ("copy", DATA.with_columns(copy="marker"), "follows exactly from copy"),
        ("age", DATA.with_columns(DATA["marker"].clone().scatter(0, np.inf)), "infinite"),
        ("age", DATA.with_columns(DATA["age"].clone().scatter(0, None)), "1 missing in age"),
    ],
)
def test_what_cannot_be_adjusted_is_refused(covariates, data, message):
    with pytest.raises(rw.InputError, match=message):
        adjusted(covariates, data=data)


@pytest.mark.parametrize("scale", ["raw", "ranks"])
def test_a_covariate_far_outside_the_rows_is_refused(scale):
    found, oldest = adjusted("age", scale=scale), DATA["age"].max()
    assert np.isfinite(found.cutoff(oldest + 1))
    for ask in (found.cutoff, found.auc):
        with pytest.raises(rw.InputError, match="age = 700 lies far outside"):
            ask(700)


@pytest.mark.parametrize("lower", [False, True])
def test_a_lognormal_marker_is_adjusted_as_its_logarithm(lower):
    power = 2 * pl.col("marker") - 4 * (pl.col("site") == "B") - 4 * lower * pl.col("sick")
    data = DATA.with_columns(skewed=power.exp(), logged=power)
    found = adjusted(["age", "sex"], "skewed", data, lower=lower)
    by_hand = adjusted(["age", "sex"], "logged", data, lower=lower, scale="raw")
    at = {"age": 55, "sex": 1}
    assert (found.scale, found.doubt, found.cautions) == ("log", "skew", ())
    assert "log scale" in str(found.auc())
    assert found.auc().value == pytest.approx(by_hand.auc().value)
    assert found.auc(at).value == pytest.approx(by_hand.auc(at).value)
    assert found.cutoff(at) == pytest.approx(np.exp(by_hand.cutoff(at)))


MARKERS = {
    "normal": ("raw", lambda age, error: 0.7 * age + error),
    "lognormal": ("log", lambda age, error: np.exp(3 * (0.7 * age + error))),
    "zeros": ("ranks", lambda age, error: np.expm1(2 * (0.7 * age + error)).clip(0)),
    "negative": ("ranks", lambda age, error: np.exp(2 * (0.7 * age + error)) - 5),
    "curved": ("ranks", lambda age, error: 0.5 * age**2 + error),
    "widening": ("ranks", lambda age, error: age + error * np.exp(0.5 * age)),
}


def simulated(name, n=6000):
    rng = np.random.default_rng(0)
    sick = np.arange(n) % 2
    age = rng.normal(size=n) + 0.8 * sick
    return {"sick": sick, "marker": MARKERS[name][1](age, rng.normal(size=n) + sick), "age": age}


@pytest.mark.parametrize("name", MARKERS)
def test_the_default_finds_the_true_values_whatever_the_scale(name):
    (scale, made), rng, n = MARKERS[name], np.random.default_rng(1), 200_000
    found = adjusted("age", data=simulated(name))
    assert (found.specific_scale, found.cautions) == (scale, ())
    for at, age in ((None, rng.normal(0.8, size=n)), (1.0, np.ones(n))):
        ill, well = made(age, rng.normal(1, size=n)), made(age, rng.normal(size=n))
        assert found.auc(at).value == pytest.approx(np.mean(np.sign(ill - well) + 1) / 2, abs=0.02)
    assert np.mean(well <= found.cutoff(1.0)) == pytest.approx(0.9, abs=0.025)
    curve = found.curve()
    assert np.trapezoid(curve.sensitivity, curve.fpr) == pytest.approx(found.auc().value)


def test_the_ordinal_model_is_the_maximum_of_its_likelihood():
    grade = DATA["grade"].clip(4, 8).to_numpy().astype(int) - 4
    sick, age = DATA["sick"].to_numpy(), stats.zscore(DATA["age"].to_numpy()).clip(-2.5, 2.5)
    age = stats.zscore(age)

    def bounds(p):
        cuts, mean = np.r_[-np.inf, p[:4], np.inf], p[4] * age + p[5] * (age**2 - 1)
        return stats.norm.cdf((cuts[[grade, grade + 1]] - mean) / np.exp(p[6] * age))

    def loss(p):
        prior = np.sum((p[4:] / [10, 0.5, 0.5]) ** 2) / 2
        return prior - np.log(np.diff(bounds(p), axis=0)[0, ~sick].clip(1e-99)).sum()

    best = optimize.minimize(loss, [-1, -0.3, 0.3, 1, 0, 0, 0]).x
    found = rw.adjusted_roc(sick, grade, age, scale="ranks")
    assert found.auc().value == pytest.approx(bounds(best)[:, sick].mean(), abs=1e-5)


def test_outliers_among_the_positives_do_not_sway_the_auc_at_an_age():
    data = simulated("normal", 1000)
    clean = adjusted("age", data=data).auc(-1.0).value
    data["marker"][np.argsort(data["marker"] * data["sick"])[-5:]] *= 1000
    found = adjusted("age", data=data)
    assert (found.scale, found.specific_scale) == ("raw", "ranks")
    assert found.auc(-1.0).value == pytest.approx(clean, abs=0.03)


@pytest.mark.parametrize("scale", ["raw", "ranks"])
@pytest.mark.parametrize("gap", [4.5, 5, 50])
def test_classes_that_hardly_overlap_have_intervals(scale, gap):
    data = simulated("normal", 30)
    found = adjusted(
        "age", data=data | {"marker": data["marker"] + gap * data["sick"]}, scale=scale
    )
    for auc in (found.auc(), *(each for _at, each, _cutoff in found.by_covariate())):
        assert auc.low < auc.value <= auc.high <= 1


def test_a_scale_that_is_asked_for_is_kept_and_judged():
    found = adjusted("age", data=simulated("lognormal", 400), scale="raw")
    assert (found.scale, [each.code for each in found.cautions]) == ("raw", ["poor-linear-fit"])
    with pytest.raises(rw.InputError, match=r"0 has no logarithm.*scale='ranks'"):
        adjusted("age", data=simulated("zeros", 400), scale="log")


@pytest.mark.parametrize(
    ("name", "options", "scale"),
    [
        ("lognormal", {}, "auto"),
        ("zeros", {}, "auto"),
        ("lognormal", {"methods": "standard"}, "raw"),
        ("lognormal", {"adjust_scale": "ranks"}, "ranks"),
    ],
)
def test_a_report_has_the_value_of_the_function(name, options, scale):
    data = simulated(name, 400)
    made = rw.analyze(data, truth="sick", scores="marker", adjust="age", cutoff="none", **options)
    found, expected = (
        made.to_dict()["results"][0]["adjusted"],
        adjusted("age", data=data, scale=scale),
    )
    assert (found["scale"], found["auc"]["value"]) == (expected.scale, expected.auc().value)
