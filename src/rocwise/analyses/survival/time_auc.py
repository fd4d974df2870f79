"""The time-dependent AUC at many horizons, from one ranking of the scores."""

from dataclasses import replace

import numpy as np

from rocwise.analyses.survival.censoring import CensoredRows
from rocwise.analyses.survival.censoring_selection import class_tally
from rocwise.analyses.survival.censoring_weights import CensoringWeights
from rocwise.analyses.survival.follow_up import FollowUp
from rocwise.inference.influence import StandardError, row_standard_error
from rocwise.measures.areas.auc import AUC, placements
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.tally import Tally, running
from rocwise.results.arrays import Floats


class RankedSubjects:
    """Subjects ranked once. A horizon only changes how much each adds to either class."""

    def __init__(self, rows: CensoredRows, lower: bool) -> None:
        self._rows, follow_up = rows, rows.follow_up
        subjects = replace(follow_up.subjects, score=rows.own_score)
        tally, self._entry = ArraySource(subjects, lower).locate()
        self._entries = len(tally)
        ended = np.flatnonzero(~follow_up.censored if rows.controls == "all" else subjects.truth)
        self._end_time, self._is_event = follow_up.time[ended], subjects.truth[ended]
        self._end_entry = self._entry[ended]
        self._end_mass = (
            follow_up.total_weight[ended]
            / follow_up.censoring.survival[follow_up.time_index[ended]]
        )

    def auc(self, at: float) -> float:
        model = self._rows.censoring.cox_model(at)
        tally = self._tally(self.rows(at, model)) if model else self._kaplan_meier_tally(at)
        return min(1.0, float(AUC.part(tally)))

    def rows(self, at: float, model: CensoringWeights | None = None) -> CensoredRows:
        rows = self._rows
        return CensoredRows.of(rows.censoring, rows.own_score, at, rows.controls, model)

    def standard_error(self, rows: CensoredRows, auc: float) -> StandardError:
        as_positive, as_negative = placements(auc, self._tally(rows))
        return row_standard_error(rows, as_positive[self._entry], as_negative[self._entry])

    def _tally(self, rows: CensoredRows) -> Tally:
        return class_tally(self._entry, *rows.split(rows.total_weight))

    def _kaplan_meier_tally(self, at: float) -> Tally:
        """Give the same more quickly, since these weights do not change with the horizon."""
        follow_up, ended = self._rows.follow_up, self._end_mass * (self._end_time <= at)
        cases = np.bincount(self._end_entry, ended * self._is_event, self._entries)
        controls = np.bincount(
            self._entry, follow_up.total_weight * (follow_up.time > at), self._entries
        )
        if not self._is_event.all():
            controls = controls / follow_up.censoring.survival[follow_up.n_times_by(at)]
            controls += np.bincount(self._end_entry, ended * ~self._is_event, self._entries)
        tp, fp = running(cases), running(controls)
        return Tally(tp, fp, tp[-1], fp[-1])


def default_times(follow_up: FollowUp) -> Floats:
    """Space 20 times evenly from when a tenth of the events are in until few are followed."""
    time, total_weight, event = follow_up.time, follow_up.total_weight, follow_up.subjects.truth
    first, last = np.quantile(
        time, [0.1, 0.95], weights=total_weight * event, method="inverted_cdf"
    )
    thinning = np.quantile(time, 0.9, weights=total_weight, method="inverted_cdf")
    last = min(last, thinning, follow_up.times[-2])
    return np.unique(np.linspace(min(first, last), last, 20)).clip(time[event].min())
