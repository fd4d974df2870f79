"""The predictors of a logistic or Cox model: learnt from some rows, and applied to any."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from rocwise.analyses.models.coding import Coding, Forms, Marker
from rocwise.analyses.models.logistic import independent, standardise
from rocwise.analyses.models.markers import MOST_MARKERS, read_fitted_markers
from rocwise.errors import InputError, UndefinedError
from rocwise.i18n import Listing
from rocwise.io.frames import Columns
from rocwise.results.arrays import Bools, Floats, Ints
from rocwise.validation.column import Labels


@dataclass(frozen=True)
class Predictors:
    """The `Coding` of each predictor, in the order of the coefficients. It holds no rows.

    Attributes
    ----------
    codings : tuple of Coding
        Iterating gives these, and ``predictors["age"]`` gives one by name.
    """

    codings: tuple[Coding, ...]

    def __iter__(self) -> Iterator[Coding]:
        return iter(self.codings)

    def __len__(self) -> int:
        return len(self.codings)

    def __getitem__(self, name: str) -> Coding:
        return self.codings[self.names.index(name)]

    @property
    def names(self) -> list[str]:
        return [coding.name for coding in self]

    @property
    def term_names(self) -> list[str]:
        return [name for coding in self for name in coding.term_names()]

    @property
    def places(self) -> dict[str, list[int]]:
        """The places of each predictor's terms among the coefficients, counted from 0."""
        ends = np.cumsum([coding.size for coding in self]).tolist()
        return {c.name: list(range(end - c.size, end)) for c, end in zip(self, ends, strict=True)}


class Design(NamedTuple):
    """Predictors, and their terms in the rows that fit a model, with a row for each term.

    ``standardised`` begins with a row of ones. Multiplying its coefficients by ``unstandardise``
    gives those of the intercept and of ``values``.
    """

    predictors: Predictors
    values: Floats
    standardised: Floats
    unstandardise: Floats


def design_of(
    markers: Sequence[Marker], forms: Forms, kept: Bools | None, count: Ints | None, event: Bools
) -> Design:
    """Learn the codings from the rows ``kept``, to which ``count`` and ``event`` belong.

    Refuses by name a predictor whose effect these rows cannot give.
    """
    rows = np.arange(len(markers[0])) if kept is None else np.flatnonzero(kept)
    subjects = rows if count is None else rows.repeat(count)
    predictors = Predictors(tuple(Coding._of(each.take(subjects), forms) for each in markers))
    check_size(predictors, int(event.sum() if count is None else count[event].sum()))
    values = terms_in(predictors, markers, kept)
    standardised, unstandardise = standardise(values)
    check_distinct(predictors, standardised)
    for coding, marker in zip(predictors, markers, strict=True):
        if coding.levels:
            check_events(coding, marker.take(rows[event]))
    return Design(predictors, values, standardised, unstandardise)


def encode(predictors: Iterable[Coding], markers: Sequence[Marker]) -> Floats:
    """Give a row for each term, with NaN where a marker is missing."""
    return np.vstack([c._encode(marker) for c, marker in zip(predictors, markers, strict=True)])


def terms_in(predictors: Predictors, markers: Sequence[Marker], kept: Bools | None) -> Floats:
    """Encode the rows ``kept``. The whole columns go in, so that an error can name a row."""
    values = encode(predictors, [_without(marker, kept) for marker in markers])
    return values if kept is None else values[:, kept]


def read_terms(predictors: Predictors, scores: Any, columns: Columns, *beside: Any) -> Floats:
    """Find the predictors among new columns, and encode them."""
    return encode(predictors, read_fitted_markers(scores, columns, beside, predictors.codings))


def _without(marker: Marker, kept: Bools | None) -> Marker:
    """Mark as missing the rows that are not kept."""
    if kept is None:
        return marker
    if isinstance(marker, Labels):
        return replace(marker, codes=np.where(kept, marker.codes, -1))
    return replace(marker, missing=~kept if marker.missing is None else ~kept | marker.missing)


def check_size(predictors: Predictors, events: int | None) -> None:
    """Refuse too many terms: for any model or, if they are given, for the ``events``."""
    for coding in predictors:
        if not coding.size:
            raise _constant(coding.name)
    n, widest = len(predictors.term_names), max(predictors, key=lambda coding: coding.size)
    if n > MOST_MARKERS:
        raise InputError(
            "A model takes at most {most} terms, and these are {n:,}, of which {name} has "
            "{terms:,}. Merge rare levels, or use fewer predictors.",
            most=MOST_MARKERS,
            n=n,
            name=widest.name,
            terms=widest.size,
            about="categorical",
        )
    if events is not None and n > events:
        raise UndefinedError(
            "There are {events:,} events, too few to estimate the {n:,} coefficients of {names}. "
            "Use fewer predictors, or merge levels.",
            events=events,
            n=n,
            names=Listing(predictors.names),
        )


def check_distinct(predictors: Predictors, design: Floats) -> None:
    """Refuse the first term that is a linear function of those before it."""
    if len(kept := independent(design)) == len(design):
        return
    row = int(np.setdiff1d(np.arange(len(design)), kept)[0])
    owners = ["", *(coding.name for coding in predictors for _term in range(coding.size))]
    weights = np.linalg.lstsq(design[:row].T, design[row])[0]
    sources = dict.fromkeys(owners[at] for at in np.flatnonzero(abs(weights) > 1e-6))
    if not (others := [name for name in sources if name not in ("", owners[row])]):
        raise _constant(owners[row])
    raise UndefinedError(
        "{name} repeats what is in {others}, so their effects cannot be told apart. "
        "Leave one of them out.",
        name=owners[row],
        others=Listing(others),
    )


def _constant(name: str) -> UndefinedError:
    return UndefinedError(
        "{name} does not vary enough in the rows used for its effect to be estimated. "
        "Leave it out.",
        name=name,
    )


def check_events(coding: Coding, with_event: Any) -> None:
    """Refuse a level that no subject ``with_event`` has."""
    present = with_event.counts()
    if empty := [level for level in coding.levels if level not in present]:
        raise UndefinedError(
            "Nobody with {levels} in {name} has the event, so the effect of {name} cannot be "
            "estimated. Merge that level with another, or leave the column out.",
            levels=Listing(empty, quoted=True),
            name=coding.name,
        )
