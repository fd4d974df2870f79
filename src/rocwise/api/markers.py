"""The markers of a combination: reading them, and what to know about them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rocwise.api.frames import Columns
from rocwise.api.several import several
from rocwise.errors import InputError
from rocwise.i18n import Listing
from rocwise.inputs.column import Numbers
from rocwise.inputs.convert import as_numbers, check_aligned
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution
from rocwise.stats.combination import Regression, inflation

MOST_MARKERS = 50
MOST_INFLATION = 10
EVENTS_PER_MARKER = 10


def read_markers(
    scores: Any, columns: Columns, beside: Sequence[Any], names: Sequence[str] = ()
) -> list[Numbers]:
    """Give the markers as finite numbers, checked to line up with the columns ``beside`` them.

    Those that have only a position take ``names``, if there are as many, or else x1, x2 and so on.
    """
    offered = several(scores, columns, "scores") or {}
    if not 2 <= len(offered) <= MOST_MARKERS:
        raise InputError(
            "A combination takes from 2 to {most} markers, one in each column, not {n:,}.",
            most=MOST_MARKERS,
            n=max(1, len(offered)),
            about="scores",
        )
    given = {key: columns.numbers(column, "scores") for key, column in offered.items()}
    check_aligned(*beside, *given.values())
    if len(names) != len(given):
        names = [f"x{place + 1}" for place in range(len(given))]
    markers = []
    for key, column in given.items():
        name = key if isinstance(key, str) else names[key]
        markers.append(_finite(replace(as_numbers(column, name), name=name)))
    return markers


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


def as_floats(markers: Sequence[Numbers]) -> Floats:
    """Give a row for each marker, with NaN where it is missing."""
    return np.stack(
        [m.values if m.missing is None else np.where(m.missing, np.nan, m.values) for m in markers],
        dtype=float,
    )


def stand_ins(markers: Sequence[Numbers]) -> Iterator[Caution]:
    """Say which number entered the model for each text, such as ``<0.01`` or a rating."""
    for marker in markers:
        if marker.words:
            yield Caution(
                "stand-in",
                "In the model, numbers stand in for the text in {name}: {pairs}.",
                name=marker.name,
                pairs=Listing(f"{text} → {value:.12g}" for value, text in marker.words.items()),
            )


def about_fit(model: Regression, used: Sequence[str], left_out: Sequence[str]) -> Iterator[Caution]:
    """Say what makes a fit, or its coefficients, less than trustworthy."""
    if left_out:
        yield Caution(
            "collinear",
            "Left out of the model for being constant, or an exact function of the markers "
            "before it: {names}.",
            names=Listing(left_out),
        )
    factors = inflation(model.design)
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
