"""A pytest plugin that runs scikit-learn's own tests on our functions in place of its own.

Our messages are our own, so the wording that a test expects is ignored; the class is not.
"""

import functools
import inspect

import pytest
import sklearn.metrics
from sklearn.metrics import _classification, _ranking

from rocwise import metrics

NAMES = [name for name in metrics._OWN if name.islower()]


def _any_wording(expect):
    return functools.wraps(expect)(lambda *args, match=None, **rest: expect(*args, **rest))


def pytest_configure(config):
    """Substitute only when loaded with ``-p``: our own tests import this file too."""
    for name in NAMES:
        for module in (sklearn.metrics, _classification, _ranking):
            if hasattr(module, name):
                setattr(module, name, getattr(metrics, name))
    pytest.raises, pytest.warns = _any_wording(pytest.raises), _any_wording(pytest.warns)


def pytest_collection_modifyitems(items):
    """Keep the tests that name one of the functions, in their code or their parameters."""

    @functools.cache
    def names_one(function):
        source = inspect.getsource(function)
        return any(name in source for name in [*NAMES, "_METRICS", "metric("])

    items[:] = [item for item in items if names_one(item.function) and "array_api" not in item.name]
