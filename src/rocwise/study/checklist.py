"""A reporting checklist: where this report answers each item, and what the author must add.

The items are short paraphrases of STARD 2015 (Bossuyt et al., BMJ 351, h5527) and TRIPOD+AI
(Collins et al. 2024, BMJ 385, e078378). Parts that only the author can answer are joined.
"""

from collections.abc import Iterator

from rocwise.document.outline import Block, Column
from rocwise.document.prose import clauses
from rocwise.i18n import N_, _
from rocwise.study.chapter import Item
from rocwise.study.wording import Report, table

# The number, what is asked, the item that may answer it, and what is then still left to add.
_Entry = tuple[str, str] | tuple[str, str, Item] | tuple[str, str, Item, str]

_EARLIER = N_("Those lost before the table was made")
_STARD: tuple[_Entry, ...] = (
    ("1", N_("Title or abstract names a study of accuracy")),
    ("2", N_("Structured abstract")),
    ("3", N_("Background and intended use")),
    ("4", N_("Aims and hypotheses")),
    ("5", N_("Prospective or retrospective")),
    ("6", N_("Who was eligible")),
    ("7", N_("How candidates were found")),
    ("8", N_("Setting, places and dates")),
    ("9", N_("Consecutive, random or convenience sample")),
    ("10", N_("How the test and the reference standard were done")),
    ("11", N_("Why this reference standard")),
    ("12a", N_("Cut-offs of the test, and when they were set"), Item.THRESHOLDS, N_("The reasons")),
    ("12b", N_("Cut-offs of the reference standard")),
    ("13", N_("What the assessors knew")),
    ("14", N_("How accuracy was estimated and compared"), Item.ANALYSIS),
    ("15", N_("Handling of indeterminate results"), Item.INDETERMINATE),
    ("16", N_("Handling of missing data"), Item.MISSING),
    ("17", N_("Analyses of variability"), Item.VARIABILITY, N_("Whether they were planned")),
    ("18", N_("How the sample size was decided"), Item.SAMPLE_SIZE),
    ("19", N_("Flow of participants"), Item.FLOW, _EARLIER),
    ("20", N_("Baseline characteristics"), Item.BASELINE),
    ("21", N_("Severity in the ill, and other diagnoses in the rest")),
    ("22", N_("Time and treatment between test and reference standard")),
    ("23", N_("Test results against the reference standard"), Item.CROSS_TABLE),
    ("24", N_("Accuracy, with confidence intervals"), Item.ACCURACY),
    ("25", N_("Adverse events")),
    ("26", N_("Limitations")),
    ("27", N_("Implications for practice")),
    ("28", N_("Registration")),
    ("29", N_("Where the protocol is")),
    ("30", N_("Funding")),
)
_TRIPOD: tuple[_Entry, ...] = (
    ("1", N_("Title names the model, population and outcome")),
    ("2", N_("Structured abstract")),
    ("3", N_("Background, intended use and known inequalities")),
    ("4", N_("Aims: development, evaluation or both")),
    ("5", N_("Sources and dates of the data")),
    ("6", N_("Setting, eligibility and treatments")),
    ("7", N_("Preparation and checking of the data")),
    ("8", N_("How the outcome was defined and assessed")),
    ("9", N_("How the predictors were chosen and measured")),
    ("10", N_("How the sample size was decided"), Item.SAMPLE_SIZE),
    ("11", N_("Handling of missing data"), Item.MISSING),
    ("12a", N_("Which data developed the model and which evaluated it"), Item.PARTITION),
    ("12b", N_("How the predictors were coded"), Item.PREDICTORS),
    ("12c", N_("Kind of model, and how it was built"), Item.MODEL_BUILDING, N_("The reasons")),
    ("12c", N_("Internal validation"), Item.INTERNAL_VALIDATION),
    ("12d", N_("Handling of differences between centres"), Item.VARIABILITY),
    ("12e", N_("Measures of performance"), Item.ANALYSIS),
    ("12f", N_("How the model was updated, if it was"), Item.UPDATING),
    ("12g", N_("How predictions were calculated"), Item.MODEL),
    ("13", N_("Any correction for class imbalance")),
    ("14", N_("Any steps towards fairness")),
    ("15", N_("The model's output and thresholds"), Item.THRESHOLDS, N_("The reasons")),
    ("16", N_("Differences between development and evaluation data")),
    ("17", N_("Ethical approval and consent")),
    ("18", N_("Funding, conflicts, protocol, registration, data and code")),
    ("19", N_("Involvement of patients and the public")),
    ("20a", N_("Flow of participants"), Item.FLOW, _EARLIER),
    ("20b", N_("Baseline characteristics"), Item.BASELINE),
    ("20c", N_("Predictors in the evaluation data against those in development")),
    ("21", N_("Participants and events in each analysis"), Item.FLOW),
    ("22", N_("The whole model"), Item.MODEL),
    ("23a", N_("Performance, with confidence intervals"), Item.ACCURACY),
    ("23b", N_("Differences in performance between centres"), Item.VARIABILITY),
    ("24", N_("Results of any updating"), Item.UPDATING),
    ("25", N_("Interpretation")),
    ("26", N_("Limitations")),
    ("27", N_("Use in practice, and next steps")),
)


def checklist(report: Report) -> Iterator[Block]:
    """Follow TRIPOD+AI if the study has a model, and otherwise STARD."""
    places: dict[Item, dict[str, None]] = {}
    for chapter in report.chapters:
        for item, place in chapter.checklist(report).items():
            if place:
                places.setdefault(item, {})[place] = None
    has_model = not places.keys().isdisjoint({Item.MODEL, Item.MODEL_BUILDING, Item.CALIBRATION})
    has_subjects = report.findings.design.rows_are_subjects or report.findings.design.subject_role
    if not has_subjects or not (has_model or Item.ACCURACY in places):
        return
    rows = []
    for number, topic, *more in _TRIPOD if has_model else _STARD:
        where = clauses(next((places.get(m, {}) for m in more if isinstance(m, Item)), {}))
        left = next((_(m) for m in more if isinstance(m, str)), "") if where else _("All of it")
        stub = {Column(_("Item")): number, Column(_("Topic")): _(topic)}
        rows.append((stub, {Column(_("Answered in")): where, Column(_("To add")): left}))
    caption = _("{guideline} checklist", guideline="TRIPOD+AI" if has_model else "STARD 2015")
    note = _("The items are in our own short words; the guideline has their full text.")
    yield table(_("Checklist"), caption, rows, [note])
