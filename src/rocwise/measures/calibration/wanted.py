"""Which scores of a study are judged as predicted risks."""

import re
from typing import TYPE_CHECKING, Any

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.study.findings import Findings, Part, Result
from rocwise.study.job import Job, blaming

if TYPE_CHECKING:
    from rocwise.curve import Curve

# The predictions of a fitted model for rows that did not fit it.
VALIDATED_RISKS: "Part[Curve]" = Part("validated_risks")

MOST_UNASKED = 1_000_000  # subjects; beyond it, the fits would take most of a report's time


# How models' probabilities are named. p_tau is a protein and a p-value is no risk.
_RISK_NAME = re.compile(
    r"(^|[\W_])(prob|proba|probs|probability|p_?hat|pred|predicted|prediction|risk)([\W_\d]|$)"
    r"|^p_(?!tau|val)|^pre_\d+$|概率",
    re.IGNORECASE,
)


def risks_to_check(job: Job, result: Result, asked: bool) -> "Curve | None":
    """Give the curve of predicted risks, if a check of them is asked for or plainly wanted.

    A marker that merely lies between 0 and 1 gets none unasked.
    """
    curve = job.get(VALIDATED_RISKS) if result.is_apparent else result.curve
    if curve is None:
        return None
    is_model = result.fitted or bool(_RISK_NAME.search(job.predictor.name))
    is_known = job.group.at is None or result.fitted  # a column of risks does not name its horizon
    unasked = is_model and job.group.is_main and is_known and curve.n <= MOST_UNASKED
    may_ask = is_model or not job.options.fits_model
    return curve if (unasked or (asked and may_ask)) and curve.is_probability else None


def check_risks_found(findings: Findings, option: str, part: Part[Any]) -> None:
    """Refuse to leave out a check that was asked for because no score is a probability."""
    from rocwise.measures.calibration.risks import require_probabilities

    if any(part in result.parts for result in findings.results):
        return
    for result in findings.results:
        if result.lower and result.curve is not None:
            with blaming(option, findings.options):
                require_probabilities(result.curve)  # says why its direction matters
    raise no_probabilities(option)


def no_probabilities(option: str) -> InputError:
    return InputError(
        "{option} needs predicted probabilities, from 0 to 1, and no score is one. "
        "To turn markers into probabilities, use {combine}.",
        option=Option(option),
        combine=Option("combine"),
        about=option,
    )
