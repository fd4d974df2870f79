"""Whether one curve dominates another, or where they cross."""

from dataclasses import dataclass
from typing import Any

from rocwise.analyses.comparison.crossings import crossings, reversals
from rocwise.curve import Curve
from rocwise.errors import InputError, UnsupportedError
from rocwise.i18n import Listing, Message
from rocwise.points.segments import ROUNDING
from rocwise.ranking.cells import MOST_ENTRIES
from rocwise.ranking.source import whole
from rocwise.validation.options import check_proportion


@dataclass(frozen=True, slots=True, repr=False)
class Dominance:
    """Whether one of two ROC curves lies above the other. Make it with `dominance`.

    Attributes
    ----------
    leader : int or None
        The position in ``names`` of a curve that in these samples is somewhere above the other and
        nowhere below.
    observed_crossings : tuple
        The false positive rate and sensitivity wherever these samples cross, mostly by chance.
    between : tuple
        The range of false positive rates of each crossing that intervals of this ``level`` support.
    """

    names: tuple[str, str]
    leader: int | None
    observed_crossings: tuple[tuple[float, float], ...]
    between: tuple[tuple[float, float], ...]
    level: float

    @property
    def crossings(self) -> tuple[tuple[float, float], ...]:
        """The middle one of the observed crossings in each supported range."""
        ranges = (
            [p for p in self.observed_crossings if a - ROUNDING <= p[0] <= b + ROUNDING]
            for a, b in self.between
        )
        return tuple(points[len(points) // 2] for points in ranges)

    @property
    def summary(self) -> Message:
        """The finding as a sentence."""
        if self.leader is not None:
            return Message(
                "In this sample, the curve of {better} is nowhere below that of {worse}.",
                better=self.names[self.leader],
                worse=self.names[1 - self.leader],
            )
        first, second = self.names
        if not self.observed_crossings:
            return Message(
                "The curves of {first} and {second} coincide.", first=first, second=second
            )
        if not self.between:
            return Message(
                "Neither {first} nor {second} leads throughout this sample, perhaps by chance.",
                first=first,
                second=second,
            )
        return Message(
            "The curves of {first} and {second} cross at a false positive rate of {rates} "
            "(simultaneous {level:g}% intervals).",
            first=first,
            second=second,
            rates=Listing(f"{low:g}–{high:g}" for low, high in self.between),
            level=self.level * 100,
        )

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes and `crossings`.
        """
        plain = {"names": list(self.names), "leader": self.leader, "level": self.level}
        points = {
            name: [{"fpr": fpr, "sensitivity": height} for fpr, height in getattr(self, name)]
            for name in ("crossings", "observed_crossings")
        }
        return plain | points | {"between": [list(rates) for rates in self.between]}

    def __repr__(self) -> str:
        return str(self.summary)


def dominance(a: Curve, b: Curve, *, level: float = 0.95) -> Dominance:
    """Tell whether one curve is at least as high as the other everywhere, or where they cross.

    Curves are said to cross only if each is above the other somewhere, by more than a
    simultaneous interval allows for chance. Ties are diagonal segments. To test whether the curves
    differ, use `compare` with ``metric="venkatraman"``.

    Returns
    -------
    Dominance
        The leading curve, or the crossings.

    References
    ----------
    Zou and Donner (2008). Statistics in Medicine 27, 1693-1702.

    Examples
    --------
    >>> import rocwise as rw
    >>> data = {"sick": [0, 0, 1, 1], "old": [1, 4, 2, 3], "new": [2, 3, 1, 4]}
    >>> rw.dominance(*(rw.roc("sick", score, data=data) for score in ("old", "new")))
    Neither old nor new leads throughout this sample, perhaps by chance.
    """
    check_proportion("level", level)
    for curve in (a, b):
        if not isinstance(curve, Curve):
            raise InputError("Give two Curves from roc(), not {kind}.", kind=type(curve).__name__)
        if curve.source.rows is None and sum(curve.source.map(len)) > MOST_ENTRIES:
            raise UnsupportedError(
                "Crossings need the whole curves in memory, and one has over {most:,} points.",
                most=MOST_ENTRIES,
            )
    side, found = crossings(whole(a.source), whole(b.source))
    names = (a.name, b.name) if a.name != b.name else (f"{a.name} 1", f"{b.name} 2")
    leader = None if len(found) or not side else int(side < 0)
    between = tuple(reversals(a.source, b.source, level)) if len(found) else ()
    return Dominance(names, leader, tuple(map(tuple, found.tolist())), between, level)
