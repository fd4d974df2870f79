"""The weighted rows that censored follow-up gives at one horizon."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from rocwise.analyses.survival.censoring_selection import Censoring, Marker
from rocwise.analyses.survival.censoring_weights import CensoringWeights
from rocwise.analyses.survival.follow_up import FollowUp
from rocwise.ranking.multinomial import MultinomialSampler, draw_strata
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import Sizes, Source
from rocwise.results.arrays import Array, Bools, Floats, Ints
from rocwise.validation.binary import check_class_sizes

if TYPE_CHECKING:
    from rocwise.i18n import Message
    from rocwise.measures.decision.compute import Treated

Controls = Literal["all", "event-free"]

LEAST_DF = 5.0  # one weight at its limit would otherwise leave about 1


@dataclass(eq=False)
class CensoredRows(Rows):
    """Who had the event by the horizon, weighted to stand in for those censored before it.

    Those have weight zero, and borrow the score of a subject still followed so that they add no
    point to the curve. They stay among the rows because the weights were estimated from them. So
    do those with a competing event by then, if ``controls`` is ``"event-free"`` and not ``"all"``.
    """

    censoring: Censoring = field(kw_only=True)
    model: CensoringWeights = field(kw_only=True)
    at: float = field(kw_only=True)
    controls: Controls = field(kw_only=True)
    own_score: Array = field(kw_only=True)
    censoring_weight: Floats = field(kw_only=True)
    censored = True

    @classmethod
    def of(
        cls,
        censoring: Censoring,
        score: Array,
        at: float,
        controls: Controls,
        model: CensoringWeights | None = None,
    ) -> Self:
        follow_up, model = censoring.follow_up, model or censoring.model(at)
        subjects, followed = follow_up.subjects, follow_up.time > at
        weight = model.weights()
        if controls == "event-free":
            weight *= followed | ~follow_up.competing
        return cls(
            subjects.truth & ~followed,
            np.where(weight > 0, score, score[followed.argmax()]),
            subjects.count,
            weight if subjects.weight is None else weight * subjects.weight,
            subjects.cluster,
            subjects.kept,
            subjects.index,
            censoring=censoring,
            model=model,
            at=at,
            controls=controls,
            own_score=score,
            censoring_weight=weight,
        )

    @classmethod
    def together(cls, every: Sequence[Rows]) -> Sequence[Rows]:
        """Weight scores of the same subjects alike, by a model of censoring on all of them."""
        first = every[0]
        assert isinstance(first, CensoredRows)
        alike = [rows for rows in every if isinstance(rows, CensoredRows) and first._matches(rows)]
        if len(alike) < len(every):
            return every
        markers: list[Marker] = []
        for marker in (marker for rows in alike for marker in rows.censoring.markers):
            if not any(np.array_equal(marker.values, known.values) for known in markers):
                markers.append(marker)
        if len(markers) == len(first.censoring.markers):
            censoring, model = first.censoring, first.model
        else:
            censoring = Censoring(first.follow_up, markers, first.censoring.method)
            model = censoring.model(first.at)
        return [
            rows
            if np.array_equal(rows.model.weights(), model.weights())
            else cls.of(censoring, rows.own_score, rows.at, rows.controls, model)
            for rows in alike
        ]

    def _matches(self, other: "CensoredRows") -> bool:
        def facts(rows: CensoredRows) -> tuple[Any, ...]:
            subjects = rows.follow_up
            outcomes = subjects.time, subjects.competing, subjects.censored
            return rows.at, rows.censoring.method, *outcomes, subjects.total_weight, rows.cluster

        return all(map(np.array_equal, facts(self), facts(other)))

    def with_everyone(self, score: Array) -> Self:
        """Give another score of these subjects, with everyone who is no case as a control."""
        return self.of(self.censoring, score, self.at, "all", self.model)

    @property
    def follow_up(self) -> FollowUp:
        return self.censoring.follow_up

    @property
    def independent(self) -> bool:
        return False

    @property
    def risk(self) -> float:
        """The cumulative incidence by the horizon: the weighted proportion of cases."""
        return float(
            np.average(self.truth, weights=self.follow_up.total_weight * self.model.weights())
        )

    @property
    def corrections(self) -> tuple[float, float]:
        return 1, 1

    @cached_property
    def sizes(self) -> Sizes:
        controls = self.follow_up.count((self.censoring_weight > 0) & ~self.truth)
        sizes = replace(super().sizes, n_negative=controls)
        if not self.model.markers:
            return sizes
        # Satterthwaite (1946), Biometrics Bulletin 2, 110-114, for a sum of weighted squares.
        squares, count = self.censoring_weight**2, 1 if self.count is None else self.count
        df = (count * squares).sum() ** 2 / (count * squares**2).sum()
        return replace(sizes, most_df=max(float(df), LEAST_DF))

    def take(self, wanted: Bools) -> Self:
        rows = self.of(self.censoring.take(wanted), self.own_score[wanted], self.at, self.controls)
        check_class_sizes(rows.sizes.n_positive, rows.sizes.n_negative)
        return rows

    def unit_influence(self, values: Floats) -> Floats:
        weighted = values * self.censoring_weight
        return self.follow_up.units(weighted + self.model.influence(weighted))

    def treated(self, source: Source, thresholds: Floats) -> "tuple[Treated, Treated, Message]":
        """Give what a decision curve needs: see `rocwise.measures.decision.compute.Followed`."""
        from rocwise.analyses.survival.net_benefit import treated_when_censored

        return treated_when_censored(self, source, thresholds)

    def redraw(self, generator: "np.random.Generator", size: int, compiled: bool = False) -> Floats:
        """Give each row's weight in bootstrap replicates, with the weights estimated afresh."""
        sampler, cluster, per_draw = self._sampling
        drawn = draw_strata([sampler], generator, size, compiled)
        total_weight = (drawn if cluster is None else drawn[:, cluster]) * per_draw
        total_weight *= self.model.weights(total_weight)
        if self.controls != "all":
            total_weight *= self.censoring_weight > 0
        return total_weight

    @cached_property
    def _sampling(self) -> tuple[MultinomialSampler, Ints | None, Floats]:
        """What draws the subjects or clusters, each row's cluster, and its weight in one draw."""
        total_weight = self.follow_up.total_weight
        if self.cluster is None:
            count = np.ones(len(self), np.int64) if self.count is None else self.count
            return MultinomialSampler(count), None, total_weight / count
        found, cluster = np.unique(self.cluster, return_inverse=True)
        return MultinomialSampler(np.ones(len(found), np.int64)), cluster, total_weight
