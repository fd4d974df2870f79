"""Who a decision curve treats rightly and wrongly, when outcomes are censored."""

from typing import TYPE_CHECKING

import numpy as np

from rocwise.analyses.survival.references import AALEN_1978
from rocwise.inference.covariance import cross
from rocwise.inference.references import WILSON_1927
from rocwise.measures.decision.compute import Treated, treated
from rocwise.points.thresholds import calls
from rocwise.ranking.source import Source
from rocwise.results.arrays import Floats
from rocwise.results.method import Method

if TYPE_CHECKING:
    from rocwise.analyses.survival.censoring import CensoredRows

_COX = Method(
    "censoring weights from a Cox model, with Wilson limits combined by MOVER", cites=[WILSON_1927]
)
_KAPLAN_MEIER = Method("Kaplan-Meier, with Wilson limits combined by MOVER", cites=[WILSON_1927])
_AALEN_JOHANSEN = Method(
    "Aalen-Johansen, with Wilson limits combined by MOVER", cites=[AALEN_1978, WILSON_1927]
)


def treated_when_censored(
    rows: "CensoredRows", source: Source, thresholds: Floats
) -> tuple[Treated, Treated, Method]:
    """Use the censoring weights where they depend on markers, and else the cumulative incidence."""
    if rows.model.markers:
        return *treated(source, thresholds, None), _COX
    method = _AALEN_JOHANSEN if rows.follow_up.competing.any() else _KAPLAN_MEIER
    return *_by_incidence(rows, thresholds), method


def _by_incidence(rows: "CensoredRows", thresholds: Floats) -> tuple[Treated, Treated]:
    """Split the treated by their cumulative incidence. The others have the rest of the events.

    See Vickers, Cronin, Elkin and Gonen (2008), BMC Medical Informatics and Decision Making 8, 53.
    """
    follow_up, everyone = rows.follow_up, rows.follow_up.total_weight.sum()
    rates, matrices = np.zeros((len(thresholds), 2)), np.zeros((2, len(thresholds), 2, 2))
    of_all = follow_up.units(follow_up.risk(rows.at, np.ones(len(rows), bool))[1])
    for i, threshold in enumerate(thresholds.tolist()):
        reaches = calls(rows.own_score, threshold, ">=")
        if not reaches.any():
            break
        fraction = follow_up.total_weight[reaches].sum() / everyone
        risk, of_risk = follow_up.risk(rows.at, reaches)
        of_treated = (reaches - fraction) / everyone
        of_right = risk * of_treated + fraction * of_risk
        terms = np.stack([follow_up.units(of_right), follow_up.units(of_treated - of_right)])
        others = np.stack([of_all, -of_all]) - terms
        rates[i] = fraction * risk, fraction * (1 - risk)
        matrices[:, i] = cross(terms, terms), cross(others, others)
    n = rows.sizes.effective
    rest = np.subtract([rows.risk, 1 - rows.risk], rates)
    return (
        Treated(rows.risk, rates, matrices[0], (n, n)),
        Treated(rows.risk, rest, matrices[1], (n, n)),
    )
