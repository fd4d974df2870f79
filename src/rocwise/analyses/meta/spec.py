"""A table with a row of four counts for each study."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from rocwise.analyses.agreement.spec import OF_OUTCOME, NoOutcome
from rocwise.errors import InputError
from rocwise.i18n import N_, Listing, Option, _
from rocwise.study.cohort import Cohort
from rocwise.study.design import Reading
from rocwise.study.findings import Findings, Group, Part
from rocwise.study.kinds import StudyKind
from rocwise.study.options import Options
from rocwise.study.settings import WHAT, Form, Role, option
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.analyses.meta.result import MetaAnalysis
    from rocwise.io.files import Column, Table

META: "Part[MetaAnalysis]" = Part("meta_analysis")
_CELLS = ("tp", "fp", "fn", "tn")
_HEADINGS = {
    "tp": "tp|true.?positives?|真阳性例?数?",
    "fp": "fp|false.?positives?|假阳性例?数?",
    "fn": "fn|false.?negatives?|假阴性例?数?",
    "tn": "tn|true.?negatives?|真阴性例?数?",
    "study": "study|study.?(id|name)|(纳入)?(研究|文献)",
}
_MODELS = {"": N_("Binomial"), "normal": N_("Normal approximation (Reitsma)")}


def _cell(label: str, help: str) -> Any:
    return option(
        WHAT,
        "COL",
        help,
        excludes=(*OF_OUTCOME, "agreement", "count", "weight", "cluster", "levels"),
        in_memory=True,
        role=Role(label, "numbers"),
        form=Form(label, "menu", offer="numbers"),
    )


class MetaOptions(Options):
    tp: str | None = _cell(
        N_("True positives"), N_("Meta-analysis: the true positives of the study in each row.")
    )
    fp: str | None = _cell(N_("False positives"), N_("Its false positives."))
    fn: str | None = _cell(N_("False negatives"), N_("Its false negatives."))
    tn: str | None = _cell(N_("True negatives"), N_("Its true negatives."))
    study: str | None = option(
        WHAT,
        "COL",
        N_("The name of each study of a meta-analysis."),
        needs=("tp",),
        role=Role(N_("Study"), "labels"),
        form=Form(N_("Study"), "menu", offer="columns"),
    )
    pooling: Literal["binomial", "normal"] = option(
        WHAT,
        "MODEL",
        N_("The likelihood of the bivariate model; normal is Reitsma's approximation."),
        default="binomial",
        choices=("binomial", "normal"),
        needs=("tp",),
        form=Form(N_("Model of the meta-analysis"), "menu", _MODELS),
    )

    def check_columns_named(self) -> None:
        named = {getattr(self, cell) for cell in _CELLS}
        if named == {None}:
            super().check_columns_named()
        elif len(named - {None}) < len(_CELLS):
            raise InputError(
                "A meta-analysis needs a different column in each of {options}.",
                options=Listing(map(Option, _CELLS)),
                about=next((cell for cell in _CELLS if getattr(self, cell) is None), "tp"),
            )


class MetaDesign(NoOutcome):
    key = "meta"
    title = N_("Meta-analysis of diagnostic accuracy")
    rows_are_subjects = False

    def applies(self, reading: Reading) -> bool:
        return reading.options.of(MetaOptions).tp is not None

    def suggest(self, table: "Table", columns: Sequence["Column"]) -> dict[str, dict[str, Any]]:
        found = {
            key: name
            for key, pattern in _HEADINGS.items()
            for name in reversed([column.name for column in columns])
            if re.fullmatch(pattern, name.strip(), re.IGNORECASE)
        }
        lead = _("If each row is the 2x2 table of one study, for a meta-analysis:")
        return {lead: found} if found.keys() >= set(_CELLS) else {}

    def read(self, reading: Reading) -> Cohort:
        from rocwise.analyses.meta.studies import check_studies

        counts, study = [reading.roles[cell] for cell in _CELLS], reading.roles.get("study")
        check_studies(counts, study, reading.table.row_numbers.tolist())
        return self.cohort_of(reading)


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    if not isinstance(cohort.design, MetaDesign):
        return
    from rocwise.analyses.meta.result import meta_analysis

    options = findings.options.of(MetaOptions)
    ci: Literal["t", "wald"] = "wald" if options.standard else "t"
    found = meta_analysis(**cohort.roles, pooling=options.pooling, ci=ci, level=options.level)
    findings.add(META, found)


_KIND = StudyKind(
    key="meta",
    place=90,
    title=N_("A meta-analysis of diagnostic studies"),
    summary=N_("Pooled sensitivity and specificity, forest plots and a summary ROC curve"),
    table=N_(
        "One row per study, with its true positives, false positives, false negatives and true "
        "negatives."
    ),
    defined_by=_CELLS,
    design=(*_CELLS, "study"),
    analysis=("pooling",),
    omits=("replicates", "seed", "missing", "independent", "validate"),
)
SPEC = AnalysisSpec(
    package=__package__,
    options=MetaOptions,
    figures=("paired-forest", "sroc", "funnel"),
    design=MetaDesign(),
    conclude=_conclude,
    kinds=(_KIND,),
)
