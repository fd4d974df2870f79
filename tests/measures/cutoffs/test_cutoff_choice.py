"""The choice of a cut-off against brute force, whole and in blocks."""

from fractions import Fraction as F

import numpy as np
import polars as pl
import pytest

import rocwise as rw
from tests.oracles import in_blocks
from tests.reference import SAMPLES


def kappa(tp, fp, tn, fn):
    n = tp + fp + tn + fn
    chance = F((tp + fp) * (tp + fn) + (tn + fn) * (tn + fp), n * n)
    return (F(tp + tn, n) - chance) / (1 - chance)


def signed_square_of_mcc(tp, fp, tn, fn):
    cross = tp * tn - fp * fn
    return F(cross * abs(cross), (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn) or 1)


MERITS = [
    ({}, lambda tp, fp, tn, fn: F(tp, tp + fn) + F(tn, tn + fp)),
    (
        {"cost": 3, "prevalence": 1 / 3},
        lambda tp, fp, tn, fn: F(tp, tp + fn) + F(2, 3) * F(tn, tn + fp),
    ),
    (
        {"criterion": "top-left", "cost": 2},
        lambda tp, fp, tn, fn: -(F(fn, tp + fn) ** 2) - F(fp, tn + fp) ** 2 / 2,
    ),
    ({"criterion": "equal"}, lambda tp, fp, tn, fn: -abs(F(tp, tp + fn) - F(tn, tn + fp))),
    ({"criterion": "product"}, lambda tp, fp, tn, fn: tp * tn),
    ({"criterion": "accuracy"}, lambda tp, fp, tn, fn: tp + tn),
    ({"criterion": "cost", "cost": 0.4}, lambda tp, fp, tn, fn: -2 * fn - 5 * fp),
    ({"criterion": "f_score", "beta": 2}, lambda tp, fp, tn, fn: F(5 * tp, 5 * tp + 4 * fn + fp)),
    ({"criterion": "g_score"}, lambda tp, fp, tn, fn: F(tp * tp, tp + fp or 1)),
    ({"criterion": "kappa"}, kappa),
    ({"criterion": "mcc"}, signed_square_of_mcc),
    ({"criterion": lambda tp, fp, tn, fn: -abs(fp - 2)}, lambda tp, fp, tn, fn: -abs(fp - 2)),
]
FLOORS = {
    "sensitivity": lambda tp, fp, tn, fn: 10 * tp >= 7 * (tp + fn) and (tn, tp),
    "specificity": lambda tp, fp, tn, fn: 10 * tn >= 7 * (tn + fp) and (tp, tn),
    "fpr": lambda tp, fp, tn, fn: 10 * fp <= 7 * (tn + fp) and (tp, tn),
    "ppv": lambda tp, fp, tn, fn: 0 < 10 * tp >= 7 * (tp + fp) and (tp, tn),
    "npv": lambda tp, fp, tn, fn: 0 < 10 * tn >= 7 * (tn + fn) and (tn, tp),
}


def table(truth, called):
    return tuple(
        int(np.sum((truth == t) & (called == c))) for t, c in ((1, 1), (0, 1), (0, 0), (1, 0))
    )


def samples(count):
    """Give small tied samples, with the table of every cut-off and several forms of the curve."""
    for seed in range(count):
        rng = np.random.default_rng(seed)
        n, lower = rng.integers(2, 25), bool(seed % 2)
        truth = np.append([0, 1], rng.random(n) < rng.uniform(0.1, 0.9)).astype(int)
        ranked = rng.integers(0, rng.integers(1, 15), n + 2) + truth * rng.integers(0, 3)
        tables = [table(truth, ranked >= t) for t in (np.inf, *np.unique(ranked))]
        score = -ranked if lower else ranked
        curve = rw.roc(truth, score, lower=lower)
        weighted = rw.roc(truth, score, lower=lower, weight=np.full(n + 2, 0.1))
        yield truth, score, tables, curve, in_blocks(curve, 1 + seed % 4), in_blocks(weighted, 3)


SMALL = list(samples(40))


@pytest.mark.parametrize(("options", "merit"), MERITS)
def test_all_optima_are_found_and_the_most_sensitive_leads(options, merit):
    for truth, score, tables, curve, blocked, weighted in SMALL:
        most = max(merit(*cells) for cells in tables)
        optima = sorted((t for t in tables if merit(*t) == most), key=lambda t: (-t[0], t[1]))
        cutoff = curve.cutoff(**options)
        assert [point.cells for point in cutoff.ties] == optima
        assert table(truth, cutoff.predict(score)) == cutoff.cells == optima[0]
        assert blocked.cutoff(**options).ties == cutoff.ties
        if not callable(options.get("criterion")):
            observed = [point.observed for point in weighted.cutoff(**options).ties]
            assert observed == [point.observed for point in cutoff.ties]


@pytest.mark.parametrize("name", FLOORS)
def test_a_floor_gives_the_best_real_point(name):
    for _truth, _score, tables, curve, blocked, weighted in SMALL:
        feasible = [cells for cells in tables if FLOORS[name](*cells)]
        if not feasible:
            with pytest.raises(rw.UndefinedError, match="No cut-off meets"):
                curve.cutoff(**{name: 0.7})
            continue
        cutoff = curve.cutoff(**{name: 0.7})
        assert cutoff.cells == max(feasible, key=lambda cells: FLOORS[name](*cells))
        assert blocked.cutoff(**{name: 0.7}).ties == cutoff.ties
        assert weighted.cutoff(**{name: 0.7}).threshold == cutoff.threshold


def test_a_given_threshold_counts_the_rows_at_or_beyond_it():
    for truth, score, _, curve, blocked, _ in SMALL[:15]:
        for threshold in (-np.inf, -3, -2.5, 0, 2.5, 3, 1e300):
            called = score <= threshold if curve.lower else score >= threshold
            cutoff = curve.cutoff(threshold=threshold)
            assert cutoff.cells == table(truth, called)
            assert blocked.cutoff(threshold=threshold).ties == cutoff.ties
            if called.any():
                assert cutoff.observed == (max if curve.lower else min)(score[called])


def test_optima_closer_than_rounding_are_told_apart():
    big = 10**15
    curve = rw.roc_from_counts([3, 2, 1], [big, big, big], [0, big + 1, 2 * big - 1])
    assert [point.observed for point in curve.cutoff().ties] == [3]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("lower", [False, True])
def test_the_printed_digits_give_the_printed_table(dtype, lower):
    rng = np.random.default_rng(1)
    for _ in range(60):
        first = dtype(rng.normal() * 10.0 ** rng.integers(-3, 4))
        second = first + abs(np.spacing(first)) * dtype(rng.choice([1, 2, 3, 50, 900]))
        curve = rw.roc([lower, not lower], np.array([first, second]), lower=lower)
        cutoff = curve.cutoff()
        for threshold in (cutoff.threshold, float(cutoff.digits), cutoff):
            assert curve.cutoff(threshold=threshold).cells == (1, 0, 1, 0)


@pytest.mark.parametrize("base", [2**53, 2**62, 2**63 + 5])
def test_big_integers_stay_exact(base):
    scores = [base, base + 1, base + 2, base + 3]
    curve = rw.roc([0, 0, 1, 1], scores)
    cutoff = curve.cutoff()
    assert (cutoff.threshold, cutoff.observed, cutoff.text) == (base + 2, base + 2, f"≥ {base + 2}")
    assert cutoff.predict(scores).tolist() == [False, False, True, True]
    assert curve.cutoff(threshold=base + 1).cells == (2, 1, 1, 0)
    assert curve.cutoff(threshold=cutoff).cells == cutoff.cells


def test_infinite_scores_have_no_midpoint():
    assert rw.roc([0, 1], [1, np.inf]).cutoff().threshold == np.inf
    assert rw.roc([0, 1], [-np.inf, 1]).cutoff().threshold == 1
    nobody = rw.roc([1, 0], [1, np.inf]).cutoff(specificity=1)
    assert (nobody.text, nobody.predict([np.inf, 1]).any()) == ("> ∞", False)


def test_a_detection_limit_is_never_averaged(tmp_path):
    path = tmp_path / "limits.csv"
    path.write_text("a,b,c,x\n0,0,1,<0.01\n1,0,1,0.5\n1,0,1,0.7\n1,1,0,>200\n")
    low, high = (rw.roc(truth, "x", data=path).cutoff() for truth in "ab")
    assert (low.threshold, low.text) == (0.5, "≥ 0.5")
    assert (high.threshold, high.observed, high.text) == (">200", ">200", "≥ “>200”")
    assert rw.roc("b", "x", data=path).cutoff(threshold=">200").cells == (1, 0, 3, 0)
    assert rw.roc([0, 1], [200, 201]).cutoff(threshold=high).cells == (1, 0, 1, 0)


def test_ratings_are_matched_by_their_text_on_new_data():
    def ratings(values, levels):
        return pl.Series(values, dtype=pl.Enum(levels))

    curve = rw.roc(
        [0, 0, 1, 1], ratings(["no", "weak", "fair", "sure"], ["no", "weak", "fair", "sure"])
    )
    cutoff = curve.cutoff()
    assert cutoff.predict(["Sure", "weak", "fair"]).tolist() == [True, False, True]
    other = rw.roc([0, 1, 1], ratings(["weak", "fair", "sure"], ["weak", "fair", "sure"]))
    assert (
        other.cutoff(threshold=cutoff).cells == other.cutoff(threshold="fair").cells == (2, 0, 1, 0)
    )
    with pytest.raises(rw.InputError, match="not among the ratings"):
        curve.cutoff(threshold=1.5)
    with pytest.raises(rw.InputError, match="must be a number"):
        rw.roc([0, 1], [1, 2]).cutoff(threshold=cutoff)


def test_the_grey_zone_holds_the_rows_between_its_cutoffs():
    data = pl.read_csv(SAMPLES / "three_classes.csv")
    truth, score = (data["group"] == data["group"][0]).to_numpy(), data[:, -1].to_numpy()
    zone = rw.roc(truth, score).grey_zone(sensitivity=0.9, specificity=0.8)
    between = zone.rule_out.predict(score) & ~zone.rule_in.predict(score)
    assert (zone.positives, zone.negatives) == (sum(between & truth), sum(between & ~truth))
    assert zone.share == between.mean() > 0
    assert zone.rule_out.sensitivity >= 0.9
    assert zone.rule_in.specificity >= 0.8
    assert "no grey zone" in repr(rw.roc([0, 0, 1, 1], [1, 2, 3, 4]).grey_zone())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"criterion": "yuden"}, "'youden'"),
        ({"criterion": 0.5}, "write threshold=0.5"),
        ({"criterion": "youden", "specificity": 0.9}, "several were given"),
        ({"specificity": 90}, "between 0 and 1"),
        ({"threshold": float("nan")}, "must be a number"),
        ({"threshold": [1, 2]}, "must be a number"),
        ({"cost": -1}, "positive number"),
        ({"beta": 0}, "positive number"),
        ({"criterion": "kappa", "prevalence": 0.1}, "at_prevalence"),
        ({"criterion": lambda tp, fp, tn, fn: 1}, "for each of"),
        ({"criterion": lambda tp, fp, tn, fn: tp * np.nan}, "NaN"),
        ({"threshold": 2, "ci": "bootstrap"}, "must be one of"),
        ({"threshold": rw.roc([1, 0], [1, 2], lower=True).cutoff()}, "other way"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(rw.InputError, match=words):
        rw.roc([0, 1, 0, 1], [1, 2, 3, 4]).cutoff(**options)
