"""What to offer for a table of which only the columns are known. The outcome is never guessed."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rocwise.errors import InputError
from rocwise.i18n import _
from rocwise.io.files import Column, Table
from rocwise.io.files.describe import is_id_name
from rocwise.study.grouping import training_value
from rocwise.study.subjects import may_identify
from rocwise.validation.class_names import namings, shared_words
from rocwise.validation.outcome import KNOWN_PAIRS, split_values
from rocwise.validation.spelling import label_key

MOST_CLASSES = 10
MOST_OUTCOMES = 4
MOST_SCORES = 12
MOST_BANDS = 50

_SEXES = {"m", "f", "male", "female", "男", "女", "男性", "女性"}
_PREDICTED = re.compile(r"(^|[\W_])(pred|predicted|prediction)([\W_]|$)|预测", re.IGNORECASE)
_ENDPOINT = (
    "follow(?:ed)?up|fu|overall|surv(?:ival)?|os|(?:p|d|r|e|dm)fs|[dc]ss|[pd]fi|event|death|relapse"
    "|recurrence|progression|disease|free|总|无病|无进展|无复发|生存期?|随访|复发|死亡"
)
_UNIT = "(?:in)?(?:days?|weeks?|months?|years?)|[天日周月年]数?"
_FOLLOW_UP = re.compile(
    rf"(?:time|时间|{_UNIT})(?:{_UNIT})?(?:(?:to|of)?(?:last)?(?:{_ENDPOINT})+(?:{_UNIT})?)?"
    rf"|(?:{_ENDPOINT})+(?:time|时间|时长)?(?:{_UNIT})?",
    re.IGNORECASE,
)


def outcomes(columns: Sequence[Column]) -> list[Column]:
    """List the columns that could be an outcome: the likelier first, and none as the answer."""

    def has_models(column: Column) -> bool:
        return bool(_models(column, columns))

    few = (c for c in columns if 2 <= len(c.counts) <= MOST_CLASSES and max(c.counts.values()) > 1)
    found = [
        column
        for column in few
        if (
            column.kind in ("labels", "ordered") or (column.kind == "number" and has_models(column))
        )
        and not _SEXES.issuperset(map(label_key, column.counts))
        and training_value(column.counts) is None
        and not _numbers_copies(column, columns)
    ]
    found = [column for column in found if not _PREDICTED.search(column.name)] or found
    return sorted(found, key=lambda c: (not has_models(c), not _is_evident(c), len(c.counts)))


def suggest(
    columns: Sequence[Column],
    truth: Column | None = None,
    captions: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Give keywords of `Options` that fit the table, with ``truth`` as the outcome if given.

    IDs, row numbers, folds and follow-up times are never offered as scores. ``captions`` rename
    the columns.
    """
    copies = [column for column in columns if _numbers_copies(column, columns)][:1]
    others = [column for column in columns if column is not truth and column not in copies]
    keywords: dict[str, Any] = {} if truth is None else {"truth": truth.name}
    if copies:
        keywords["where"] = {copies[0].name: next(iter(copies[0].counts))}
    for column in others:
        if len(column.counts) > 1 and training_value(column.counts) is not None:
            keywords["split"] = column.name
        if column.kind == "fold":
            keywords["fold"] = column.name
    if truth is not None and len(truth.counts) > 2:
        if models := _models(truth, columns):
            return keywords | {"scores": models}
        keywords["classes"] = class_order(truth)
    scores = [column for column in others if _is_score(column)][:MOST_SCORES]
    if captions:
        named = scores if truth is None else [truth, *scores]
        keywords["names"] = {c.name: captions[c.name] for c in named if c.name in captions}
    if levels := levels_of(scores):
        keywords["levels"] = levels
    if scores or truth is None:
        return keywords | {"scores": [column.name for column in scores] or ["SCORE"]}
    alike = [c.name for c in others if c.counts and c.counts.keys() <= truth.counts.keys()]
    return keywords | ({"predicted": alike} if alike else {"scores": ["SCORE"]})


def by_outcome(
    columns: Sequence[Column], truths: Sequence[Column], captions: Mapping[str, str]
) -> dict[str, dict[str, Any]]:
    """Give the keywords for each possible outcome, under a sentence that says when they fit."""
    found = {}
    for truth in truths[:MOST_OUTCOMES]:
        keywords = suggest(columns, truth, captions)
        if not needs_positive(truth):
            found[_("If {column} is the outcome:", column=truth.name)] = keywords
            continue
        for value in truth.counts:
            lead = _(
                "If {column} is the outcome and {value!r} means 'has the condition':",
                column=truth.name,
                value=value,
            )
            found[lead] = keywords | {"positive": value}
    return found


def class_order(truth: Column) -> list[Any]:
    """Give the values of an outcome in the order of their scale or their size, if they have one."""
    values = list(truth.levels or truth.counts)
    return values if any(isinstance(value, str) for value in values) else sorted(values)


def likely_positives(groups: Sequence[str]) -> list[str]:
    """List the groups that may have the condition: not "controls" or the like."""
    healthy = {negative for _, negative in KNOWN_PAIRS}
    return [name for name in groups if label_key(name) not in healthy] or list(groups)


def usable_captions(table: Table) -> dict[str, str]:
    """Give the variable labels that can stand for their columns, being unlike any other name."""
    uses = Counter([*table.columns, *table.captions.values()])
    return {name: text for name, text in table.captions.items() if text and uses[text] == 1}


def levels_of(scores: Iterable[Any]) -> tuple[Any, ...]:
    """Give the ``levels`` option for the one scale, or the several, that some scores have."""
    scales = list(dict.fromkeys(score.levels for score in scores if score.levels))
    return scales[0] if len(scales) == 1 else tuple(",".join(map(str, each)) for each in scales)


def count_table(columns: Sequence[Column], height: int) -> dict[str, Any]:
    """Give the keywords for a table with a row per score and a count of each of two classes."""
    score, *counts = columns
    are_counts = all(isinstance(c.low, int) and c.low >= 0 and not c.missing for c in counts)
    if len(counts) != 2 or not are_counts or not score.distinct == height <= MOST_BANDS:
        return {}
    if is_id_name(score.name):
        return {}
    levels = score.levels or (tuple(score.counts) if score.low is None and height > 2 else ())
    return {"levels": levels, "scores": [score.name], "count": [column.name for column in counts]}


def _numbers_copies(column: Column, columns: Sequence[Column]) -> bool:
    """Tell whether each value of a column has as many rows as there are subjects, like ``mtry``."""
    sizes = set(column.counts.values())
    subjects = ({other.distinct} for other in columns if other.kind == "id")
    return column.low is not None and not _is_evident(column) and sizes in subjects


def _is_score(column: Column) -> bool:
    is_ranked = column.kind in ("number", "ordered") and not column.problems
    return is_ranked and not may_identify(column.name) and not is_follow_up(column)


def is_follow_up(column: Column) -> bool:
    """Tell whether a column is named as a follow-up time is, unlike a prothrombin time or age."""
    is_time = column.kind == "number" and column.low is not None and column.low >= 0
    is_time = is_time and column.distinct > MOST_CLASSES  # and so no code for the event
    return is_time and bool(_FOLLOW_UP.fullmatch(re.sub(r"[\W_]", "", column.name)))


def needs_positive(truth: Column) -> bool:
    """Tell whether the user must say which of an outcome's two values is positive."""
    return len(truth.counts) == 2 and not _is_evident(truth)


def _is_evident(column: Column) -> bool:
    try:
        split_values(column.name, dict(column.counts))
    except InputError:
        return False
    return True


def _models(truth: Column, columns: Sequence[Column]) -> list[str]:
    """Give a pattern, or else the names, of each set of columns named after the classes."""
    names = [column.name for column in columns if column.low is not None and column is not truth]
    found: list[str] = []
    for naming in namings(names, list(truth.counts)):
        before, after = shared_words(list(naming.values()))
        found += [f"{before}*{after}"] if before or after else naming.values()
    return found
