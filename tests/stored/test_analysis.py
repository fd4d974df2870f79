"""An Analysis pickles as its input and options, and is worked out again."""

import pickle
import pickletools

import numpy as np
import polars as pl
import pytest

import rocwise as rw

generator = np.random.default_rng(8)
STAGE = generator.integers(0, 3, 90)
TABLE = pl.DataFrame(
    {
        "stage": np.array(["mild", "moderate", "severe"])[STAGE],
        "ill": (STAGE > 0) * 1,
        "a": generator.normal(STAGE, 1).round(1),
        "b": [None, *generator.normal(STAGE, 2).round(1)[1:].tolist()],
        "crp": ["<0.5" if x < 0.5 else f"{x:.1f}" for x in generator.exponential(STAGE + 1.0)],
        "call": (generator.normal(STAGE, 1) > 0.5) * 1,
        "site": generator.choice(["north", "south"], 90),
        "months": generator.exponential(6, 90).round(1) + 0.1,
        "eye": np.arange(90) // 2,
    }
)
BOTH = {"truth": "ill", "scores": ["a", "b"], "replicates": 30}
STUDIES = {
    "subgroups": BOTH | {"by": "site", "missing": "each", "names": {"a": "Alpha"}, "lang": "zh"},
    "filtered": BOTH | {"scores": "crp", "where": "months>1", "cluster": "eye"},
    "derived": {"truth": "months", "positive": ">=4", "scores": "a", "cutoff": "none"},
    "merged": {"truth": "stage", "positive": ["moderate", "severe"], "scores": "a", "cutoff": 1},
    "combination": BOTH | {"combine": True, "categorical": "site"},
    "classes": {"truth": "stage", "scores": "a", "classes": "mild,moderate,severe"},
    "labels": {"truth": "ill", "predicted": "call"},
    "survival": BOTH | {"time": "months", "at": 4},
    "detections": {"truth": "ill", "scores": "a", "total_positives": 80, "by": "site"},
}


def pickled(analysis):
    content = pickle.dumps(analysis, 3)
    imports = {name for code, name, _ in pickletools.genops(content) if code.name == "GLOBAL"}
    assert imports == {"rocwise Analysis"}
    return content


@pytest.mark.parametrize("study", STUDIES)
def test_it_comes_back_whole_after_its_file_has_gone(study, tmp_path):
    TABLE.write_csv(path := tmp_path / "table.csv")
    analysis = rw.analyze(path, **STUDIES[study])
    content = pickled(analysis)
    path.unlink()
    again = pickle.loads(pickled(pickle.loads(content)))
    assert again.to_dict() == analysis.to_dict()
    assert again.to_text() == analysis.to_text()


def test_it_still_never_overwrites_its_input(tmp_path):
    TABLE.write_csv(path := tmp_path / "table.csv")
    again = pickle.loads(pickled(rw.analyze(path, **BOTH)))
    with pytest.raises(rw.InputError, match="overwrite the input"):
        again.save(path, force=True)


def test_outside_memory_it_reads_its_file_again_and_keeps_its_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.write_parquet(path := tmp_path / "table.parquet")
    analysis = rw.analyze("table.parquet", memory="1KB", **BOTH)
    content, report = pickled(analysis), analysis.to_dict()
    monkeypatch.chdir(tmp_path.parent)
    assert pickle.loads(content).to_text() == analysis.to_text()
    for change in (TABLE.reverse().write_parquet, type(path).unlink):
        change(path)
        assert pickle.loads(content).to_dict() == report
        with pytest.raises(rw.InputError, match="has changed or gone"):
            pickle.loads(content).to_text()


def test_outside_memory_it_keeps_a_polars_query():
    analysis = rw.analyze(TABLE.lazy(), memory="1KB", **BOTH)
    assert pickle.loads(pickle.dumps(analysis)).to_text() == analysis.to_text()


def test_a_database_is_refused():
    relation = pytest.importorskip("duckdb").from_arrow(TABLE.to_arrow())
    with pytest.raises(rw.UnsupportedError, match="cannot be pickled"):
        pickle.dumps(rw.analyze(relation, memory="1KB", **BOTH))
