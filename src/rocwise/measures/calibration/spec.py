"""Calibration, decision curves and reclassification, for scores that are predicted risks."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rocwise.curve import Curve
from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.measures.calibration.risks import require_probabilities
from rocwise.results.arrays import Floats
from rocwise.study.findings import Result
from rocwise.study.job import Job, blaming
from rocwise.study.options import Options

MOST_UNASKED = 1_000_000  # subjects; beyond it, the fits would take most of a report's time

# How models' probabilities are named. p_tau is a protein and a p-value is no risk.
_RISK_NAME = re.compile(
    r"(^|[\W_])(prob|proba|probs|probability|p_?hat|pred|predicted|prediction|risk)([\W_\d]|$)"
    r"|^p_(?!tau|val)|^pre_\d+$|概率",
    re.IGNORECASE,
)


def risk_checks(job: Job, curve: Curve) -> dict[str, Any]:
    """Give the ``calibration`` and ``net_benefit`` of a result, if asked for or plainly wanted.

    A marker that merely lies between 0 and 1 gets neither unasked.
    """
    options, predictor = job.options, job.predictor
    is_model = predictor.kind == "combination" or bool(_RISK_NAME.search(predictor.name))
    group = job.group
    unasked = is_model and group.is_main and group.at is None and curve.n <= MOST_UNASKED
    may_ask = is_model or not options.combine
    calibration = unasked or (may_ask and options.calibration)
    decision = unasked or (may_ask and options.decision)
    if not (calibration or decision) or not curve.is_probability:
        return {}
    found: dict[str, Any] = {}
    if calibration:
        found["calibration"] = job.attempt("calibration", curve.calibration, level=options.level)
    if decision:
        found["net_benefit"] = job.attempt(
            "decision",
            curve.net_benefit,
            _thresholds(options),
            prevalence=options.prevalence,
            level=options.level,
        )
    return found


def _thresholds(options: Options) -> Floats | None:
    """Give a decision curve the span of ``risks``, unless those are the categories of an NRI."""
    if options.nri or not options.risks:
        return None
    grid = np.linspace(min(options.risks), max(options.risks), 51).round(12)
    return np.union1d(grid, options.risks)


def check_risks_found(options: Options, results: Sequence[Result]) -> None:
    """Refuse to leave out a check that was asked for because no score is a probability."""
    for option, part in (("calibration", "calibration"), ("decision", "net_benefit")):
        if getattr(options, option) and not any(getattr(r, part) for r in results):
            for result in results:
                if result.lower and isinstance(result.subject, Curve):
                    with blaming(option):
                        require_probabilities(result.subject)  # says why its direction matters
            raise InputError(
                "{option} needs predicted probabilities, from 0 to 1, and no score is one. "
                "To turn markers into probabilities, use {combine}.",
                option=Option(option),
                combine=Option("combine"),
                about=option,
            )


def reclassifications(
    options: Options, results: Sequence[Result]
) -> Iterator[tuple[Result, Result, Any]]:
    """Give the NRI and IDI of each later score of one group against the first."""
    from rocwise.analyses.reclassification.result import reclassification

    scores = [r for r in results if r.kind == "score" and r.subject is not None]
    for new in scores[1:]:
        with blaming("nri"):
            change = reclassification(
                new.subject,
                scores[0].subject,
                thresholds=options.risks or None,
                level=options.level,
            )
        yield scores[0], new, change
