"""What people guess from other libraries works."""

import builtins
import sys
from importlib.util import find_spec

import duckdb
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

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


@pytest.mark.skipif(find_spec("ipywidgets") is not None, reason="the warning is for its absence")
def test_a_notebook_without_ipywidgets_gets_no_warning(monkeypatch, recwarn):
    shell = type("ZMQInteractiveShell", (), {})
    monkeypatch.setattr(builtins, "get_ipython", shell, raising=False)
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    monkeypatch.setattr(progress, "PATIENCE", 0)
    with progress.progress("Resampling", 2) as advance:
        advance()
    assert not recwarn
