"""Joining words into phrases and sentences, by the rules of English or of Chinese."""

import re
from collections.abc import Iterable
from typing import Any

from rocwise.i18n import Listing, _, current_language

_NEEDLESS_SPACE = re.compile(
    r"(?<=[一-鿿\]]) (?=[一-鿿])|(?<=[。，；：、（）“”]) | (?=[。，；：、（）“”]|\[\d| )"
)


def percent(proportion: Any) -> str:
    """Write a proportion that the user gave, with the digits given."""
    return f"{float(proportion) * 100:.10g}%"


def about(subject: object, text: object) -> str:
    """Put before a text what it is about, if that is anything."""
    return _("{name}: {meaning}", name=subject, meaning=text) if subject else str(text)


def bracketed(text: object, inside: str) -> str:
    return _("{value} ({limits})", value=text, limits=inside) if inside else str(text)


def heading(text: str) -> str:
    return text[:1].upper() + text[1:]


def inline(name: str) -> str:
    """Write a measure's name as it stands inside a sentence.

    >>> [inline(name) for name in ("Average precision", "AUC", "Youden index", "F-score")]
    ['average precision', 'AUC', 'Youden index', 'F-score']
    """
    proper = (
        *("Aalen", "Bland", "Brier", "Cochran", "Cohen", "Cox", "Deeks", "DeLong", "Fine", "Firth"),
        *("Fisher", "Fleiss", "Gini", "Gray", "Gwet", "Hand", "Harrell", "Holm", "Hosmer"),
        *("Kaplan", "Kendall", "Matthews", "McNemar", "Nagelkerke", "Spiegelhalter", "Youden"),
    )
    plain = name[1:2].islower() and not name.startswith(proper)
    return name[:1].lower() + name[1:] if plain else name


def series(items: Iterable[object]) -> str:
    """List things in prose.

    >>> series(["a", "b", "c"])
    'a, b and c'
    """
    *others, last = list(map(str, items)) or [""]
    if not others:
        return last
    return _("{others} and {last}", others=Listing(others, most=None), last=last)


def statements(parts: Iterable[str]) -> str:
    """Join statements of equal rank, which in Chinese take no conjunction."""
    return "，".join(parts) if current_language() == "zh" else series(parts)


def clauses(parts: Iterable[str]) -> str:
    return ("；" if current_language() == "zh" else "; ").join(parts)


def sentences(parts: Iterable[str]) -> str:
    """Join sentences. Chinese has spaces around Latin names and numbers, but nowhere else."""
    text = " ".join(filter(None, parts))
    return _NEEDLESS_SPACE.sub("", text) if current_language() == "zh" else text
