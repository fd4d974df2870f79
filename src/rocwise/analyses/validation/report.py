"""The tables and sentences of a model's validation."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rocwise.analyses.validation.spec import HOSMER_LEMESHOW, OPTIMISM, ValidationOptions
from rocwise.document import cells
from rocwise.document.outline import Block, Column, Detail, Table
from rocwise.document.prose import clauses, heading, inline, sentences, statements
from rocwise.i18n import N_, Listing, _
from rocwise.results.comparison import significance_level
from rocwise.study.chapter import Chapter, Heading, Item, Topic
from rocwise.study.findings import Result, fitted_models, with_part
from rocwise.study.wording import Report, Row, table

_MEASURES = {
    "Corrected AUC": N_("AUC"),
    "Corrected C": N_("Harrell's C"),
    "Corrected calibration slope": N_("Calibration slope"),
    "Corrected Brier score": N_("Brier score"),
}
_ENOUGH_EVENTS = 10


def _optimism(report: Report) -> Iterator[Table]:
    if not (found := with_part(report.overall, OPTIMISM)):
        return
    rows: list[tuple[Row, Row]] = []
    for result, optimism in found:
        named = {Column(_("Model")): report.name(result)} if len(found) > 1 else {}
        for each in optimism.measures.values():
            row = {
                Column(_("Apparent")): cells.measure(each.apparent),
                Column(_("In the resamples"), detail=Detail.WORKBOOK): cells.measure(each.training),
                Column(_("In the original rows"), detail=Detail.WORKBOOK): cells.measure(each.test),
                Column(_("Optimism")): cells.measure(each.apparent - each.corrected.value),
                Column(_("Corrected"), report.ci): cells.estimate(each.corrected),
            }
            rows.append(({**named, Column(_("Measure")): _(_MEASURES[each.corrected.name])}, row))
    result, first = found[0]
    caption = _("Internal validation by the bootstrap")
    if result.group.training:
        caption = _("Internal validation by the bootstrap, in the training set")
    notes = [
        _("{method}, with {n:,} resamples.", method=first.corrector, n=first.replicates),
        _("Corrected = apparent − optimism: what to expect in new subjects of the same kind."),
    ]
    yield table(_("Optimism"), caption, rows, [sentences(notes)], paper=True)
    stability = [
        (
            ({Column(_("Model")): report.name(result)} if len(found) > 1 else {})
            | {Column(_("Predictor")): report.renamed(name)},
            {Column(_("Resamples that selected it")): cells.measure(proportion, "share")},
        )
        for result, optimism in found
        for name, proportion in optimism.selected.items()
    ]
    yield table(_("Stability"), _("Stability of the selection"), stability, asked=True)


def _goodness_of_fit(report: Report) -> Iterator[Table]:
    found, alpha = (
        with_part(report.overall, HOSMER_LEMESHOW),
        significance_level(report.options.level),
    )
    rows = [
        (
            report.stub(result),
            {
                Column("χ²"): cells.measure(test.statistic, decimals=2),
                Column(_("df")): cells.count(test.df or 0),
                Column(_("p")): cells.p_value(test.p_value, alpha),
            },
        )
        for result, test in found
    ]
    note = _(
        "A small p speaks against the predicted risks; a large one does not show that they are "
        "right. The rows that fitted a model have two degrees of freedom fewer than groups."
    )
    yield table(_("Hosmer-Lemeshow"), _("Hosmer-Lemeshow test"), rows, [note], asked=True)
    groups = [
        (
            report.stub(result) | {Column(_("Group")): str(at)},
            {
                Column("n"): cells.count(n),
                Column(_("Observed")): cells.count(observed),
                Column(_("Expected")): cells.measure(expected, decimals=1),
            },
        )
        for result, test in found
        for at, (n, observed, expected) in enumerate(
            zip(test.n, test.observed, test.expected, strict=True), 1
        )
    ]
    caption = _("Groups of the Hosmer-Lemeshow test")
    yield table(_("Hosmer-Lemeshow groups"), caption, groups, detail=Detail.WORKBOOK)


def _section(report: Report) -> Iterator[Block]:
    yield from _optimism(report)
    yield from _goodness_of_fit(report)


def _methods(report: Report) -> Iterator[str]:
    if found := with_part(report.overall, OPTIMISM):
        yield _(
            "For internal validation, optimism was estimated by {method}, repeating the whole "
            "development of the model in each of {n:,} resamples.",
            method=report.named(found[0][1].corrector),
            n=found[0][1].replicates,
        )
        yield _(
            "The intervals of the corrected measures used the standard deviation of the optimism "
            "between resamples, widened by half the optimism."
        )
    if report.options.of(ValidationOptions).validate:
        yield _(
            "For external validation, whatever had been learnt from the training set was applied "
            "unchanged to separate data."
        )


def _fit_methods(report: Report) -> Iterator[str]:
    if found := with_part(report.overall, HOSMER_LEMESHOW):
        test = report.named(found[0][1].test)
        yield _("Goodness of fit was tested by {test}, on tenths of predicted risk.", test=test)
    if any(len(test.n) < 10 for _result, test in found):
        yield _(
            "Tied risks stayed in one group, and in subjects who had not fitted the model a group "
            "that expected under one subject of a class was merged with its neighbour."
        )


def _events(report: Report) -> Iterator[str]:
    for result, model in fitted_models(report.overall):
        fields = {
            "model": heading(report.spoken(result)),
            "events": model._events(),
            "n": model.parameters,
            # Rounded down, so that 9.96 does not read as enough.
            "ratio": int(10 * model.events_per_parameter) / 10,
        }
        told = N_("{model} had {ratio:.1f} events per candidate parameter ({events:,}/{n}).")
        if model.events_per_parameter < _ENOUGH_EVENTS:
            told = N_(
                "{model} had {ratio:.1f} events per candidate parameter ({events:,}/{n}), fewer "
                "than the customary minimum of 10."
            )
        yield report.scoped(replace(result.group, at=None), _(told, **fields))


def _corrected(report: Report) -> Iterator[str]:
    yield from _events(report)
    for result, optimism in with_part(report.overall, OPTIMISM):
        facts = (
            _(
                "{measure} {value}",
                measure=inline(_(_MEASURES[each.corrected.name])),
                value=report.phrase(each.corrected),
            )
            for each in optimism.measures.values()
        )
        told = _(
            "After bootstrap correction for optimism, {model} had {facts}.",
            model=report.spoken(result),
            facts=statements(facts),
        )
        yield report.citing(told, _("Optimism"))


def _fit_told(report: Report, result: Result) -> Iterator[str]:
    if (test := result.get(HOSMER_LEMESHOW)) is None or test.p_value is None:
        return
    alpha = significance_level(report.options.level)
    facts = [f"χ² = {test.statistic:.2f}", f"df = {test.df}", cells.p_phrase(test.p_value, alpha)]
    told = N_("The Hosmer-Lemeshow test found no lack of fit for {name} ({facts}).")
    if test.p_value < alpha:
        told = N_("The Hosmer-Lemeshow test showed a lack of fit for {name} ({facts}).")
    yield _(told, name=report.spoken(result), facts=clauses(facts))


def _understood(report: Report) -> dict[str, list[str]]:
    names = [Path(path).name for path in report.options.of(ValidationOptions).validate]
    return {_("Validation"): [str(Listing(names, most=None))]} if names else {}


CHAPTER = Chapter(
    sections={Heading("validation", N_("Validation"), topic=Topic.VALIDATION): _section},
    methods={Topic.VALIDATION: _methods, Topic.RISKS: _fit_methods},
    about_study={Topic.VALIDATION: _corrected},
    about_score={Topic.RISKS: _fit_told},
    understood=_understood,
    minor_cautions=("sparse-groups",),
    checklist=lambda report: {Item.INTERNAL_VALIDATION: report.see(_("Optimism"))},
)
