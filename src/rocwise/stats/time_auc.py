"""The time-dependent AUC at many horizons, from one ranking of the scores."""

import numpy as np

from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.tally import Tally, running
from rocwise.results.arrays import Floats
from rocwise.stats.auc import AUC, placements
from rocwise.stats.censoring import CensoredRows, FollowUp
from rocwise.stats.influence import Spread, row_spread


class Horizons:
    """Subjects ranked once. A horizon only changes how much each adds to either class."""

    def __init__(self, follow_up: FollowUp, lower: bool) -> None:
        tally, self._entry = ArraySource(follow_up.subjects, lower).locate()
        self._follow_up, self._entries = follow_up, len(tally)
        events = np.flatnonzero(follow_up.subjects.truth)
        self._event_time, self._event_entry = follow_up.time[events], self._entry[events]
        self._event_mass = (
            follow_up.mass[events] / follow_up.censoring.stayed[follow_up.slot[events]]
        )

    def auc(self, at: float) -> float:
        return min(1.0, float(AUC.part(self._tally(at))))

    def spread(self, rows: CensoredRows, auc: float) -> Spread:
        tally = self._tally(rows.at)
        as_positive, as_negative = placements(auc, tally)
        # The controls share one censoring weight, which the tally leaves out since it cancels.
        as_negative *= self._follow_up.censoring.stayed[self._follow_up.reached(rows.at)]
        return row_spread(rows, as_positive[self._entry], as_negative[self._entry])

    def _tally(self, at: float) -> Tally:
        cases = self._event_mass * (self._event_time <= at)
        controls = self._follow_up.mass * (self._follow_up.time > at)
        tp = running(np.bincount(self._event_entry, cases, self._entries))
        fp = running(np.bincount(self._entry, controls, self._entries))
        return Tally(tp, fp, tp[-1], fp[-1])


def usual_times(follow_up: FollowUp) -> Floats:
    """Space 20 times evenly from when a tenth of the events are in until few are followed."""
    time, mass, event = follow_up.time, follow_up.mass, follow_up.subjects.truth
    first, last = np.quantile(time, [0.1, 0.95], weights=mass * event, method="inverted_cdf")
    thinning = np.quantile(time, 0.9, weights=mass, method="inverted_cdf")
    last = min(last, thinning, follow_up.times[-2])
    return np.unique(np.linspace(min(first, last), last, 20)).clip(time[event].min())
