"""What releases stored opens whole. Expected values are those that the release gave."""

import json
import pickle
import re
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

import pytest

import rocwise as rw

STORED = Path(__file__).parents[1] / "data" / "stored"


def names_in(archive):
    with ZipFile(STORED / archive) as files:
        return [name.removesuffix(".pkl") for name in files.namelist() if name.endswith(".pkl")]


@pytest.fixture
def released(tmp_path):
    """Give a pickle of an archive, loaded, and what its release said of it."""

    def opened(archive, name):
        with ZipFile(STORED / archive) as files:
            said = json.loads(files.read(f"{name}.json"))
            return rw.load(files.extract(f"{name}.pkl", tmp_path)), said

    return opened


def leaves(value, path=""):
    """Flatten nested dicts and lists."""
    if not isinstance(value, dict | list | tuple):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, item in items for at, leaf in leaves(item, f"{path}.{key}").items()}


def assert_holds(found, said, but=lambda path: False):
    """Check that all which was said is still there, beside whatever has been added."""
    found = leaves(found)
    said = {path: value for path, value in leaves(said).items() if not but(path)}
    assert {path: found.get(path, "lost") for path in said} == {
        path: pytest.approx(value, rel=1e-9) if isinstance(value, float) else value
        for path, value in said.items()
    }


def test_the_cutoff():
    cutoff = rw.load(STORED / "cutoff.pkl")
    assert type(cutoff) is rw.Cutoff
    assert (cutoff.threshold, *cutoff.cells) == pytest.approx((0.465, 66, 34, 86, 14))
    assert cutoff.predict([0.46, 0.47]).tolist() == [False, True]
    assert cutoff.sensitivity.low < cutoff.corrected.sensitivity < 66 / 80


@pytest.mark.parametrize("name", ["accumulator.pkl", "accumulator-schema-1.json"])
def test_the_accumulator(name):
    total = rw.load(STORED / name)
    assert total.curve().auc().value == pytest.approx(0.82703125, rel=1e-14)
    assert total.merge(rw.load(STORED / name)).update([1], [0.5]).curve().n == 401


def test_the_report():
    assert rw.load(STORED / "report.json") == json.loads((STORED / "report.json").read_bytes())


@pytest.mark.parametrize("name", [*names_in("cutoffs.zip"), "schema 1"])
def test_cutoffs_keep_every_number(name, released):
    cutoff, said = released("cutoffs.zip", name.replace("schema 1", "clusters"))
    if name == "schema 1":
        cutoff = rw.load(STORED / "cutoff-schema-1.json")
    more = {"repr": repr(cutoff), "prev": cutoff.at_prevalence(0.1).to_dict()}
    assert_holds(cutoff.to_dict() | more, said)


@pytest.mark.parametrize("name", ["weights", "several", "ratings"])
def test_accumulators_keep_every_number(name, released):
    total, said = released("others.zip", f"accumulator_{name}")
    assert_holds(total.curve().auc(ci="delong").to_dict(), said)


def was_corrected(path):
    """Tell the keys whose methods the changelog lists as changed. No estimate is among them."""
    measures = "pr_auc|first|second|pooled|over_time|precision|recall|specificity|f_score|g_score"
    if re.search(rf"\.({measures})\.(low|high|se|method)\b", path):
        return ".cutoffs." not in path
    return re.search(r"\.dominance\.|^\.cautions\.\d+\.message", path)


@pytest.mark.parametrize("name", ["analysis.pkl", "analysis-schema-1.pkl"])
def test_the_analysis(name, tmp_path):
    analysis = rw.load(STORED / name)
    said = json.loads((STORED / "report.json").read_bytes())
    assert_holds(analysis.to_dict(), said, lambda path: was_corrected(path) or path == ".version")
    assert "降钙素原" in repr(analysis.restyle(lang="zh"))
    assert analysis.save(tmp_path / "report.xlsx")


@pytest.mark.parametrize("name", names_in("analyses.zip"))
def test_analyses_of_every_design(name, released):
    analysis, said = released("analyses.zip", name)
    found = pickle.loads(pickle.dumps(analysis.restyle())).to_dict()
    del said["version"]
    if name == "combination_split":  # on the rows that fitted it, all but its estimates changed
        fitted = said["results"].pop()
        assert found["results"][-1]["auc"]["value"] == pytest.approx(fitted["auc"]["value"])
        del said["comparisons"], said["omnibus"], said["cautions"]
    if name == "by_folds":  # its scores were compared on the pooled folds, and now fold by fold
        assert {"corrected resampled t test"} == {
            each["method"] for each in found["comparisons"] if each["between"] == "scores"
        }
        first = said["results"][0]["folds"]["mean"]
        assert found["comparisons"][0]["first"]["value"] == pytest.approx(first)
        for record in (found, said):
            record["comparisons"] = [c for c in record["comparisons"] if c["between"] != "scores"]
    assert_holds(found, said, was_corrected)


def test_other_results(released):
    for name in ("estimate", "pr", "compare"):
        result, said = released("others.zip", name)
        assert repr(result) == said
    curve, _ = released("others.zip", "curve")
    assert curve.auc(ci="logit").to_dict() == released("others.zip", "estimate")[0].to_dict()
    assert repr(released("others.zip", "accumulator_empty")[0]) == "Accumulator of 0 rows"


def test_several_comparisons(released):
    result, said = released("comparisons.zip", "three")
    assert_holds(result.to_dict(), said)
    assert list(result.table()["p_adjusted"]) == [pair["p_adjusted"] for pair in said["pairs"]]
    assert "Holm-adjusted p = 0.472" in repr(result)


def test_a_cutoff_is_found_inside_other_objects(tmp_path):
    old = (STORED / "cutoff.pkl").read_bytes()
    wrapped = b"\x80\x04ccollections\ndeque\n(" + old[:-1] + b"l\x85R."  # deque([old])
    (tmp_path / "both.pkl").write_bytes(wrapped)
    assert list(rw.load(tmp_path / "both.pkl")) == [rw.load(STORED / "cutoff.pkl")]


def test_no_old_module_is_left():
    rw.load(STORED / "cutoff.pkl")
    assert not any(find_spec(f"rocwise.{name}") for name in ("api", "stats", "report", "inputs"))
