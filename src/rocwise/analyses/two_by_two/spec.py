"""Yes/no tests and graded results in a study, and ``rocwise table``."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.analyses.labels.spec import CONFUSION, HULLS, MOST_PAIRED
from rocwise.errors import InputError
from rocwise.i18n import N_, Option, _, shell
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Findings, Group, Part, Result
from rocwise.study.job import Job, blaming
from rocwise.study.kinds import Outcome, StudyKind
from rocwise.study.options import Options
from rocwise.study.repeat import flag
from rocwise.study.settings import CUTOFFS, TESTS, Form, Setting, number, option
from rocwise.study.spec import AnalysisSpec, Subcommand, TypedStudy

if TYPE_CHECKING:
    from rocwise.analyses.two_by_two.grades import Grades
    from rocwise.analyses.two_by_two.pair import TwoTests
    from rocwise.analyses.two_by_two.result import TwoByTwo


def _record_pairs(pairs: "dict[Group, list[TwoTests]]") -> list[dict[str, Any]]:
    """The tests of each pair stand among the study's comparisons, so they are not repeated."""
    return [
        {"names": [pair.first.name, pair.second.name], **group.to_dict()}
        | {"series": pair.series, "parallel": pair.parallel, "agreement": pair.agreement}
        for group, each in pairs.items()
        for pair in each
    ]


TABLE: "Part[TwoByTwo]" = Part("two_by_two")
RESTATED: "Part[TwoByTwo]" = Part("two_by_two_at_prevalence")
GRADES: "Part[Grades]" = Part("grades")
PAIRS: "Part[dict[Group, list[TwoTests]]]" = Part("two_tests", _record_pairs)
MOST_RATINGS = 10  # a score with more values gets its grades only on request
MOST_GRADED = 12  # scores


class TableOptions(Options):
    grades: tuple[float, ...] = option(
        CUTOFFS,
        "A,B,...",
        N_("Cut a score at these values, for each band's likelihood ratio. Ratings need none."),
        number,
        many=True,
        commas=True,
        applies=("curve",),
        in_memory=True,
        form=Form(N_("Bands, for likelihood ratios"), "text", example="0.5, 2, 10"),
    )
    exact: bool = option(
        TESTS,
        "",
        N_("Give the proportions of a yes/no test exact (Clopper-Pearson) intervals."),
        applies=("labels",),
        form=Form(N_("Exact intervals for yes/no tests"), "switch"),
    )

    @property
    def wants_exact(self) -> bool:
        return self.exact or self.standard


def _check(cohort: Cohort, options: Options) -> None:
    only_labels = all(each.kind == "labels" for each in cohort.predictors)
    asked = options.given().keys() & ({"exact", "prevalence"} if only_labels else {"exact"})
    if asked and cohort.predictors and cohort.positive is None:
        raise InputError(
            "{option} needs an outcome with two classes.", option=Option(min(asked)), about="truth"
        )


def _measure(job: Job, result: Result) -> None:
    if result.kind == "labels" and job.cohort.positive is not None:
        _add_table(job.options.of(TableOptions), result)
    elif result.curve is not None and job.cohort.design.key == "binary" and not result.fitted:
        _add_grades(job, result)


def _add_table(options: TableOptions, result: Result) -> None:
    from rocwise.analyses.two_by_two.result import of_confusion

    confusion = result.get(CONFUSION)
    assert confusion is not None
    found = of_confusion(confusion, "exact" if options.wants_exact else "wilson")
    result.add(TABLE, found)
    result.add(RESTATED, None if options.prevalence is None else found.at(options.prevalence))
    # A classifier's measures go by the names that they have for any number of classes.
    for key, estimate in found.reported.items():
        if key != "youden":
            result.add_measure(
                {"sensitivity": "recall", "ppv": "precision"}.get(key, key), estimate
            )


def _add_grades(job: Job, result: Result) -> None:
    options, curve = job.options.of(TableOptions), result.curve
    assert curve is not None
    if job.group.by is not None or not (options.grades or _is_graded(job, curve)):
        return
    from rocwise.analyses.two_by_two.grades import grades

    how: dict[str, Any] = {"prevalence": options.prevalence, "level": options.level}
    with blaming("grades", options):
        limits = None if curve.reading.words and _is_graded(job, curve) else options.grades or None
        result.add(GRADES, grades(curve, limits, exact=options.standard, **how))


def _is_graded(job: Job, curve: Any) -> bool:
    if len(job.cohort.predictors) > MOST_GRADED or curve.source.rows is None:
        return False
    score = curve.source.rows.score
    if len(set(score[:200].tolist())) > MOST_RATINGS:
        return False
    return 2 < len(np.unique(score)) <= min(MOST_RATINGS, curve.n / 3)


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    """Take a few yes/no tests two at a time, on the rows that are complete for all."""
    hulls, options = findings.get(HULLS) or {}, findings.options.of(TableOptions)
    few = {group: each for group, each in hulls.items() if 2 <= len(each.confusions) <= MOST_PAIRED}
    if not few:
        return
    from rocwise.analyses.two_by_two.pair import TwoTests

    def pair(*confusions: Any) -> TwoTests:
        first, second = (replace(each, level=options.level) for each in confusions)
        ci: Any = "exact" if options.wants_exact else "wilson"
        return TwoTests((first, second), ci, kappa_ci="wald" if options.standard else "fisher")

    found = {
        group: [pair(*two) for two in combinations(each.confusions.values(), 2)]
        for group, each in few.items()
    }
    findings.add(PAIRS, found)


_COUNTS = N_("The 2x2 table")
_CELLS = {
    "tp": N_("True positives"),
    "fp": N_("False positives"),
    "fn": N_("False negatives"),
    "tn": N_("True negatives"),
}
_SHARED = ("prevalence", "exact", "level", "methods", "title")


def _typed(name: str | None = None, **given: Any) -> TypedStudy:
    from rocwise.analyses.two_by_two.result import checked_table

    cells = {key: given.pop(key, None) for key in _CELLS}
    checked_table(cells)
    counts = [int(n) for n in cells.values()]
    words = ["rocwise", "table", *map(str, counts)]
    for key, value in (given | {"name": name}).items():
        words += [] if not value else [flag(key)] if value is True else [flag(key), str(value)]
    yes, no, test = _("positive"), _("negative"), name or _("Index test")
    truth, count = (f"{each} " * (each == test) or each for each in (_("Reference standard"), "n"))
    columns: dict[str, list[Any]] = {
        truth: [yes, no, yes, no],
        test: [yes, yes, no, no],
        count: counts,
    }
    roles = {"truth": truth, "predicted": test, "count": count, "positive": yes}
    return TypedStudy(shell.command(words), columns, given | roles)


_COMMAND = Subcommand(
    name="table",
    summary=N_(
        "Judge a yes/no test from its true positives, false positives, false negatives and true "
        "negatives."
    ),
    settings={
        **{
            key: Setting(_COUNTS, key.upper(), label, number, form=Form(label, "text", example=n))
            for (key, label), n in zip(_CELLS.items(), ("85", "20", "15", "180"), strict=True)
        },
        "name": Setting(
            _COUNTS, "TEXT", N_("The name of the test."), form=Form(N_("Name of the test"), "text")
        ),
        **{key: replace(TableOptions.settings()[key], topic=_COUNTS) for key in _SHARED},
    },
    run=_typed,
    examples=[
        "rocwise table 85 20 15 180",
        "rocwise table 85 20 15 180 --prevalence 0.05 --name Ultrasound -o report.docx",
    ],
    arguments=tuple(_CELLS),
    reports=True,
)
_OF_ROWS = StudyKind(
    key="tests",
    place=40,
    title=N_("Yes/no tests, against a reference standard"),
    summary=N_("Sensitivity and specificity; two tests compared, in series or in parallel"),
    table=N_(
        "One row per patient, with a column for the reference standard and one for each test, all "
        "written alike, such as positive and negative."
    ),
    defined_by=("predicted",),
    design=("predicted",),
    analysis=("prevalence", "exact", "by"),
    omits=("levels", "replicates", "seed"),
    subjects=("labels",),
    outcome=Outcome(can_cut=False),
)
_OF_COUNTS = StudyKind(
    key="counts",
    place=50,
    title=N_("A yes/no test, from four counts"),
    summary=N_("Type in a 2×2 table; no file is needed"),
    table=N_("Type the number of patients in each cell of the table."),
    design=(*_CELLS, "name", "prevalence"),
    command=_COMMAND.name,
)
SPEC = AnalysisSpec(
    package=__package__,
    options=TableOptions,
    figures=("post-test",),
    commands=(_COMMAND,),
    check=_check,
    measure=_measure,
    conclude=_conclude,
    kinds=(
        _OF_ROWS,
        _OF_COUNTS,
    ),
)
