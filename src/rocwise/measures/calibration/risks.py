"""Whether a Curve's scores are probabilities, as calibration and net benefit need."""

from typing import TYPE_CHECKING

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.ranking.source import CORNERS
from rocwise.ranking.tally import Tally

if TYPE_CHECKING:
    from rocwise.curve import Curve


def is_probability(curve: "Curve") -> bool:
    """Tell whether the scores could be probabilities of being positive."""
    lowest, highest = _score_range(curve)
    return not curve.lower and lowest >= 0 and highest <= 1


def require_probabilities(curve: "Curve") -> None:
    """Refuse scores that cannot be the probability of being positive."""
    lowest, highest = _score_range(curve)
    if curve.lower and lowest >= 0 and highest <= 1:
        raise InputError(
            "This needs the probability of being positive, but {name} was given with {option}. "
            "If it is the probability of being negative, use 1 minus it. Where events compete, "
            "give the predicted cumulative incidence of this event.",
            name=curve.name,
            option=Option("lower"),
            about="score",
        )
    if lowest < 0 or highest > 1:
        raise InputError(
            "This needs probabilities from 0 to 1, but {name} runs from {lowest:g} to {highest:g}. "
            "Divide percentages by 100, and turn a marker into probabilities with a model.",
            name=curve.name,
            lowest=lowest,
            highest=highest,
            about="score",
        )


def _score_range(curve: "Curve") -> tuple[float, float]:
    if (rows := curve.source.rows) is not None:
        return float(rows.score.min()), float(rows.score.max())
    ends = [end for both in curve.source.map(_ends, CORNERS) for end in both]
    return min(ends), max(ends)


def _ends(block: Tally) -> tuple[float, float]:
    return float(block.leading[0]), float(block.observed[-1])
