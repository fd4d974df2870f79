"""Opening the pickles of 0.1.0, which name private classes that have since moved or gone.

Each such class is read as a bare record, and the records become schema 1 of today's states.
Nothing else in the package knows the old names.
"""

import io
import math
import pickle
from typing import Any

import rocwise
from rocwise.errors import UnsupportedError
from rocwise.i18n import Listing, Message, Option
from rocwise.io.state import State
from rocwise.measures.cutoffs.state import POINTS, REPLICATES, SIZES
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.caution import Caution
from rocwise.results.comparison import Comparison
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.pr_estimate import PrEstimate
from rocwise.validation.binary import Reading

_OLD_PACKAGES = ("rocwise.api.", "rocwise.report.")
_UNCHANGED = {
    cls.__name__: cls for cls in (Message, Listing, Option, Caution, Estimate, Interval, PrEstimate)
}
# Dataclasses with slots and named tuples were pickled as their values alone, in this order.
_FIELDS = {
    "Evidence": "optima words table choices cautions ci frame_kind",
    "Stops": "tp fp observed following positives negatives",
    "Table": "cells products sizes",
    "Sizes": "n n_positive n_negative effective_positive effective_negative clusters",
    "Choices": "cells optimism limits sets coverage method",
    "Entries": "scores amounts",
    "Headcount": "n n_positive positives negatives positive_squares negative_squares",
    "Reading": "name positive negative words dropped cautions",
    "ArraySource": "rows lower",
}


def unpickle(content: bytes) -> Any:
    """Load a pickle of any release."""
    try:
        found = _Unpickler(io.BytesIO(content)).load()
    except _IsOld:
        found = _OldUnpickler(io.BytesIO(content)).load()
    return _upgraded(found)


class _IsOld(Exception):
    pass


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.startswith(_OLD_PACKAGES):
            raise _IsOld
        return super().find_class(module, name)


class _OldUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if not module.startswith("rocwise."):
            return super().find_class(module, name)
        return _UNCHANGED.get(name) or type(name, (_Record,), {"old_name": name})


class _Record:
    """An object of 0.1.0: its fields as attributes, and what it was made from as ``arguments``."""

    old_name: str
    arguments: tuple[Any, ...]

    def __new__(cls, *arguments: Any) -> "_Record":
        record = super().__new__(cls)
        record.arguments = arguments
        record._fill(arguments)
        return record

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, list):
            self._fill(state)
            return
        for part in state if isinstance(state, tuple) else [state]:  # a dict, then the slots
            vars(self).update(part or {})
        # These change in place, so that they are found even inside a user's own objects.
        if upgrade := {"Cutoff": _cutoff, "Accumulator": _accumulator}.get(self.old_name):
            self._become(self.old_name, upgrade(self))

    def _fill(self, values: Any) -> None:
        vars(self).update(zip(_FIELDS.get(self.old_name, "").split(), values, strict=False))

    def _become(self, kind: str, state: State) -> None:
        result: Any = self
        vars(result).clear()
        result.__class__ = getattr(rocwise, kind)
        result._restore(state)


def _upgraded(value: Any) -> Any:
    """Replace the records that are left, alone or in plain containers, or refuse them."""
    if type(value) in (list, tuple):
        return type(value)(map(_upgraded, value))
    if type(value) is dict:
        return {key: _upgraded(item) for key, item in value.items()}
    if isinstance(value, Comparison) and not hasattr(value, "difference_adjusted"):
        object.__setattr__(value, "difference_adjusted", None)
    if not isinstance(value, _Record):
        return value
    old: Any = value
    if old.old_name == "Curve" and old.source.old_name == "ArraySource":
        rows = _named(old.source.rows, ("truth", "score", "count", "weight", "cluster", "kept"))
        source = ArraySource(Rows(**rows), old.source.lower)
        return rocwise.Curve(source, Reading(*old.reading.arguments), old.frame_kind)
    raise UnsupportedError(
        "This pickle holds a {kind} of rocwise 0.1.0, which later releases cannot open. Make it "
        "again from its data, or open it with that release and keep its numbers.",
        kind=old.old_name,
    )


def _named(old: Any, names: tuple[str, ...], **added: Any) -> Any:
    return None if old is None else {name: (vars(old) | added)[name] for name in names}


def _cutoff(old: Any) -> State:
    evidence = old._evidence
    table = evidence.table._done[0]
    runs = [evidence.choices[mixed]._done[0] for mixed in sorted(evidence.choices, reverse=True)]
    return vars(old) | {
        "category": None,
        **_named(evidence, ("ci", "frame_kind", "words")),
        "cautions": evidence.cautions._done[0],
        "optima": _named(evidence.optima, POINTS),
        "table": vars(table) | {"sizes": _named(table.sizes, SIZES, most_df=math.inf)},
        "replicates": [
            _named(run, REPLICATES, loosest=None, limits=_named(run.limits, POINTS))
            for run in dict.fromkeys(runs)
        ],
    }


def _accumulator(old: Any) -> State:
    return _named(old, ("positive", "negative", "lower")) | {
        "labels": old._labels,
        "words": old._words,
        "totals": list(_named(old._headcount, tuple(_FIELDS["Headcount"].split())).values()),
        "parts": [_named(part, ("scores", "amounts")) for part in old._parts],
    }
