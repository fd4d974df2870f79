"""Scales of ratings: the likely order of some texts, and the scale that a column uses."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from rocwise.validation.outcome import KNOWN_PAIRS
from rocwise.validation.spelling import label_key, listed_in

# Scales whose order is beyond doubt. They are only ever suggested.
_SCALES = (
    "0 - ± +- +/- + 1+ ++ 2+ +++ 3+ ++++ 4+",
    "- 阴性 可疑 弱阳性 阳性 强阳性",
    "- 陰性 可疑 弱陽性 陽性 強陽性",
    "- negative trace positive",
    "0 i ii iii iv v",
    "0 i ia ib ic ii iia iib iic iii iiia iiib iiic iv iva ivb ivc",
    "一 二 三 四 五",
    "早 中 晚",
    "1 2 3 4 4a 4b 4c 5 6",
    "none mild moderate severe",
    "low medium intermediate high",
    "无 轻 轻度 中 中度 重 重度",
    "低 低危 中 中危 高 高危",
    *(f"{negative} {positive}" for positive, negative in KNOWN_PAIRS if isinstance(positive, str)),
)
# The words for the grade that a dash may stand for.
_NEGATIVE_GRADES = {"阴性", "陰性", "negative", "none", "无", 0}
_STAGE = re.compile(r"^(stage|grade|class) | ?[期级級]$")  # the word beside a grade
_BAND = re.compile(r"([<≤>≥]=?)? ?(\d+\.?\d*)( ?[-~] ?\d+\.?\d*|\+)?")
_TITRE = re.compile(r"([<≤>≥]=?)? ?1:(\d+)")


def known_order(values: Iterable[Any]) -> tuple[Any, ...]:
    """Order the ratings of a well-known scale, titres, or bands such as 0-5 and 6-10.

    >>> known_order(["1:160", "1:20", "<1:20"]), known_order(["red", "green"])
    (('<1:20', '1:20', '1:160'), ())
    """
    keys = {str(label_key(value)): value for value in values}
    grades = {_STAGE.sub("", key): value for key, value in keys.items()}
    for scale in map(str.split, _SCALES):
        if grades.keys() <= set(scale) and len(grades) == len(keys):
            return tuple(grades[key] for key in scale if key in grades)
    found = [titre for key in keys if (titre := _TITRE.fullmatch(key))]
    if not found:
        found = [band for key in keys if (band := _BAND.fullmatch(key))]
        if 2 * sum(bool(band[3]) for band in found) < len(found) - 1:
            return ()
    found.sort(key=lambda each: (float(each[2]), "<≤=≥>".index((each[1] or "=")[0])))
    return tuple(keys[each[0]] for each in found) if len(found) == len(keys) else ()


def lacks_negative_grade(ratings: Iterable[Any]) -> bool:
    """Tell whether a dash among some ratings could be their lowest, since no other says "none"."""
    return _NEGATIVE_GRADES.isdisjoint(map(label_key, ratings))


def scale_for(values: Iterable[Any], levels: Sequence[Any]) -> Sequence[Any]:
    """Give the ``levels``, or else the one among them that is itself a scale and fits better.

    A column of numbers is on no scale with words, unless that scale lists them all.

    >>> scale_for(["+", "-"], ["3,4a,4b", "-,+,++"])
    ['-', '+', '++']
    >>> scale_for([3, 4, 5], ["3", "4a", "4b", "5"])
    []
    """
    keys = set(map(label_key, values))
    lists = (listed_in(level) for level in levels if isinstance(level, str))
    scales = [levels, *(each for each in lists if len(each) > 1)]
    if not _has_words(keys):
        scales = [s for s in scales if keys <= set(map(label_key, s)) or not _has_words(s)]
    return max(scales, key=lambda scale: len(keys.intersection(map(label_key, scale))), default=[])


def _has_words(values: Iterable[Any]) -> bool:
    return any(isinstance(label_key(value), str) for value in values)
