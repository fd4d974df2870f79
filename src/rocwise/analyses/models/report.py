"""The tables and sentences of the logistic combination."""

from collections.abc import Iterator
from typing import Any

from rocwise.analyses.comparison.tables import outcome
from rocwise.analyses.curves.report import MEANING
from rocwise.analyses.models.spec import COMBINATION
from rocwise.document import cells
from rocwise.document.outline import Block, Column, Paragraph
from rocwise.document.prose import bracketed, heading, sentences
from rocwise.i18n import N_, Listing, _
from rocwise.measures.calibration.spec import CALIBRATION
from rocwise.study.chapter import Chapter, Heading, MeasureWords, SubjectWords, Topic
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, Row, table


def fitted_model(report: Report) -> Any:
    """Give the logistic combination, which all the groups share, or ``None``."""
    return next((model for _result, model in with_part(report.overall, COMBINATION)), None)


def combination(report: Report) -> Iterator[Block]:
    if (model := fitted_model(report)) is None:
        return
    yield Paragraph(model.equation)
    rows: list[tuple[Row, Row]] = []
    coefficient, term = Column(_("Coefficient"), report.ci), Column(_("Term"))
    for each in model.terms:
        row = {
            coefficient: cells.estimate(each.coefficient),
            Column(_("Odds ratio"), report.ci): cells.estimate(each.odds_ratio),
            Column(_("p")): cells.p_value(each.p_value),
        }
        rows.append(({term: _term_name(report, each)}, row))
    rows.append(({term: _("Intercept")}, {coefficient: cells.estimate(model.intercept)}))
    notes = [
        _("Fitted by {fit} on {n:,} subjects; odds ratios are per unit.", fit=model.fit, n=model.n),
        reference_levels(report),
        _("The model as a whole: {outcome}.", outcome=outcome(model.test)),
    ]
    yield table(
        _("Combination"), _("The logistic combination"), rows, [sentences(notes)], paper=True
    )
    gains = [
        (
            {Column(_("Marker")): report.renamed(each.marker)},
            {
                Column(_("The others improve its fit, p")): cells.p_value(each.gain.p_value),
                Column(_("It improves the others' fit, p")): cells.p_value(each.test.p_value),
            },
        )
        for each in marker_tests(model)
    ]
    notes = [
        _("{text}.", text=heading(str(model.test.test))),
        _("These tests compare how well models fit; they do not compare AUCs."),
        non_linearity(report),
    ]
    yield table(_("Tests of fit"), _("What each marker adds to the fit"), gains, [sentences(notes)])


def marker_tests(model: Any) -> list[Any]:
    """Give one term of each marker: those of a category share their tests."""
    return list({each.marker: each for each in model.terms}.values())


def reference_levels(report: Report) -> str:
    """Say against which level each category of the combination is measured, if it has any."""
    levels = [f"{report.renamed(k)}={v}" for k, v in fitted_model(report).reference.items()]
    text = _(
        "Categories were entered as 0/1 indicators, against the reference {levels}.",
        levels=Listing(levels, most=len(levels)),
    )
    return text if levels else ""


def non_linearity(report: Report) -> str:
    """Say which markers the tests of fit gave a spline, if any."""
    names = [report.renamed(name) for name in fitted_model(report).non_linear]
    text = _(
        "A straight line did not fit {names}, so in these tests a restricted cubic spline in the "
        "normal scores was added to it.",
        names=Listing(names, most=len(names)),
    )
    return text if names else ""


def _term_name(report: Report, term: Any) -> str:
    name = report.renamed(term.marker)
    return name if term.level is None else f"{name}={term.level}"


def _methods(report: Report) -> Iterator[str]:
    if (model := fitted_model(report)) is None:
        return
    fit = report.named(model.fit)
    yield _("The scores were combined by logistic regression, fitted by {fit}.", fit=fit)
    if "split" in report.findings.columns:
        yield _("The model was fitted to the training set only.")
    yield _(
        "Its AUC was estimated by stratified {folds}-fold cross-validation repeated "
        "{repeats} times, with an interval that allows for refitting. Its fit was compared "
        "with that of each score alone by {test}.",
        folds=model.folds,
        repeats=model.repeats,
        test=report.named(model.test.test),
    )
    if any(COMBINATION in r.parts and CALIBRATION in r.parts for r in report.overall):
        yield _("Its calibration and net benefit used out-of-fold predictions.")
        yield _("The intervals of its slope and Brier score were widened for the refitting.")
    yield reference_levels(report)
    yield non_linearity(report)


def _told(report: Report) -> Iterator[str]:
    if (model := fitted_model(report)) is not None:
        gains = (
            bracketed(report.renamed(term.marker), cells.p_phrase(term.gain.p_value))
            for term in marker_tests(model)
        )
        yield _("The combined model was {equation}.", equation=model.equation)
        yield _(
            "Its fit was tested against that of each score alone: {tests}.", tests=Listing(gains)
        )


def _subjects(report: Report) -> dict[str, SubjectWords]:
    def reading(result: Result) -> str:
        names = Listing(map(report.renamed, result.columns))
        return _("logistic regression on {names}", names=names)

    words = SubjectWords(spoken=N_("the combined model"), meaning=MEANING, reading=reading)
    return {"combination": words}


CHAPTER = Chapter(
    sections={Heading("combination", N_("Combined model"), topic=Topic.MODELS): combination},
    subjects=_subjects,
    measures=lambda report: {"auc_apparent": MeasureWords(described=True)},
    methods={Topic.MODELS: _methods},
    about_study={Topic.MODELS: _told},
)
