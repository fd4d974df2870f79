"""A figure is laid out once, and each format is as it would be alone."""

from contextlib import nullcontext
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import rocwise as rw
from rocwise.plot import export
from rocwise.plot.formats import PICTURES
from tests.contract import BOTH, ONE, cohort


def test_a_folder_lays_each_figure_out_once(monkeypatch):
    charts, lay_out = [], export.lay_out
    monkeypatch.setattr(export, "lay_out", lambda *a: charts.append(a[1]) or lay_out(*a))
    analysis = rw.analyze(cohort(), **ONE, replicates=50)
    analysis.files()
    assert len(charts) == len(analysis.figures)


@pytest.mark.parametrize("look", [{"lang": "zh"}, {"dpi": 100, "size": 85}])
def test_a_format_does_not_depend_on_those_written_before(look):
    first, second = (rw.analyze(cohort(), **ONE, replicates=50, **look) for _ in range(2))
    forwards = {format: first.to_bytes(format) for format in PICTURES}
    assert forwards == {format: second.to_bytes(format) for format in reversed(PICTURES)}


def test_long_names_give_way_in_a_narrow_figure():
    name = "Serum procalcitonin measured within six hours of admission to intensive care (ng/mL)"
    look = {"size": 85, "names": {"x1": name}, "figure": ["forest", "distribution", "panels"]}
    analysis = rw.analyze(cohort(), **BOTH, combine=True, replicates=50, **look)
    for figure in look["figure"]:
        picture = Image.open(BytesIO(analysis.to_bytes("png", figure=figure)))
        assert picture.width == pytest.approx(85 / 25.4 * 300, abs=1)


@pytest.mark.parametrize(("k", "shown", "offered"), [(15, 1, 1), (16, 0, 1), (37, 0, 0)])
def test_a_panel_for_each_of_many_classes_is_drawn_only_on_request(k, shown, offered):
    rng = np.random.default_rng(0)
    shares = dict(zip(map("c{}".format, range(k)), rng.dirichlet([1] * k, 400).T, strict=True))
    table = shares | {"y": np.resize(list(shares), 400)}
    analysis = rw.analyze(table, truth="y", scores="c*", calibration=True)
    assert ("calibration" in analysis.figures) == shown
    with nullcontext() if offered else pytest.raises(rw.UnsupportedError, match="not 37"):
        assert len(analysis.restyle(figure="calibration").figures["calibration"].chart.panels) == k
