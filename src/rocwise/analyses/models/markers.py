"""Reading the markers of a model from the user's arguments."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rocwise.analyses.models.coding import USUAL_KNOTS, Coding, Forms, Marker
from rocwise.analyses.models.formulas import unknown_marker
from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.io.frames import Columns
from rocwise.io.several import several
from rocwise.study.categories import names_category
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels, as_numbers, check_aligned
from rocwise.validation.names import named_columns
from rocwise.validation.outcome import listed
from rocwise.validation.sample import check_lengths

MOST_MARKERS = 50


def read_markers(
    scores: Any,
    columns: Columns,
    beside: Sequence[Any],
    categorical: Any = (),
    reference: Any = None,
    log: Any = (),
    spline: Any = (),
) -> tuple[list[Marker], Forms]:
    """Read the arguments of a model: finite numbers or categories, and the form of each.

    The markers line up with the columns ``beside``. Those that have only a position are called x1,
    x2 and so on. A category that an option names is a marker, even if ``scores`` omits it.
    """
    declared = declared_names(categorical, reference)
    offered = _offered(scores, columns)
    if columns:
        offered |= {name: name for name in declared if not named_columns(name, list(offered))}
    if len(offered) > MOST_MARKERS:
        raise InputError(
            "A model takes at most {most} predictors, not {n:,}.",
            most=MOST_MARKERS,
            n=len(offered),
            about="scores",
        )
    categories = {found for name in declared for found in named_columns(name, list(offered))}
    categories |= {name for name, given in offered.items() if names_category(given, columns)}
    markers = _read(offered, columns, beside, dict.fromkeys(categories, ()))
    for name in listed(categorical):
        marker_named(name, markers, "categorical")
    knots = spline if isinstance(spline, Mapping) else dict.fromkeys(listed(spline), USUAL_KNOTS)
    return markers, Forms(
        {marker_named(name, markers, "reference"): v for name, v in (reference or {}).items()},
        [_number_named(name, markers, "log") for name in listed(log)],
        {_number_named(name, markers, "spline"): wanted for name, wanted in knots.items()},
    )


def declared_names(categorical: Any, reference: Any) -> list[str]:
    """List the columns that the options call categories, for `Columns` to read."""
    if not isinstance(reference or {}, Mapping):
        raise InputError(
            "{option} takes a level for each marker, as in {example}.",
            option=Option("reference"),
            example=Option("reference", {"race": "white"}),
            about="reference",
        )
    return [*map(str, listed(categorical)), *map(str, reference or {})]


def read_fitted_markers(
    scores: Any, columns: Columns, beside: Sequence[Any], codings: Sequence[Coding]
) -> list[Marker]:
    """Read the markers of a fitted model from new rows, in its order and as it read them."""
    names = [coding.name for coding in codings]
    offered = _offered(scores, columns, names)
    if lacking := [name for name in names if name not in offered]:
        raise InputError(
            "The model needs the markers {names}, but was given {found}.",
            names=Listing(lacking, quoted=True),
            found=Listing(offered, quoted=True),
            about="scores",
        )
    levels = {c.name: c.levels or tuple(dict(c.ratings)) for c in codings if c.levels or c.ratings}
    return _read({name: offered[name] for name in names}, columns, beside, levels)


def _offered(scores: Any, columns: Columns, names: Sequence[str] = ()) -> dict[str, Any]:
    """Split an argument into named columns. Those with only a position take ``names``."""
    offered = several(scores, columns, "scores")
    if offered is None and columns and isinstance(scores, str):
        offered = {columns.match(scores, "scores")[0]: scores}
    elif offered is None:
        name = next(iter(getattr(scores, "columns", [getattr(scores, "name", None)])))
        offered = {name if name and isinstance(name, str) else 0: scores}
    known = names if len(names) == len(offered) else [f"x{n + 1}" for n in range(len(offered))]
    return {key if isinstance(key, str) else known[key]: v for key, v in offered.items()}


def _read(
    offered: Mapping[str, Any],
    columns: Columns,
    beside: Sequence[Any],
    levels: Mapping[str, Sequence[Any]],
) -> list[Marker]:
    """Read as categories those that have ``levels``, which may be yet unknown."""
    as_text = {n for n, given in offered.items() if n in levels and not isinstance(given, Numbers)}
    given = {
        name: columns.labels(column, "scores", levels[name])
        if name in as_text
        else columns.numbers(column, "scores")
        for name, column in offered.items()
    }
    check_aligned(*beside, *given.values())
    markers = [
        replace(as_labels(column, name), name=name)
        if name in as_text
        else _finite(replace(as_numbers(column, name), name=name))
        for name, column in given.items()
    ]
    check_lengths([(marker.name, len(marker)) for marker in markers])
    return markers


def _number_named(name: Any, markers: Sequence[Marker], option: str) -> str:
    found = marker_named(name, markers, option)
    if any(marker.name == found and isinstance(marker, Labels) for marker in markers):
        raise InputError(
            "{name} is a category, and {option} is for numbers.",
            name=found,
            option=Option(option),
            about=option,
        )
    return found


def marker_named(name: Any, markers: Sequence[Marker], option: str) -> str:
    """Give the name of the marker that an option means."""
    names = [marker.name for marker in markers]
    if not (found := named_columns(str(name), names)):
        raise unknown_marker(option, name, names)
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
