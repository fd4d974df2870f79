"""A table outside memory gives the findings of the same table in memory."""

import numpy as np
import polars as pl
import pytest

import rocwise as rw

TINY = "40kB"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    rng, n = np.random.default_rng(0), 1200
    grade = rng.choice(["none", "mild", "severe"], n)
    y = grade == "severe"

    def gaps(values, share=0.03):
        return pl.Series(values).scatter(np.flatnonzero(rng.random(n) < share), None)

    frame = {
        "y": gaps(y * 1),
        "grade": grade,
        "a": gaps(rng.normal(y)),
        "b": gaps(rng.normal(y / 2).round(1)),
        "n": rng.integers(1, 4, n),
        "w": rng.uniform(1, 3, n),
        "site": gaps(rng.integers(1, 3, n)),
        "ward": np.where((grade == "mild") | (rng.random(n) < 0.5), 1, 2),
        "user": gaps(rng.integers(0, 60, n)),
        "part": rng.choice(["train", "test"], n),
    }
    frame |= {f"m_{c}": rng.normal(grade == c) for c in ("none", "mild", "severe")}
    path = tmp_path_factory.mktemp("large") / "table.parquet"
    pl.DataFrame(frame).write_parquet(path)
    return path


def leaves(record, place=""):
    if isinstance(record, dict | list):
        items = record.items() if isinstance(record, dict) else enumerate(record)
        return {k: v for key, item in items for k, v in leaves(item, f"{place}/{key}").items()}
    return {place: record}


def comparable(analysis):
    """Give all but the row numbers, and a chosen cut-off's resampled intervals."""
    record = analysis.to_dict()
    for result in record["results"]:
        keys = ("threshold", "tp", "fp", "tn", "fn", "origin")
        result["cutoffs"] = [{key: each[key] for key in keys} for each in result["cutoffs"]]
    kept = ("positive", "negative", "rows", "results", "comparisons", "omnibus")
    found = leaves({key: record[key] for key in kept})
    return {k: v for k, v in found.items() if "_rows/" not in k and "/rows/" not in k[1:]}


@pytest.mark.parametrize(
    "options",
    [
        {"scores": ["a", "b"], "lower": "b", "partial_auc": "fpr=0:0.2", "cutoff": "fpr=0.1"},
        {"scores": ["a", "b"], "missing": "each", "count": "n"},
        {"weight": "w", "where": "part=test"},
        {"by": "site", "split": "part"},
        {"truth": "grade", "positive": "severe", "negative": ["none", "mild"], "by": "ward"},
        {"by": "user", "cutoff": "none"},
    ],
    ids=str,
)
def test_batches_give_the_same_json(path, options):
    options = {"truth": "y", "scores": "a", "replicates": 20} | options
    large = rw.analyze(path, **options, memory=TINY)
    assert large.results[0].subject.source.rows is None
    assert comparable(large) == pytest.approx(comparable(rw.analyze(path, **options)), abs=1e-10)


def test_a_multiclass_model_in_batches(path):
    how = {"truth": "grade", "scores": "m_*", "by": "site"}
    large, small = rw.analyze(path, **how, memory=TINY), rw.analyze(path, **how)
    assert [r.auc.value for r in large.results] == pytest.approx(
        [r.auc.value for r in small.results]
    )


def test_a_lazy_frame_gets_its_report(path):
    analysis = rw.analyze(pl.scan_parquet(path), truth="y", scores="a", memory=TINY, replicates=20)
    assert f"{analysis.results[0].auc:.3f}" in analysis.to_bytes("html").decode()


@pytest.mark.parametrize(
    ("options", "about"),
    [
        ({"cluster": "user"}, "cluster"),
        ({"where": "site=9"}, "where"),
        ({"missing": "raise"}, "missing"),
    ],
)
def test_refusals_name_the_option(path, options, about):
    with pytest.raises(rw.InputError) as refusal:
        rw.analyze(path, truth="y", scores="a", memory=TINY, **options)
    assert refusal.value.about == about
