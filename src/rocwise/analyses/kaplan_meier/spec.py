"""The survival curves of a study: of everybody, of the subgroups, and at each cut-off."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from rocwise.analyses.survival.spec import SurvivalDesign, SurvivalOptions
from rocwise.i18n import N_
from rocwise.results.caution import Caution
from rocwise.study.cohort import MOST_SUBGROUPS, Cohort
from rocwise.study.design import Reading
from rocwise.study.findings import Findings, Group, Part, Result
from rocwise.study.job import attempt
from rocwise.study.options import Options
from rocwise.study.spec import AnalysisSpec
from rocwise.validation.column import Numbers

if TYPE_CHECKING:
    from rocwise.analyses.kaplan_meier.result import KaplanMeier
    from rocwise.measures.cutoffs.reported import ReportedCutoff

MOST_SCORES = 12  # whose cut-offs get curves


@dataclass(frozen=True)
class Curves:
    """The curves of one set of rows, and what divides them.

    Those of a cut-off have the ``result`` that holds it, and its ``origin``.
    """

    group: Group
    kind: Literal["all", "subgroups", "cutoff"]
    found: "KaplanMeier"
    result: Result | None = None
    origin: str | None = None

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return self.found.cautions

    def to_dict(self) -> dict[str, Any]:
        cutoff_at = None if self.result is None else self.result.group.at
        whose = {"split": self.group.split, "kind": self.kind, "cutoff_at": cutoff_at}
        return whose | {"origin": self.origin} | self.found.to_dict()


CURVES: Part[tuple[Curves, ...]] = Part("kaplan_meier")


class CurvesAlone(SurvivalDesign):
    """Follow-up with no score and no model, of which there is nothing but survival to report."""

    key = "kaplan-meier"
    title = N_("Survival analysis")

    def applies(self, reading: Reading) -> bool:
        options = reading.options
        return super().applies(reading) and not (options.scores or options.fits_model)


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    """A score has a cut-off at each horizon. That of the longest, with most events, gets curves."""
    if "time" not in cohort.roles:
        return
    horizons = sorted({group.at for group in groups if group.at is not None})
    found: list[Curves] = []
    for group in sorted(groups, key=lambda group: not group.training):
        if group.by is None and group.at == horizons[-1]:
            found += _of_set(findings, group, groups[group], horizons)
    findings.add(CURVES, tuple(found))


def _of_set(
    findings: Findings, group: Group, rows: Cohort, horizons: list[float]
) -> Iterator[Curves]:
    from rocwise.analyses.kaplan_meier.estimation import kaplan_meier
    from rocwise.study.figures import largest

    options, whole = findings.options.of(SurvivalOptions), replace(group, at=None)

    def curves(by: Any = None) -> "KaplanMeier":
        return kaplan_meier(
            rows.roles["time"],
            rows.truth,
            by,
            at=horizons,
            time_unit=group.time_unit,
            competing=rows.classes[2:],
            ci="wald" if options.standard else "score",
            level=options.level,
            **rows.outcome,
            **rows.sampling,
        )

    yield Curves(whole, "all", curves())
    if 1 < rows.n_subgroups() <= MOST_SUBGROUPS:
        yield Curves(whole, "subgroups", curves(rows.roles["by"]))
    results = findings.groups.get(group, ())
    leading = {id(r) for r in largest([r for r in results if r.cutoffs], MOST_SCORES)}
    for result in (each for each in results if id(each) in leading):
        for operating in result.cutoffs:
            work = partial(_at_cutoff, result, operating, options)
            if (found := attempt(options, findings.general, None, work)) is not None:
                found = replace(found, at=tuple(horizons))
                yield Curves(whole, "cutoff", found, result, operating.origin)


def _at_cutoff(result: Result, operating: "ReportedCutoff", options: Options) -> "KaplanMeier":
    from rocwise.analyses.kaplan_meier.estimation import estimate
    from rocwise.analyses.kaplan_meier.grouping import by_cutoff
    from rocwise.charts.items import text_of

    follow_up = result.subject.source.rows.follow_up
    score = Numbers(str(result.name), follow_up.subjects.score, words=result.subject.reading.words)
    grouping = by_cutoff(score, operating.cutoff, name=text_of(result.name))
    chosen = operating.origin == "chosen"
    found = estimate(follow_up, grouping, options.level, chosen=chosen, wald=options.standard)
    return _untested(found) if result.is_apparent else found


def _untested(found: "KaplanMeier") -> "KaplanMeier":
    """Drop the comparison of a model's risk groups in the rows to which it was fitted."""
    groups = {key: replace(curve, hazard_ratio=None) for key, curve in found.groups.items()}
    return replace(found, groups=groups, test=None, unadjusted_test=None, cautions=())


SPEC = AnalysisSpec(
    package=__package__,
    figures=("survival", "survival-by", "survival-cutoff"),
    design=CurvesAlone(),
    conclude=_conclude,
)
