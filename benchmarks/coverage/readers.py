"""Reader studies under the model of Roe and Metz (1997), Academic Radiology 4, 298-303."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from scipy.special import ndtr

import rocwise as rw
from benchmarks.coverage.study import Method, covers, rejects, width

# The variances of case, modality by case, reader by case, and error: high or low correlation.
CORRELATIONS = {"H": (0.3, 0.3, 0.2, 0.2), "L": (0.1, 0.1, 0.2, 0.6)}
LOW_READER_VARIANCE = 0.0055
HIGH_READER_VARIANCE = {0.75: 0.011, 1.5: 0.03, 2.5: 0.056}
SHIFT = 0.3  # by which the third modality is better


@dataclass(frozen=True)
class RoeMetz:
    """``structure`` is theirs: the data's correlation, then the readers' variance, each H or L.

    With ``groups``, the readers and the cases are dealt into so many groups, which stay apart.
    """

    readers: int
    structure: str
    separation: float
    positives: int
    negatives: int
    groups: int = 1
    kind: str = "ordinary"
    judged = True

    @property
    def name(self):
        cases = f"{self.positives}+{self.negatives}"
        name = f"{self.readers}, {self.structure}, {self.separation}, {cases}"
        return name + ", split" * (self.groups > 1)

    @property
    def reader_variance(self):
        is_high = self.structure[1] == "H"
        return HIGH_READER_VARIANCE[self.separation] if is_high else LOW_READER_VARIANCE

    def auc(self, shift=0.0):
        return ndtr((self.separation + shift) / np.sqrt(2 + 4 * self.reader_variance))

    @property
    def sensitivity(self):
        """At a threshold halfway between the classes."""
        return ndtr(self.separation / 2 / np.sqrt(1 + 2 * self.reader_variance))

    def draw(self, rng):
        return Sample(self, rng)


class Sample:
    """Ratings in three equal modalities, and those of an algorithm as good as the mean reader."""

    def __init__(self, scenario, rng):
        self.scenario, n = scenario, scenario.positives + scenario.negatives
        self.truth = truth = np.arange(n) < scenario.positives
        shape = 3, scenario.readers

        def effect(variance, *size):
            return rng.normal(0, np.sqrt(variance), size)

        of_class = effect(scenario.reader_variance, 1, shape[1], 2)
        of_class = of_class + effect(scenario.reader_variance, *shape, 2)
        case, by_modality, by_reader, error = CORRELATIONS[scenario.structure[0]]
        self.of_class, of_case = of_class, effect(case, n)
        self.of_cases = of_case + effect(by_modality, 3, 1, n)
        self.ratings = (
            scenario.separation * truth
            + of_class[..., 1 * truth]
            + self.of_cases
            + effect(by_reader, shape[1], n)
            + effect(error, *shape, n)
        )
        unseen = np.subtract.outer(np.arange(shape[1]), np.arange(n)) % scenario.groups != 0
        self.ratings[:, unseen] = np.nan
        noise = effect(1 - case + 2 * scenario.reader_variance, n)
        self.algorithm = scenario.separation * truth + of_case + noise

    def study(self, ratings, **more):
        names = "ABC"[: len(ratings)]
        columns = {
            f"R{j}_{m}": r
            for m, each in zip(names, ratings, strict=True)
            for j, r in enumerate(each)
        }
        algorithm = {"algorithm": "AI"} if more else {}
        return rw.readers(self.truth, columns | more, modalities=list(names), **algorithm)

    @cached_property
    def equal(self):
        return self.study(self.ratings[:2], AI_A=self.algorithm)

    @cached_property
    def unequal(self):
        return self.study([self.ratings[2] + SHIFT * self.truth, self.ratings[0]])

    def auc_given(self, fixed):
        """Give the true mean AUC of each modality for just these readers, or just these cases."""
        scenario = self.scenario
        if fixed == "readers":
            return ndtr((scenario.separation + np.diff(self.of_class)) / np.sqrt(2)).mean(
                axis=(1, 2)
            )
        gaps = self.of_cases[:, 0, self.truth, None] - self.of_cases[:, :, ~self.truth]
        variance = 4 * scenario.reader_variance + 2 * sum(CORRELATIONS[scenario.structure[0]][2:])
        return ndtr((scenario.separation + gaps) / np.sqrt(variance)).mean(axis=(1, 2))

    @property
    def rate(self):
        return {"metric": "sensitivity", "threshold": self.scenario.separation / 2}


def difference(sample):
    true = sample.scenario.auc(SHIFT) - sample.scenario.auc()
    return covers(sample.unequal.compare("A", "B").difference, true)


def with_fixed(fixed):
    how = {fixed: "fixed"}

    def mean(sample):
        return covers(sample.equal.auc("A", **how), sample.auc_given(fixed)[0])

    def between(sample):
        first, second, _third = sample.auc_given(fixed)
        return covers(sample.equal.compare("A", "B", **how).difference, first - second)

    yield Method(f"Mean AUC, {fixed} fixed", mean, False, FEW)
    yield Method(f"Difference, {fixed} fixed", between, False, FEW)


def own_readers(sample):
    """Give each modality half of the readers."""
    half = sample.scenario.readers // 2
    columns = {f"R{j}_{'AB'[j // half]}": sample.ratings[j // half, j] for j in range(2 * half)}
    return rejects(rw.readers(sample.truth, columns, modalities="A,B").compare("A", "B"))


def mean_widths(sample):
    return [width(sample.equal.auc("A", ci=ci)) for ci in ("auto", "standard")]


SETTINGS = [
    ("HL", 1.5, 100, 100),
    ("LL", 0.75, 25, 25),
    ("HH", 0.75, 10, 90),
    ("LH", 1.5, 100, 100),
    ("HH", 2.5, 50, 50),
]
GRID = [RoeMetz(readers, *each) for readers, each in product((3, 5, 10), SETTINGS)]
HELD_OUT = [
    RoeMetz(4, "LH", 0.75, 50, 50, kind="held-out"),
    RoeMetz(6, "HH", 1.5, 60, 60, groups=2, kind="held-out"),
    RoeMetz(8, "HH", 0.75, 15, 45, kind="held-out"),
]
EVERY = [*GRID, *HELD_OUT]
SOME = [each for each in EVERY if each.readers < 10 and each.structure != "HL"]
FEW = [each for each in SOME if each.readers == 5]

METHODS = [
    Method("Two modalities, AUC", lambda s: rejects(s.equal.compare("A", "B")), True, EVERY),
    Method(
        "Two modalities, sensitivity",
        lambda s: rejects(s.equal.compare("A", "B", **s.rate)),
        True,
        SOME,
    ),
    Method(
        "Three modalities, F test",
        lambda s: rejects(s.study(s.ratings).compare_all().omnibus),
        True,
        SOME,
    ),
    Method(
        "Algorithm against readers", lambda s: rejects(s.equal.compare_algorithm("A")), True, EVERY
    ),
    Method(
        "Mean AUC",
        lambda s: covers(s.equal.auc("A"), s.scenario.auc()),
        False,
        EVERY,
        mean_widths,
        "Hillis",
    ),
    Method(
        "Mean sensitivity",
        lambda s: covers(s.equal.mean("A", **s.rate), s.scenario.sensitivity),
        False,
        SOME,
    ),
    Method("Difference in AUC", difference, False, SOME),
    *with_fixed("readers"),
    *with_fixed("cases"),
    Method("Two groups of readers", own_readers, True, [e for e in GRID if e.readers == 10][1:4]),
]
