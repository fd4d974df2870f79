"""Expected values from other packages, and the traps on which other tools have gone wrong.

Cases on our simulated data are in ``data/reference``. Those on third-party data are read from
the folder that ``ROCWISE_REFERENCE`` names, and are skipped when it is unset.
"""

import json
import os
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import rocwise as rw

DATA = Path(__file__).parent / "data"
SAMPLES = DATA / "samples"
THIRD_PARTY = os.environ.get("ROCWISE_REFERENCE")
FOLDER = Path(THIRD_PARTY) if THIRD_PARTY else DATA / "reference"
TRAPS = {trap["id"]: trap for trap in json.loads((DATA / "traps.json").read_text("utf-8"))}

needs_third_party = pytest.mark.skipif(not THIRD_PARTY, reason="ROCWISE_REFERENCE is unset")


def cases(topic, *quantities, where=lambda case: True):
    """Parametrize a test's ``case`` over a topic, or over some quantities of it."""
    path = FOLDER / "cases" / f"{topic}.json"
    found = json.loads(path.read_text("utf-8")) if THIRD_PARTY or path.exists() else []
    chosen = [
        pytest.param(case, id=case["id"])
        for case in found
        if (not quantities or case["given"]["quantity"] in quantities) and where(case)
    ]
    assert chosen or not THIRD_PARTY, f"no cases for {topic} {quantities}"
    return pytest.mark.parametrize("case", chosen or [pytest.param(None, marks=needs_third_party)])


@cache
def table(name):
    return pl.read_csv(FOLDER / "data" / name, infer_schema_length=None)


def rows(case, suffix=""):
    """Give the rows of a case's first curve, or with ``suffix="2"`` of its second."""
    given, frame = case["given"], table(case["data"])
    wanted = given.get("rows" + suffix, given.get("rows"))
    return frame.filter(**wanted) if wanted else frame


def curve(case, suffix=""):
    """Build a case's first curve, or with ``suffix="2"`` its second."""
    given, data = case["given"], rows(case, suffix)
    positive = given.get("positive")
    others = [] if positive is None else set(data[given["truth"]]) - {positive}
    return rw.roc(
        given.get("truth") or given["soft_truth"],
        given["score" + suffix],
        data=data,
        positive=positive,
        negative=list(others) if len(others) > 1 else None,
        soft="soft_truth" in given,
        lower=given["direction" + suffix] == "lower",
        missing=given.get("missing", "raise"),
        **{name: given[name] for name in ("count", "weight", "cluster") if name in given},
    )


def check(case, **got):
    """Assert that ``got`` holds every expected value of the case, within its tolerance."""
    _match(got, case["expect"], case["tolerance"], case["id"])


def _match(got, want, tolerance, place):
    if isinstance(want, dict):
        for key, value in want.items():
            _match(got[key], value, tolerance, f"{place}.{key}")
        return
    got, want = np.asarray(got, dtype=float), np.asarray(want, dtype=float)
    assert got.shape == want.shape, place
    np.testing.assert_allclose(got, want, tolerance["rel"], tolerance["abs"], err_msg=place)
