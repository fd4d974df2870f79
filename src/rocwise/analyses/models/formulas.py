"""Reading ``NAME=A+B``, where the name of a column may itself hold a plus sign."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.study.settings import sides
from rocwise.validation.names import match_columns, named_columns

_MOST_PIECES = 4  # of one column's name, between plus signs


def read_formulas(formulas: Iterable[str], columns: Sequence[str]) -> dict[str, list[str]]:
    """Give the columns of each model. Formulas of one name add up.

    >>> read_formulas(["a=age+CD4++sex", "b=age", "b=p_*"], ["sex", "CD4+", "age", "p_1", "p_2"])
    {'a': ['age', 'CD4+', 'sex'], 'b': ['age', 'p_1', 'p_2']}
    """
    found: dict[str, list[str]] = {}
    for formula in formulas:
        name, terms = sides(formula)
        own = found.get(name, []) + list(_columns(formula, terms, list(columns)))
        found[name] = list(dict.fromkeys(own))
    return found


def possible_names(formulas: Iterable[str]) -> Iterator[str]:
    """Give every text that could be a column of some formulas."""
    for formula in formulas:
        pieces = _pieces(sides(formula)[1])
        for start in range(len(pieces)):
            yield from filter(None, (name for name, _end in _runs(pieces, start)))


def unknown_marker(option: str, name: object, markers: Sequence[str]) -> InputError:
    """Give the error for an option that names a column which the model does not hold."""
    return InputError(
        "{option} names {name!r}, which is none of the markers: {markers}.",
        option=Option(option),
        name=name,
        markers=Listing(markers, quoted=True),
        about=option,
    )


def _columns(formula: str, terms: str, columns: list[str]) -> Iterator[str]:
    pieces, start = _pieces(terms), 0
    while start < len(pieces):
        runs = list(_runs(pieces, start))
        name, start = next((run for run in runs if named_columns(run[0], columns)), runs[-1])
        if not name:
            raise InputError(
                "{given} lacks a column. Write it as in {example}.",
                given=Option("model", formula),
                example=Option("model", "clinical=age+sex"),
                about="model",
            )
        yield from match_columns(name, columns, about="model")


def _pieces(terms: str) -> list[str]:
    return re.split("[+＋]", terms)


def _runs(pieces: Sequence[str], start: int) -> Iterator[tuple[str, int]]:
    """Join the pieces from one on, the longest run first, and say where each run ends."""
    for end in range(min(len(pieces), start + _MOST_PIECES), start, -1):
        yield "+".join(pieces[start:end]).strip(), end
