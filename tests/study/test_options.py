"""Options are checked, refused where they do not apply, and written back faithfully."""

import shlex

import numpy as np
import pytest

import rocwise as rw
from rocwise.cli.analyze import command
from rocwise.i18n import shell
from rocwise.registry import AnalyzeOptions
from rocwise.study import repeat
from rocwise.study.run import run

TABLE = {
    "y": np.arange(24) % 2,
    "grade": np.arange(24) % 3,
    "a": np.arange(24.0) % 7,
    "b": np.arange(24.0) % 5,
    "guess": np.arange(24) // 3 % 2,
}
EVERYTHING = AnalyzeOptions(
    truth="结果 (是/否)",
    scores=["p_*", "it's $HOME; `x`"],
    positive="-",
    levels=["-", "+", "++"],
    classes=["a,b", "c", "d"],
    where={"age": ">=65"},
    cutoff=["specificity=0.9", "-0.5"],
    partial_auc={"fpr": (0, 0.1)},
    at=[1, 2.5],
    combine=True,
    size=(170, 120),
    seed=7,
)


@pytest.mark.parametrize(
    ("options", "about"),
    [
        ({"truth": None}, "truth"),
        ({"truth": "z"}, "truth"),
        ({"scores": ()}, "scores"),
        ({"scores": "y"}, "scores"),
        ({"scores": np.zeros(3)}, "scores"),
        ({"lower": "b"}, "lower"),
        ({"levels": "low,high"}, "levels"),
        ({"classes": "0,1"}, "classes"),
        ({"where": "grade"}, "where"),
        ({"where": "grade=7"}, "where"),
        ({"count": ["b", "grade"]}, "count"),
        ({"split": "y"}, "train"),
        ({"train": "x"}, "train"),
        ({"at": 1}, "at"),
        ({"time": "b"}, "time"),
        ({"images": 3}, "images"),
        ({"cutoff": "best"}, "cutoff"),
        ({"cutoff": "b=2"}, "cutoff"),
        ({"cutoff": "specificity=90"}, "cutoff"),
        ({"cutoff": "mcc", "cost": 2}, "cost"),
        ({"cutoff": "none", "beta": 2}, "beta"),
        ({"cutoff": ["none", "mcc"]}, "cutoff"),
        ({"prevalence": 5}, "prevalence"),
        ({"partial_auc": "fpr=0.1"}, "partial_auc"),
        ({"partial_scale": "raw"}, "partial_scale"),
        ({"margin": 0.1}, "margin"),
        ({"scores": ["a", "b"], "margin": 0.1, "compare": "none"}, "margin"),
        ({"combine": True}, "combine"),
        ({"scores": ["a", "b"], "compare": "kappa"}, "compare"),
        ({"scores": ["a", "b"], "nri": True}, "nri"),
        ({"calibration": True}, "calibration"),
        ({"scores": (), "predicted": "guess", "cutoff": 0.5}, "cutoff"),
        ({"truth": "grade", "classes": "0,1,2", "hull": True}, "hull"),
        ({"total_positives": 30, "weight": "b"}, "weight"),
        ({"names": "c=C"}, "names"),
        ({"dpi": 5}, "dpi"),
        ({"score": "a"}, "score"),
        ({"seed": -1}, "seed"),
        ({"hull": "yes"}, "hull"),
    ],
    ids=str,
)
def test_a_refusal_names_the_option_at_fault(options, about):
    with pytest.raises(rw.InputError) as refusal:
        run(TABLE, AnalyzeOptions(**{"truth": "y", "scores": "a", "replicates": 20} | options))
    assert refusal.value.about == about


def test_checking_twice_changes_nothing():
    assert EVERYTHING.replace() == EVERYTHING


def test_the_command_to_repeat_parses_to_the_same_options(monkeypatch):
    monkeypatch.setattr(shell, "_WINDOWS", False)
    words = shlex.split(repeat.command_line("my table.xlsx", EVERYTHING))
    parsed = command().make_context("analyze", words[2:]).params
    assert parsed["file"] == "my table.xlsx"
    assert (
        AnalyzeOptions(**{name: parsed[name] for name in AnalyzeOptions.settings()}) == EVERYTHING
    )


def test_windows_gets_double_quotes(monkeypatch):
    monkeypatch.setattr(shell, "_WINDOWS", True)
    line = repeat.command_line(r"C:\my data\a.csv", AnalyzeOptions(truth="y", scores="p_*"))
    assert line == r'rocwise analyze "C:\my data\a.csv" --truth y --score "p_*"'


def test_the_output_is_named_for_both_of_windows_shells(monkeypatch):
    monkeypatch.setattr(shell, "_WINDOWS", True)
    lines = repeat.command_line("a.csv", AnalyzeOptions(scores="fit$prob"), "a.docx").splitlines()
    assert lines[1::2] == [
        'rocwise analyze a.csv --score "fit$prob" -o a.docx',
        "rocwise analyze a.csv --score 'fit$prob' -o a.docx",
    ]


def test_the_python_call_makes_the_same_options():
    call = repeat.python_call("a.csv", EVERYTHING).removeprefix("rw.")
    assert eval(call, {"analyze": lambda data, **given: AnalyzeOptions(**given)}) == EVERYTHING


def test_the_equal_error_rate_has_both_its_names():
    short = AnalyzeOptions(measure="eer", compare="eer")
    assert AnalyzeOptions(measure="equal_error_rate", compare="equal_error_rate") == short
