"""Detections, among which a missed object has no row."""

from dataclasses import replace

from rocwise.i18n import N_
from rocwise.study.cohort import Cohort
from rocwise.study.design import Design, Reading
from rocwise.study.findings import Group, Result
from rocwise.study.job import Job, blaming
from rocwise.study.kinds import Outcome, StudyKind
from rocwise.study.options import Options
from rocwise.study.settings import KINDS, Form, number, option
from rocwise.study.spec import AnalysisSpec, Subject


class DetectionOptions(Options):
    total_positives: int | None = option(
        KINDS,
        "N",
        N_("The number of objects, when a missed one has no row."),
        number,
        excludes=("predicted", "soft", "weight", "split", "fold"),
        in_memory=True,
        form=Form(N_("All lesions, found or missed"), "text", example="120"),
    )
    false_positives: tuple[float, ...] = option(
        KINDS,
        "N",
        N_("Give the detection rate at this many false positives (per image, if counted so)."),
        number,
        many=True,
        commas=True,
        needs=("total_positives",),
        form=Form(N_("False positives allowed (per image, if counted)"), "text", example="0.5, 1"),
    )
    images: int | None = option(
        KINDS,
        "N",
        N_("The number of images, to count false positives per image."),
        number,
        needs=("total_positives",),
        form=Form(N_("Images searched"), "text", example="80"),
    )


class DetectionDesign(Design):
    key = "detections"
    subject = "detections"
    title = N_("Detection analysis")
    sample = N_("Of {n} detections, {positives:,} were hits.")
    sides = N_("a hit is {positive}; a false positive is {negative}")
    rows_are_subjects = False
    checks_ids = True  # such as that of the image

    def applies(self, reading: Reading) -> bool:
        return reading.options.of(DetectionOptions).total_positives is not None

    def groups(self, cohort: Cohort, options: Options) -> list[tuple[Group, Cohort]]:
        """Take each value of ``by`` as one detector, which was shown all the objects.

        So they stand side by side like scores, and are never pooled.
        """
        everybody, *detectors = super().groups(cohort, options)
        return [(Group(), _named(rows, group.by)) for group, rows in detectors] or [everybody]


def _named(rows: Cohort, detector: object) -> Cohort:
    several = len(rows.predictors) > 1
    named = (
        replace(each, name=f"{detector}: {each.name}" if several else str(detector))
        for each in rows.predictors
    )
    return replace(rows, predictors=tuple(named))


def rate_key(false_positives: float) -> str:
    return f"detection_rate_at_{false_positives:g}"


def _build(job: Job) -> Result:
    """Find average precision over all the objects, and the detection rates asked for."""
    from rocwise.analyses.detections.result import detections

    cohort, options, predictor = job.cohort, job.options.of(DetectionOptions), job.predictor
    assert options.total_positives is not None
    found = detections(
        cohort.truth,
        predictor.columns[0],
        total_positives=options.total_positives,
        images=options.images,
        lower=predictor.lower,
        **cohort.outcome,
        **cohort.sampling,
    )
    measures = {
        "pr_auc": found.pr_auc(level=options.level),
        "ceiling": found.ceiling(level=options.level),
    }
    unit = "false_positives" if options.images is None else "per_image"
    with blaming("false_positives", options):
        for allowed in options.false_positives:
            rate = found.rate(**{unit: allowed}, level=options.level)
            measures[rate_key(allowed)] = rate
    counts = {cohort.positive: found.n_hits, cohort.negative: found.n_false}
    return job.result(found, counts=counts, measures=measures)


_KIND = StudyKind(
    key="detections",
    place=115,
    title=N_("Lesions found by a detector"),
    summary=N_("The detection rate against false positives (FROC), counting missed lesions"),
    table=N_("One row per mark, with its score and whether it is on a true lesion."),
    defined_by=("total_positives",),
    design=("total_positives", "images", "cluster", "by"),
    analysis=("false_positives",),
    only=("where", "missing", "missing_code", "independent", "decimal", "level"),
    subjects=("detections",),
    outcome=Outcome(
        N_("Choose the column that tells hits from false positives…"),
        N_("Which value means a hit?"),
        can_cut=False,
    ),
    markers=N_("Scores"),
)

SPEC = AnalysisSpec(
    package=__package__,
    options=DetectionOptions,
    kinds=(_KIND,),
    design=DetectionDesign(),
    subjects={"detections": Subject(N_("detections"), _build)},
)
