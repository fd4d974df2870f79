"""Competing risks, censoring weights and survival probabilities in a whole study."""

import polars as pl
import pytest

import rocwise as rw
from tests import reference
from tests.analyses.survival.test_censoring import cohort

TIMED = {"truth": "status", "time": "years", "at": 1, "lang": "en"}


def table(*design, **more):
    time, status, marker, _ = cohort(*design, **more)
    columns = {"years": time, "status": status, "marker": marker, "grade": (marker * 0.8).round()}
    return pl.DataFrame(columns)


def text(analysis, folder):
    analysis.save(folder / "report.html")
    return (folder / "report.html").read_text("utf-8")


@pytest.mark.parametrize("controls", ["all", "event-free"])
def test_competing_events_reach_the_curve_and_the_report(controls, tmp_path):
    data, options = table(), {"competing": 2, "controls": controls}
    found = rw.analyze(data, scores="marker", cutoff=0, **options, **TIMED)
    curve = rw.time_roc("years", "status", "marker", at=1, data=data, **options)
    result = found.to_dict()["results"][0]
    assert result["auc"]["value"] == curve.auc().value
    assert result["follow_up"]["risk"] == curve.risk
    page = text(found, tmp_path)
    assert "Cumulative incidence" in page
    assert "was treated as a competing event" in page
    assert ("counted as controls" in page) == (controls == "all")


def test_a_subgroup_may_lack_a_code():
    data = table().with_columns(site=(pl.col("status") == 2) | (pl.int_range(200) % 2 == 0))
    found = rw.analyze(data, scores="marker", competing=2, by="site", cutoff="none", **TIMED)
    counts = [result["follow_up"]["n_competing"] for result in found.to_dict()["results"]]
    assert sorted(counts) == [0, counts[0], counts[0]]


def test_a_third_code_stops_the_study():
    with pytest.raises(rw.InputError, match=r"competing=2.*positive=.*negative="):
        rw.analyze(table(), scores="marker", positive=1, **TIMED)


def test_the_scores_share_their_weights_and_the_methods_name_them(tmp_path):
    data = table(600, -1, competing=0)
    found = rw.analyze(data, scores=["marker", "grade"], cutoff="none", **TIMED)
    record = found.to_dict()
    first, second = (result["auc"]["value"] for result in record["results"])
    assert record["comparisons"][0]["difference"]["value"] == pytest.approx(first - second)
    assert "normal scores of marker and grade" in text(found, tmp_path)
    forced = rw.analyze(data, scores="marker", censoring="kaplan-meier", cutoff="none", **TIMED)
    assert forced.to_dict()["results"][0]["follow_up"]["censoring"] == "kaplan-meier"


def test_a_probability_of_survival_is_calibrated_as_one_minus_it():
    path = reference.DATA / "faults" / "survival_probability.csv"
    options = {"truth": "e", "calibration": True, "decision": True, "cutoff": "none"}
    survival, risk = (
        rw.analyze(path, time="t", at=24, **options, **score).to_dict()["results"][0]
        for score in ({"scores": "surv", "lower": "surv"}, {"scores": "risk"})
    )
    for key in ("slope", "intercept", "brier"):
        found, expected = (each["calibration"][key]["value"] for each in (survival, risk))
        assert found == pytest.approx(expected)
    assert survival["net_benefit"]["prevalence"] == risk["net_benefit"]["prevalence"]
    with pytest.raises(rw.InputError, match="use 1 minus it"):
        rw.analyze(path, scores="surv", lower="surv", **options)
