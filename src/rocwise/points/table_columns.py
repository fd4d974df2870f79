"""Estimates, thresholds and labels as columns of the tables that results give."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rocwise.points.point import are_ratings
from rocwise.results.arrays import Floats
from rocwise.results.estimate import Estimate


def estimate_columns(name: str, estimates: Iterable[Estimate | None]) -> dict[str, list[Any]]:
    """Give the value and limits of estimates as three columns of a table."""
    cells = [(None,) * 3 if e is None else (e.value, e.low, e.high) for e in estimates]
    headings = (name, f"{name}_low", f"{name}_high")
    return dict(zip(headings, map(list, zip(*cells, strict=True)), strict=True))


def threshold_column(thresholds: Floats, words: Mapping[Any, str]) -> Floats | list[str]:
    """Give thresholds as a column of a table: numbers, or the text of ratings."""
    if not are_ratings(words):
        return thresholds
    return [words.get(code, str(code)) for code in thresholds.tolist()]


def plain_labels(labels: Sequence[Any]) -> list[Any]:
    """Give labels as a column of a table, which must be of one type."""
    alike = len(set(map(type, labels))) == 1 and not isinstance(labels[0], tuple)
    return list(labels if alike else map(str, labels))
