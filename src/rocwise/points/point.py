"""One point of a curve, and how its threshold is written and applied."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Listing, Message, Option
from rocwise.points.operating_points import OperatingPoints, pick
from rocwise.points.thresholds import between, spell
from rocwise.ranking.source import EVERY_SCORE, Source
from rocwise.ranking.tally import Tally, reaching
from rocwise.results.arrays import Array, Ints
from rocwise.validation.spelling import label_key

if TYPE_CHECKING:
    from rocwise.curve import Curve

Words = Mapping[Any, str]

CELLS = ("tp", "fp", "tn", "fn")
_SIGNS = {">=": "≥", "<=": "≤"}


@dataclass(frozen=True, kw_only=True, repr=False)
class Point:
    """A threshold with its 2x2 table.

    Attributes
    ----------
    threshold, observed
        The midpoint of the gap, and the last score called positive. Where no midpoint exists they
        are equal. Either may be the text of a rating or of a detection limit.
    rule
        How a score is compared with the threshold, such as ``">="``.
    boundary, digits
        The threshold as a number, and as text that is precise enough to give this table.
    tp, fp, tn, fn
        The counts, or sums of weights.
    category
        The positive value of a score that has only two, and so needs no threshold.
    """

    threshold: Any
    observed: Any
    rule: str
    boundary: float
    digits: str
    tp: float
    fp: float
    tn: float
    fn: float
    category: Any = None

    @property
    def text(self) -> str:
        """The threshold as it should be printed, such as ``≥ 0.205``, ``= 1`` or ``male``."""
        if self.category is not None:
            return self.category if isinstance(self.category, str) else f"= {spell(self.category)}"
        return f"{_SIGNS.get(self.rule, self.rule)} {self.digits}"

    @property
    def is_trivial(self) -> bool:
        """Whether it lies beyond every score, and so calls everybody or nobody positive."""
        return math.isinf(self.boundary) and not (self.tp + self.fp and self.tn + self.fn)

    @property
    def label(self) -> str | Message:
        """What a report prints: `text`, or words in place of an infinite threshold."""
        if not self.is_trivial:
            return self.text
        return Message("All positive") if self.tp + self.fp else Message("All negative")

    @property
    def caption(self) -> str | Message:
        """The same as a figure labels it."""
        if self.is_trivial:
            return self.label
        if self.category is None:
            return Message("Cut-off {cutoff}", cutoff=self.text)
        return Message("Positive: {value}", value=self.text.removeprefix("= "))

    @property
    def cells(self) -> tuple[float, float, float, float]:
        return self.tp, self.fp, self.tn, self.fn

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        names = ("threshold", "observed", "rule", "text", "category", *CELLS)
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        return f"<{self.text}: tp {self.tp}, fp {self.fp}, tn {self.tn}, fn {self.fn}>"

    def as_category(self) -> Self:
        """Name the point by the only value that it calls positive.

        Returns
        -------
        Point
            A copy with that ``category``.
        """
        return replace(self, category=self.observed)

    def given(self, boundary: float, rule: str, words: Words, digits: str | None = None) -> Self:
        """Put the threshold that was asked for in place of the midpoint.

        Returns
        -------
        Point
            A copy with the same table.
        """
        threshold, spelt = _worded(boundary, spell(boundary), words)
        return replace(
            self, threshold=threshold, boundary=boundary, rule=rule, digits=digits or spelt
        )


def point_at(points: OperatingPoints, at: int, lower: bool, words: Words) -> Point:
    """Describe one of the operating points."""
    tp, fp, tn, fn = points.cells(at)
    last, following = points.observed[at : at + 1], points.following[at : at + 1]
    observed, rule, top = last.item(), "<=" if lower else ">=", -math.inf if lower else math.inf
    if last != following:
        boundary, digits = between(last, following, words)
    elif tp + fp:
        boundary = observed if are_ratings(words) else -top
        digits = spell(boundary)
    else:
        # Nobody is positive. If a score is infinite, only a strict rule leaves it out.
        rule = rule[0] if observed == top else rule
        boundary, observed, digits = top, top, spell(top)
    threshold, digits = _worded(boundary, digits, words)
    return Point(
        threshold=threshold,
        observed=words.get(observed, observed),
        rule=rule,
        boundary=boundary,
        digits=digits,
        tp=tp,
        fp=fp,
        tn=tn,
        fn=fn,
    )


def points_at(curve: "Curve", tp: Array, fp: Array) -> list[Point]:
    """Describe rows of `Curve.points`, given their counts from the first row on."""
    found = pick(curve.source, partial(_reaching, tp + fp), EVERY_SCORE)
    points = [point_at(found, at, curve.lower, curve.reading.words) for at in range(len(found))]
    if len(points) == 3 and between_two_values(curve.source) is not None:
        points[1] = points[1].as_category()
    return points


def between_two_values(source: Source) -> OperatingPoints | None:
    """Give the one point that separates the subjects, if the score has exactly two values."""
    if sum(source.map(len, EVERY_SCORE)) != 2:
        return None
    return pick(source, _every_entry, EVERY_SCORE).take([1])


def _every_entry(block: Tally) -> Ints:
    return np.arange(len(block))


def _reaching(called: Array, block: Tally) -> Ints:
    return reaching(block.tp + block.fp, called)


def are_ratings(words: Words) -> bool:
    """Tell ordered text, which is ranked by whole codes, from detection limits among floats."""
    return isinstance(next(iter(words), None), int)


def code_of(text: Any, words: Words) -> Any:
    """Give the number that stands for a rating or a detection limit."""
    for code, word in words.items():
        if label_key(word) == label_key(text):
            return code
    raise InputError(
        "{value!r} is not among the ratings of this score: {ratings}.",
        value=text,
        ratings=Listing(words.values(), quoted=True),
        about="threshold",
    )


def as_boundary(threshold: Any, words: Words) -> float:
    """Give the number for a threshold that a user typed, or for that of another Point."""
    typed = threshold.threshold if isinstance(threshold, Point) else threshold
    typed = typed.item() if hasattr(typed, "item") and not getattr(typed, "ndim", 0) else typed
    if isinstance(typed, float) and math.isinf(typed):
        return typed
    if are_ratings(words) or (words and isinstance(threshold, str)):
        return code_of(typed, words)
    if isinstance(threshold, Point) and isinstance(threshold.boundary, float):
        return threshold.boundary
    if not isinstance(typed, int | float) or typed != typed:
        raise InputError(
            "{option} must be a number in the units of the score, not {value!r}.",
            option=Option("threshold"),
            value=typed,
            about="threshold",
        )
    return typed


def _worded(boundary: float, digits: str, words: Words) -> tuple[Any, str]:
    if boundary not in words:
        return boundary, digits
    word = words[boundary]
    return word, word if are_ratings(words) else f"“{word}”"
