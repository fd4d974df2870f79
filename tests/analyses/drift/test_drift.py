import json
import pickle
from datetime import date, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.stats.multitest import multipletests

import rocwise as rw
from rocwise.charts.items import PlotItem
from rocwise.charts.kinds import chart_of

RNG = np.random.default_rng(0)
N = 6000
# Twelve weeks from a Monday, across a new year; the score fades in the last two.
SECONDS = RNG.integers(12 * 7 * 86400, size=N)
TIME, WEEK = np.datetime64("2024-12-02", "s") + SECONDS, SECONDS // (7 * 86400) + 1
Y = RNG.random(N) < 0.3
SCORE = RNG.normal(Y * np.where(WEEK > 10, 0.6, 1.6))
DAYS = TIME.astype("M8[D]").tolist()


def test_weeks_match_pandas_and_the_faded_ones_alert():
    found = rw.drift(Y, SCORE, TIME, until="2024-12-25")
    frame = pd.DataFrame({"y": Y, "s": SCORE})
    weeks = frame.groupby(pd.Series(TIME).dt.to_period("W"))
    table = found.table()
    assert table["period"].to_list() == [str(week.start_time.date()) for week, _ in weeks]
    assert table["auc"].to_list() == pytest.approx([roc_auc_score(w.y, w.s) for _, w in weeks])
    assert found.reference.value == pytest.approx(roc_auc_score(Y[WEEK <= 4], SCORE[WEEK <= 4]))
    assert [period.label for period in found.alerts] == ["2025-02-10", "2025-02-17"]
    peer = multipletests(table["p_value"][4:], method="holm")[1]
    assert table["p_adjusted"][4:].to_list() == pytest.approx(peer)
    assert rw.drift(Y, SCORE, TIME, tolerance=0.3).passed


SPELLINGS = {
    "polars": pl.Series(TIME.astype("M8[us]")),
    "zoned": pd.Series(TIME).dt.tz_localize("Asia/Shanghai"),
    "iso": TIME.astype(str),
    "dates": DAYS,
    "slashes": [f"{day.year}/{day.month}/{day.day}" for day in DAYS],
    "chinese": [f"{day.year}年{day.month}月{day.day}日" for day in DAYS],
    "compact": [int(f"{day:%Y%m%d}") for day in DAYS],
    "named": [f"{day:%b %d, %Y}" for day in DAYS],
    "day first": [f"{day:%d-%B-%Y} 09:30" for day in DAYS],
    "apache": [f"{day:%d/%b/%Y}:10:30:00 +0000" for day in DAYS],
    "ctime": [f"{day:%a %b %d} 10:30:00 {day.year}" for day in DAYS],
    "unix seconds": TIME.astype(np.int64),
    "unix milliseconds": TIME.astype("M8[ms]").astype(np.int64),
    "unix text": TIME.astype(np.int64).astype(str),
    "compact time": [int(f"{time:%Y%m%d%H%M%S}") for time in TIME.tolist()],
    "iso basic": [f"{time:%Y%m%dT%H%M%SZ}" for time in TIME.tolist()],
    "year of two digits first": [int(f"{day - timedelta(day.weekday()):%y%m%d}") for day in DAYS],
    "labels": [f"W{week}" for week in WEEK],
}


@pytest.mark.parametrize("period", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_of_the_weeks_gives_the_same(period):
    expected = rw.drift(Y, SCORE, WEEK).table().drop("period")
    assert rw.drift(Y, SCORE, period).table().drop("period").equals(expected)


def test_the_reference_may_be_periods_dates_or_a_curve():
    expected = rw.drift(Y, SCORE, WEEK, until=2).table()["p_value"][2:]
    later = WEEK > 2
    curve = rw.roc(Y[~later], SCORE[~later])
    for found in (
        rw.drift(Y, SCORE, WEEK, reference=[1, 2]),
        rw.drift(Y, SCORE, TIME, reference=[date(2024, 12, 4), "2024-12-15"]),
        rw.drift(Y[later], SCORE[later], WEEK[later], reference=curve),
    ):
        assert found.table()["p_value"].drop_nulls().to_list() == expected.to_list()
    months = rw.drift(Y, SCORE, TIME, every="month").periods
    assert [period.label for period in months] == ["2024-12", "2025-01", "2025-02"]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_a_file_gives_the_same(ending, tmp_path):
    frame = pl.DataFrame({"y": Y, "s": SCORE.round(6), "when": TIME.astype("M8[ms]")})
    path = tmp_path / f"log.{ending}"
    getattr(frame, f"write_{ending.replace('xlsx', 'excel')}")(path)
    expected = rw.drift("y", "s", "when", data=frame).to_dict()
    assert rw.drift("y", "s", "when", data=path).to_dict() == expected
    analysis = rw.analyze(path, truth="y", scores="s", period="when", cutoff="none")
    assert analysis.results[0].drift.to_dict() == expected


def test_a_week_without_positives_is_named_and_not_tested():
    found = rw.drift(Y & (WEEK != 5), SCORE, WEEK)
    assert (found.periods[4].estimate, found.n_tested) == (None, 10)
    assert [caution.code for caution in found.cautions] == ["untested-periods"]


@pytest.mark.parametrize("form", ["%b %Y", "%Y-%B"])
def test_named_months_are_in_order_of_time_whatever_the_rows(form):
    rows = np.argsort(TIME)[::-1]
    found = rw.drift(Y[rows], SCORE[rows], [format(DAYS[row], form) for row in rows])
    assert [period.label for period in found.periods] == ["2024-12", "2025-01", "2025-02"]
    assert [period.label for period in found.alerts] == ["2025-02"]


def test_labels_without_an_order_need_their_reference_named():
    phase, rows = np.where(WEEK > 10, "after", "before"), np.argsort(TIME)
    for until in (None, "before"):
        with pytest.raises(rw.InputError, match="do not tell their order"):
            rw.drift(Y, SCORE, phase, until=until)
    for found in (
        rw.drift(Y, SCORE, phase, reference="before"),
        rw.drift(Y[rows], SCORE[rows], phase[rows], until="before"),
    ):
        assert [period.label for period in found.alerts] == ["after"]


@pytest.mark.parametrize("form", ["{week}", "W{week}", "{month}"])
def test_numbers_that_run_across_a_new_year_are_refused(form):
    labels = [form.format(week=day.isocalendar().week, month=day.month) for day in DAYS]
    with pytest.raises(rw.InputError, match="across a new year"):
        rw.drift(Y, SCORE, labels)


@pytest.mark.parametrize(
    "names",
    [
        *(["Q3", "Q4", "Q1"], ["Nov", "Dec", "Jan"], ["Oct", "Nov", "Feb"], ["W49", "W50", "W2"]),
        *([50, 51, 1], [360, 361, 3], ["11月", "12月", "2月"], ["第50周", "第51周", "第3周"]),
    ],
)
def test_periods_across_a_new_year_are_refused_even_with_some_missing(names):
    with pytest.raises(rw.InputError, match="across a new year"):
        rw.drift(Y, SCORE, np.array(names)[(WEEK - 1) // 4])


def test_a_whole_year_that_starts_in_july_is_refused():
    rows = np.argsort(TIME)
    with pytest.raises(rw.InputError, match="across a new year"):
        rw.drift(Y[rows], SCORE[rows], (WEEK[rows] + 5) % 12 + 1)


THIRD = np.digitize(WEEK, [6, 11])  # the score fades in the last


def test_an_order_is_read_from_month_names_or_an_ordered_category():
    stages = ["pilot", "launch", "after"]
    for period, names in (
        (np.array(["Feb", "March", "Apr"])[THIRD], ["Feb", "March", "Apr"]),
        (pd.Categorical.from_codes(THIRD, stages, ordered=True), stages),
        (pl.Series(np.array(stages)[THIRD], dtype=pl.Enum(stages)), stages),
    ):
        found = rw.drift(Y, SCORE, period)
        assert [each.label for each in found.periods] == names
        assert [each.label for each in found.alerts] == names[2:]


@pytest.mark.parametrize(
    "names", [["T-3", "T-2", "T-1"], ["Q4 FY24", "Q1 FY25", "Q2 FY25"], ["3 ago", "2 ago", "1 ago"]]
)
def test_numbers_that_may_not_count_up_are_not_sorted(names):
    with pytest.raises(rw.InputError, match="do not tell their order"):
        rw.drift(Y, SCORE, np.array(names)[THIRD])


@pytest.mark.parametrize(
    "names",
    [
        *(["v1", "v2", "v12"], ["day 1", "day 2", "day 52"], ["week-1", "week-2", "week-10"]),
        *([112024, 122024, 12025], ["W1", "W2", "W5"], ["batch_1", "batch_2", "batch_12"]),
        *([0, 6, 12], [1, 5, 10], [100, 200, 1000], [2411, 2412, 2501], [202411, 202412, 20251]),
        *(["Nov-24", "Dec-24", "Jan-25"], [2024.1, 2024.2, 2024.3], [2024.09, 2024.1, 2024.11]),
    ],
)
def test_numbers_that_count_up_are_sorted(names):
    found = rw.drift(Y, SCORE, np.array(names)[THIRD])
    assert [each.label for each in found.periods] == names


@pytest.mark.parametrize(
    "names",
    [
        *([12232024, 12302024, 1062025], [23122024, 30122024, 6012025], [231224, 301224, 130125]),
        *([1124, 1224, 125], ["1124", "1224", "0125"], [2024.8, 2024.9, 2024.10]),
        [2024.9, 2024.11, 2024.12],
    ],
)
def test_dates_that_would_sort_wrongly_as_numbers_are_refused(names):
    with pytest.raises(rw.InputError, match="not that of the numbers"):
        rw.drift(Y, SCORE, np.array(names)[THIRD])


@pytest.mark.parametrize(
    "names", [["24-Dec-23", "24-Dec-30", "25-Jan-06"], ["Dec-24", "Dec-31", "Jan-07"]]
)
def test_days_are_not_taken_for_years(names):
    with pytest.raises(rw.InputError, match=r"year first|do not tell their order"):
        rw.drift(Y, SCORE, np.array(names)[THIRD])


def test_numbers_may_stand_for_days():
    expected, seconds = rw.drift(Y, SCORE, TIME, until="2024-12-25").to_dict(), TIME.astype(int)
    assert rw.drift(Y, SCORE, seconds, until=1735095845).to_dict() == expected
    serial = seconds / 86400 + 25569  # as Excel counts 1 January 1970
    assert rw.drift(Y, SCORE, serial, every="week", until="2024-12-25").to_dict() == expected


@pytest.mark.parametrize("kind", [float, int])
def test_numbers_that_may_be_excel_days_are_not_taken_for_periods(kind):
    serial = (TIME.astype(int) / 86400 + 25569).astype(kind)
    with pytest.raises(rw.InputError, match=r"as Excel numbers them.*every='week'"):
        rw.drift(Y, SCORE, serial)
    rows = {"y": Y, "s": SCORE, "step": np.array([40_000, 45_000, 50_000], kind)[THIRD]}
    assert [each.label for each in rw.drift("y", "s", "step", data=rows).alerts] == [50_000]


def test_the_ends_of_months_are_months():
    found = rw.drift(Y, SCORE, np.array(["2023-12-31", "2024-01-31", "2024-02-29"])[THIRD])
    assert [each.label for each in found.periods] == ["2023-12", "2024-01", "2024-02"]


def test_epochs_do_not_run_across_a_year():
    rows = {"y": Y, "s": SCORE, "epoch": np.array([1, 2, 10])[THIRD]}
    assert [each.label for each in rw.drift("y", "s", "epoch", data=rows).alerts] == [10]


def test_months_are_gathered_into_quarters():
    found = rw.drift(Y, SCORE, [f"{day:%Y-%m}" for day in DAYS], every="quarter", until="2024-12")
    assert found.to_dict() == rw.drift(Y, SCORE, TIME, every="quarter").to_dict()


def test_a_week_without_rows_keeps_its_place_on_the_axis():
    rows = WEEK != 3
    found = rw.drift(Y[rows], SCORE[rows], TIME[rows])
    _reference, *series = chart_of([PlotItem(found, "")], "time").series
    assert sorted(x for each in series for x in each.x) == [0, 1, *range(3, 12)]


@pytest.mark.parametrize("lacking", ["y", "s"])
@pytest.mark.parametrize("missing", ["drop", "each"])
def test_a_period_whose_rows_all_lack_a_value_is_untested_and_fails_the_gate(lacking, missing):
    rows = {"y": Y.astype(float), "s": SCORE.copy(), "week": WEEK}
    rows = {name: column[WEEK <= 6] for name, column in rows.items()}
    rows[lacking][rows["week"] == 6] = np.nan
    found = rw.drift("y", "s", "week", data=rows, missing="drop")
    assert (found.periods[-1].label, found.periods[-1].n, found.n_tested) == (6, 0, 4)
    assert not found.alerts and not found.passed
    assert "untested-periods" in [caution.code for caution in found.cautions]
    how = {"truth": "y", "scores": "s", "period": "week", "require": "drift.latest.alert=0"}
    study = rw.analyze(rows, missing=missing, **how)
    assert not study.passed and study.results[0].drift.to_dict() == found.to_dict()
    assert pickle.loads(pickle.dumps(study)).passed is False


def test_a_set_lists_its_own_periods_only():
    rows = {"y": Y, "s": np.where(np.isin(WEEK, [2, 12]), np.nan, SCORE), "week": WEEK}
    rows["set"] = np.where(WEEK <= 8, "train", "test")
    study = rw.analyze(rows, truth="y", scores="s", period="week", split="set", cutoff="none")
    assert [each.label for each in study.results[0].drift.periods] == [9, 10, 11, 12]


def test_rows_may_come_in_the_order_of_their_labels_as_text():
    rows = np.argsort(WEEK.astype(str))
    found = rw.drift(Y[rows], SCORE[rows], WEEK[rows], until=4)
    assert [each.label for each in found.alerts] == [11, 12]


def test_excels_dates_are_read():
    found = rw.drift(Y, SCORE, [format(day, "%d-%b-%y") for day in DAYS], until="2024-12-25")
    assert [each.label for each in found.alerts] == ["2025-02-10", "2025-02-17"]


def test_there_is_no_latest_period_in_an_unknown_order():
    found = rw.drift(Y, SCORE, np.array(["pilot", "launch", "after"])[THIRD], reference="pilot")
    flat = rw.flat_metrics(found)
    assert flat["alerts"] == 1 and "latest.alert" not in flat


def test_a_month_does_not_stand_for_one_of_its_weeks():
    with pytest.raises(rw.InputError, match="Dec 2024"):
        rw.drift(Y, SCORE, TIME, until="Dec 2024")


def test_pandas_periods_are_saved_as_text():
    found = rw.drift(Y, SCORE, pd.Series(TIME).dt.to_period("M"))
    saved = json.loads(json.dumps(found.to_dict()))
    assert [each["label"] for each in saved["periods"]] == ["2024-12", "2025-01", "2025-02"]


def test_the_false_positive_rate_needs_no_positives():
    """The labels of the last week have not come yet, and its scores have risen."""
    score, truth = SCORE + (WEEK == 12), Y & (WEEK < 12)
    found = rw.drift(truth, score, WEEK, metric="fpr", threshold=1)
    assert found.periods[-1].estimate.value == pytest.approx((score[WEEK == 12] >= 1).mean())
    assert [period.label for period in found.alerts] == [12]


def test_scores_are_drawn_on_one_scale_with_untested_periods_marked():
    truth = Y & (WEEK != 5)
    both = [rw.drift(truth, score, WEEK) for score in (SCORE, SCORE + 3 * truth)]
    first, second = chart_of([PlotItem(each, "") for each in both], "time").panels
    assert first.y.limits == second.y.limits
    assert [(at, str(text)) for at, text in first.rules] == [(4, "Not tested (vertical)")]


def test_a_gate_on_the_latest_period_fails_if_that_was_not_tested():
    rng = np.random.default_rng(0)
    truth, week = np.tile(rng.random(100) < 0.4, 3), np.repeat([1, 2, 3], 100)
    rows = {"y": truth, "s": np.tile(rng.normal(truth[:100]), 3), "week": week}
    how = {"truth": "y", "scores": "s", "period": "week", "require": "drift.latest.alert=0"}
    assert rw.analyze(rows, **how).passed
    assert not rw.analyze(rows | {"y": truth & (week < 3)}, **how).passed
    with pytest.raises(rw.InputError, match="'non-inferior' needs two or more"):
        rw.analyze(rows, **how | {"require": "non-inferior"})


def test_bad_input_is_refused():
    with pytest.raises(rw.InputError, match="year first"):
        rw.drift(Y, SCORE, [f"{day:%d/%m/%Y}" for day in DAYS])
    with pytest.raises(rw.InputError, match="year first"):
        rw.drift(Y, SCORE, WEEK, every="week")
    with pytest.raises(rw.InputError, match="at most 2,000"):
        rw.drift(Y, SCORE, SECONDS)
    with pytest.raises(rw.UndefinedError, match="shorter ones"):
        rw.drift(Y[WEEK == 1], SCORE[WEEK == 1], TIME[WEEK == 1])
    with pytest.raises(rw.InputError, match="none of the periods"):
        rw.drift(Y, SCORE, WEEK, reference=40)
    for until in ("2020-01-01", "2030-01-01"):
        with pytest.raises(rw.UndefinedError, match=r"No period .* run from 20"):
            rw.drift(Y, SCORE, TIME, until=until)
    with pytest.raises(rw.InputError, match="missing"):
        rw.drift(Y, SCORE, np.where(WEEK == 3, np.datetime64("NaT"), TIME))
