"""The tables, figures and sentences of a censored outcome."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rocwise.analyses.curves.figures import curve_figures, plot_items
from rocwise.analyses.reclassification.spec import ReclassificationOptions
from rocwise.analyses.survival.references import (
    AALEN_1978,
    BLANCHE_2013,
    BLANCHE_2013_REVIEW,
    HARRELL_1982,
    WOLBERS,
)
from rocwise.analyses.survival.spec import OVER_TIME, SurvivalOptions
from rocwise.analyses.survival.time_unit import time_label, unit_in_name, unit_name
from rocwise.charts.items import in_turn, side_by_side, text_of, titled, within
from rocwise.charts.kinds import chart_of
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail
from rocwise.document.prose import clauses, series
from rocwise.i18n import N_, Message, _
from rocwise.measures.calibration.spec import CALIBRATION
from rocwise.measures.decision.spec import NET_BENEFIT
from rocwise.results.chart import Chart, Panel
from rocwise.study.chapter import Chapter, FigureKind, Heading, MeasureWords, SubjectWords, Topic
from rocwise.study.figures import drawn
from rocwise.study.findings import with_part
from rocwise.study.wording import MOST_TOLD, Report, Row, best, each_value, label, table
from rocwise.validation.outcome import one_or_several

MEANING = N_(
    "An AUC of {auc} means that {name} is {side} in a random subject with an event by "
    "{horizon} than in one still free of it {share} of the time; 0.5 is chance."
)
FOLLOW_UP = Heading("time", N_("Follow-up"), topic=Topic.FOLLOW_UP)


def _section(report: Report) -> Iterator[Block]:
    rows: list[tuple[Row, dict[Column, Cell]]] = []
    for group, results in report.findings.groups.items():
        curve = results[0].subject
        if group.at is not None and curve is not None:
            competes = bool(report.options.of(SurvivalOptions).competing)
            risk = _("Cumulative incidence") if competes else _("Kaplan-Meier risk")
            weights = {str(r.subject.censoring_method): None for r in results if r.subject}
            row: dict[Column, Cell] = {Column(_("Events by then")): cells.count(curve.n_positive)}
            if competes:
                row[Column(_("Competing events"))] = cells.count(curve.n_competing)
            row |= {
                Column(_("Censored before")): cells.count(curve.n_censored),
                Column(_("Still followed")): cells.count(curve.n_followed),
                Column(risk): cells.measure(float(curve.risk)),
                Column(_("Censoring weights")): clauses(weights),
            }
            rows.append((report.group_stub(results[0]), row))
    yield table(_("Follow-up"), _("The subjects at each horizon"), rows)
    over_time = [
        (
            {Column(_("Score")): report.name(result)},
            {Column(str(time_label(found.time_unit))): cells.quantity(float(at))}
            | report.estimates({"auc": auc}),
        )
        for result, found in with_part(report.findings.leading, OVER_TIME)
        for at, auc in zip(found.times, found.aucs, strict=True)
    ]
    yield table(_("AUC over time"), _("AUC over time"), over_time, detail=Detail.WORKBOOK)


def _figures(report: Report) -> dict[str, FigureKind]:
    if report.options.of(SurvivalOptions).time is None or not report.findings.leading:
        return {}
    usual = curve_figures(report)
    caption = N_("Time-dependent ROC curves. The dashed diagonal is chance.")
    found = {"roc": replace(usual["roc"], caption=caption)}
    if "sets" in usual:
        caption = N_("Time-dependent ROC curves at each horizon.")
        found["sets"] = replace(usual["sets"], section=FOLLOW_UP.key, caption=caption)
    if len({group.at for group in report.findings.sets}) > 1:
        found["roc"] = replace(found["roc"], paper=False, rank=5)
        found["sets"] = replace(found["sets"], paper=False)
        caption = N_(
            "Time-dependent ROC curves, with the horizons together. The dashed diagonal is chance."
        )
        build, notes = partial(_by_horizon, report), []
        if any(result.is_apparent for result in report.overall):
            notes = [
                Message(
                    "An apparent curve is that of a model "
                    "in the rows that fitted it, which "
                    "flatter it; the table gives its cross-validated AUCs."
                )
            ]
        found["horizons"] = FigureKind(
            "areas", caption, build, 0, every_set=True, notes=notes, paper=True
        )
    # A model's risks belong to one horizon, so it has no such curve.
    pairs = zip(
        plot_items(report, report.findings.leading[0].group), drawn(report.findings), strict=True
    )
    if items := [item for item, result in pairs if not result.fitted]:
        caption = N_("The time-dependent AUC over the follow-up.")
        over_time = partial(chart_of, items, "time")
        found["time"] = FigureKind(FOLLOW_UP.key, caption, over_time, 100, every_set=True)
    return found


def _by_horizon(report: Report) -> Chart:
    """Give each score in each set a panel, with a curve for each horizon."""
    panels: list[Panel] = []
    for split in dict.fromkeys(group.split for group in report.sets):
        groups = [group for group in report.sets if group.split == split]
        for items in zip(*(plot_items(report, group) for group in groups), strict=True):
            curves = [
                replace(item, name=group.horizon, cutoffs=())
                for item, group in zip(items, groups, strict=True)
            ]
            title = within("" if split is None else text_of(split), items[0].name)
            panels += titled(chart_of(in_turn(curves), "roc"), title)
    return side_by_side(panels)


def _understood(report: Report) -> dict[str, list[str]]:
    groups, options = report.findings.groups, report.options.of(SurvivalOptions)
    if options.time is None:
        return {}
    name = report.findings.columns["time"]
    is_converted = any(group.time_unit for group in groups)
    unit = options.time_unit or (unit_in_name(name) if is_converted else None)
    lines = [_("{name}, in {unit}", name=name, unit=unit_name(unit)) if unit else name]
    horizons = series(dict.fromkeys(group.horizon for group in groups))
    return {_("Follow-up time"): lines} | ({_("Time points"): [horizons]} if groups else {})


def _design(report: Report) -> Iterator[str]:
    if report.options.of(SurvivalOptions).time is None or not report.findings.leading:
        return
    is_few = len(report.scored) <= MOST_TOLD
    scores = map(report.spoken, report.scored) if is_few else [report.score_names()]
    models = [result for result in report.findings.leading if result.fitted]
    yield _(
        "Discrimination by {names} was assessed with cumulative/dynamic time-dependent "
        "receiver operating characteristic (ROC) curves at {times}, "
        "using inverse probability of censoring weights {cited}.",
        names=series([*scores, *map(report.spoken, models)]),
        times=series(dict.fromkeys(group.horizon for group in report.findings.groups)),
        cited=report.cite(BLANCHE_2013),
    )
    yield from _weights(report)
    yield from _events(report)


def _events(report: Report) -> Iterator[str]:
    """Say how competing events and probabilities of survival were treated."""
    options = report.options.of(SurvivalOptions)
    if options.competing:
        yield _(
            "The outcome “{value}” was treated as a competing event, and risks were estimated as "
            "cumulative incidences {cited}.",
            value=label(one_or_several(list(report.findings.classes[2:]))),
            cited=report.cite(AALEN_1978),
        )
    if options.competing and options.controls == "all":
        yield _("Subjects with a competing event by the horizon counted as controls.")
        yield _(
            "Harrell's C counted subjects with a competing event as never having the event "
            "{cited}.",
            cited=report.cite(WOLBERS),
        )
    elif options.competing:
        yield _(
            "Controls were the subjects free of any event at the horizon, so the curves and the "
            "rates at cut-offs leave out those with a competing event."
        )
    results, has_nri = report.findings.leading, options.of(ReclassificationOptions).nri
    if survival := [
        r for r in results if r.lower and (has_nri or r.parts.keys() & {CALIBRATION, NET_BENEFIT})
    ]:
        yield _(
            "For {names}, the predicted risk was 1 minus the predicted probability of survival.",
            names=series(map(report.spoken, survival)),
        )


def _weights(report: Report) -> Iterator[str]:
    curves = [result.subject for result in report.findings.results if result.subject is not None]
    markers = dict.fromkeys(name for curve in curves for name in curve.censoring_by)
    if not markers:
        yield _("The weights came from the Kaplan-Meier estimate of the censoring distribution.")
        return
    yield _(
        "The weights came from a Cox model of censoring {cited} on restricted cubic splines in "
        "the normal scores of {names}, with extreme weights truncated.",
        cited=report.cite(BLANCHE_2013_REVIEW),
        names=series(map(report.renamed, markers)),
    )
    if report.options.of(SurvivalOptions).censoring == "auto":
        yield _(
            "This model replaced Kaplan-Meier weights wherever a score test showed that censoring "
            "depended on a marker and allowing for it moved the AUC or the risk by over a third "
            "of a standard error; the table of follow-up names the weights of each analysis."
        )


def _concordance(report: Report) -> Iterator[str]:
    if any("c_index" in result.measures for result in report.overall):
        yield _(
            "Concordance over the whole follow-up was measured by Harrell's C {cited}.",
            cited=report.cite(HARRELL_1982),
        )


def _told(report: Report) -> Iterator[str]:
    """Tell the concordance, which is kept with the first horizon but belongs to none."""
    for group in report.sets:
        found = [r for r in best(report.findings.groups[group]) if "c_index" in r.measures]
        if values := each_value(report, found, "c_index"):
            text = _("Over the whole follow-up, Harrell's C was {values}.", values=values)
            yield report.scoped(replace(group, at=None), text)
            if models := series(report.spoken(r) for r in found if r.is_apparent):
                yield _("The value for {names} is cross-validated.", names=models)


def _subjects(report: Report) -> dict[str, SubjectWords]:
    caption = _("Time-dependent areas under the ROC curve")
    return {"timed": SubjectWords(caption=caption, meaning=MEANING)}


CHAPTER = Chapter(
    sections={FOLLOW_UP: _section},
    figures=_figures,
    subjects=_subjects,
    measures=lambda report: {"c_index": MeasureWords(described=True, apart=True)},
    methods={Topic.DESIGN: _design, Topic.MEASURES: _concordance},
    understood=_understood,
    about_study={Topic.GROUPS: _told},
)
