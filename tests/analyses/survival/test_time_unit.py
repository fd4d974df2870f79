import numpy as np
import pytest

import rocwise as rw
from rocwise.study.figures import figures
from tests.contract import cohort


def analyze(time="t", **options):
    data = cohort()
    data = {"dead": data["dead"], "x1": data["x1"], time: np.ceil(data["t"] * 4)}
    return rw.analyze(data, truth="dead", scores="x1", time=time, cutoff="none", **options)


def aucs(analysis):
    return [result.auc.value for result in analysis.results]


@pytest.mark.parametrize(
    "options",
    [
        {"time_unit": "months", "at": "1y,3y"},
        {"time_unit": "月", "at": "1年，3年"},
        {"time": "随访时间（月）", "at": ["1 year", "3 years"]},
        {"time_unit": "months", "at": "12m,3y"},
    ],
)
def test_horizons_with_a_unit_equal_those_converted_by_hand(options):
    assert aucs(analyze(**options)) == aucs(analyze(at=[12, 36]))


def test_a_year_has_365_and_a_quarter_days():
    assert aucs(analyze(time_unit="days", at="0.2y")) == aucs(analyze(at=73.05))


@pytest.mark.parametrize(("language", "says"), [("en", "3 years"), ("zh", "3 年")])
def test_no_text_names_a_bare_time(language, says):
    text = str(analyze(time_unit="months", at="1y,3y", lang=language, full=True))
    assert says in text
    assert not any(bare in text for bare in ("time 1", "time 3", "时点 1", "时点 3"))


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"time_unit": "months", "at": "1,3,5"}, "could mean months or years.*1y,3y,5y.*1m,3m,5m"),
        ({"at": "1y"}, "time_unit.*whether t is in days"),
        ({"time_unit": "cycles", "at": "1y"}, "whether t is in days"),
        ({"time_unit": "months", "at": "6,1y"}, "unit to every time"),
        ({"time_unit": "months", "at": "soon"}, "such as 6m or 5y"),
        ({"time_unit": "12", "at": "12"}, "takes a word"),
    ],
)
def test_an_ambiguous_horizon_is_refused(options, says):
    with pytest.raises(rw.InputError, match=says):
        analyze(**options)


def test_the_horizons_share_one_figure():
    analysis = analyze(time_unit="months", at="1y,3y,5y")
    (figure,) = figures(analysis.findings, ["horizons"])
    names = [str(series.name) for series in figure.chart.series if series.estimate is not None]
    assert names == ["1 year", "3 years", "5 years"]


def test_a_curve_words_its_horizon():
    curve = rw.time_roc("t", "dead", "x1", at=5, time_unit="year", data=cohort())
    assert "at 5 years" in repr(curve)
    assert curve.plot("time").get_xlabel() == "Time (years)"
