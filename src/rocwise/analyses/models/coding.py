"""How one predictor becomes terms: a straight line, a logarithm, a spline or indicators."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.measures.calibration.compute import spline
from rocwise.results.arrays import Floats
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.spelling import label_key

Marker = Labels | Numbers

USUAL_KNOTS = 4
# The quantiles at which knots stand: Harrell (2015), Regression Modeling Strategies, table 2.3.
KNOT_QUANTILES = {
    3: (0.1, 0.5, 0.9),
    4: (0.05, 0.35, 0.65, 0.95),
    5: (0.05, 0.275, 0.5, 0.725, 0.95),
    6: (0.05, 0.23, 0.41, 0.59, 0.77, 0.95),
    7: (0.025, 0.1833, 0.3417, 0.5, 0.6583, 0.8167, 0.975),
}


class Forms(NamedTuple):
    """What the user asked for, by predictor. ``spline`` gives the number of knots, or the knots."""

    reference: Mapping[str, Any] = {}
    log: Collection[str] = ()
    spline: Mapping[str, int | Sequence[float]] = {}


@dataclass(frozen=True, slots=True)
class Coding:
    """How a predictor enters a model, as learnt from the rows that it was fitted to.

    Attributes
    ----------
    name : str
    levels : tuple
        Those of a category. The first is the reference, and each other has a 0/1 term.
    log : bool
        Whether the natural logarithm is taken, before any spline.
    knots : tuple of float
        Those of a restricted cubic spline, in the predictor's own units.
    quantiles : tuple of float
        Of numbers: the minimum, the three quartiles and the maximum.
    ratings : tuple of (str, float)
        The number that stands for each rating, if the predictor is on such a scale.
    """

    name: str
    levels: tuple[Any, ...] = ()
    log: bool = False
    knots: tuple[float, ...] = ()
    quantiles: tuple[float, ...] = ()
    ratings: tuple[tuple[str, float], ...] = ()

    @classmethod
    def _of(cls, marker: Marker, forms: Forms) -> "Coding":
        """Learn from a column that has a row for each subject, and no missing value."""
        name = marker.name
        if isinstance(marker, Labels):
            return cls(name, _levels(marker, forms.reference.get(name)))
        values = marker.values.astype(float)
        quantiles = tuple(np.quantile(values, [0, 0.25, 0.5, 0.75, 1]).tolist())
        is_rating = bool(marker.words) and np.isin(values, list(marker.words)).all()
        ratings = tuple((text, float(v)) for v, text in marker.words.items()) if is_rating else ()
        knots = _knots(name, values, forms.spline[name]) if name in forms.spline else ()
        return cls(name, (), name in forms.log, knots, quantiles, ratings)

    @property
    def size(self) -> int:
        """The number of its terms."""
        return len(self.levels or self.knots) - 1 if self.levels or self.knots else 1

    def term_names(self, name: str | None = None) -> list[str]:
        """Name its terms as rms does, under another ``name`` if one is given.

        Returns
        -------
        list of str
            Such as ``race=black``, ``log(crp)``, or ``age``, ``age'`` and ``age''`` for a spline.
        """
        name = name or self.name
        if self.levels:
            return [f"{name}={level}" for level in self.levels[1:]]
        return [(f"log({name})" if self.log else name) + "'" * k for k in range(self.size)]

    def basis(self, values: Any) -> Floats:
        """Give the terms at some numbers, or at some levels of a category.

        Returns
        -------
        ndarray
            A row for each term, and a column for each value.
        """
        if self.levels:
            places = np.array([self.levels.index(value) for value in values])
            return 1.0 * (places == np.arange(1, len(self.levels))[:, None])
        x, knots = np.asarray(values, float), np.array(self.knots)
        return spline(*((np.log(knots), np.log(x)) if self.log else (knots, x)))[1:]

    def _encode(self, marker: Marker) -> Floats:
        """Give a row for each term, with NaN where the marker is missing."""
        if isinstance(marker, Numbers):
            if self.log:
                _check_logarithm(marker)
            filled = (
                marker.values
                if marker.missing is None
                else np.where(marker.missing, 1, marker.values)
            )
            terms = self.basis(filled)
        else:
            known = dict(self.ratings) or {level: level for level in self.levels}
            spelt = {label_key(text): value for text, value in known.items()}
            if unknown := [value for value in marker.counts() if label_key(value) not in spelt]:
                raise InputError(
                    "{name} holds {unknown}, which the model never met: it was fitted to {levels}. "
                    "Merge rare levels, or leave those rows out.",
                    name=self.name,
                    unknown=Listing(unknown, quoted=True),
                    levels=Listing(known, quoted=True),
                    about="scores",
                )
            first = next(iter(known.values()))
            values = [spelt.get(label_key(value), first) for value in marker.values]
            terms = self.basis([*values, first])[:, marker.codes]
        return terms if marker.missing is None else np.where(marker.missing, np.nan, terms)

    def to_dict(self) -> dict[str, Any]:
        """Give the attributes as plain values.

        Returns
        -------
        dict
        """
        return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()} | {
            "ratings": dict(self.ratings)
        }

    @classmethod
    def _from_dict(cls, state: Mapping[str, Any]) -> "Coding":
        knots, quantiles = (tuple(map(float, state[key])) for key in ("knots", "quantiles"))
        ratings = tuple((text, float(value)) for text, value in state["ratings"].items())
        levels = tuple(state["levels"])
        return cls(str(state["name"]), levels, bool(state["log"]), knots, quantiles, ratings)


def _levels(marker: Labels, reference: Any) -> tuple[Any, ...]:
    """List the levels in order, after the reference. By default that is the commonest."""
    from rocwise.io.files.ratings import known_order

    counts = marker.counts()
    levels = sorted(counts, key=lambda v: (isinstance(key := label_key(v), str), key))
    if len(levels) > 2 and all(isinstance(level, str) for level in levels):
        levels = list(known_order(levels) or levels)
    if reference is None:
        first = max(levels, key=counts.__getitem__)
    elif (first := {label_key(v): v for v in levels}.get(label_key(reference))) is None:
        raise InputError(
            "No row in use has {value!r} in {name}, so it cannot be the reference. "
            "The levels are {levels}.",
            value=reference,
            name=marker.name,
            levels=Listing(levels, quoted=True),
            about="reference",
        )
    return (first, *(level for level in levels if level != first))


def _knots(name: str, values: Floats, wanted: Any) -> tuple[float, ...]:
    if np.ndim(wanted):
        knots = np.asarray(wanted)
        fit = knots.dtype.kind in "iuf" and knots.ndim == 1 and len(knots) in KNOT_QUANTILES
        if (
            fit
            and (np.diff([values.min(), *knots, values.max()]) >= 0).all()
            and np.diff(knots).all()
        ):
            return tuple(map(float, knots))
    if np.ndim(wanted) or wanted not in KNOT_QUANTILES:
        raise InputError(
            "A spline in {name} takes from 3 to 7 knots: their number, or their places in rising "
            "order between {low:g} and {high:g}; not {value!r}.",
            name=name,
            low=values.min(),
            high=values.max(),
            value=wanted,
            about="spline",
        )
    knots = np.unique(np.quantile(values, KNOT_QUANTILES[wanted]))
    if len(knots) < 3 or len(np.unique(values)) < len(knots):
        raise InputError(
            "{name} has too few different values for a spline. Leave it out of {spline}, or name "
            "it in {categorical}.",
            name=name,
            spline=Option("spline"),
            categorical=Option("categorical"),
            about="spline",
        )
    return tuple(knots.tolist())


def _check_logarithm(marker: Numbers) -> None:
    if cell := marker.first(marker.values <= 0):
        raise InputError(
            "{name} holds {value:g} in row {row:,} of the data, and only a number above 0 has a "
            "logarithm. Correct it, or let the column enter the model without one.",
            about="log",
            **cell,
        )
