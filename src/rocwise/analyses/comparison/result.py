"""The tests of a study, each with the results that it compared."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from rocwise.study.findings import Part

if TYPE_CHECKING:
    from rocwise.analyses.comparison.dominance import Dominance
    from rocwise.results.caution import Caution
    from rocwise.results.comparison import Comparison, Test
    from rocwise.study.findings import Result

LESS_IS_BETTER = ("eer", "fpr")  # among the keys of measures


class Offer(NamedTuple):
    """What another analysis gives a paired test: the key of its measure, and how to compare it."""

    metric: str
    subject: Any
    keywords: dict[str, Any]


# What is compared in place of a result's subject, such as its folds; and what is compared as well.
PAIRED_AS: Part[Offer] = Part("paired_as", private=True)
ALSO_PAIRED: Part[Offer] = Part("also_paired", private=True)


@dataclass(frozen=True, slots=True, kw_only=True)
class Contrast:
    """A test of two scores on one group, or of one score in two groups.

    Attributes
    ----------
    first, second
        The results compared.
    metric, comparison
        The key of the measure, and its test.
    p_holm
        The p value adjusted among three or more results.
    dominance
        Where one ROC curve lies above the other.
    """

    first: Result
    second: Result
    metric: str
    comparison: Comparison
    p_holm: float | None = None
    dominance: Dominance | None = None
    noticed: tuple[Caution, ...] = ()

    @property
    def about(self) -> tuple[Result, Result]:
        return self.first, self.second

    @property
    def between(self) -> Literal["scores", "groups"]:
        return _between(self.about)

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return (*self.comparison.cautions, *self.noticed)

    def to_dict(self) -> dict[str, Any]:
        """Give the test as the JSON holds it.

        Returns
        -------
        dict
        """
        record = self.comparison.to_dict() | _family(self.about, self.metric)
        record["p_adjusted"] = self.p_holm
        return record if self.dominance is None else record | {"dominance": self.dominance}


@dataclass(frozen=True, slots=True, kw_only=True)
class Overall:
    """One test that three or more scores, or groups, are all alike."""

    results: tuple[Result, ...]
    metric: str
    test: Test

    @property
    def between(self) -> Literal["scores", "groups"]:
        return _between(self.results)

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return self.test.cautions

    def to_dict(self) -> dict[str, Any]:
        return self.test.to_dict() | _family(self.results, self.metric)


def _between(results: Sequence[Result]) -> Literal["scores", "groups"]:
    return "scores" if results[0].group == results[1].group else "groups"


def _family(results: Sequence[Result], metric: str) -> dict[str, Any]:
    """Say what was compared: the ``names`` of scores in a group, or of subgroups for a score."""
    first, between = results[0], _between(results)
    record = {"between": between, "metric": metric, **first.group.to_dict()}
    if between == "scores":
        return record | {"names": [result.name for result in results]}
    return record | {"names": [r.group.by for r in results], "score": first.name, "group": None}
