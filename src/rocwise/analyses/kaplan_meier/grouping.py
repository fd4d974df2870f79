"""The groups whose curves are compared: the values of a column, or the sides of a cut-off."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rocwise.errors import InputError, UndefinedError
from rocwise.i18n import Message, Option
from rocwise.points.point import Point
from rocwise.points.thresholds import calls, spell
from rocwise.results.arrays import Ints
from rocwise.results.chart import Text
from rocwise.study.cohort import MOST_SUBGROUPS
from rocwise.study.settings import number
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.outcome import list_counts
from rocwise.validation.spelling import label_key

_SIGNS = {">=": ("<", "≥"), "<=": (">", "≤"), ">": ("≤", ">"), "<": ("≥", "<")}


class Grouping(NamedTuple):
    """Each subject's ``group``, which is a place among the ``names``, the reference first."""

    column: Text
    group: Ints
    names: Mapping[Any, Text]


def by_labels(labels: Labels, reference: Any) -> Grouping:
    """Make a group of each value that occurs."""
    values = list(counts := labels.counts())
    if len(values) > MOST_SUBGROUPS:
        raise InputError(
            "{name} has {n:,} different values, and at most {most} groups are compared. To cut a "
            "score in two, give {option}.",
            name=labels.name,
            n=len(values),
            most=MOST_SUBGROUPS,
            option=Option("cutoff"),
            about="by",
        )
    if reference is not None:
        if label_key(reference) not in map(label_key, values):
            raise InputError(
                "{option} names {unknown}, but {name} has the values {found}.",
                option=Option("reference"),
                unknown=repr(reference),
                name=labels.name,
                found=list_counts(counts),
                about="reference",
            )
        values.sort(key=lambda value: label_key(value) != label_key(reference))
    places = np.array([values.index(v) if v in counts else -1 for v in labels.values])
    return Grouping(labels.name, places[labels.codes], {value: str(value) for value in values})


def by_cutoff(score: Numbers, cutoff: Any, reference: Any = None, name: Text = "") -> Grouping:
    """Set those whom a cut-off calls positive against the others."""
    if isinstance(cutoff, Point):
        boundary, rule, digits = cutoff.boundary, cutoff.rule, cutoff.digits
    else:
        boundary, rule = number("cutoff", cutoff), ">="
        digits = spell(boundary)
    is_positive, name = calls(score.values, boundary, rule), name or score.name
    if is_positive.all() or not is_positive.any():
        raise UndefinedError(
            "Every value of {name} lies on one side of the cut-off {cutoff}, so there are no "
            "groups to compare.",
            name=name,
            cutoff=digits,
            about="cutoff",
        )
    rules = [(sign, digits) for sign in _SIGNS[rule]]
    if len(values := np.unique(score.values)) == 2:
        ordered = values.tolist() if rule[0] == ">" else values.tolist()[::-1]
        rules = [("=", score.words.get(value) or spell(value)) for value in ordered]
    names = {
        side: Message("{name} {sign} {value}", name=name, sign=sign, value=value)
        for side, (sign, value) in zip(("negative", "positive"), rules, strict=True)
    }
    sides = by_labels(Labels(score.name, is_positive.astype(np.intp), tuple(names)), reference)
    return Grouping(name, sides.group, {side: names[side] for side in sides.names})
