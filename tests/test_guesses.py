"""What people guess from other libraries works."""

import builtins
import sys
from importlib.util import find_spec

import duckdb
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from sklearn.metrics import f1_score, precision_recall_curve, roc_auc_score
from statsmodels.stats.multitest import multipletests

import rocwise as rw
from rocwise.ranking import progress

Y, SCORE = [0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6]


def test_curves_take_a_name_a_label_and_a_colour():
    ax = Figure().add_subplot()
    rw.roc(Y, SCORE, name="first").plot(ax=ax, color="red")
    rw.roc(Y, SCORE[::-1]).plot(ax=ax, label="second", color=(0, 0, 1))
    assert {"#ff0000", "#0000ff"} <= {to_hex(line.get_color()) for line in ax.lines}
    legend = " ".join(text.get_text() for text in ax.get_legend().get_texts())
    assert "first" in legend and "second" in legend


def test_rates_have_their_other_names():
    cutoff = rw.roc(Y, SCORE).cutoff(threshold=3)
    assert (cutoff.recall, cutoff.tpr, cutoff.tnr, cutoff.precision) == (1, 1, 2 / 3, 3 / 4)
    assert cutoff.rates["precision"] == cutoff.fixed.precision == 3 / 4
    assert rw.confusion(Y, [0, 0, 0, 0, 1, 1]).sensitivity() == 2 / 3


def test_points_and_figures_take_those_names_too():
    curve = rw.roc(Y, SCORE)
    table = curve.points("precision", "recall", "f1")[1:]
    precision, recall, _ = precision_recall_curve(Y, SCORE)
    assert table["precision"].to_list() == pytest.approx(precision[-2::-1])
    assert table["recall"].to_list() == pytest.approx(recall[-2::-1])
    assert table["f1"][3] == pytest.approx(f1_score(Y, [score >= 3 for score in SCORE]))
    ax = Figure().add_subplot()
    curve.plot("rates", rates=["precision", "recall"], ax=ax)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["PPV", "Sensitivity"]
    study = rw.analyze({"y": Y, "s": SCORE}, truth="y", scores="s", rates="precision,recall")
    own = rw.analyze({"y": Y, "s": SCORE}, truth="y", scores="s", rates="ppv,sensitivity")
    assert study.to_bytes("png", figure="rates") == own.to_bytes("png", figure="rates")


def test_a_duckdb_cursor_is_refused_by_name():
    cursor = duckdb.connect().execute("select i % 2 y, i s from range(9) t(i)")
    with pytest.raises(rw.InputError, match=r"DuckDB connection or cursor.*con\.sql"):
        rw.roc("y", "s", data=cursor)
    with pytest.raises(rw.InputError, match="DuckDB connection or cursor"):
        rw.analyze(cursor, truth="y", scores="s")


def test_a_notebook_shows_tables_with_the_users_text_escaped():
    html = rw.groups(Y, SCORE, ["<b>", "x", "<b>", "<b>", "x", "x"])._repr_html_()
    assert "<th>auc_low</th>" in html and "<td>&lt;b&gt;</td>" in html
    assert "<td>sensitivity</td>" in rw.roc(Y, SCORE).cutoff(threshold=3)._repr_html_()
    assert rw.roc(Y, SCORE)._repr_html_() is None


def test_several_comparisons_are_a_table_in_the_users_kind_of_frame():
    data = pd.DataFrame({"y": Y, "a": SCORE, "b": SCORE[::-1], "<c>": [1, 3, 2, 5, 4, 6]})
    tests = rw.compare_all([rw.roc("y", name, data=data) for name in data.columns[1:]], paired=True)
    table = tests.table()
    assert isinstance(table, pd.DataFrame)
    areas = {name: roc_auc_score(Y, data[name]) for name in data.columns[1:]}
    expected = [areas[a] - areas[b] for a, b in zip(table["first"], table["second"], strict=True)]
    assert list(table["difference"]) == pytest.approx(expected)
    assert list(table["p_adjusted"]) == pytest.approx(
        multipletests(table["p_value"], method="holm")[1]
    )
    assert "<td>&lt;c&gt;</td>" in tests._repr_html_()


def test_a_curve_says_how_many_clusters_it_has():
    assert "; 3 clusters" in repr(rw.roc(Y, SCORE, cluster=[1, 2, 1, 3, 2, 3]))
    assert "clusters" not in repr(rw.roc(Y, SCORE))


@pytest.mark.skipif(find_spec("ipywidgets") is not None, reason="the warning is for its absence")
def test_a_notebook_without_ipywidgets_gets_no_warning(monkeypatch, recwarn):
    shell = type("ZMQInteractiveShell", (), {})
    monkeypatch.setattr(builtins, "get_ipython", shell, raising=False)
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    monkeypatch.setattr(progress, "PATIENCE", 0)
    with progress.progress("Resampling", 2) as advance:
        advance()
    assert not recwarn
