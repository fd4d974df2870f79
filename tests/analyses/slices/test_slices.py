import pickle

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.stats.multitest import multipletests

import rocwise as rw


@pytest.fixture(scope="module")
def rows():
    """The score is useless for web customers in the north, and good elsewhere."""
    rng = np.random.default_rng(0)
    n = 6000
    y, region = rng.random(n) < 0.3, rng.choice(["north", "south", "west"], n)
    channel = rng.choice(["web", "shop"], n)
    score = rng.normal(1.5 * y * ~((region == "north") & (channel == "web")))
    age = np.where(rng.random(n) < 0.1, np.nan, rng.integers(18, 90, n))
    return pl.DataFrame({"y": y, "s": score, "region": region, "channel": channel, "age": age})


def test_the_weak_pair_comes_first_and_values_are_scikit_learns(rows):
    found = rw.slices("y", "s", ["region", "channel"], data=rows)
    assert found.slices[0].where == {"region": "north", "channel": "web"}
    assert len(found.slices) == 3 + 2 + 6
    assert {each.name.english for each in found.flagged} == {
        "region = north, channel = web",
        "region = north",
        "channel = web",
    }
    for each in found.slices:
        part = rows.filter(**each.where)
        assert (each.n, each.n_positive) == (len(part), part["y"].sum())
        assert each.estimate.value == pytest.approx(roc_auc_score(part["y"], part["s"]))
    table = found.table()
    assert table["q_value"].to_numpy() == pytest.approx(
        multipletests(table["p_value"], method="fdr_bh")[1]
    )
    assert not found.passed
    assert rw.slices("y", "s", ["region", "channel"], data=rows, tolerance=0.4).passed


def test_the_test_is_close_to_delongs_against_the_other_rows(rows):
    sound = rows.filter(pl.col("region") != "north")
    for each in rw.slices("y", "s", "channel", data=sound).slices:
        inside = pl.col("channel") == each.where["channel"]
        a, b = (rw.roc("y", "s", data=sound.filter(side)) for side in (inside, ~inside))
        peer = rw.compare(a, b, paired=False, alternative="less", ci="delong")
        assert each.p_value == pytest.approx(peer.p_value, abs=0.03)


def test_numbers_are_cut_at_quartiles_and_missing_values_are_a_slice(rows):
    age = rows["age"].to_numpy()
    cuts = np.nanquantile(age, [0.25, 0.75], method="inverted_cdf")
    found = rw.slices("y", "s", "age", data=rows)
    sizes = {each.name.english: each.n for each in found.slices}
    assert sizes[f"age ≤ {cuts[0]:g}"] == (age <= cuts[0]).sum()
    assert sizes[f"age > {cuts[1]:g}"] == (age > cuts[1]).sum()
    assert sizes["age = (missing)"] == np.isnan(age).sum()
    assert sum(sizes.values()) == len(rows)


def test_a_high_error_rate_is_the_bad_side(rows):
    shifted = rows.with_columns(s=pl.col("s") + (pl.col("region") == "west"))
    found = rw.slices("y", "s", "region", data=shifted, metric="fpr", threshold=1)
    assert [each.where for each in found.flagged] == [{"region": "west"}]


def test_counts_dropped_rows_and_a_study_agree(rows):
    by = ["region", "channel"]
    twice = rw.slices("y", "s", by, data=pl.concat([rows, rows])).table()
    counted = rw.slices("y", "s", by, data=rows, count=np.full(len(rows), 2)).table()
    assert counted["p_value"].to_numpy() == pytest.approx(twice["p_value"].to_numpy())
    gaps = rows.with_columns(s=pl.when(pl.int_range(pl.len()) % 7 > 0).then("s"))
    expected = rw.slices("y", "s", by, data=gaps.drop_nulls()).to_dict()
    assert rw.slices("y", "s", by, data=gaps, missing="drop").to_dict() == expected
    assert rw.analyze(gaps, truth="y", scores="s", slice=by).results[0].slices.to_dict() == expected


@pytest.mark.parametrize("missing", ["drop", "each"])
def test_a_gap_in_a_column_to_monitor_by_changes_no_other_result(rows, missing):
    place = pl.int_range(pl.len())
    rows = rows.with_columns(
        region=pl.when(place % 5 > 0).then("region"), week=pl.when(place % 7 > 0).then(place % 3)
    )
    how = {"truth": "y", "scores": "s", "cutoff": 1, "missing": missing}
    how |= {"slice": ["region", "age"], "fairness": "region", "period": "week"}
    made = rw.analyze(rows, **how)
    for study in (made, pickle.loads(pickle.dumps(made))):
        result = study.results[0]
        assert result.curve.auc().value == pytest.approx(roc_auc_score(rows["y"], rows["s"]))
        expected = rw.slices("y", "s", ["region", "age"], data=rows).table()
        assert result.slices.table()["p_value"].to_list() == expected["p_value"].to_list()
        assert sum(period.n for period in result.drift.periods) == rows["week"].count()
        north = rows.filter(region="north")
        wanted = roc_auc_score(north["y"], north["s"])
        assert result.fairness.estimates["auc"]["north"].value == pytest.approx(wanted)
        assert "region is missing in 1,200 of 6,000" in " ".join(map(str, result.cautions))
    with pytest.raises(rw.InputError, match="858 missing in week"):
        rw.analyze(rows, **how | {"missing": "raise", "fairness": None})


def test_bad_input_is_refused(rows):
    with pytest.raises(rw.UndefinedError, match="No slice can be tested"):
        rw.slices("y", "s", "region", data=rows, min_size=5000)
    with pytest.raises(rw.InputError, match="5,000 slices"):
        rw.slices(rows["y"], rows["s"], np.arange(6000).astype(str), min_size=1)
    with pytest.raises(rw.InputError, match="6,000"):
        rw.slices(rows["y"], rows["s"], rows["region"][:10])
