"""Which column belongs to which class. Names decide, because positions mislead silently."""

import re
from collections.abc import Collection, Iterable, Sequence
from os.path import commonprefix
from typing import Any

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.validation.names import name_key
from rocwise.validation.options import check_choice
from rocwise.validation.spelling import label_key

_JOINERS = re.compile(r"[_.]|(?<=[^\W\d_])-(?=[^\W\d_])")
_LAST_WORD, _FIRST_WORD = re.compile(r"[^\W_]*$"), re.compile(r"^[^\W_]*")


def match_classes(names: Iterable[str], classes: Collection[Any]) -> dict[Any, str]:
    """Give each class its column, in the order of the columns. Other columns are left out.

    The columns of one model put the same text before and after the name of each class.

    >>> match_classes(["P(very low)", "P(High)", "P(best guess)"], ["high", "very_low"])
    {'very_low': 'P(very low)', 'high': 'P(High)'}
    """
    names = list(names)
    found = namings(names, classes)
    if len(found) > 1:
        raise InputError(
            "The columns {columns} hold more than one model. Give the columns of one at a time.",
            columns=Listing(names, quoted=True),
            about="scores",
        )
    if not found:
        raise InputError(
            "The columns {columns} are not named after the classes {classes}. Give one column "
            "per class, each with its class in its name, or list the class of each column in "
            "{option}.",
            columns=Listing(names, quoted=True),
            classes=Listing(classes, quoted=True),
            option=Option("classes"),
            about="scores",
        )
    return found[0]


def namings(names: Sequence[str], classes: Collection[Any]) -> list[dict[Any, str]]:
    """List every way of reading some of the names as one column for each class."""
    places = {_key(name): place for place, name in enumerate(names)}
    keys = {_key(label): label for label in classes}
    if len(places) < len(names) or len(keys) < len(classes):  # only the joiners tell them apart
        places = {name: place for place, name in enumerate(names)}
        keys = {str(label): label for label in classes}
    first = next(iter(keys))
    frames = (
        (name[:start], name[start + len(first) :])
        for name in places
        for start in range(len(name))
        if name.startswith(first, start)
    )
    found = []
    for before, after in frames:
        if all(before + key + after in places for key in keys):
            owners = {places[before + key + after]: label for key, label in keys.items()}
            found.append({owners[place]: names[place] for place in sorted(owners)})
    return found


def shared_words(names: Sequence[str]) -> tuple[str, str]:
    """Give the whole words that all the names begin with, and those that they end with.

    >>> shared_words(["lr_mild_p", "lr_moderate_p"])
    ('lr_', '_p')
    """
    before = _LAST_WORD.sub("", commonprefix(list(names)))  # noqa: RUF071
    after = commonprefix([name[len(before) :][::-1] for name in names])[::-1]  # noqa: RUF071
    return before, _FIRST_WORD.sub("", after)


def given_classes(classes: Any, option: str = "classes") -> tuple[Any, ...]:
    """Check a list of classes that the caller gave."""
    is_list = isinstance(classes, Collection) and not isinstance(classes, str | set | frozenset)
    if not is_list or len(classes) < 2:
        raise InputError(
            "{option} must list two or more classes in order, not {value!r}.",
            option=Option(option),
            value=classes,
            about=option,
        )
    labels = tuple(label.item() if hasattr(label, "item") else label for label in classes)
    if len(set(map(label_key, labels))) < len(labels):
        raise InputError(
            "{option} names a class twice: {classes}.",
            option=Option(option),
            classes=Listing(labels, quoted=True),
            about=option,
        )
    return labels


def places_among(values: Iterable[Any], classes: Sequence[Any]) -> list[int]:
    """Give the position of each value among the classes, however it is spelt, or else -1."""
    places = {label_key(label): place for place, label in enumerate(classes)}
    return [places.get(label_key(value), -1) for value in values]


def place_of(label: Any, classes: Sequence[Any], option: str) -> int:
    """Give the position of the class that an option names."""
    [place] = places_among([label], classes)
    if place < 0:
        check_choice(option, label, classes)
    return place


def _key(name: object) -> str:
    return _JOINERS.sub("", name_key(name))
