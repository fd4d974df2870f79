"""The sentences that introduce ROC curves."""

from collections.abc import Iterator

from rocwise.analyses.curves.figures import curve_figures
from rocwise.analyses.curves.spec import SPEC
from rocwise.document.prose import bracketed, series
from rocwise.i18n import N_, _
from rocwise.measures.areas.references import HANLEY_1982
from rocwise.study.chapter import Chapter, SubjectWords, Topic
from rocwise.study.wording import Report, label


def design_sentence(report: Report, classes: str = "") -> Iterator[str]:
    models = [report.spoken(result) for result in report.findings.leading if result.fitted]
    if report.scored or models:
        yield _(
            "Receiver operating characteristic (ROC) curves were used to assess how well "
            "{names} predicted {outcome}.",
            names=report.score_names() if report.scored else series(models),
            outcome=bracketed(report.outcome, classes),
        )


def _is_binary(report: Report) -> bool:
    return report.findings.design is SPEC.design


def _design(report: Report) -> Iterator[str]:
    if _is_binary(report):
        yield from design_sentence(report)
        positive = report.findings.positive
        if positive is not None and report.findings.origin.format != "typed":
            yield _("The positive outcome was “{positive}”.", positive=label(positive))


def _area(report: Report) -> Iterator[str]:
    if _is_binary(report) and any(each.kind != "labels" for each in report.findings.leading):
        yield _(
            "The area under the curve (AUC) was estimated nonparametrically {cited}.",
            cited=report.cite(HANLEY_1982),
        )


MEANING = N_(
    "An AUC of {auc} means that {name} is {side} in a random positive subject than in a "
    "random negative one {share} of the time (ties count half); 0.5 is chance."
)
CHAPTER = Chapter(
    figures=curve_figures,
    subjects=lambda report: {"curve": SubjectWords(meaning=MEANING)},
    methods={Topic.DESIGN: _design, Topic.AREAS: _area},
)
