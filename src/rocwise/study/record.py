"""Findings as plain values that make strict JSON."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from rocwise import __version__
from rocwise.i18n import Message
from rocwise.study.findings import Findings, HasParts, Result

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


def to_dict(findings: Findings) -> dict[str, Any]:
    """Give every number at full precision.

    An undefined number is ``None``. JSON has no infinity, so that is the text ``"Infinity"``.
    """
    record = {
        "schema": SCHEMA,
        "version": __version__,
        "design": findings.design.key,
        "input": {name: getattr(findings.origin, name) for name in _ORIGIN},
        "options": findings.options.given(),
        "seed": findings.options.seed,
        "columns": findings.columns,
        "positive": findings.positive,
        "negative": findings.negative,
        "classes": findings.classes,
        "rows": findings.rows,
        "results": [_result(result) for result in findings.results],
        **_parts(findings),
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
        **result.group.to_dict(),
        "kind": result.kind,
        "columns": result.columns,
        "lower": result.lower,
        "n": result.n,
        "counts": result.counts,
        "auc": None,
        **result.measures,
        "cutoffs": result.cutoffs,
    }
    optional = {
        "reason": result.reason and str(result.reason),
        "classes": [_result(each) for each in result.classes],
        "baselines": result.baselines,
    }
    return record | {key: value for key, value in optional.items() if value} | _parts(result)


def _parts(holder: HasParts) -> dict[str, Any]:
    found = ((part, holder.get(part)) for part in holder.parts if not part.private)
    return {part.key: part.record(value) if part.record else value for part, value in found}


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
