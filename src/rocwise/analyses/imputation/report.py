"""The table and sentences of multiple imputation."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocwise.analyses.imputation.references import (
    RUBIN_1987,
    VAN_BUUREN_2018,
    WHITE_2009,
    WOOD_2008,
)
from rocwise.analyses.imputation.settings import CYCLES, DONORS, IMPUTATIONS_IN_RESAMPLE
from rocwise.document import cells
from rocwise.document.outline import Block, Column
from rocwise.document.prose import bracketed, inline, series
from rocwise.i18n import N_, _
from rocwise.study.chapter import Chapter, Heading, Item, Topic
from rocwise.study.findings import Result, fitted_models
from rocwise.study.wording import Report, table

if TYPE_CHECKING:
    from rocwise.analyses.imputation.result import Imputation


def _imputations(report: Report) -> list[tuple[Result, "Imputation"]]:
    found = fitted_models(report.overall)
    return [(result, model.imputation) for result, model in found if model.imputation]


def _missing(report: Report) -> dict[str, tuple[int, float]]:
    """Give the number and the proportion imputed of each predictor, in any of the models."""
    found = (each for _result, each in _imputations(report))
    return {name: (n, n / each.n) for each in found for name, n in each.missing.items() if n}


def _section(report: Report) -> Iterator[Block]:
    rows = [
        (
            {Column(_("Predictor")): report.renamed(name)},
            {Column(_("Imputed")): cells.count(n), Column("%"): cells.measure(proportion, "share")},
        )
        for name, (n, proportion) in _missing(report).items()
    ]
    caption = _("Values that were imputed in the subjects who fitted the model")
    yield table(_("Imputation"), caption, rows, asked=True)
    pooled = [
        ({Column(_("Model")): report.name(result)}, report.estimates({"auc_pooled": each.auc}))
        for result, each in _imputations(report)
    ]
    caption = _("Apparent discrimination in the completed data sets")
    note = _("Pooled by Rubin's rules on the logit scale. It is not corrected for overfitting.")
    yield table(_("Pooled discrimination"), caption, pooled, [note], asked=True)


def _methods(report: Report) -> Iterator[str]:
    if not (found := _imputations(report)):
        return
    models = [model for _result, model in fitted_models(report.overall)]
    outcome = _("the outcome")
    if "time" in report.findings.columns:
        cited = report.cite(WHITE_2009)
        outcome = _("the event and the Nelson-Aalen cumulative hazard {cited}", cited=cited)
    yield _(
        "For the regression, missing predictors were assumed missing at random and imputed {m} "
        "times by chained equations (up to {cycles} cycles), with predictive mean matching among "
        "{donors} donors {cited}, from the other candidate predictors and {outcome}.",
        m=found[0][1].imputations,
        cycles=CYCLES,
        donors=DONORS,
        cited=report.cite(VAN_BUUREN_2018),
        outcome=outcome,
    )
    yield _(
        "Coefficients, and the apparent discrimination on the logit scale, were pooled by Rubin's "
        "rules {cited}.",
        cited=report.cite(RUBIN_1987),
    )
    if any(model.selection for model in models):
        cited = report.cite(WOOD_2008)
        yield _("Predictors were selected on the stacked imputations {cited}.", cited=cited)
    yield _(
        "Each cross-validation fold and bootstrap resample was imputed afresh, {m} times. Wherever "
        "a model was judged, a missing predictor was estimated from the subject's other "
        "predictors, never from the outcome.",
        m=IMPUTATIONS_IN_RESAMPLE,
    )


def _amounts(report: Report) -> Iterator[str]:
    if not (found := _imputations(report)):
        return
    result, widest = max(found, key=lambda each: each[1].n_incomplete)
    names = [
        bracketed(report.without_unit(report.renamed(name)), f"n = {n:,}")
        for name, n in widest.missing.items()
        if n
    ]
    told = _(
        "Of the {n:,} subjects who fitted {model}, {incomplete:,} had a value imputed: {names}.",
        n=widest.n,
        model=report.spoken(result),
        incomplete=widest.n_incomplete,
        names=series(names),
    )
    yield report.citing(told, _("Imputation"))


def _told(report: Report) -> Iterator[str]:
    for result, each in _imputations(report):
        yield _(
            "In the {m} completed data sets, the {measure} of {model} was {value}.",
            m=each.imputations,
            measure=inline(_(each.auc.name)),
            model=report.spoken(result),
            value=report.phrase(each.auc),
        )


CHAPTER = Chapter(
    sections={Heading("imputation", N_("Multiple imputation")): _section},
    methods={Topic.REGRESSION: _methods},
    about_study={Topic.DATA: _amounts, Topic.VALIDATION: _told},
    checklist=lambda report: {Item.MISSING: report.see(_("Imputation"))},
)
