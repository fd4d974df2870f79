"""The survival curves of a report: their table, figures and sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from rocwise.analyses.kaplan_meier.layout import (
    as_table,
    median_cell,
    rate_cell,
    time_text,
)
from rocwise.analyses.kaplan_meier.rank_tests import LOG_RANK, ROBUST_LOG_RANK
from rocwise.analyses.kaplan_meier.references import (
    BROOKMEYER_1982,
    KAPLAN_1958,
    LAUSEN_1992,
    SCHEMPER_1996,
    WORSLEY_1982,
)
from rocwise.analyses.kaplan_meier.spec import CURVES, Curves
from rocwise.analyses.models.tables import ratio_cell
from rocwise.analyses.survival.references import AALEN_1978
from rocwise.analyses.survival.time_unit import duration, unit_name
from rocwise.charts.items import PlotItem, side_by_side, text_of, titled, within
from rocwise.charts.kinds import chart_of
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Number
from rocwise.document.prose import bracketed, clauses, statements
from rocwise.i18n import N_, Message, _
from rocwise.results.chart import Chart, Panel
from rocwise.results.comparison import significance_level
from rocwise.study.chapter import Chapter, FigureKind, Heading, Topic
from rocwise.study.wording import MOST_TOLD, Report

if TYPE_CHECKING:
    from rocwise.analyses.kaplan_meier.result import KaplanMeier

SURVIVAL = Heading("survival", N_("Survival"), topic=Topic.GROUPS)

# By the kind of figure: whose curves it shows, and its caption without and with competing events.
_FIGURES = {
    "survival": (
        "all",
        N_("Kaplan-Meier curve of all subjects."),
        N_("Cumulative incidence of the event and of competing events in all subjects."),
    ),
    "survival-by": (
        "subgroups",
        N_("Kaplan-Meier curves by subgroup."),
        N_("Cumulative incidence of the event by subgroup."),
    ),
    "survival-cutoff": (
        "cutoff",
        N_("Kaplan-Meier curves on either side of the cut-off."),
        N_("Cumulative incidence of the event on either side of the cut-off."),
    ),
}


def _curves(report: Report, kind: str | None = None) -> list[Curves]:
    return [each for each in report.findings.get(CURVES) or () if kind in (None, each.kind)]


def _name(report: Report, each: Curves, name: object) -> str:
    """Name a group so that it can be told from those of other columns."""
    if each.kind == "subgroups":
        return f"{report.renamed(each.found.name)} = {report.renamed(name)}"
    return str(report.reworded(name))


def _section(report: Report) -> Iterator[Block]:
    if not (every := _curves(report)):
        return
    results = []
    for each in every:
        stub = {} if each.group.split is None else {Column(_("Data set")): str(each.group.split)}
        groups = each.found.groups.items()
        named = {key: replace(curve, name=_name(report, each, curve.name)) for key, curve in groups}
        results.append((stub, replace(each.found, groups=named)))
    caption = _("Cumulative incidence") if every[0].found.competes else _("Kaplan-Meier estimates")
    notes = list(map(str, _about_cutoffs(every)))
    yield as_table(results, _("Survival"), caption, notes=notes, paper=True)


def _about_cutoffs(every: Sequence[Curves]) -> Iterator[Message]:
    cut = [(each, each.result) for each in every if each.result is not None]
    if chosen := [result for each, result in cut if each.origin in ("chosen", "learnt")]:
        yield Message("Cut-offs were chosen at {horizon}.", horizon=chosen[0].group.horizon)
    if any(result.is_apparent for _each, result in cut):
        yield Message(
            "A model's risk groups are not tested in the rows that fitted it, where their "
            "separation is optimistic."
        )


def _figures(report: Report) -> dict[str, FigureKind]:
    found, is_divided = {}, any(each.kind != "all" for each in _curves(report))
    for rank, (name, (kind, *captions)) in enumerate(_FIGURES.items(), 80):
        if shown := _curves(report, kind):
            competes = shown[0].found.competes
            found[name] = FigureKind(
                SURVIVAL.key,
                captions[competes],
                partial(_chart, shown),
                rank,
                every_set=True,
                explain_marks=False,
                notes=list(_figure_notes(report, shown)),
                paper=kind != "all" or competes or not is_divided,
            )
    return found


def _figure_notes(report: Report, shown: Sequence[Curves]) -> Iterator[Message]:
    if any(len(each.found.groups) <= 2 for each in shown):
        yield Message("Shading shows pointwise {level} confidence intervals.", level=report.level)
    if not shown[0].found.competes:
        yield Message("Ticks mark censoring.")
    yield from _about_cutoffs(shown)
    if any(each.found.unadjusted_test for each in shown):
        yield Message("The adjusted p value and the interval allow for the choice of cut-off.")


def _chart(shown: Sequence[Curves]) -> Chart:
    panels: list[Panel] = []
    for each in shown:
        split = "" if each.group.split is None else text_of(each.group.split)
        name = each.found.name if each.kind == "subgroups" or len(shown) > 1 else ""
        panels += titled(chart_of([PlotItem(each.found)], None), within(split, name))
    return side_by_side(panels, 2)


def _methods(report: Report) -> Iterator[str]:
    if not (every := [each.found for each in _curves(report)]):
        return
    yield _(
        "Median follow-up was estimated by the reverse Kaplan-Meier method {cited}.",
        cited=report.cite(SCHEMPER_1996),
    )
    if every[0].competes:
        yield _(
            "Cumulative incidences were estimated by the Aalen-Johansen method {cited}, with "
            "delta-method intervals on the log-log scale.",
            cited=report.cite(AALEN_1978),
        )
    else:
        yield _(
            "Survival was estimated by the Kaplan-Meier method {cited}, with intervals on the "
            "log-log scale and Brookmeyer-Crowley intervals for medians {median}.",
            cited=report.cite(KAPLAN_1958),
            median=report.cite(BROOKMEYER_1982),
        )
    tests = [found.unadjusted_test or found.test for found in every]
    if named := report.all_named(t.test for t in tests if t and t.p_value is not None):
        yield _("Curves were compared by {tests}.", tests=named)
    ratios: list[Any] = [
        method.fields.get("test", method)  # the allowance for a cut-off has its own sentence
        for found in every
        for curve in found
        if curve.hazard_ratio is not None and (method := curve.hazard_ratio.interval.method)
    ]
    if named := report.all_named(ratios):
        text = N_("Hazard ratios between curves came from a Cox model, with intervals by {how}.")
        if every[0].competes:
            text = N_(
                "Cause-specific hazard ratios between curves came from a Cox model that censored "
                "competing events, with intervals by {how}."
            )
        yield _(text, how=named)
    if any(found.unadjusted_test for found in every):
        yield _(
            "Where a cut-off was chosen on the same subjects, the p value and the interval were "
            "referred to the distribution of the largest statistic over all cut-offs between the "
            "10th and 90th centiles, or as far out as the chosen one, taking the smaller of two "
            "approximations {cited}.",
            cited=report.cite(LAUSEN_1992, WORSLEY_1982),
        )
    if any(found.unadjusted_test and found.unadjusted_test.test == LOG_RANK for found in every):
        yield _("That statistic took the larger of its usual and its permutation variance.")


def _phrase(report: Report, cell: Cell, *more: str) -> str:
    if not isinstance(cell, Number):
        return cell
    return bracketed(cell.text, clauses([*report.interval(cell), *more]))


def _with_unit(text: str, unit: str | None) -> str:
    if unit == "months":
        return _("{at} months", at=text)
    return _("{at} {unit}", at=text, unit=unit_name(unit)) if unit else text


def _overall(report: Report) -> Iterator[str]:
    for each in _curves(report, "all"):
        for sentence in _of_everybody(report, each.found):
            yield report.scoped(each.group, sentence)


def _of_everybody(report: Report, found: "KaplanMeier") -> Iterator[str]:
    curve, unit = found["all"], found.time_unit
    if found.median_follow_up is not None:
        time = _with_unit(time_text(found.median_follow_up), unit)
        yield _("The median follow-up was {time}.", time=time)
    if found.competes:
        yield _(
            "A competing event came first in {n:,} of {total:,} subjects.",
            n=curve.n_competing,
            total=curve.n,
        )
    elif isinstance(cell := median_cell(curve.median), Number):
        time = bracketed(_with_unit(cell.text, unit), clauses(report.interval(cell)))
        yield _("The median survival was {time}.", time=time)
    else:
        yield _("The median survival was not reached.")
    rates = statements(
        _("{value} at {horizon}", value=_phrase(report, rate_cell(e)), horizon=duration(at, unit))
        for at, e in found.estimates(curve).items()
        if e is not None
    )
    if rates and found.competes:
        text = _("The cumulative incidence of the event was {rates}.", rates=rates)
        yield report.citing(text, "survival")
    elif rates:
        yield report.citing(_("Survival was {rates}.", rates=rates), "survival")


def _compared(report: Report) -> Iterator[str]:
    divided = [each for each in _curves(report) if each.kind != "all"]
    for each in divided[:MOST_TOLD]:
        figure = "survival-by" if each.kind == "subgroups" else "survival-cutoff"
        text = _comparison(report, each)
        if each is next(other for other in divided if other.kind == each.kind):
            text = report.citing(text, _("Survival"), figure)
        yield report.scoped(each.group, text)


def _comparison(report: Report, each: Curves) -> str:
    """Give each group's curve at the longest horizon, and then the test and the hazard ratio."""
    found, facts = each.found, []
    values = statements(
        _(
            "{value} with {group}",
            value=cell.text if isinstance(cell, Number) else _("not estimable"),
            group=_name(report, each, curve.name),
        )
        for curve in found
        for cell in [rate_cell(found.estimates(curve)[found.at[-1]])]
    )
    if (ratio := found.hazard_ratio) is not None:
        cell, name = ratio_cell(ratio), _("cause-specific HR") if found.competes else _("HR")
        assert isinstance(cell, Number)
        facts += [f"{name} {cell.text}", *report.interval(cell)]
    if found.test is not None and found.test.p_value is not None:
        p = cells.p_phrase(found.test.p_value, significance_level(found.level))
        test = _("Gray's test") if found.competes else _("log-rank")
        if (found.unadjusted_test or found.test).test == ROBUST_LOG_RANK:
            test = _("robust log-rank")
        text = N_("{test} {p}")
        if found.unadjusted_test is not None:
            text = N_("{test} {p}, allowing for the choice of cut-off")
        facts.append(_(text, test=test, p=p))
    elif each.result is not None and each.result.is_apparent:
        facts.append(_("in the rows that fitted the model, so optimistic and not tested"))
    text = N_("Survival at {horizon} was {values}.")
    if found.competes:
        text = N_("The cumulative incidence at {horizon} was {values}.")
    horizon = duration(found.at[-1], found.time_unit)
    return _(text, horizon=horizon, values=bracketed(values, clauses(facts)))


CHAPTER = Chapter(
    sections={SURVIVAL: _section},
    figures=_figures,
    methods={Topic.FOLLOW_UP: _methods},
    about_study={Topic.FOLLOW_UP: _overall, Topic.GROUPS: _compared},
)
