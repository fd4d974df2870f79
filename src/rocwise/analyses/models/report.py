"""The tables and sentences of the logistic combination."""

from collections.abc import Iterator
from typing import Any

from rocwise.analyses.comparison.tables import outcome
from rocwise.analyses.curves.report import MEANING
from rocwise.analyses.models.spec import COMBINATION
from rocwise.document import cells
from rocwise.document.outline import Block, Column, Paragraph
from rocwise.document.prose import bracketed, heading, sentences, series
from rocwise.i18n import N_, Listing, _
from rocwise.measures.calibration.spec import CALIBRATION
from rocwise.results.comparison import significance_level
from rocwise.study.chapter import Chapter, Heading, Item, MeasureWords, SubjectWords, Topic
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, Row, label, table


def fitted_model(report: Report) -> Any:
    """Give the logistic combination, which all the groups share, or ``None``."""
    return next((model for _result, model in with_part(report.overall, COMBINATION)), None)


def combination(report: Report) -> Iterator[Block]:
    if (model := fitted_model(report)) is None:
        return
    yield Paragraph(sentences(equation(report, model)), asked=True)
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


def equation(report: Report, model: Any) -> Iterator[str]:
    """Give the model under the names that the user chose, and say how each term is coded."""
    rest, written = model.equation, ""
    for term in model.terms:
        form = " × {}" if term.level is None else " × [{}]"
        before, _own, rest = rest.partition(form.format(term.name))
        written += before + form.format(_term_name(report, term))
    positive = f"{report.outcome} = {label(report.findings.positive)}"
    yield _(
        "The combined model was {equation}, where p is the probability of {outcome}.",
        equation=written + rest,
        outcome=report.outcome if report.findings.positive is None else positive,
    )
    if model.reference:
        levels = [f"{report.renamed(name)}={level}" for name, level in model.reference.items()]
        yield _(
            "A term in square brackets is 1 where it holds and 0 otherwise (reference: {levels}).",
            levels=Listing(levels, most=len(levels)),
        )
    yield from (str(report.reworded(why)) for why in model.cautions if why.code == "stand-in")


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
    if named := report.intervals(term.odds_ratio for term in model.terms):
        yield _("Intervals for its odds ratios used {methods}.", methods=named)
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


def _told(report: Report, result: Result) -> Iterator[str]:
    if (model := result.get(COMBINATION)) is None:
        return
    first, *coding = equation(report, model)
    yield sentences([report.citing(first, _("Combination")), *coding])
    alpha = significance_level(report.options.level)
    tested: dict[bool, list[str]] = {True: [], False: []}
    for term in marker_tests(model):
        if (p := term.gain.p_value) is not None:
            name = report.without_unit(report.renamed(term.marker))
            tested[p < alpha].append(bracketed(name, cells.p_phrase(p, alpha)))
    if names := series(tested[True]):
        yield _("The combined model fitted significantly better than {names} alone.", names=names)
    if names := series(tested[False]):
        yield _(
            "The combined model did not fit significantly better than {names} alone.", names=names
        )


def _checklist(report: Report) -> dict[Item, str]:
    if fitted_model(report) is None:
        return {}
    in_methods = (Item.PREDICTORS, Item.MODEL_BUILDING, Item.INTERNAL_VALIDATION)
    return dict.fromkeys(in_methods, _("Methods")) | {Item.MODEL: report.see(_("Combination"))}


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
    about_score={Topic.MODELS: _told},
    minor_cautions=("stand-in",),
    checklist=_checklist,
)
