"""What a smoother gives."""

from collections.abc import Callable
from dataclasses import dataclass

from rocwise.ranking.source import Influence
from rocwise.results.arrays import Floats


@dataclass(frozen=True, slots=True, eq=False)
class Smooth:
    """A fitted curve. ``influence()`` gives that of its area, on blocks with every score."""

    fpr: Floats
    sensitivity: Floats
    area: float
    parameters: dict[str, float]
    influence: Callable[[], Influence]
