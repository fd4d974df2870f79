"""Reader studies: their design, and what a study finds in one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from rocwise.analyses.readers.options import NAMING, ReaderOptions
from rocwise.i18n import N_
from rocwise.study.cohort import Cohort
from rocwise.study.design import Design, Reading
from rocwise.study.findings import Findings, Group, Part
from rocwise.study.job import Job
from rocwise.study.kinds import TWO_CLASSES, StudyKind
from rocwise.study.options import Options
from rocwise.study.spec import AnalysisSpec, Subject

if TYPE_CHECKING:
    from rocwise.analyses.readers.running import ReaderFindings
    from rocwise.i18n import Message
    from rocwise.io.files import Column, Table
    from rocwise.validation.column import Labels

READER_STUDY: Part[ReaderFindings] = Part("reader_study")


class ReaderDesign(Design):
    key = "readers"
    subject = "readers"
    title = N_("Reader study")
    sample = N_("We analysed {n} cases ({positives:,} positive and {negatives:,} negative).")
    rows_are_subjects = False
    subject_role = "case"

    def applies(self, reading: Reading) -> bool:
        return not reading.options.given().keys().isdisjoint(NAMING)

    def suggest(self, table: Table, columns: Sequence[Column]) -> dict[str, dict[str, Any]]:
        from rocwise.analyses.readers.recognising import suggestions

        return suggestions(table, columns)

    def read(self, reading: Reading) -> Cohort:
        """Check the table here too, where a message can give the rows' numbers in the file."""
        from rocwise.analyses.readers.running import study_of

        cohort = super().read(reading)
        study_of(cohort, reading.options.of(ReaderOptions), reading.table.row_numbers)
        return cohort

    def groups(self, cohort: Cohort, options: Options) -> list[tuple[Group, Cohort]]:
        """Give none: no column of ratings has a result of its own."""
        return []

    def explain_repeats(self, table: Table, subject: Labels) -> Message | None:
        from rocwise.analyses.readers.recognising import as_reader_study

        return as_reader_study(table, subject)


def _never_alone(job: Job) -> NoReturn:
    raise AssertionError("A reader study has no groups of rows.")


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    if isinstance(cohort.design, ReaderDesign):
        from rocwise.analyses.readers.running import analyse

        findings.add(READER_STUDY, analyse(cohort, findings.options.of(ReaderOptions)))


_KIND = StudyKind(
    key="readers",
    place=70,
    title=N_("A reader study"),
    summary=N_("Several readers and cases, such as with and without AI"),
    table=N_(
        "One row per reading, with the reader, the case, the modality, the rating and the true "
        "outcome. Or one row per case, with a column for each reader and modality."
    ),
    defined_by=("case", "reader", "modalities"),
    design=("reader", "case", "modality", "modalities"),
    analysis=("algorithm", "margin"),
    omits=("replicates", "seed", "validate"),
    subjects=("readers",),
    outcome=TWO_CLASSES,
    markers=N_("Ratings"),
)
SPEC = AnalysisSpec(
    package=__package__,
    options=ReaderOptions,
    figures=("roc", "panels", "forest"),
    design=ReaderDesign(),
    subjects={"readers": Subject(N_("a reader study"), _never_alone)},
    conclude=_conclude,
    kinds=(_KIND,),
)
