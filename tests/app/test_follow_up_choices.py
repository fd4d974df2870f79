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
    client.open(table().with_columns(months=pl.col("years") * 12).write_csv())
    client.choose({"truth": "status"})
    client.choose({"design": "sides", "scores": "marker"})
    client.choose({"kind": "follow-up", "time": "months", "at": "1, 2", "cutoff": "none"})
    sides = {"side:0": "negative", "side:1": "positive", "side:2": "competing"}
    assert "Unit of the follow-up time" in str(client.analyse(sides))
    assert "could mean months or years" in str(client.analyse(sides | {"time_unit": "months"}))
    assert client.analyse(sides | {"time_unit": "months", "at": "1y, 2y"}) is None
