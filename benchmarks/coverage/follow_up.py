"""Survival curves, their tests and Cox models, under independent censoring."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

import rocwise as rw
from benchmarks.coverage.study import Method, covers, rejects

HORIZON = 1.0


@dataclass(frozen=True)
class Cohort:
    """Exponential times. ``arm`` doubles the hazard, and a normal ``marker`` has its ``effect``."""

    name: str
    n: int
    hazard: float = 0.4
    censoring: float = 0.3
    competing: float = 0.0
    share: float = 0.5
    effect: float = 0.7
    noise: int = 2
    tied: bool = False
    ratings: bool = False
    clusters: int = 0
    weighted: bool = False
    judged: bool = True

    def draw(self, rng):
        return Study(self, rng)


class Study:
    def __init__(self, cohort, rng):
        self.cohort, self.rng, n = cohort, rng, cohort.n
        self.options = {"competing": 2} if cohort.competing else {}
        self.cluster = np.arange(n) % (cohort.clusters or n)
        if cohort.clusters:
            self.options["cluster"] = self.cluster
        if cohort.weighted:
            self.options["weight"] = rng.uniform(0.3, 3, n)
        self.arm = (rng.permutation(cohort.clusters or n) / (cohort.clusters or n) < cohort.share)[
            self.cluster
        ]
        self.marker = rng.normal(size=n)

    def outcome(self, log_ratio):
        """Follow the subjects. Those of one cluster have correlated times."""
        from scipy.special import log_ndtr

        cohort, rng, n = self.cohort, self.rng, self.cohort.n
        normal = rng.normal(size=n)
        if cohort.clusters:
            normal = 0.8 * normal + 0.6 * rng.normal(size=cohort.clusters)[self.cluster]
        own = -log_ndtr(normal) / (cohort.hazard * np.exp(log_ratio))
        others = rng.exponential(size=(2, n)) / [[cohort.censoring], [cohort.competing + 1e-12]]
        times = np.stack([others[0], own, others[1]])
        if cohort.tied:  # visits, at which an event is seen before a subject leaves
            times = np.ceil(times * 8) / 8 + [[1e-9], [0], [0]]
        return times.min(0).round(8), times.argmin(0)

    @cached_property
    def null(self):
        return self.outcome(0)

    @cached_property
    def by_arm(self):
        return rw.kaplan_meier(*self.outcome(np.log(2) * self.arm), self.arm, **self.options)

    @cached_property
    def score(self):
        """A score that has nothing to do with the outcome."""
        return (
            np.digitize(self.marker, [-1, -0.3, 0.4, 1.2]) if self.cohort.ratings else self.marker
        )

    def at_youden(self, outcome, score):
        curve = rw.time_roc(*outcome, score, at=HORIZON, censoring="kaplan-meier", **self.options)
        try:
            return rw.kaplan_meier(*outcome, score, cutoff=curve.cutoff(ci=None), **self.options)
        except rw.UndefinedError:  # the best cut-off calls everybody positive
            return None

    @cached_property
    def chosen(self):
        return self.at_youden(self.null, self.score)

    @cached_property
    def terms(self):
        return np.column_stack(
            [self.marker, self.rng.normal(size=(self.cohort.n, self.cohort.noise))]
        )

    @cached_property
    def followed(self):
        return self.outcome(self.cohort.effect * self.marker)

    @cached_property
    def model(self):
        return rw.cox(*self.followed, self.terms, at=HORIZON, repeats=1, **self.options)

    @cached_property
    def smaller(self):
        return rw.cox(*self.followed, self.terms[:, :1], at=HORIZON, repeats=1, **self.options)

    @cached_property
    def new(self):
        """Many new subjects: their terms, and their true risks by the horizon."""
        terms = self.rng.normal(size=(4000, self.terms.shape[1]))
        return terms, risk(self.cohort, np.exp(self.cohort.effect * terms[:, 0]))

    def true_auc(self, model):
        terms, risks = self.new
        predicted = model.predict(terms[:, : len(model.markers)])
        return rw.roc(risks, predicted, soft=True).auc(ci=None).value

    def true_concordance(self):
        other = Cohort(
            "",
            4000,
            self.cohort.hazard,
            self.cohort.censoring,
            self.cohort.competing,
            tied=self.cohort.tied,
        )
        terms = self.new[0]
        outcome = Study(other, self.rng).outcome(self.cohort.effect * terms[:, 0])
        curve = self.model.evaluate(*outcome, terms, censoring="kaplan-meier")
        return curve.concordance().value


def risk(cohort, ratio=1.0):
    own = cohort.hazard * ratio
    return own / (own + cohort.competing) * -np.expm1(-HORIZON * (own + cohort.competing))


def incidence(study):
    return covers(study.by_arm[False].risk(HORIZON), risk(study.cohort))


def median(study):
    found, true = study.by_arm[True].median, np.log(2) / (2 * study.cohort.hazard)
    return None if found is None else found.low <= true <= (found.high or np.inf)


def ratio(found, true):
    return None if found is None or found.hazard_ratio is None else covers(found.hazard_ratio, true)


def at_the_maximum(study):
    """The worst that a user can do: try every cut-off between the deciles, and keep the best."""
    (time, status), score = study.null, study.score
    cuts = np.unique(np.quantile(score, np.linspace(0.11, 0.89, 200), method="higher"))
    cuts = cuts[cuts > score.min()]
    times = np.unique(time[status == 1])
    at_risk, events = (
        1.0 * (time[:, None] >= times),
        (time[:, None] == times) & (status[:, None] == 1),
    )
    high = 1.0 * (score >= cuts[:, None])
    share, deaths = high @ at_risk / at_risk.sum(0), events.sum(0)
    z = (high @ events.sum(1) - share @ deaths) / np.sqrt(share * (1 - share) @ deaths + 1e-12)
    best = cuts[abs(z).argmax()]
    return rejects(rw.kaplan_meier(time, status, score, cutoff=best, chosen=True).test)


def gain(study):
    true = study.true_auc(study.model) - study.true_auc(study.smaller)
    return covers(study.model.compare(study.smaller).difference, true)


PLAIN = (
    Cohort("200", 200),
    Cohort("60", 60),
    Cohort("heavy censoring", 300, censoring=1.2),
    Cohort("one in five", 150, share=0.2),
)
TIED, RATINGS = Cohort("ties", 200, tied=True), Cohort("ratings", 200, ratings=True)
COMPETING = Cohort("competing", 250, competing=0.5)
DESIGNS = Cohort("weights", 300, weighted=True), Cohort("60 clusters", 300, clusters=60)
SIMPLE = (*PLAIN, TIED, COMPETING)
EVERY = (*SIMPLE, *DESIGNS)
CUT = (*PLAIN[:3], TIED, RATINGS)
VALIDATED = (
    PLAIN[0],
    Cohort("8 of noise", 150, noise=8),
    Cohort("no effect", 150, effect=0, noise=4),
    COMPETING,
)

METHODS = [
    Method("Survival or incidence", incidence, scenarios=EVERY),
    Method("Median", median, scenarios=(*PLAIN, *DESIGNS)),
    Method("Hazard ratio of two curves", lambda s: ratio(s.by_arm, 2), scenarios=EVERY),
    Method(
        "Log-rank or Gray's test",
        lambda s: rejects(rw.kaplan_meier(*s.null, s.arm, **s.options).test),
        True,
        EVERY,
    ),
    Method(
        "Test at Youden's cut-off",
        lambda s: s.chosen and rejects(s.chosen.test),
        True,
        (*CUT, COMPETING, *DESIGNS),
    ),
    Method("Test at the best of all cut-offs", at_the_maximum, True, CUT),
    Method(
        "Hazard ratio at Youden's cut-off",
        lambda s: ratio(s.chosen, 1),
        scenarios=(*CUT, COMPETING, *DESIGNS),
    ),
    Method(
        "Cox hazard ratio",
        lambda s: covers(s.model.terms[0].coefficient, s.cohort.effect),
        scenarios=(*PLAIN[:3], TIED, COMPETING, *DESIGNS),
    ),
    Method(
        "Cox proportional hazards",
        lambda s: rejects(s.model.proportional_hazards().test),
        True,
        (*PLAIN[:3], TIED, COMPETING),
    ),
]
CROSS_VALIDATED = [
    Method(
        "Cross-validated AUC",
        lambda s: covers(s.model.auc(), s.true_auc(s.model)),
        scenarios=VALIDATED,
    ),
    Method(
        "Cross-validated C",
        lambda s: covers(s.model.concordance, s.true_concordance()),
        scenarios=VALIDATED,
    ),
    Method("Cross-validated gain in AUC", gain, scenarios=VALIDATED),
]
METHODS += CROSS_VALIDATED
