"""What an analysis hands to ``test_contract.py``: the ``CASES`` in its test folder's cases.py."""

from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path

import numpy as np

import rocwise as rw

SAMPLES = Path(__file__).parent / "data" / "samples"


def cohort(n=150):
    """Simulate a table with a column for most kinds of study."""
    rng = np.random.default_rng(3)
    x1, x2 = rng.normal(size=(2, n))
    odds = np.exp(2 * x1 + x2 - 0.5)
    lived, lost = rng.exponential(10 / odds), rng.exponential(40, n)
    return {
        "y": rng.random(n) < odds / (1 + odds),
        "x1": x1,
        "x2": x2,
        "p_1": 1 / (1 + np.exp(-x1)),
        "p_2": odds / (1 + odds),
        "said": x1 > 0,
        "g": np.arange(n) % 3,
        "ward": np.arange(n) % 49,
        "set": np.where(np.arange(n) < 90, "train", "test"),
        "t": np.minimum(lived, lost),
        "dead": lived < lost,
        "stage": np.digitize(x1 + x2, [-0.5, 0.5]),
    }


ONE = {"truth": "y", "scores": "x1"}
BOTH = {"truth": "y", "scores": ["x1", "x2"]}


@dataclass(frozen=True, eq=False)
class Study:
    """A small call of `rw.analyze`.

    ``says`` is a phrase of its English report. ``adds`` and ``lacks`` are the keys of the sections
    in which it differs from a study of one marker. ``figures`` names those that it gets unasked,
    and ``cautions`` the codes of some that it must get.
    """

    options: dict
    says: str
    data: object = field(default_factory=cohort)
    adds: str = ""
    lacks: str = ""
    figures: str = "roc pr distribution"
    cautions: str = ""

    @cached_property
    def analysis(self):
        return rw.analyze(self.data, **{"replicates": 50} | self.options)


@dataclass(frozen=True)
class Command:
    """The words after ``rocwise`` for a command of the analysis's own, and a phrase of its text."""

    line: str
    says: str


def cases_of(folder):
    """Give the cases of a folder of the registry, by name; none if it has no cases.py."""
    path = Path(__file__).parent.joinpath(*folder.split("."), "cases.py")
    return import_module(f"tests.{folder}.cases").CASES if path.exists() else {}
