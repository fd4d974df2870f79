"""Reading the readers and modalities of a wide table from the names of its columns."""

import re
from collections.abc import Sequence
from typing import Any

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.validation.spelling import label_key, meant_by

NO_MODALITIES = "none"
_SEPARATORS = " _-.:/,()（）：，"


def find(given: Any, known: Sequence[Any], option: str) -> Any:
    """Give the reader or modality that a value names, in any spelling."""
    marks = meant_by(given, known)
    if not any(marks):
        raise InputError(
            "{option} names {value!r}, but the study has only {known}.",
            option=Option(option),
            value=given,
            known=Listing(known, quoted=True),
            about=option,
        )
    return known[marks.index(True)]


def split_names(
    names: Sequence[str], modalities: Sequence[Any], algorithm: Any
) -> list[tuple[Any, Any]]:
    """Give the modality and the reader of each column, such as ``R1_aided``.

    The column that has the name of the algorithm needs no modality.
    """
    if not modalities:
        _refuse_grid(names)
    if not modalities or list(modalities) == [NO_MODALITIES]:
        return [(None, name) for name in names]
    spellings: dict[Any, str] = {}
    marked = zip(names, meant_by(algorithm, names), strict=True)
    parts = [
        (None, name) if is_algorithm else _split(name, modalities) for name, is_algorithm in marked
    ]
    return [(m, spellings.setdefault(label_key(reader), reader)) for m, reader in parts]


def _split(name: str, modalities: Sequence[Any]) -> tuple[Any, str]:
    # "unaided" ends in "aided", so the longer name is tried first.
    for modality in sorted(modalities, key=lambda each: -len(str(each))):
        word = re.escape(str(modality))
        for pattern in (rf"(.*?)(?<![0-9]){word}[)）]?", rf"{word}(?![0-9])(.*)"):
            if found := re.fullmatch(pattern, name, re.IGNORECASE | re.DOTALL):
                return modality, found[1].strip(_SEPARATORS) or name
    raise InputError(
        "The name of the column {name!r} neither begins nor ends with one of the modalities "
        "{modalities}. Name each column by its reader and modality, as in {example}.",
        name=name,
        modalities=Listing(modalities, quoted=True),
        example=f"R1_{modalities[0]}",
        about="modalities",
    )


def _refuse_grid(names: Sequence[str]) -> None:
    """Stop at names such as R1_CT, R1_MRI, R2_CT and R2_MRI, which are hardly four readers."""
    cut = f"[{re.escape(_SEPARATORS)}]+"
    parts = [re.split(cut, name.strip(_SEPARATORS)) for name in names]
    for end in (-1, 0):
        pairs = [(p[end], tuple(p[:-1] if end else p[1:])) for p in parts if len(p) > 1]
        ends, rests = list(dict(pairs)), {rest for _end, rest in pairs}
        if len(ends) > 1 and len(rests) > 1 and len(pairs) >= len(ends) + len(rests):
            if end and len(ends) > len(rests) and {len(rest) for rest in rests} == {1}:
                continue  # the modality, of which there are fewer, comes first
            raise InputError(
                "The columns {names} seem to be named by reader and modality. If so, name the "
                "modalities, as in {modalities}. If each column is a different reader, give "
                "{none}.",
                names=Listing(names, quoted=True, most=4),
                modalities=Option("modalities", ",".join(ends)),
                none=Option("modalities", NO_MODALITIES),
                about="modalities",
            )
