"""Cancelled work ends, and does not merely go on unseen."""

import threading

import pytest

from rocwise.app.work import cancellable
from rocwise.errors import InputError
from rocwise.study.settings import sides


def test_endless_work_ends_when_it_is_cancelled():
    cancelled, ended = threading.Event(), threading.Event()

    def endless():
        try:
            cancelled.set()
            while True:
                sides("a=b")
        finally:
            ended.set()

    with pytest.raises(InputError, match="Cancelled"):
        cancellable(endless, cancelled)
    assert ended.wait(120)


def test_results_and_errors_come_through():
    assert cancellable(lambda: 3, threading.Event()) == 3
    with pytest.raises(ZeroDivisionError):
        cancellable(lambda: 1 / 0, threading.Event())
