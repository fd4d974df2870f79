"""Analyses that several tests read. Each is run once."""

from pathlib import Path

import numpy as np
import pytest

import rocwise as rw

SAMPLES = Path(__file__).parents[1] / "data" / "samples"


@pytest.fixture(scope="session")
def sepsis():
    scores = ["降钙素原", "C反应蛋白", "白蛋白"]
    path = SAMPLES / "sepsis.xlsx"
    return rw.analyze(
        path, truth="脓毒症", scores=scores, lower="白蛋白", lang="zh", replicates=200
    )


@pytest.fixture(scope="session")
def sepsis_files(sepsis):
    small = sepsis.restyle(dpi=50)
    return {format: small.to_bytes(format) for format in ("html", "docx", "xlsx", "json")}


@pytest.fixture(scope="session")
def hostile():
    """An analysis in which every name could be taken for code."""
    rng = np.random.default_rng(0)
    ill = np.arange(40) % 2
    names = ["</script><script>alert(1)</script>", "=1+1", "$x_1$ {n} \x1b[31m"]
    table = {name: rng.normal(ill).round(1) for name in names}
    table["<img src=x onerror=alert(2)>"] = np.where(ill, "@SUM(A1)", "<r>no</r>")
    return rw.analyze(
        table,
        truth="<img src=x onerror=alert(2)>",
        positive="@SUM(A1)",
        scores=names,
        title="</title><b>=2+2</b>",
        replicates=50,
        dpi=50,
        lang="en",
    )
