"""The tables and sentences of a study's Cox models."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from rocwise.analyses.cox import rivals_report
from rocwise.analyses.cox.cautions import non_proportional
from rocwise.analyses.cox.figures import risk_figures
from rocwise.analyses.cox.references import BENICHOU_1990, COX_1972, EFRON_1977
from rocwise.analyses.cox.spec import COX, RIVALS
from rocwise.analyses.models import wording
from rocwise.analyses.models.rivals_report import HEADING, chi_square_cells
from rocwise.analyses.models.tables import regression_table, table_name
from rocwise.analyses.survival.report import MEANING
from rocwise.analyses.survival.spec import MODEL_SUBJECT
from rocwise.analyses.survival.time_unit import duration
from rocwise.document import cells
from rocwise.document.outline import Block, Column, Paragraph
from rocwise.document.prose import bracketed, sentences, series, statements
from rocwise.i18n import N_, _
from rocwise.measures.calibration.spec import CALIBRATION
from rocwise.study.chapter import Chapter, FigureKind, Heading, SubjectWords, Topic
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, Row, table

if TYPE_CHECKING:
    from rocwise.analyses.cox.result import Cox

SECTION = Heading("cox", N_("Cox regression"), topic=Topic.REGRESSION)


def fitted_models(report: Report) -> list[tuple[Result, "Cox"]]:
    """Give each model, with its first result on the rows that fitted it."""
    return with_part(report.overall, COX)


def _leading(report: Report) -> list[tuple[Result, "Cox"]]:
    """Give the models that no other holds. Theirs are the coefficients that a paper prints."""
    pairs = [each.found for each in report.findings.get(RIVALS) or () if each.found.larger]
    held = {name for pair in pairs for name in pair.names if name != pair.larger}
    return [(result, model) for result, model in fitted_models(report) if model.name not in held]


def _section(report: Report) -> Iterator[Block]:
    leading = [model for _result, model in _leading(report)]
    for result, model in fitted_models(report):
        caption = _("Univariable and multivariable Cox regression")
        caption = caption if len(model.predictors) > 1 else _("Cox regression")
        notes = [
            _("Fitted to {n:,} subjects with {events:,} events.", n=model.n, events=model.n_events),
            _("Hazard ratios are cause-specific.") if model.n_competing else "",
        ]
        yield regression_table(report, model, result, caption, notes, paper=model in leading)
        yield Paragraph(sentences(_equation(report, result, model)))
    notes = [_("A small p value suggests that a hazard ratio changes over time.")]
    caption = _("Tests of proportional hazards, on Schoenfeld residuals")
    yield table(_("Proportional hazards"), caption, _trends(report), notes, asked=True)


def _trends(report: Report) -> Iterator[tuple[Row, Row]]:
    models = fitted_models(report)
    for result, model in models:
        if (found := model._trends) is None:
            continue
        stub = {Column(_("Model")): report.name(result)} if len(models) > 1 else {}
        tests = [(report.renamed(name), test) for name, test in found.predictors.items()]
        for name, test in tests + [(_("Whole model"), found.test)] * (len(tests) > 1):
            yield stub | {Column(_("Predictor")): name}, chi_square_cells(test)


def _equation(report: Report, result: Result, model: "Cox") -> Iterator[str]:
    """Give all that is needed to apply the model by hand."""
    yield _(
        "The linear predictor of {model} was {equation}.",
        model=report.spoken(result),
        equation=model._equation(report.renamed),
    )
    yield from wording.bracket_sentence(report, model)
    if model.n_competing:
        yield _("Its risks also need the hazard of competing events, which the saved model holds.")
        return
    values = statements(
        _(
            "{value} at {horizon}",
            value=f"{model.baseline_survival(at):.4f}",
            horizon=duration(at, model.time_unit),
        )
        for at in model.at
    )
    yield _(
        "The risk is 1 − S0^exp(lp), where the baseline survival S0 was {values}.", values=values
    )


def _building(report: Report) -> Iterator[str]:
    if not (found := fitted_models(report)):
        return
    models = [model for _result, model in found]
    yield _(
        "Univariable and multivariable Cox regression {cox} was fitted with Efron's correction for "
        "tied times {efron}.",
        cox=report.cite(COX_1972),
        efron=report.cite(EFRON_1977),
    )
    yield from wording.predictor_sentences(report, found)
    yield from wording.coding_sentences(report, found)
    if named := report.intervals(term.ratio for model in models for term in model.terms):
        yield _("Intervals for hazard ratios used {methods}.", methods=named)
    if (trends := models[0]._trends) is not None:
        yield _("Proportional hazards were checked by {test}.", test=report.named(trends.test.test))
    if models[0].n_competing:
        yield _(
            "Hazard ratios were cause-specific, and predicted risks were cumulative incidences "
            "from cause-specific Cox models of the event and of the competing events {cited}.",
            cited=report.cite(BENICHOU_1990),
        )


def _validating(report: Report) -> Iterator[str]:
    if not (found := fitted_models(report)):
        return
    result, model = found[0]
    yield _(
        "In the rows that fitted it, the AUC and Harrell's C of {model} were estimated within the "
        "folds of a stratified {folds}-fold cross-validation repeated {repeats} times, with "
        "intervals that allow for refitting.",
        model=report.spoken(result) if len(found) == 1 else _("each model"),
        folds=model.folds,
        repeats=model.repeats,
    )
    if CALIBRATION in result.parts:
        yield _("Calibration and net benefit used out-of-fold predictions.")
    yield from rivals_report.methods(report)


def _associated(report: Report) -> Iterator[str]:
    is_only = len(fitted_models(report)) == 1
    for result, model in _leading(report):
        subject = report.spoken(result)
        if is_only and len(model.predictors) > 1:
            subject = _("the multivariable Cox model")
        if is_only and model.n_competing:
            subject = _("the cause-specific Cox model")
        if told := list(wording.associations(report, model, subject)):
            told[-1] = report.citing(
                told[-1], table_name(report, result, model), "regression", "splines"
            )
        text = sentences([*told, _proportionality(report, model)])
        yield report.scoped(replace(result.group, at=None), text)


def _proportionality(report: Report, model: "Cox") -> str:
    if model._trends is None or model._trends.test.p_value is None:
        return _("Proportional hazards were not tested.")
    p = cells.p_phrase(model._trends.test.p_value)
    changing = series(
        bracketed(report.without_unit(report.renamed(name)), cells.p_phrase(p_value))
        for name, p_value in non_proportional(model).items()
    )
    text = N_("No predictor departed significantly from proportional hazards (global {p}).")
    if changing:
        text = N_("Hazards were not proportional for {names}; the global test gave {p}.")
    return report.citing(_(text, names=changing, p=p), _("Proportional hazards"))


def _figures(report: Report) -> dict[str, FigureKind]:
    if not (models := [model for _result, model in _leading(report)]):
        return {}
    from rocwise.analyses.models.charts import figures

    return figures(report, models, SECTION.key) | risk_figures(report)


def _subjects(report: Report) -> dict[str, SubjectWords]:
    reading = N_("Cox regression on {names}")
    caption = _("Time-dependent areas under the ROC curve")
    return {MODEL_SUBJECT: wording.subject_words(report, reading, MEANING, caption)}


CHAPTER = Chapter(
    sections={SECTION: _section, HEADING: rivals_report.section},
    figures=_figures,
    subjects=_subjects,
    methods={Topic.REGRESSION: _building, Topic.MODELS: _validating},
    about_study={Topic.REGRESSION: _associated, Topic.MODELS: rivals_report.told},
    checklist=lambda report: wording.checklist(report, fitted_models(report)),
)
