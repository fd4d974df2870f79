"""Opening the pickles of 0.1.0, which name private classes that have since moved or gone.

Each such class is read as a bare record, and the records become schema 1 of today's states.
Nothing else in the package knows the old names.
"""

import io
import math
import os
import pathlib
import pickle
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any

import numpy as np

import rocwise
from rocwise.errors import UnsupportedError
from rocwise.i18n import Listing, Message, Option
from rocwise.io.state import State
from rocwise.measures.cutoffs.state import POINTS, REPLICATES, SIZES
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Array, Ints
from rocwise.results.caution import Caution
from rocwise.results.comparison import Comparison
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.pr_estimate import PrEstimate
from rocwise.validation.binary import Reading
from rocwise.validation.spelling import label_key, label_order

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
    "LargeSource": "dataset",
    "Group": "split by at training",
    "RowCounts": "read used classes filtered dropped dropped_rows dropped_by_class left_out",
    "LeftOut": "column n by_class rows",
    "ClassReading": "name kind columns dropped cautions words",
    "RowDivision": "pooled name labels rows codes",
}

# Columns by their role, or by ``("score", name)``. A masked value is missing or unknown.
Columns = dict[Any, np.ma.MaskedArray]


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
        if (module, name) == ("rocwise.results.comparison", "Comparisons"):
            return rocwise.Comparisons
        return super().find_class(module, name)


class _OldUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("pathlib") and name != type(pathlib.Path()).__name__:
            return getattr(pathlib, name if "Pure" in name else f"Pure{name}")  # another system's
        if name == "Analysis" and module.startswith("rocwise."):
            return _analysis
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
    if isinstance(value, rocwise.Comparisons) and not hasattr(value, "frame_kind"):
        return rocwise.Comparisons(value.omnibus, _upgraded(value.pairs))
    if isinstance(value, Comparison):
        for name, default in {"difference_adjusted": None, "is_reversed": False}.items():
            object.__setattr__(value, name, getattr(value, name, default))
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


def _named(old: Any, names: tuple[str, ...] = (), **changed: Any) -> Any:
    if old is None:
        return None
    return {name: (vars(old) | changed)[name] for name in names or _FIELDS[old.old_name].split()}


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
        "totals": list(_named(old._headcount).values()),
        "parts": [_named(part) for part in old._parts],
    }


def _analysis(findings: Any) -> Any:
    """Recover the input of a study from its results, under the defaults that it then had."""
    options = {k: v for k, v in vars(findings.options).items() if v not in (None, ())}
    if not any("auc" in each.measures for each in findings.results if each.kind != "labels"):
        del options["ci"]  # it was "logit", which is no longer the default, nor used here
    if findings.design == "survival":
        options["censoring"] = "kaplan-meier"
    paths = [str(path) for path in findings.origin.paths]
    state = {"options": options, "origin": vars(findings.origin) | {"paths": paths}}
    source = _sources(findings.results[0].subject)[0]
    if source.old_name == "LargeSource":
        state["data"] = _large_data(source.dataset, findings.origin)
    else:
        state["cohort"] = _cohort(findings)
        state["rows"] = _named(findings.rows, left_out=list(map(_named, findings.rows.left_out)))
        for role in findings.columns.keys() - {"truth", *state["cohort"]["roles"]}:
            del options[role]  # folds or subgroups that had no result
    analysis = object.__new__(rocwise.Analysis)
    analysis._restore(state)
    return analysis


def _large_data(dataset: Any, origin: Any) -> Any:
    """Give the lazy frame, or the file, folder or pattern."""
    if not origin.paths:
        return dataset.scan.args[0].parts[0].frame
    if len(origin.paths) == 1:
        return str(origin.paths[0])
    folder = pathlib.Path(os.path.commonpath(origin.paths))
    return str(folder if folder.name == origin.name else folder / origin.name)


def _sources(subject: Any) -> list[Any]:
    """Give the source of each score of a result, or a table of predicted classes itself."""
    subject = getattr(subject, "ranking", subject)
    return list(getattr(subject, "_sources", [getattr(subject, "source", subject)]))


def _cohort(findings: Any) -> State:
    results = [each for each in findings.results if each.kind != "combination"]
    levels: dict[str, list[Any]] = defaultdict(list)  # the values of each categorical column
    classes = findings.classes
    in_order = sorted(classes, key=lambda value: label_order(label_key(value)))
    levels["truth"] = list(classes) if findings.design == "multiclass" else in_order
    table = _all_rows(findings, results, levels)
    if "cluster" in table:
        levels["cluster"] = list(range(table["cluster"].max() + 1))

    def column(key: Any, name: str, words: Any = None, cautions: Any = ()) -> State:
        values = table[key]
        if levels.get(key):
            return {"name": name, "codes": values.filled(-1), "values": tuple(levels[key])}
        missing = values.mask if np.ma.is_masked(values) else None
        numbers = {"name": name, "values": values.filled(0), "missing": missing}
        return numbers | {"words": words or {}, "cautions": cautions}

    predictors: dict[Any, State] = {}
    noticed = [each for each in findings.general if each.code == "repeated-subjects"]
    for result in results:
        if result.subject is None or result.columns in predictors:
            continue
        reading = getattr(result.subject, "ranking", result.subject).reading
        cautions = tuple(each for each in reading.cautions if each.code != "rows-dropped")
        words = dict.fromkeys(result.columns, reading.words)
        if reading.old_name == "ClassReading":
            words = {name: reading.words.get(key) for key, name in reading.columns.items()}
        noticed += [each for each in cautions if each.code == "labels-translated"]
        predictors[result.columns] = {
            "name": result.name if result.kind == "model" else result.columns[0],
            "kind": result.kind,
            "lower": result.lower,
            "columns": [column(("score", c), c, words[c], cautions) for c in result.columns],
        }
    roles = {role: column(role, name) for role, name in findings.columns.items() if role in table}
    return _named(findings, ("design", "positive", "negative", "classes")) | {
        "truth": roles.pop("truth"),
        "predictors": list(predictors.values()),
        "roles": roles,
        "covariates": [],
        "cautions": tuple(noticed),
    }


def _all_rows(findings: Any, results: list[Any], levels: dict[str, list[Any]]) -> Columns:
    """Put the rows of the sets end to end, or those of the detectors, which ``by`` named."""
    role = "by" if findings.design == "detections" else "split"
    sets: dict[Any, dict[Any, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        value = result.group.split
        if role == "by" and role in findings.columns:
            value = result.name.removesuffix(f": {result.columns[0]}")
        sets[value][result.group.by].append(result)
    tables = []
    for value, subgroups in sets.items():
        table = _rows_of(subgroups.pop(None), levels)
        if subgroups and "by" not in table:
            table["by"] = np.ma.masked_less(_subgroup_codes(table, subgroups, levels), 0)
        if value is not None:
            table[role] = np.ma.repeat(_codes([value], levels[role]), len(table["truth"]))
        tables.append(table)
    shared = [key for key in tables[0] if all(key in table for table in tables)]
    return {key: np.ma.concatenate([table[key] for table in tables]) for key in shared}


def _rows_of(results: list[Any], levels: dict[str, list[Any]]) -> Columns:
    """Line up the columns of one group's results, each of which may have left out some rows."""
    table: Columns = {}
    for result in results:
        for key, values, kept in _columns_in(result, levels) if result.subject else ():
            height = len(values if kept is None else kept)
            column = table.setdefault(key, np.ma.masked_all(height, values.dtype))
            column[slice(None) if kept is None else kept] = values
    return {key: column[~np.ma.getmaskarray(table["truth"])] for key, column in table.items()}


def _columns_in(result: Any, levels: dict[Any, list[Any]]) -> Iterator[tuple[Any, Array, Any]]:
    """Give each column that a result holds, with the mask of the group's rows that it covers."""
    subject, sources = result.subject, _sources(result.subject)
    rows = getattr(subject, "rows", None) or sources[0].rows
    reading = getattr(subject, "ranking", subject).reading
    if follow_up := getattr(rows, "follow_up", None):
        rows = follow_up.subjects
        yield "time", follow_up.time, rows.kept
    scores = {("score", result.columns[0]): rows.score}
    if result.kind == "labels":
        classes = subject.classes
        scores = {key: _codes(classes, levels[key])[codes] for key, codes in scores.items()}
    elif reading.old_name == "ClassReading":
        classes = list(reading.columns)
        named = zip(reading.columns.values(), sources, strict=True)
        scores = {("score", name): source.rows.score for name, source in named}
    else:
        classes = [reading.negative, reading.positive]
    truth = rows.truth
    if truth.dtype.kind != "f":
        known = levels["truth"]  # a class that was only predicted is no outcome
        truth = np.array([known.index(c) if c in known else -1 for c in classes])[truth.astype(int)]
    sampling = {role: getattr(rows, role) for role in ("count", "weight", "cluster")}
    for key, values in ({"truth": truth} | scores | sampling).items():
        if values is not None:
            yield key, values, rows.kept
    for role, parts in (("fold", result.folds), ("by", result.by_group)):
        if parts is not None:
            division = parts.division
            yield role, _codes(division.labels, levels[role])[division.codes], division.rows.kept


def _codes(values: Any, known: list[Any]) -> Ints:
    """Give the place of each value in a list, which gains those that are new."""
    places = {value: at for at, value in enumerate(known)}
    codes = [places.setdefault(value, len(places)) for value in values]
    known[:] = places
    return np.array(codes)


def _subgroup_codes(table: Columns, subgroups: dict[Any, list[Any]], levels: Any) -> Ints:
    """Find the rows of each subgroup among those of its set, by their values."""
    codes = np.full(len(table["truth"]), -1)
    code_of = dict(zip(subgroups, _codes(subgroups, levels["by"]), strict=True))
    parts = {value: _rows_of(results, levels) for value, results in subgroups.items()}
    for value, part in sorted(parts.items(), key=lambda item: -len(item[1])):
        keys, free = [key for key in part if key in table], np.flatnonzero(codes < 0)
        places: dict[Any, deque[int]] = defaultdict(deque)
        for at, *cells in zip(free, *(table[key][free].tolist() for key in keys), strict=True):
            places[tuple(cells)].append(at)
        for row in zip(*(part[key].tolist() for key in keys), strict=True):
            codes[places[row].popleft()] = code_of[value]
    # A subgroup with no result kept no rows, but only its counts. If those cannot tell which of
    # the remaining rows were its own, it is left out.
    undefined = [value for value, part in parts.items() if not part]
    for value in undefined:
        if len(undefined) == 1:
            codes[codes < 0] = code_of[value]
        elif table.keys().isdisjoint({"count", "time"}):
            for label, n in subgroups[value][0].counts.items():
                free = np.flatnonzero(
                    (codes < 0) & (table["truth"] == levels["truth"].index(label))
                )
                codes[free[:n]] = code_of[value]
    return codes
