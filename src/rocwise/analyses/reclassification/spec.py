"""The NRI and IDI of each later score against the first, in each set of rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rocwise.i18n import N_
from rocwise.measures.decision.spec import DecisionOptions
from rocwise.results.caution import Caution
from rocwise.study.applicable import check_several
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Findings, Group, Part, Result
from rocwise.study.job import blaming
from rocwise.study.options import Options
from rocwise.study.settings import MODELS, Form, option
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.analyses.reclassification.result import Reclassification


class ReclassificationOptions(DecisionOptions):
    nri: bool = option(
        MODELS,
        "",
        N_("NRI and IDI of each later score, or model, against the first."),
        applies=("curve", "timed"),
        in_memory=True,
        form=Form(N_("NRI and IDI, against the first"), "switch"),
    )

    @property
    def decision_span(self) -> tuple[float, ...]:
        """Beside the NRI, ``risks`` are its categories and leave decision curves alone."""
        return () if self.nri else super().decision_span


@dataclass(frozen=True, slots=True)
class Change:
    """What a new score moves from an old one. They are ``about``, the old one first."""

    about: tuple[Result, Result]
    found: "Reclassification"

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return self.found.cautions

    def to_dict(self) -> dict[str, Any]:
        return self.found.to_dict() | self.about[0].group.to_dict()


CHANGES = Part[tuple[Change, ...]]("reclassifications")


def _check(cohort: Cohort, options: Options) -> None:
    if options.of(ReclassificationOptions).nri and sum(p.fitted for p in cohort.predictors) < 2:
        check_several("nri", cohort)


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    options = findings.options.of(ReclassificationOptions)
    sets = findings.sets.values() if options.nri else []
    findings.add(CHANGES, tuple(each for results in sets for each in _changes(options, results)))


def _changes(options: ReclassificationOptions, results: Sequence[Result]) -> Iterator[Change]:
    from rocwise.analyses.reclassification.result import reclassification

    of_models = sum(result.fitted for result in results) > 1
    scores = [r for r in results if r.curve is not None and r.fitted == of_models]
    for new in scores[1:]:
        with blaming("nri", options):
            found = reclassification(
                new.subject,
                scores[0].subject,
                thresholds=options.risks or None,
                level=options.level,
            )
        yield Change((scores[0], new), found)


SPEC = AnalysisSpec(
    package=__package__, options=ReclassificationOptions, check=_check, conclude=_conclude
)
