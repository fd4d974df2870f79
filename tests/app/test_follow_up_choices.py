"""On the page, each of several outcome values is the event, censoring or a competing event."""

import polars as pl

from tests.analyses.survival.test_follow_up import table


def test_with_follow_up_a_third_value_is_asked_about_afresh(client):
    client.open(table().write_csv())
    client.choose({"truth": "status"})
    sides = {"side:0": "negative", "side:1": "positive", "side:2": "negative"}
    client.choose({"design": "sides", "scores": "marker"} | sides)
    client.choose(
        {"kind": "follow-up", "time": "years", "time_unit": "years", "at": "1", "cutoff": "none"}
    )
    assert "Competing event" in client.texts(".side label")
    assert "competing event" in str(client.analyse())
    assert client.analyse(sides | {"side:2": "competing"}) is None
    assert "competing=[2]" in client.texts("#python")[0]


def test_bare_horizons_beside_months_do_not_pass_as_years(client):
    client.open(
        table().with_columns(months=pl.col("years") * 12, t=pl.col("years") * 12).write_csv()
    )
    client.choose({"truth": "status"})
    client.choose({"design": "sides", "scores": "marker"})
    client.choose({"kind": "follow-up", "time": "t", "at": "1, 2", "cutoff": "none"})
    sides = {"side:0": "negative", "side:1": "positive", "side:2": "competing"}
    assert "Unit of the follow-up time" in str(client.analyse(sides))
    assert "could mean months or years" in str(client.analyse(sides | {"time_unit": "months"}))
    assert client.analyse(sides | {"time_unit": "months", "at": "1y, 2y"}) is None


def test_the_unit_follows_the_heading_of_the_chosen_column(client):
    client.open(table().with_columns(**{"随访时间（月）": pl.col("years") * 12}).write_csv())
    client.choose({"kind": "follow-up", "truth": "status"})
    for changes, unit in [
        ({"time": "随访时间（月）"}, "months"),
        ({"time": "years"}, "years"),
        ({"time_unit": "days"}, "days"),
    ]:
        client.choose(changes)
        assert client.form["time_unit"] == [unit]
