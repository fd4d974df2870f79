"""From the replicates of a model to its corrected performance.

Harrell, Lee and Mark (1996), Statistics in Medicine 15, 361-387, and Efron and Tibshirani (1997),
JASA 92, 548-560. docs/validation.md derives the intervals.
"""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import get_args

import numpy as np
from scipy.special import expit

from rocwise.analyses.validation.bootstrap import MEASURES, Areas, Replicates, bootstrap_model
from rocwise.analyses.validation.references import HARRELL_1996
from rocwise.analyses.validation.result import Correction, Corrector, Optimism
from rocwise.errors import UndefinedError
from rocwise.i18n import N_, Message
from rocwise.inference import intervals
from rocwise.inference.bootstrap import Bootstrap
from rocwise.inference.influence import standard_error_of
from rocwise.inference.regression.families import Family
from rocwise.inference.regression.refitting import Subjects, affordable
from rocwise.measures.areas.auc import delong_interval
from rocwise.measures.cutoffs.references import EFRON_1997
from rocwise.ranking.source import Sizes
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.method import Method
from rocwise.validation.options import check_choice

USUAL_REPLICATES = 2000
_METHODS = {
    "harrell": Method("Harrell's bootstrap", cites=[HARRELL_1996]),
    "632+": Method(".632+ bootstrap", cites=[EFRON_1997], prose=N_("the .632+ bootstrap")),
}
_NAMES = {"slope": N_("Corrected calibration slope"), "brier": N_("Corrected Brier score")}


def optimism_of(
    subjects: Subjects,
    family: Family,
    areas: Areas,
    apparent: Estimate,
    *,
    name: str,
    candidates: Mapping[str, Sequence[int]],
    is_slow: bool,
    method: Corrector,
    replicates: int | None,
    seed: int,
    kind: str,
) -> Optimism:
    """Correct a model with this ``apparent`` AUC or concordance, whose correction gets a ``name``.

    After selection, ``candidates`` gives the places of each predictor's terms.
    """
    check_choice("method", method, get_args(Corrector))
    method = method if method != "auto" else "632+" if candidates else "harrell"
    if replicates is None:
        replicates = affordable(USUAL_REPLICATES) if is_slow else USUAL_REPLICATES
    found = bootstrap_model(subjects, family, areas, Bootstrap(replicates, seed), method == "632+")
    rows = subjects.rows
    values, chance = [apparent.value, 1.0], [0.5, 0.0]
    if family.has_intercept:
        risk, mean = (
            expit(subjects.coefficients @ subjects.design),
            partial(np.average, weights=rows.weight),
        )
        values.append(mean((risk - rows.truth) ** 2))
        chance.append(mean(rows.truth) * (1 - 2 * mean(risk)) + mean(risk**2))
    names = _NAMES | {"auc": name}
    corrections = {
        key: _correct(key, names[key], value, chance[at], found, method, apparent, rows.sizes)
        for at, (key, value) in enumerate(zip(MEASURES, values, strict=False))
    }
    if (auc := corrections["auc"]) is None:
        raise UndefinedError("Too few resamples gave a model that could be judged.")
    selected = {
        k: float(found.kept[:, 1:][:, own].any(axis=1).mean()) for k, own in candidates.items()
    }
    return Optimism(
        auc=auc,
        slope=corrections["slope"],
        brier=corrections.get("brier"),
        replicates=replicates,
        corrector=_METHODS[method],
        selected=selected,
        _kind=kind,
    )


def _correct(
    key: str,
    name: str,
    apparent: float,
    chance: float,
    found: Replicates,
    method: str,
    area: Estimate,
    sizes: Sizes,
) -> Correction | None:
    """Correct one measure, unless it is undefined in most of the resamples."""
    own, original, left_out = (each[:, MEASURES.index(key)] for each in found[:3])
    known = np.isfinite(own + original)
    left_out = left_out[np.isfinite(left_out)]
    if known.mean() < 0.5 or known.sum() < 2 or (method == "632+" and not len(left_out)):
        return None
    own, original = own[known], original[known]
    optimism = float((own - original).mean())
    value = apparent - optimism
    if method == "632+":
        # A few subjects can give a slope of any size.
        outside = float(np.median(left_out) if key == "slope" else left_out.mean())
        value = _plus_632(apparent, outside, chance)
    error = math.hypot((own - original).std(ddof=1), (apparent - value) / 2)
    interval = _interval(key, value, error, area, sizes)
    return Correction(
        apparent=float(apparent),
        training=float(own.mean()),
        test=float(original.mean()),
        optimism=optimism,
        corrected=Estimate(name, value, interval, area.level),
    )


def _plus_632(apparent: float, left_out: float, chance: float) -> float:
    """Weigh the two by the proportion of the apparent skill that the subjects left out lose."""
    skill, lost = apparent - chance, apparent - left_out
    overfitting = min(max(lost / skill, 0), 1) if skill else 0
    plain = 0.368 * apparent + 0.632 * left_out
    return plain - skill * overfitting**2 * 0.368 * 0.632 / (1 - 0.368 * overfitting)


def _interval(key: str, value: float, se: float, area: Estimate, sizes: Sizes) -> Interval:
    method = Message("bootstrap spread, widened for overfitting")
    error = standard_error_of(max(se, (area.se or 0) * (key == "auc")) ** 2, sizes)
    if not error.se:
        return Interval(cautions=error.cautions)
    if key == "auc":
        found = delong_interval(min(max(value, 0), 1), error, sizes, area.level, "hybrid")
        return Interval(found.low, found.high, found.se, method, found.cautions)
    if key == "brier":
        return intervals.logarithmic(value, error, area.level, method, 1)
    return intervals.symmetric(value, error, area.level, method)
