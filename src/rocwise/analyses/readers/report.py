"""What a reader study adds to a report."""

from collections.abc import Mapping, Sequence

from rocwise.analyses.readers import sentences, tables
from rocwise.analyses.readers.spec import READER_STUDY
from rocwise.document.prose import about
from rocwise.i18n import N_, Listing, Message, _
from rocwise.results.chart import Text
from rocwise.study.chapter import Chapter, FigureKind, Heading, Item, Topic
from rocwise.study.wording import Report

_ROC = N_(
    "ROC curves of the reader study. Thin lines are single readers, and the thick line of the "
    "same colour averages their sensitivities at every specificity."
)
_PANELS = N_("The ROC curves of each reader.")
_FOREST = N_("The AUC of each reader and their mean, with confidence intervals.")


def _figures(report: Report) -> dict[str, FigureKind]:
    if (found := report.findings.get(READER_STUDY)) is None:
        return {}
    from rocwise.analyses.readers.charts import Drawing

    def name(modality: object) -> Text:
        if modality is None:
            return Message("Readers' mean")
        shown = report.renamed(modality)
        return Message("Modality {code}", code=shown) if shown.isdecimal() else shown

    names = {modality: name(modality) for modality in found.study.modalities}
    drawing = Drawing(found.study, found.auc.means, found.auc.by_reader, names)
    size = Message(
        "There were {readers} readers and {n:,} cases.",
        readers=len(found.study.readers),
        n=found.study.n,
    )
    return {
        "roc": FigureKind("readers", _ROC, drawing.roc, 0, notes=[size], paper=True),
        "forest": FigureKind("readers", _FOREST, drawing.forest, 10),
        "panels": FigureKind("readers", _PANELS, drawing.panels),
    }


def _understood(report: Report) -> Mapping[str, Sequence[str]]:
    if (found := report.findings.get(READER_STUDY)) is None:
        return {}
    study, columns = found.study, report.findings.columns
    directions = {False: _("higher means positive"), True: _("lower means positive")}
    scores = {
        text: [each.name for each in report.findings.cohort.predictors if each.lower == lower]
        for lower, text in directions.items()
    }
    facts = {
        _("Ratings"): [about(Listing(names), text) for text, names in scores.items() if names],
        _("Readers"): [about(columns.get("reader"), Listing(study.readers))],
    }
    if study.modalities != (None,):
        facts[_("Modalities")] = [about(columns.get("modality"), Listing(study.modalities))]
    if study.panels.algorithm is not None:
        facts[_("Algorithm")] = [str(study.panels.algorithm)]
    return facts


def _checklist(report: Report) -> Mapping[Item, str]:
    if report.findings.get(READER_STUDY) is None:
        return {}
    shown = report.see(_("Readers"), _("Reader differences"))
    return {
        Item.ANALYSIS: _("Methods"),
        Item.ACCURACY: shown,
        Item.VARIABILITY: report.see(_("Readers")),
    }


CHAPTER = Chapter(
    sections={
        Heading("readers", N_("Reader study"), topic=Topic.READERS): tables.accuracy_section,
        Heading("reader-plan", N_("Size of a further reader study")): tables.plan_section,
    },
    figures=_figures,
    methods={Topic.DESIGN: sentences.design, Topic.READERS: sentences.methods},
    about_study={Topic.READERS: sentences.results, Topic.OTHER: sentences.plan},
    understood=_understood,
    checklist=_checklist,
)
