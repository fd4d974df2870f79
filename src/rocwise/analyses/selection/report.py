"""The table, figure and sentences of the selection of predictors."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from rocwise.analyses.selection.methods import FOLDS, NAMES
from rocwise.analyses.selection.references import TIBSHIRANI_1996
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column
from rocwise.document.prose import about, sentences, series
from rocwise.i18n import N_, Message, _
from rocwise.study.chapter import Chapter, FigureKind, Heading, Item, Topic
from rocwise.study.findings import Result, fitted_models
from rocwise.study.wording import Report, Row, table

if TYPE_CHECKING:
    from rocwise.analyses.selection.result import Selection, SelectionStep

_SECTION = "selection"


def _selections(report: Report) -> list[tuple[Result, "Selection"]]:
    found = fitted_models(report.overall)
    return [(result, model.selection) for result, model in found if model.selection]


def _section(report: Report) -> Iterator[Block]:
    found, rows = _selections(report), list[tuple[Row, Row]]()
    for result, selection in found:
        named = {Column(_("Model")): report.name(result)} if len(found) > 1 else {}
        for name in selection.candidates:
            row = dict(_cell(step, name, selection.alpha) for step in selection.steps)
            row[Column(_("Selected"))] = _("Yes") if name in selection.selected else _("No")
            rows.append(({**named, Column(_("Predictor")): report.renamed(name)}, row))
    steps = [step for _result, selection in found[:1] for step in selection.steps]
    notes = []
    if any(step.path is None for step in steps):
        notes.append(_("Each p is that of the likelihood-ratio test of all a predictor's terms."))
    if any(step.path is not None for step in steps):
        notes.append(_("LASSO coefficients are per standard deviation; of several, the largest."))
    caption = _("Selection of the predictors")
    yield table(_("Selection"), caption, rows, [sentences(notes)], asked=True)


def _cell(step: "SelectionStep", name: str, alpha: float) -> tuple[Column, Cell]:
    if (path := step.path) is None:
        title = _("Univariable p") if step.method == "univariable" else _("p at removal")
        return Column(title, key=step.method), cells.p_value(step.p_values.get(name), alpha)
    chosen = zip(path.markers, path.coefficients[step.chosen], strict=True)
    largest = max((value for marker, value in chosen if marker == name), key=abs, default=None)
    return Column(_("LASSO coefficient"), key=step.method), cells.measure(largest)


def _figures(report: Report) -> dict[str, FigureKind]:
    if not (found := [each for each in _selections(report) if each[1].lasso]):
        return {}
    from rocwise.analyses.selection.charts import lasso

    titles = [report.shown_as(result.name) if len(found) > 1 else "" for result, _each in found]
    build = partial(lasso, [selection for _result, selection in found], titles, report.shown_as)
    caption = N_(
        "Selection by the LASSO: the path of each coefficient (left), and the cross-validated "
        "deviance with its standard error (right)."
    )
    note = Message(
        "λ.min has the least deviance, and λ.1se is the largest penalty within one standard error "
        "of it."
    )
    return {"lasso": FigureKind(_SECTION, caption, build, 104, True, False, [note], paper=True)}


def _methods(report: Report) -> Iterator[str]:
    if not (found := _selections(report)):
        return
    selection = found[0][1]
    ways = [_way(report, step.method, selection.alpha) for step in selection.steps]
    yield _("Predictors were selected by {method}.", method=ways[0])
    yield from (_("Those that remained were selected by {method}.", method=w) for w in ways[1:])
    yield _(
        "The selected predictors were refitted without a penalty. The whole selection was "
        "repeated in every cross-validation fold and bootstrap resample, keeping the strongest "
        "candidate if none qualified."
    )


def _way(report: Report, method: str, alpha: float) -> str:
    if method == "univariable":
        return _("univariable likelihood-ratio tests, keeping those with p < {p:g}", p=alpha)
    if method == "backward":
        return _(
            "backward elimination with likelihood-ratio tests, until each had p < {p:g}", p=alpha
        )
    if method == "backward-aic":
        return _("backward elimination, until Akaike's information criterion fell no further")
    fields = {"cited": report.cite(TIBSHIRANI_1996), "folds": FOLDS}
    if method == "lasso":
        return _(
            "the LASSO {cited}, at the penalty with the least deviance in {folds}-fold "
            "cross-validation (λ.min)",
            **fields,
        )
    return _(
        "the LASSO {cited}, at the largest penalty within one standard error of the least "
        "deviance in {folds}-fold cross-validation (λ.1se)",
        **fields,
    )


def _told(report: Report) -> Iterator[str]:
    found = _selections(report)
    for result, selection in found:
        for step in selection.steps:
            fields = {
                "method": _(NAMES[step.method]),
                "n": len(step.candidates),
                "kept": len(step.selected),
                "names": series(report.without_unit(report.renamed(n)) for n in step.selected),
            }
            if step.path is not None:
                penalty = step.path.penalty[step.chosen]
                fields["method"] = _("The LASSO (λ = {penalty:.3g})", penalty=penalty)
            told = _("{method} kept {kept} of {n} candidates: {names}.", **fields)
            if step.forced:
                told = _(
                    "{method} kept none of {n} candidates; the strongest was {names}.", **fields
                )
            figure = ["lasso"] if step.path is not None else []
            told = report.citing(told, *figure, _("Selection"))
            yield about(report.name(result) if len(found) > 1 else "", told)


def _checklist(report: Report) -> dict[Item, str]:
    return {Item.MODEL_BUILDING: report.see(_("Selection"))}


CHAPTER = Chapter(
    sections={
        Heading(_SECTION, N_("Selection of the predictors"), topic=Topic.REGRESSION): _section
    },
    figures=_figures,
    methods={Topic.REGRESSION: _methods},
    about_study={Topic.REGRESSION: _told},
    checklist=_checklist,
)
