"""A form on the page that adds up what a reader enters. The other formats leave it out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Field:
    """One entry, and what it adds to the total.

    It is one of the ``choices``, each with its amount, or else a number x, of which the natural
    ``log`` may be taken. That adds the intercept and the slope of ``line``, and the weight of each
    of the ``cubes`` times the cube of how far x is past its knot. A number outside its ``limits``
    gets a warning.
    """

    label: str
    choices: Sequence[tuple[str, float]] = ()
    limits: tuple[float, float] | None = None
    log: bool = False
    line: tuple[float, float] = (0.0, 1.0)
    cubes: Sequence[tuple[float, float]] = ()


@dataclass(frozen=True, slots=True)
class Readout:
    """A probability whose ``link`` is ``intercept + slope * total``."""

    label: str
    link: Literal["logit", "cloglog"]
    intercept: float
    slope: float
