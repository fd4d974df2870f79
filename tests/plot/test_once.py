"""A figure is laid out once, and each format is as it would be alone."""

from io import BytesIO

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
    analysis = rw.analyze(cohort(), **BOTH, replicates=50, size=85, names={"x1": name}, by="g")
    assert "forest" in analysis.figures
    for figure in set(analysis.figures) - {"flow"}:
        picture = Image.open(BytesIO(analysis.to_bytes("png", figure=figure)))
        assert picture.width == pytest.approx(85 / 25.4 * 300, abs=1)
