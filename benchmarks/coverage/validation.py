"""Corrected performance and pooled estimates, judged by what each model does in new subjects."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.special import expit
from scipy.stats import mannwhitneyu
from sklearn.linear_model import LogisticRegression

import rocwise as rw
from benchmarks.coverage.study import Method, covers, rejects

NEW_SUBJECTS = 30_000
REPLICATES = 100


@dataclass(frozen=True)
class Cohort:
    """Normal predictors that correlate 0.3, of which the first few have these ``effects``.

    ``missing`` of the first and last predictor are lost, more often where the second is high.
    """

    name: str
    n: int
    candidates: int
    effects: tuple = ()
    intercept: float = -0.7
    select: str | None = None
    missing: float = 0.0
    timed: bool = False
    judged: bool = True
    kind: str = "usual"

    @property
    def coefficients(self):
        return np.pad(self.effects, (0, self.candidates - len(self.effects)))

    def subjects(self, rng, n):
        x = 0.3**0.5 * rng.normal(size=(n, 1)) + 0.7**0.5 * rng.normal(size=(n, self.candidates))
        linear = x @ self.coefficients
        outcome = [rng.random(n) < expit(self.intercept + linear)]
        if self.timed:
            onset, end = rng.exponential(np.exp(-linear)), rng.exponential(1, n)
            outcome = [np.minimum(onset, end), onset < end]
        seen = x.copy()
        lost = rng.random((n, 2)) < 2 * self.missing * expit(1.5 * x[:, [1]])
        seen[:, [0, -1]] = np.where(lost, np.nan, x[:, [0, -1]])
        return outcome, _named(seen), _named(x)

    def draw(self, rng):
        return Study(self, *self.subjects(rng, self.n)[:2])


def _named(x):
    return {f"x{at}": column for at, column in enumerate(x.T)}


@cache
def population(cohort):
    return cohort.subjects(np.random.default_rng(0), NEW_SUBJECTS // (4 if cohort.timed else 1))


@dataclass
class Study:
    cohort: Cohort
    outcome: list
    markers: dict

    @cached_property
    def model(self):
        how = {"select": self.cohort.select, "impute": 10 if self.cohort.missing else None}
        fit = rw.cox if self.cohort.timed else rw.combine
        return fit(*self.outcome, self.markers, repeats=2 if self.cohort.missing else 10, **how)

    @cached_property
    def optimism(self):
        return self.model.optimism(replicates=REPLICATES // (3 if self.cohort.missing else 1))

    @cached_property
    def linear(self):
        """In new subjects, who lack values as these did."""
        return self.model.linear_predictor(population(self.cohort)[1])

    def area(self, linear):
        outcome = population(self.cohort)[0]
        if self.cohort.timed:
            return (
                rw.time_roc(*outcome, linear, at=0.5, censoring="kaplan-meier").concordance().value
            )
        positives, negatives = linear[outcome[0]], linear[~outcome[0]]
        return mannwhitneyu(positives, negatives).statistic / len(positives) / len(negatives)

    @cached_property
    def truths(self):
        outcome, found = population(self.cohort)[0], {"auc": self.area(self.linear)}
        if self.cohort.timed:
            return found | {"slope": rw.cox(*outcome, {"x": self.linear}).coefficients[0]}
        line = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-6)
        slope = line.fit(self.linear[:, None], outcome[0]).coef_.item()
        return found | {"slope": slope, "brier": np.mean((outcome[0] - expit(self.linear)) ** 2)}


def corrected(measure):
    def trial(study):
        found = getattr(study.optimism, measure)
        return None if found is None else covers(found.corrected, study.truths[measure])

    return trial


def cross_validated(study):
    found = study.model.concordance if study.cohort.timed else study.model.auc
    return covers(found, study.truths["auc"])


def pooled_coefficient(study):
    return covers(study.model.terms[0].coefficient, study.cohort.effects[0])


def pooled_test(study):
    """Test the last two predictors, which have no effect, and of which one is incomplete."""
    last = len(study.model.coefficients) - study.cohort.timed
    return rejects(study.model._model.test([last - 1, last]))


def pooled_auc(study):
    """Its target is the AUC of the true model, in subjects who lack nothing."""
    complete = np.array(list(population(study.cohort)[2].values()))
    return covers(study.model.imputation.auc, study.area(study.cohort.coefficients @ complete))


def goodness_of_fit(study):
    return rejects(study.model.hosmer_lemeshow())


def goodness_of_fit_outside(study):
    x = np.array(list(study.markers.values()))
    risk = expit(study.cohort.intercept + study.cohort.coefficients @ x)
    return rejects(rw.hosmer_lemeshow(rw.roc(*study.outcome, risk)))


PLAIN = [
    Cohort("6 terms", 200, 6, (0.8, 0.5, 0.3)),
    Cohort("12 terms, weak", 150, 12, (0.4, 0.3)),
    Cohort("strong", 400, 5, (1.5, 1.0, 0.5), -2.5, kind="held-out"),
]
SELECTED = [
    Cohort("noise, screened", 200, 30, select="univariable"),
    Cohort("15, backward", 200, 15, (0.7, 0.5, 0.3), select="backward"),
    Cohort("10, AIC", 150, 10, (0.5, 0.4, 0.3, 0.2), select="backward-aic", kind="held-out"),
]
IMPUTED = [
    Cohort("30% missing", 200, 5, (0.8, 0.5), missing=0.3),
    Cohort("Cox, 20% missing", 200, 4, (0.6, 0.4), missing=0.2, timed=True, kind="held-out"),
]
TIMED = [Cohort("Cox", 150, 6, (0.6, 0.4), timed=True, kind="held-out")]
LOGISTIC = [*PLAIN, *SELECTED, IMPUTED[0]]

METHODS = [
    Method("Corrected AUC or C", corrected("auc"), False, LOGISTIC + TIMED),
    Method("Corrected slope", corrected("slope"), False, LOGISTIC + TIMED),
    Method("Corrected Brier score", corrected("brier"), False, LOGISTIC),
    Method("Cross-validated AUC", cross_validated, False, [*SELECTED, IMPUTED[0]]),
    Method("Pooled coefficient", pooled_coefficient, False, IMPUTED),
    Method("Pooled apparent AUC or C", pooled_auc, False, IMPUTED),
    Method("Pooled Wald test", pooled_test, True, IMPUTED),
    Method("Hosmer-Lemeshow, fitted rows", goodness_of_fit, True, PLAIN),
    Method("Hosmer-Lemeshow, other rows", goodness_of_fit_outside, True, PLAIN),
]


def on_noise(select, runs, replicates=50):
    """Give the mean AUC of a model selected from 30 useless candidates, by each estimate."""
    found = []
    for run in range(runs):
        study = Cohort("noise", 200, 30).draw(np.random.default_rng([30, run]))
        model = rw.combine(*study.outcome, study.markers, select=select, repeats=1)
        optimism = model.optimism(replicates=replicates)
        auc, slope = optimism.auc, optimism.slope
        harrell = [each.apparent - each.optimism for each in (auc, slope)]
        plus = [each.corrected.value for each in (auc, slope)]
        found.append([auc.apparent, harrell[0], plus[0], model.auc.value, harrell[1], plus[1]])
    return np.mean(found, axis=0)


if __name__ == "__main__":
    for method in ("univariable", "backward", "lasso"):
        print("|", method, "|", " | ".join(f"{mean:.3f}" for mean in on_noise(method, 60)), "|")
