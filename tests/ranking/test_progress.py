"""Steps reach whoever watches them, and a watcher can cancel."""

import io
import sys
import time

import pytest

import rocwise as rw
from rocwise.ranking import progress as module
from rocwise.ranking.progress import Cancelled, Watch, each_with_progress, progress
from tests.contract import BOTH, cohort


class Screen(io.StringIO):
    def isatty(self):
        return True


class Diary(Watch):
    """Keeps every step that it was told of."""

    def __init__(self):
        self.seen = []
        super().__init__()

    def __setattr__(self, name, value):
        if name == "steps":
            self.seen += value[-1:]
        super().__setattr__(name, value)


def test_steps_nest_and_count_the_parts_of_every_thread():
    watch = Diary()
    with watch.following(), progress("outer"):
        seen = each_with_progress(lambda _: [s.label for s in watch.steps], range(500), "inner")
    assert seen == [["outer", "inner"]] * 500
    assert "inner 500/500" in map(str, watch.seen)
    assert watch.steps == ()


def test_cancelling_stops_the_work_at_its_next_part():
    watch, done = Watch(), []
    with pytest.raises(Cancelled), watch.following(), progress("counting", 9) as advance:
        for part in range(9):
            done.append(part)
            if part == 2:
                watch.cancelled.set()
            advance()
    assert done == [0, 1, 2] and watch.steps == ()


def test_a_study_names_its_steps_in_its_language():
    watch = Diary()
    with watch.following():
        rw.analyze(cohort(), **BOTH, lang="zh").to_bytes("xlsx")
    assert {"正在读取表格", "正在计算各指标 2/2", "正在生成报告"} <= set(map(str, watch.seen))


@pytest.mark.parametrize("stream", [Screen, io.StringIO])
def test_only_a_terminal_is_shown_a_step_that_has_no_parts(monkeypatch, capsys, stream):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(module, "PATIENCE", 0)
    monkeypatch.setattr(sys, "stderr", errors := stream())
    limit = time.monotonic() + (20 if errors.isatty() else 0.1)
    with progress("[bold]waiting"):
        while "waiting" not in errors.getvalue() and time.monotonic() < limit:
            time.sleep(0.01)
    assert "[bold]waiting" in errors.getvalue() if errors.isatty() else not errors.getvalue()
    assert not capsys.readouterr().out


def test_a_short_step_shows_nothing(monkeypatch):
    monkeypatch.setattr(module, "PATIENCE", 60)
    monkeypatch.setattr(sys, "stderr", errors := Screen())
    with progress("brief", 2) as advance:
        advance()
    assert not errors.getvalue()
