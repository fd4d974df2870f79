"""Whether one curve dominates another, or where they cross."""

from dataclasses import dataclass
from typing import Any

from rocwise.api.curve import Curve
from rocwise.errors import InputError, UnsupportedError
from rocwise.i18n import Listing, Message
from rocwise.ranking.cells import MOST_ENTRIES
from rocwise.ranking.source import whole
from rocwise.stats.dominance import crossings


@dataclass(frozen=True, slots=True, repr=False)
class Dominance:
    """How two observed curves lie. It describes these samples, and is not a test.

    ``leader`` is the place in ``names`` of a curve that is somewhere above the other and nowhere
    below it, or ``None``. ``crossings`` are pairs of false positive rate and sensitivity.
    """

    names: tuple[str, str]
    leader: int | None
    crossings: tuple[tuple[float, float], ...]

    @property
    def summary(self) -> Message:
        """The finding as a sentence."""
        if self.leader is not None:
            return Message(
                "The curve of {better} is nowhere below that of {worse}.",
                better=self.names[self.leader],
                worse=self.names[1 - self.leader],
            )
        first, second = self.names
        if not self.crossings:
            return Message(
                "The curves of {first} and {second} coincide.", first=first, second=second
            )
        return Message(
            "The curves of {first} and {second} cross where the false positive rate is {rates}.",
            first=first,
            second=second,
            rates=Listing((f"{fpr:.3g}" for fpr, _ in self.crossings), most=5),
        )

    def to_dict(self) -> dict[str, Any]:
        """Give the fields as plain values, at full precision."""
        points = [{"fpr": fpr, "sensitivity": sensitivity} for fpr, sensitivity in self.crossings]
        return {"names": list(self.names), "leader": self.leader, "crossings": points}

    def __repr__(self) -> str:
        return str(self.summary)


def dominance(a: Curve, b: Curve) -> Dominance:
    """Tell whether one curve is at least as high as the other everywhere, or where they cross.

    Ties are diagonal segments. To test whether the curves differ, use `compare` with
    ``metric="venkatraman"``.

    Examples
    --------
    >>> import rocwise as rw
    >>> data = {"sick": [0, 0, 1, 1], "old": [1, 4, 2, 3], "new": [2, 3, 1, 4]}
    >>> rw.dominance(*(rw.roc("sick", score, data=data) for score in ("old", "new")))
    The curves of old and new cross where the false positive rate is 0.5.
    """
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
    return Dominance(names, leader, tuple(map(tuple, found.tolist())))
