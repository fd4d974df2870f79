"""How a new model moves predicted risks from an old one: NRI and IDI."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit

from rocwise.curve import Curve
from rocwise.errors import UnsupportedError
from rocwise.i18n import N_, Message, _
from rocwise.inference import intervals
from rocwise.inference.influence import NO_VARIANCE, row_standard_error
from rocwise.inference.pairing import on_common_rows
from rocwise.inference.regression.model_source import ModelSource
from rocwise.io.frames import make_table
from rocwise.measures.calibration.risks import require_probabilities
from rocwise.points.coarse import reached
from rocwise.ranking.rows import Rows
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Array, Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.comparison import p_text
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.lists import as_lists
from rocwise.validation.grid import as_risks
from rocwise.validation.options import check_flag, check_proportion

_NAMES = {
    "nri_events": N_("NRI for events"),
    "nri_non_events": N_("NRI for non-events"),
    "nri": N_("NRI"),
    "idi": N_("IDI"),
}
MIN_CLUSTERS = 30  # with 20, the IDI of a skewed score was covered 87% of the time
_FEW_CLUSTERS = Caution(
    "few-clusters",
    "With under {n} clusters the NRI and the IDI have no interval or p value: none would hold.",
    n=MIN_CLUSTERS,
)
_FITTED_HERE = Caution(
    "fitted-here",
    "These probabilities come from a model fitted to the same rows, where even a useless marker "
    "raises the NRI and the IDI. So they have no interval or p value: use the likelihood-ratio "
    "test, or other rows.",
)


@dataclass(frozen=True, slots=True, kw_only=True, repr=False, eq=False)
class Reclassification:
    """The gain of the ``new`` model over the ``old``. Make it with `reclassification`.

    Attributes
    ----------
    nri, nri_events, nri_non_events : Estimate
        The net reclassification improvement, and its two terms.
    idi : Estimate
        The integrated discrimination improvement.
    p_values : dict
        The p-value of each of those, by name.
    """

    new: str
    old: str
    n: int
    thresholds: tuple[float, ...] | None
    nri_events: Estimate
    nri_non_events: Estimate
    nri: Estimate
    idi: Estimate
    p_values: dict[str, float | None]
    moves: dict[str, Array]
    cautions: tuple[Caution, ...]
    frame_kind: str

    def table(self) -> Any:
        """Count the events and non-events that made each move.

        Returns
        -------
        DataFrame
            Categories are numbered from 0. Without thresholds the moves are -1, 0 and 1: down,
            nowhere and up.
        """
        return make_table(self.moves, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            Each estimate with its p-value, and the columns of `table` as ``moves``.
        """
        facts = {name: getattr(self, name) for name in ("new", "old", "n")}
        estimates = {k: getattr(self, k).to_dict() | {"p_value": self.p_values[k]} for k in _NAMES}
        thresholds = self.thresholds and list(self.thresholds)
        return facts | estimates | {"thresholds": thresholds, "moves": as_lists(self.moves)}

    def __repr__(self) -> str:
        head = _("{new} in place of {old}, n = {n:,}", new=self.new, old=self.old, n=self.n)
        lines = [f"{getattr(self, name)}; {p_text(self.p_values[name])}" for name in _NAMES]
        return with_cautions("\n".join([head, *lines]), self.cautions)


def reclassification(
    new: Curve,
    old: Curve,
    *,
    thresholds: Any = None,
    fitted_here: bool | None = None,
    level: float = 0.95,
) -> Reclassification:
    """Give the net reclassification improvement and the integrated discrimination improvement.

    The NRI for events is the proportion moved up, less the proportion moved down; for non-events
    it is the reverse. The IDI is the mean rise in probability among events, less that among
    non-events. Only models that were fitted on other rows get intervals and p values.

    Parameters
    ----------
    new, old
        Curves of two models' probabilities, on the same rows.
    thresholds
        The risks at which a higher category starts. Without them any change is a move.
    fitted_here
        Whether either model was fitted to these rows. By default that is known of a
        `Combination`, and recognised in the probabilities of any other logistic regression.

    Returns
    -------
    Reclassification
        The NRI and the IDI, and the moves behind them.

    References
    ----------
    Pencina, D'Agostino, D'Agostino and Vasan (2008). Statistics in Medicine 27, 157-172.

    Examples
    --------
    >>> import rocwise as rw
    >>> truth = [0, 0, 1, 1]
    >>> new, old = rw.roc(truth, [0.1, 0.3, 0.6, 0.9]), rw.roc(truth, [0.2, 0.3, 0.4, 0.7])
    >>> reclassification(new, old, thresholds=[0.5]).nri_events.value
    0.5
    """
    check_proportion("level", level)
    risks = None if thresholds is None else as_risks("thresholds", thresholds)
    if fitted_here is not None:
        check_flag("fitted_here", fitted_here)
    elif any(isinstance(c.source, ModelSource) and c.source.fitted_here for c in (new, old)):
        fitted_here = True
    (new, old), cautions = on_common_rows([new._as_risk(), old._as_risk()])
    rows, before = new.source.rows, old.source.rows
    if rows is None or before is None:
        raise UnsupportedError("NRI and IDI need the rows of both curves in memory.")
    require_probabilities(new)
    require_probabilities(old)
    rise = rows.score.astype(float) - before.score
    if risks is None:
        move = np.sign(rise)
        moves = _count(rows, move=move.astype(np.int64))
    else:
        was, now = (reached(risks, r.score) for r in (before, rows))
        move, moves = np.sign(now - was), _count(rows, old=was, new=now)
    found = {
        name: _contrast(rows, change, classes, _NAMES[name], level)
        for name, change, classes in (
            ("nri_events", move, (1, 0)),
            ("nri_non_events", move, (0, -1)),
            ("nri", move, (1, -1)),
            ("idi", rise, (1, -1)),
        )
    }
    if fitted_here is None:
        fitted_here = _look_fitted(rows, before)
    if fitted_here or 1 < (rows.sizes.clusters or 0) < MIN_CLUSTERS:
        withheld = Interval(cautions=(_FITTED_HERE if fitted_here else _FEW_CLUSTERS,))
        found = {
            name: (Estimate(estimate.name, estimate.value, withheld, level), None)
            for name, (estimate, _p) in found.items()
        }
    cautions += new.reading.cautions + old.reading.cautions
    cautions += tuple(why for estimate, _p in found.values() for why in estimate.cautions)
    return Reclassification(
        new=new.name,
        old=old.name,
        n=new.n,
        thresholds=None if risks is None else tuple(risks.tolist()),
        **{name: estimate for name, (estimate, _p) in found.items()},
        p_values={name: p_value for name, (_estimate, p_value) in found.items()},
        moves=moves,
        cautions=tuple(dict.fromkeys(cautions)),
        frame_kind=new.frame_kind,
    )


def _look_fitted(*models: Rows) -> bool:
    """Tell whether probabilities match their rows too closely to have been fitted elsewhere.

    On its own rows a logistic regression has a calibration intercept of 0 and a slope of 1, and a
    penalised one still has the intercept. The limits allow for rounded probabilities, and are
    met by chance about once in 400 times by models that are perfectly calibrated.
    """
    level, line = np.array([_calibration_scores(rows) for rows in models]).T
    return bool(level.max() < 4e-4 or line.min() < 2e-3)


def _calibration_scores(rows: Rows) -> tuple[float, float]:
    """Give the score statistics of the calibration intercept, and of the whole line."""
    p = rows.score.astype(float)
    total_weight = np.ones(len(p)) if rows.total_weight is None else rows.total_weight
    design = np.stack([np.ones(len(p)), logit(p.clip(1e-3 * (p == 0), 1 - 1e-3 * (p == 1)))])
    score = dot(design, total_weight * (rows.truth - p))
    variance = total_weight * p * (1 - p) * (1 if rows.weight is None else rows.weight)
    information = (design * variance) @ design.T
    if np.linalg.matrix_rank(information) < 2:  # a constant has only the intercept
        return (score[0] ** 2 / information[0, 0] if information[0, 0] else np.inf), np.inf
    return score[0] ** 2 / information[0, 0], score @ np.linalg.solve(information, score)


def _contrast(
    rows: Rows, change: Floats, signs: tuple[int, int], name: str, level: float
) -> tuple[Estimate, float | None]:
    """Add up the mean change among events and among non-events, each with its sign."""
    value, influences = 0.0, []
    for sign, amount in zip(signs, rows.split(rows.total_weight), strict=True):
        mean = np.average(change, weights=amount)
        value += sign * float(mean)
        influences.append(sign * (change - mean) / amount.sum())
    error, most = row_standard_error(rows, *influences), sum(map(abs, signs))
    if not error.se:
        why = error.cautions or (NO_VARIANCE,)
        return Estimate(name, value, Interval(se=error.se, cautions=why), level), None
    interval = intervals.symmetric(value, error, level, Message("robust Wald"), (-most, most))
    p_value = intervals.p_value(value / error.se, df=error.df)
    return Estimate(name, value, interval, level), p_value


def _count(rows: Rows, **keys: Array) -> dict[str, Array]:
    """Sum each class over the combinations of keys that occur."""
    lowest = min(key.min() for key in keys.values())
    shape = [key.max() - lowest + 1 for key in keys.values()]
    cell = np.ravel_multi_index([key - lowest for key in keys.values()], shape)
    kind = float if rows.weighted else np.int64
    events, non_events = (
        np.bincount(cell, side).astype(kind) for side in rows.split(rows.total_weight)
    )
    occupied = np.flatnonzero(events + non_events)
    positions = {
        k: at + lowest for k, at in zip(keys, np.unravel_index(occupied, shape), strict=True)
    }
    return positions | {"events": events[occupied], "non_events": non_events[occupied]}
