"""The tables and sentences of a study's logistic models."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocwise.analyses.curves.report import MEANING
from rocwise.analyses.models import rivals_report, wording
from rocwise.analyses.models.spec import COMBINATION, KIND, RIVALS, ModelOptions
from rocwise.analyses.models.tables import regression_table, table_name
from rocwise.document import cells
from rocwise.document.outline import Block, Column, Paragraph
from rocwise.document.prose import bracketed, heading, sentences, series
from rocwise.i18n import N_, _
from rocwise.measures.calibration.spec import CALIBRATION
from rocwise.results.comparison import significance_level
from rocwise.results.method import references_of
from rocwise.study.chapter import (
    Chapter,
    FigureKind,
    Heading,
    MeasureWords,
    SubjectWords,
    Topic,
)
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, table

if TYPE_CHECKING:
    from rocwise.analyses.models.result import Combination
    from rocwise.analyses.models.terms import Term

SECTION = "combination"


def fitted_models(report: Report) -> list[tuple[Result, "Combination"]]:
    """Give each model, with its result on the rows that fitted it."""
    return with_part(report.overall, COMBINATION)


def is_contained(report: Report, model: "Combination") -> bool:
    """Tell whether another model holds this one, whose coefficients are then of less interest."""
    pairs = (pair for pair in report.findings.get(RIVALS) or () if model.name in pair.names)
    return any(pair.larger not in (None, model.name) for pair in pairs)


def is_regression_paper(report: Report) -> bool:
    """Tell whether the odds ratios are a finding, and not only a way to combine markers."""
    return bool(report.options.covariate or report.options.of(ModelOptions).model)


def _regressions(report: Report) -> Iterator[Block]:
    for result, model in fitted_models(report):
        yield Paragraph(sentences(equation(report, result, model)), asked=True)
        caption = _("Univariable and multivariable logistic regression")
        caption = caption if len(model.predictors) > 1 else _("Logistic regression")
        note = _(
            "Fitted by {fit} on {n:,} subjects, {events:,} of them with {outcome}.",
            fit=model.fit,
            n=model.n,
            events=model.n_positive,
            outcome=report.event,
        )
        paper = not is_contained(report, model)
        yield regression_table(report, model, result, caption, [note], model.intercept, paper)


def _tests_of_fit(report: Report) -> Iterator[Block]:
    models = [(result, model) for result, model in fitted_models(report) if len(model.markers) > 1]
    rows = [
        (
            ({Column(_("Model")): report.name(result)} if len(models) > 1 else {})
            | {Column(_("Marker")): report.renamed(term.marker)},
            {
                Column(_("The others improve its fit, p")): cells.p_value(term.gain.p_value),
                Column(_("It improves the others' fit, p")): cells.p_value(term.test.p_value),
            },
        )
        for result, model in models
        for term in marker_tests(model)
    ]
    notes = [
        *dict.fromkeys(_("{text}.", text=heading(str(model.test.test))) for _r, model in models),
        _("These tests compare how well models fit; they do not compare AUCs."),
        non_linearity(report),
    ]
    yield table(_("Tests of fit"), _("What each marker adds to the fit"), rows, [sentences(notes)])


def _section(report: Report) -> Iterator[Block]:
    yield from _regressions(report)
    yield from _tests_of_fit(report)


def equation(report: Report, result: Result, model: "Combination") -> Iterator[str]:
    """Give the model under the names that the user chose, and say how each term is coded."""
    yield _(
        "{model} was {equation}, where p is the probability of {outcome}.",
        model=heading(report.spoken(result)),
        equation=model._equation(report.renamed),
        outcome=report.event,
    )
    yield from wording.bracket_sentence(report, model)
    yield from (str(report.reworded(why)) for why in model.cautions if why.code == "stand-in")


def marker_tests(model: "Combination") -> list["Term"]:
    """Give one term of each marker: those of a category share their tests."""
    return list({each.marker: each for each in model.terms}.values())


def non_linearity(report: Report) -> str:
    """Say which markers the tests of fit gave a spline, if any."""
    bent = dict.fromkeys(name for _r, model in fitted_models(report) for name in model.non_linear)
    text = _(
        "A straight line did not fit {names}, so in these tests a restricted cubic spline in the "
        "normal scores was added to it.",
        names=series(map(report.renamed, bent)),
    )
    return text if bent else ""


def _building(report: Report) -> Iterator[str]:
    """Say for the Methods what was fitted."""
    found = fitted_models(report)
    models = [model for _result, model in found]
    fit = report.all_named(model.fit for model in models)
    if is_regression_paper(report):
        yield _("Univariable and multivariable logistic regression was fitted by {fit}.", fit=fit)
        yield from wording.predictor_sentences(report, found)
    else:
        yield _("The scores were combined by logistic regression, fitted by {fit}.", fit=fit)
    yield from wording.coding_sentences(report, found)
    if named := report.intervals(term.ratio for model in models for term in model.terms):
        yield _("Intervals for odds ratios used the {methods} method.", methods=named)


def _regression_methods(report: Report) -> Iterator[str]:
    if fitted_models(report) and is_regression_paper(report):
        yield from _building(report)


def _methods(report: Report) -> Iterator[str]:
    if not (found := fitted_models(report)):
        return
    model = found[0][1]
    if not is_regression_paper(report):
        yield from _building(report)
    yield _(
        "The AUC of {model} was estimated by stratified {folds}-fold cross-validation repeated "
        "{repeats} times, with an interval that allows for refitting.",
        model=report.spoken(found[0][0]) if len(found) == 1 else _("each model"),
        folds=model.folds,
        repeats=model.repeats,
    )
    if any(CALIBRATION in result.parts for result, _model in found):
        yield _("Calibration and net benefit used out-of-fold predictions.")
        yield _("The intervals of the slope and Brier score were widened for the refitting.")
    if gains := len(found) == 1 and _gains(report, model):
        test = report.named(model.test.test)
        yield _("Its fit was compared with that of each score alone by {test}.", test=test)
    rivals = list(rivals_report.methods(report))
    yield from rivals
    if gains or (rivals and not report.options.standard):
        yield non_linearity(report)
        yield from _corrections(report, model)


def _corrections(report: Report, model: "Combination") -> Iterator[str]:
    """Name the tests of fit that had a correction for small samples, which cite its source."""
    tests = [test for term in marker_tests(model) for test in (term.test, term.gain)]
    tests += [pair.test for pair in report.findings.get(RIVALS) or () if pair.test]
    if named := report.all_named(t.test for t in tests if any(references_of(t.test))):
        yield _("Models with a spline were compared by {test}.", test=named)


def _gains(report: Report, model: "Combination") -> dict[str, float]:
    """Give the p-value of a lone model against each of its markers that has a curve of its own."""
    if model.selection:  # the selection has already picked what fits, so no such test holds
        return {}
    scores = {str(each.name) for each in report.scored if len(fitted_models(report)) == 1}
    found = {term.marker: term.gain.p_value for term in marker_tests(model)}
    return {name: p for name, p in found.items() if name in scores and p is not None}


def _associated(report: Report, result: Result) -> Iterator[str]:
    model = result.get(COMBINATION)
    if model is not None and is_regression_paper(report) and not is_contained(report, model):
        is_only = len(fitted_models(report)) == 1 and len(model.predictors) > 1
        subject = _("the multivariable model") if is_only else report.spoken(result)
        if told := list(wording.associations(report, model, subject)):
            told[0] = report.citing(
                told[0], table_name(report, result, model), "regression", "splines"
            )
            yield sentences(told)


def _told(report: Report, result: Result) -> Iterator[str]:
    if (model := result.get(COMBINATION)) is None:
        return
    first, *coding = equation(report, result, model)
    yield sentences([report.citing(first, table_name(report, result, model)), *coding])
    alpha = significance_level(report.options.level)
    tested: dict[bool, list[str]] = {True: [], False: []}
    for marker, p in _gains(report, model).items():
        name = report.without_unit(report.renamed(marker))
        tested[p < alpha].append(bracketed(name, cells.p_phrase(p, alpha)))
    subject = heading(report.spoken(result))
    if names := series(tested[True]):
        yield _(
            "{model} fitted significantly better than {names} alone.", model=subject, names=names
        )
    if names := series(tested[False]):
        yield _(
            "{model} did not fit significantly better than {names} alone.",
            model=subject,
            names=names,
        )


def _figures(report: Report) -> dict[str, FigureKind]:
    if not (models := [m for _result, m in fitted_models(report) if not is_contained(report, m)]):
        return {}
    from rocwise.analyses.models.charts import figures

    return figures(report, models, SECTION, unasked=is_regression_paper(report))


def _subjects(report: Report) -> dict[str, SubjectWords]:
    reading = N_("logistic regression on {names}")
    return {KIND: wording.subject_words(report, reading, MEANING)}


CHAPTER = Chapter(
    sections={
        Heading(SECTION, N_("Logistic regression"), topic=Topic.REGRESSION): _section,
        rivals_report.HEADING: rivals_report.section,
    },
    figures=_figures,
    subjects=_subjects,
    measures=lambda report: {"auc_apparent": MeasureWords(described=True)},
    methods={Topic.REGRESSION: _regression_methods, Topic.MODELS: _methods},
    about_score={Topic.REGRESSION: _associated, Topic.MODELS: _told},
    about_study={Topic.MODELS: rivals_report.told},
    minor_cautions=("stand-in",),
    checklist=lambda report: wording.checklist(report, fitted_models(report)),
)
