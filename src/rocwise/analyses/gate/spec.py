"""Requirements that a study must meet."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rocwise.analyses.comparison.spec import ComparisonOptions
from rocwise.i18n import N_, Option
from rocwise.study.applicable import check_several
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Findings, Group, Part
from rocwise.study.options import Options
from rocwise.study.settings import TESTS, Form, option, text
from rocwise.study.spec import AnalysisSpec
from rocwise.validation.options import needs_too

if TYPE_CHECKING:
    from rocwise.analyses.gate.result import Gate

GATE: "Part[Gate]" = Part("gate")


def _requirement(name: str, given: Any) -> str:
    from rocwise.analyses.gate.requirement import NON_INFERIOR, Requirement

    if (written := text(name, given).strip()) != NON_INFERIOR:
        Requirement.read(written)
    return written


class GateOptions(Options):
    require: tuple[str, ...] = option(
        TESTS,
        "RULE",
        N_(
            'A requirement such as "auc_low>=0.8", "drift.alerts=0" or non-inferior. If one is '
            "not met, the exit code is 3."
        ),
        _requirement,
        many=True,
        form=Form(N_("Requirements")),
    )


def _check(cohort: Cohort, options: Options) -> None:
    from rocwise.analyses.gate.requirement import NON_INFERIOR

    if NON_INFERIOR in options.of(GateOptions).require:
        check_several("require", cohort, NON_INFERIOR)
        if options.of(ComparisonOptions).margin is None:
            raise needs_too(Option("require", NON_INFERIOR), Option("margin"), "margin")


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    if requirements := findings.options.of(GateOptions).require:
        from rocwise.analyses.gate.result import gate

        findings.add(GATE, gate(findings, requirements))


SPEC = AnalysisSpec(package=__package__, options=GateOptions, check=_check, conclude=_conclude)
