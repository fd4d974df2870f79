"""Findings as plain values that make strict JSON."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from rocwise import __version__
from rocwise.i18n import Message
from rocwise.study.findings import Contrast, Findings, Group, Operating, Overall, Result

SCHEMA = 1

_ORIGIN = (
    "name",
    "format",
    "sheet",
    "header_row",
    "hidden_rows",
    "encoding",
    "separator",
    "sha256",
)
_PARTS = (
    *("baselines", "auc_delong", "chance", "distributions", "grey_zone", "hull", "smooth", "band"),
    *("confusion", "folds", "over_time", "follow_up", "combination", "calibration", "net_benefit"),
)


def to_dict(findings: Findings) -> dict[str, Any]:
    """Give every number at full precision.

    An undefined number is ``None``. JSON has no infinity, so that is the text ``"Infinity"``.
    """
    record = {
        "schema": SCHEMA,
        "version": __version__,
        "design": findings.design,
        "input": {name: getattr(findings.origin, name) for name in _ORIGIN},
        "options": findings.options.given(),
        "seed": findings.options.seed,
        "columns": findings.columns,
        "positive": findings.positive,
        "negative": findings.negative,
        "classes": findings.classes,
        "rows": findings.rows,
        "results": [_result(result) for result in findings.results],
        "comparisons": [_contrast(contrast) for contrast in findings.comparisons],
        "omnibus": [_overall(overall) for overall in findings.overall],
        "reclassifications": [
            plain(change) | _group(old.group) for old, _, change in findings.reclassifications
        ],
        "hulls": [plain(hull) | _group(group) for group, hull in findings.hulls.items()],
        "cautions": [
            {"code": note.caution.code, "message": str(note), "about": list(map(str, note.about))}
            for note in findings.notes
        ],
    }
    return plain(record)


def as_json(record: Any) -> bytes:
    """Write plain values as strict JSON in UTF-8."""
    text = json.dumps(record, ensure_ascii=False, allow_nan=False, indent=2)
    return f"{text}\n".encode(errors="backslashreplace")  # a file's name may not be Unicode


def _result(result: Result) -> dict[str, Any]:
    record = {
        "score": result.name,
        **_group(result.group),
        "kind": result.kind,
        "columns": result.columns,
        "lower": result.lower,
        "n": result.n,
        "counts": result.counts,
        "auc": None,
        **result.measures,
        "cutoffs": [_operating(each) for each in result.cutoffs],
    }
    if result.reason is not None:
        record["reason"] = str(result.reason)
    if result.classes:
        record["classes"] = [_result(each) for each in result.classes]
    if (groups := result.by_group) is not None:
        each = {"group": groups.labels, "n": groups.sizes, "auc": groups.values}
        record["by_group"] = {"groups": groups.n_groups, "defined": groups.n_defined, **each}
    parts = {name: getattr(result, name) for name in _PARTS}
    return record | {name: part for name, part in parts.items() if part not in (None, (), {})}


def _operating(operating: Operating) -> dict[str, Any]:
    record = operating.cutoff.to_dict()
    record |= {"origin": operating.origin, "criterion": operating.criterion}
    if operating.restated is not None:
        record["at_prevalence"] = operating.restated
    return record


def _contrast(contrast: Contrast) -> dict[str, Any]:
    record = contrast.comparison.to_dict()
    record |= _family((contrast.first, contrast.second), contrast.between, contrast.metric)
    record["p_adjusted"] = contrast.p_holm
    if contrast.dominance is not None:
        record["dominance"] = contrast.dominance
    return record


def _overall(overall: Overall) -> dict[str, Any]:
    return overall.test.to_dict() | _family(overall.results, overall.between, overall.metric)


def _family(results: tuple[Result, ...], between: str, metric: str) -> dict[str, Any]:
    """Say what was compared: the ``names`` of scores in a group, or of subgroups for a score."""
    first = results[0]
    record = {"between": between, "metric": metric, **_group(first.group)}
    if between == "scores":
        return record | {"names": [result.name for result in results]}
    return record | {"names": [r.group.by for r in results], "score": first.name, "group": None}


def _group(group: Group) -> dict[str, Any]:
    return {"split": group.split, "group": group.by, "at": group.at}


def plain(value: Any) -> Any:
    """Turn results, arrays and messages into what JSON can hold."""
    if isinstance(value, float):
        if math.isinf(value):
            return "Infinity" if value > 0 else "-Infinity"
        return None if math.isnan(value) else float(value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Message):
        return value.english
    if hasattr(value, "to_dict"):
        return plain(value.to_dict())
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if is_dataclass(value):
        return {f.name: plain(getattr(value, f.name)) for f in fields(value)}
    if isinstance(value, Mapping):
        return {_key(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return getattr(value, "__name__", None) or str(value)


def _key(key: Any) -> str:
    if isinstance(key, tuple):
        return ", ".join(map(str, key))
    return "" if key is None else str(key)
