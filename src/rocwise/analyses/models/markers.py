"""The markers of a combination: reading them, and the cautions about them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from rocwise.analyses.models.logistic import Regression, variance_inflation
from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.io.frames import Columns
from rocwise.io.several import several
from rocwise.results.caution import Caution
from rocwise.study.categories import names_category
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels, as_numbers, check_aligned
from rocwise.validation.names import named_columns

MOST_MARKERS = 50
MOST_INFLATION = 10
EVENTS_PER_MARKER = 10


Marker = Labels | Numbers


def read_markers(
    scores: Any,
    columns: Columns,
    beside: Sequence[Any],
    categorical: Collection[str],
    names: Sequence[str] = (),
) -> list[Marker]:
    """Give the markers as finite numbers or as categories, lined up with the columns ``beside``.

    ``names`` are those of a fitted model, whose only categories are ``categorical``. Markers that
    have only a position take them, if there are as many, or else x1, x2 and so on.
    """
    offered = several(scores, columns, "scores")
    if offered is None:
        offered = {scores: scores} if columns and isinstance(scores, str) else {}
    known = names if len(names) == len(offered) else [f"x{n + 1}" for n in range(len(offered))]
    offered = {key if isinstance(key, str) else known[key]: v for key, v in offered.items()}
    if columns and not names:
        offered |= {name: name for name in categorical if not named_columns(name, list(offered))}
    if not 2 <= len(offered) <= MOST_MARKERS:
        raise InputError(
            "A combination takes from 2 to {most} markers, one in each column, not {n:,}.",
            most=MOST_MARKERS,
            n=max(1, len(offered)),
            about="scores",
        )
    declared = {found for name in categorical for found in named_columns(name, list(offered))}
    if not names:
        declared |= {name for name, given in offered.items() if names_category(given, columns)}
    given = {
        name: (columns.labels if name in declared else columns.numbers)(column, "scores")
        for name, column in offered.items()
    }
    check_aligned(*beside, *given.values())
    return [
        replace(as_labels(column, name), name=name)
        if name in declared
        else _finite(replace(as_numbers(column, name), name=name))
        for name, column in given.items()
    ]


def marker_named(name: Any, markers: Sequence[Marker], option: str) -> str:
    """Give the name of the marker that an option means."""
    names = [marker.name for marker in markers]
    if not (found := named_columns(str(name), names)):
        raise InputError(
            "{option} names {name!r}, which is none of the markers: {markers}.",
            option=Option(option),
            name=name,
            markers=Listing(names, quoted=True),
            about=option,
        )
    return found[0]


def _finite(marker: Numbers) -> Numbers:
    if (infinite := abs(marker.values.astype(float)) > 1e100).any():
        raise InputError(
            "{name} holds {value:g} in row {row:,} of the data, which is too large for a model.",
            value=marker.values[infinite.argmax()],
            name=marker.name,
            row=int(infinite.argmax()) + 1,
            about="scores",
        )
    return marker


def substitution_cautions(markers: Sequence[Marker]) -> Iterator[Caution]:
    """Say which number entered the model for each text, such as ``<0.01`` or a rating."""
    for marker in markers:
        if isinstance(marker, Numbers) and marker.words:
            yield Caution(
                "stand-in",
                "In the model, numbers stand in for the text in {name}: {pairs}.",
                name=marker.name,
                pairs=Listing(f"{text} → {value:.12g}" for value, text in marker.words.items()),
            )


def non_linear_cautions(names: Sequence[str]) -> Iterator[Caution]:
    """Say which markers a straight line does not fit."""
    if names:
        yield Caution(
            "non-linear",
            "The log-odds of the outcome do not seem to follow a straight line in {names}. The "
            "tests of fit allow for that; the equation does not, so another marker's odds ratio "
            "may only make up for the bend. A logarithm often straightens a skewed marker.",
            names=Listing(names),
        )


def fit_cautions(
    model: Regression, used: Sequence[str], left_out: Sequence[str]
) -> Iterator[Caution]:
    """Say what makes a fit, or its coefficients, less than trustworthy."""
    if left_out:
        yield Caution(
            "collinear",
            "Left out of the model for being constant, or an exact function of the markers "
            "before it: {names}.",
            names=Listing(left_out),
        )
    factors = variance_inflation(model.design)
    if inflated := [name for name, v in zip(used, factors, strict=True) if v > MOST_INFLATION]:
        yield Caution(
            "correlated",
            "Strongly correlated with the other markers: {names} (variance inflation up to "
            "{factor:,.0f}). Their separate odds ratios are unstable; the AUC is little affected.",
            names=Listing(inflated),
            factor=factors.max(),
        )
    if model.penalised:
        yield Caution(
            "separation",
            "The markers separate the classes, or part of them, perfectly, so ordinary odds "
            "ratios would be infinite. Firth's penalised likelihood was used instead.",
        )
    sizes = model.rows.sizes
    if (smaller := min(sizes.n_positive, sizes.n_negative)) < EVENTS_PER_MARKER * len(used):
        yield Caution(
            "few-events",
            "The smaller class has {n:,} subjects for {markers} markers, under 10 for each. "
            "The model is likely to be overfitted: trust the cross-validated AUC only.",
            n=smaller,
            markers=len(used),
        )
