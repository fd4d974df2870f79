"""What the report of a logistic model and that of a Cox model both say."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rocwise.analyses.models.references import FOX_1992, HARRELL_2015
from rocwise.analyses.models.spec import ModelOptions
from rocwise.analyses.models.tables import knots_of, ratio_cell, short_name, table_name
from rocwise.analyses.selection.kept import why_kept
from rocwise.document import cells
from rocwise.document.prose import bracketed, clauses, heading, series
from rocwise.i18n import N_, Listing, _
from rocwise.results.comparison import significance_level
from rocwise.study.chapter import Item, SubjectWords
from rocwise.study.findings import Result
from rocwise.study.wording import Report

if TYPE_CHECKING:
    from rocwise.analyses.models.coding import Coding
    from rocwise.analyses.models.fitted import FittedModel
    from rocwise.analyses.models.terms import Term

Fitted = Sequence[tuple[Result, "FittedModel"]]


def subject_words(report: Report, reading: str, meaning: str, caption: str = "") -> SubjectWords:
    """Give the words for a model. ``reading`` names its kind, with a field for its ``names``."""
    is_named = report.options.of(ModelOptions).model
    return SubjectWords(
        heading=N_("Model") if is_named else N_("Score"),
        spoken=N_("the model “{name}”") if is_named else N_("the combined model"),
        caption=caption,
        meaning=meaning,
        reading=lambda result: _(reading, names=Listing(map(report.renamed, result.columns))),
    )


def checklist(report: Report, found: Fitted) -> dict[Item, str]:
    if not found:
        return {}
    in_methods = (Item.PREDICTORS, Item.MODEL_BUILDING, Item.INTERNAL_VALIDATION)
    tables = report.see(*(table_name(report, result, model) for result, model in found))
    return dict.fromkeys(in_methods, _("Methods")) | {Item.MODEL: tables}


def predictor_sentences(report: Report, found: Fitted) -> Iterator[str]:
    for result, model in found:
        names = series(map(report.renamed, model.markers))
        yield _("{model} held {names}.", model=heading(report.spoken(result)), names=names)


def bracket_sentence(report: Report, model: "FittedModel") -> Iterator[str]:
    """Explain the terms of categories in an equation, if there are any."""
    if levels := [f"{report.renamed(name)}={level}" for name, level in model.reference.items()]:
        yield _(
            "A term in square brackets is 1 where it holds and 0 otherwise (reference: {levels}).",
            levels=Listing(levels, most=None),
        )


def coding_sentences(report: Report, found: Fitted) -> Iterator[str]:
    """Say for the Methods which rows fitted some models, and how the predictors entered."""
    if "split" in report.findings.columns:
        yield _("Only the training set was used for fitting.")
    models = [model for _result, model in found]
    codings = list({c.name: c for model in models for c in model.predictors}.values())
    if levels := [f"{report.renamed(c.name)}={c.levels[0]}" for c in codings if c.levels]:
        yield _(
            "Categories were entered as 0/1 indicators, against the reference {levels}.",
            levels=Listing(levels, most=None),
        )
    if names := series(report.renamed(coding.name) for coding in codings if coding.log):
        yield _("The natural logarithm was taken of {names}.", names=names)
    if names := series(knots_of(report, coding) for coding in codings if coding.knots):
        cited = report.cite(HARRELL_2015)
        yield _("Restricted cubic splines {cited} were used for {names}.", cited=cited, names=names)
    if any(len(model.predictors) > 1 for model in models):
        yield _(
            "Collinearity was assessed by generalised variance inflation factors {cited}.",
            cited=report.cite(FOX_1992),
        )


def associations(report: Report, model: "FittedModel", subject: str) -> Iterator[str]:
    """Say for the Results which predictors mattered. ``subject`` names the model."""
    alpha, found, others = significance_level(model.level), [], {}
    for coding in model.predictors:
        name = report.without_unit(report.renamed(coding.name))
        terms = [term for term in model.terms if term.marker == coding.name]
        p = terms[0].p_value if len(terms) == 1 else terms[0].linear_test.p_value
        if p is None:
            continue
        if p >= alpha:
            others[name] = terms[0]
            continue
        facts = [] if coding.knots else [_effect(report, model, coding, term) for term in terms]
        # After several ratios, a bare p would be read as that of the last.
        p_phrase = cells.p_phrase(p, alpha)
        facts.append(_("overall {p}", p=p_phrase) if len(facts) > 1 else p_phrase)
        if bend := terms[0].non_linearity:
            facts.append(_("non-linearity, {p}", p=cells.p_phrase(bend.p_value, alpha)))
        found.append(bracketed(name, clauses(facts)))
    fields = {"model": subject, "names": series(found or others)}
    if found:
        yield _("In {model}, the outcome was associated with {names}.", **fields)
    if found and others:
        yield _("The association was not significant for {names}.", names=series(others))
    elif others:
        yield _("In {model}, the outcome was not significantly associated with {names}.", **fields)
    from rocwise.analyses.models.learnt_model import LearntModel

    if others and isinstance(model, LearntModel) and model.selection:
        yield from why_kept(model.selection, others, pooled=model.imputation is not None)


def _effect(report: Report, model: "FittedModel", coding: "Coding", term: "Term") -> str:
    cell = ratio_cell(term.ratio)
    ratio = f"{short_name(model)} {getattr(cell, 'text', cell)}"
    interval = "" if isinstance(cell, str) else "".join(report.interval(cell))
    fields = {"ratio": ratio, "interval": interval}
    if coding.levels:
        pair = {"level": term.level, "reference": term.reference}
        return _("{level} vs {reference}: {ratio}, {interval}", **fields, **pair)
    if coding.log:
        return _("{ratio} per unit of its logarithm, {interval}", **fields)
    if set(coding.quantiles) <= {0, 0.5, 1}:
        return _("{ratio}, {interval}", **fields)
    return _("{ratio} per unit, {interval}", **fields)
