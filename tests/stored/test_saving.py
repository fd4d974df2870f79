"""What `save` and pickle write, and what `load` refuses."""

import copy
import datetime
import doctest
import json
import pickle
import pickletools
import sys

import numpy as np
import pandas as pd
import pytest

import rocwise as rw
from rocwise.stored import KINDS

generator = np.random.default_rng(3)
TRUTH = generator.random(80) < 0.4
SCORE = generator.normal(TRUTH, 1).round(1)
WEIGHT = generator.uniform(0.5, 2, 80)
RATINGS = pd.Categorical.from_codes(np.digitize(SCORE, [0, 1]), ["低", "中", "高"], ordered=True)

CUTOFFS = {
    "chosen": lambda: rw.roc(TRUTH, SCORE).cutoff(replicates=50),
    "floor": lambda: rw.roc(TRUTH, SCORE, weight=WEIGHT).cutoff(specificity=0.9, replicates=50),
    "clusters": lambda: rw.roc(TRUTH, SCORE, cluster=np.arange(80) // 2).cutoff(replicates=50),
    "exact": lambda: rw.roc(TRUTH, SCORE.astype("f4")).cutoff(threshold=0.5, ci="exact"),
    "infinite": lambda: rw.roc(TRUTH, SCORE, lower=True).cutoff(threshold=np.inf),
    "ratings": lambda: rw.roc(TRUTH, RATINGS).cutoff(replicates=50),
    "two values": lambda: rw.roc(TRUTH, SCORE > 0).cutoff(),
    "big integers": lambda: rw.roc([0, 1, 0, 1], 2**62 + np.arange(4)).cutoff(ci=None),
    "dropped": lambda: rw.roc(TRUTH, [None, *SCORE[1:]], missing="drop").cutoff(replicates=50),
}


def imports_in(content):
    """List what a pickle would import. Protocol 3 spells each in one opcode."""
    return {name for code, name, _ in pickletools.genops(content) if code.name == "GLOBAL"}


@pytest.fixture(params=["json", "pickle", "deepcopy"])
def stored(request, tmp_path):
    def again(result):
        path = tmp_path / "result"
        if request.param == "deepcopy":
            return copy.deepcopy(result)
        if request.param == "json":
            result.save(path)
            json.loads(path.read_bytes(), parse_constant=pytest.fail)
        else:
            path.write_bytes(pickle.dumps(result, 3))
            assert imports_in(path.read_bytes()) == {f"rocwise {type(result).__name__}"}
        return rw.load(path)

    return again


@pytest.fixture
def record(tmp_path):
    CUTOFFS["chosen"]().save(tmp_path / "cutoff.json")
    return json.loads((tmp_path / "cutoff.json").read_bytes())


def load_text(tmp_path, text):
    (tmp_path / "edited.json").write_text(text)
    return rw.load(tmp_path / "edited.json")


@pytest.mark.parametrize("case", CUTOFFS)
def test_a_cutoff_comes_back_whole(case, stored):
    cutoff = CUTOFFS[case]()
    again = stored(CUTOFFS[case]())
    assert again == cutoff
    assert again.to_dict() == cutoff.to_dict()
    assert again.at_prevalence(0.1).to_dict() == cutoff.at_prevalence(0.1).to_dict()
    scores = RATINGS if case == "ratings" else SCORE
    assert (again.predict(scores) == cutoff.predict(scores)).all()
    with rw.language("zh"):
        assert repr(again) == repr(cutoff)


@pytest.mark.parametrize("weight", [None, WEIGHT])
@pytest.mark.parametrize(
    "labels", [("no", "$yes"), (2, 7.5), (datetime.date(2020, 1, 1), datetime.date(2021, 1, 1))]
)
def test_an_accumulator_goes_on_where_it_stopped(labels, weight, stored):
    truth = [labels[int(flag)] for flag in TRUTH]
    total = rw.Accumulator(positive=labels[1], lower=True)
    for rows in (slice(0, 1), slice(1, 50), slice(50, 80)):
        total = stored(total)
        total.update(truth[rows], SCORE[rows], None if weight is None else weight[rows])
    curve, whole = stored(total).curve(), rw.roc(TRUTH, SCORE, lower=True, weight=weight)
    assert (curve.negative, curve.positive) == labels
    assert (curve.auc().value, curve.auc().se) == pytest.approx((whole.auc().value, whole.auc().se))


def test_save_replaces_only_its_own_unchanged_files(tmp_path):
    path, cutoff = tmp_path / "notes.json", CUTOFFS["exact"]()
    path.write_text("my notes")
    with pytest.raises(rw.InputError, match="not an output of rocwise"):
        cutoff.save(path)
    assert path.read_text() == "my notes"
    rw.Accumulator().save(path, force=True)
    cutoff.save(path)
    assert rw.load(path) == cutoff
    assert list(tmp_path.iterdir()) == [path]


def test_a_newer_schema_or_kind_asks_for_an_upgrade(tmp_path, record):
    for newer in (
        record | {"schema": 2},
        record | {"kind": "Forest"},
        {"schema": 2, "results": []},
    ):
        with pytest.raises(rw.InputError, match=r"rocwise 9\.0.*Upgrade rocwise"):
            load_text(tmp_path, json.dumps(newer | {"version": "9.0"}))


def test_a_newer_pickle_asks_for_an_upgrade(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(rw.Accumulator, "_SCHEMA", 2)
        content = pickle.dumps(rw.Accumulator())
    with pytest.raises(rw.UnsupportedError, match="Upgrade rocwise"):
        pickle.loads(content)


@pytest.mark.parametrize(
    "content", [b"", b"case,ill\n1,0\n", b"[]", b"{}", b"\x80\x04\x95", b"\xff"]
)
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(rw.InputError, match="damaged, or is not a result"):
        rw.load(tmp_path / "file")
    with pytest.raises(rw.InputError, match="Cannot open"):
        rw.load(tmp_path / "absent")


def test_a_file_named_json_is_never_unpickled(tmp_path):
    class Toucher:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    (tmp_path / "cutoff.JSON").write_bytes(pickle.dumps(Toucher()))
    with pytest.raises(rw.InputError):
        rw.load(tmp_path / "cutoff.JSON")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "value",
    [
        {"$eval": ["1"]},
        {"$array": ["O", [1], {"$bytes": ["AAAAAAAAAAA="]}]},
        {"$message": ["{x.__class__}", {"x": 1}]},
        {"$message": ["{x:{x[0]}}", {"x": [1]}]},
    ],
)
def test_json_reaches_nothing_but_plain_values(tmp_path, record, value):
    record["state"]["criterion"] = value
    with pytest.raises(rw.InputError, match="damaged"):
        load_text(tmp_path, json.dumps(record))


@pytest.mark.parametrize("kind", KINDS)
def test_docstring_examples(kind):
    """pytest passes over a class whose ``__module__`` is the public one."""
    cls = getattr(rw, kind)
    names = vars(sys.modules[cls._state.__module__])
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(cls, module=False, globs=names):
        runner.run(example)
    assert runner.tries and not runner.failures
