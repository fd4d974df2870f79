"""The tables, figure and sentences of decision curves."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocwise.document import cells
from rocwise.document.outline import Block, Column, Detail, Table
from rocwise.document.prose import percent
from rocwise.i18n import N_, Listing, _
from rocwise.measures.decision.references import VICKERS_2006
from rocwise.measures.decision.spec import NET_BENEFIT, DecisionOptions
from rocwise.study.chapter import Chapter, FigureKind, Heading, Topic
from rocwise.study.figures import part_figure
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, table

if TYPE_CHECKING:
    from rocwise.measures.decision.result import NetBenefit

_RISKS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5)


def decision(report: Report) -> Iterator[Block]:
    results = with_part(report.overall, NET_BENEFIT)
    ranges = [
        (report.stub(result), {Column(_("Risk thresholds")): useful(found) or _("none")})
        for result, found in results
    ]
    caption = _("Where the model beats treating all and treating none")
    note = _("Listed where the {ci} of its lead over each lies above zero.", ci=report.ci)
    yield table(_("Useful thresholds"), caption, ranges, [note], asked=True)
    risks = report.options.of(DecisionOptions).risks or _RISKS
    yield _benefits(report, _("Net benefit"), results, risks, Detail.DOCUMENT)
    yield _benefits(report, _("Decision curves"), results, None, Detail.WORKBOOK)


def useful(found: "NetBenefit") -> str:
    """List the ranges of risk threshold in which a model is shown to have the most net benefit."""
    spans = (
        cells.span(percent(low), percent(high)) if low < high else percent(low)
        for low, high in found.useful
    )
    return str(Listing(spans))


def _benefits(
    report: Report,
    name: str,
    results: list[tuple[Result, "NetBenefit"]],
    risks: tuple[float, ...] | None,
    detail: Detail,
) -> Table:
    rows = []
    for result, found in results:
        for at, risk in enumerate(found.thresholds.tolist()):
            if risks is None or round(risk, 9) in risks:
                benefit = cells.measure(found.value[at], "", found.low[at], found.high[at])
                row = {
                    Column(_("Net benefit"), report.ci): benefit,
                    Column(_("Treat all")): cells.measure(found.treat_all[at]),
                }
                threshold = {Column(_("Risk threshold")): cells.quantity(risk)}
                rows.append((report.stub(result) | threshold, row))
    note = _("Treating nobody has a net benefit of 0.")
    return table(name, _("Net benefit by risk threshold"), rows, [note], detail)


def _figures(report: Report) -> dict[str, FigureKind]:
    build = part_figure(report, NET_BENEFIT, "decision")
    caption = N_("Decision curves: the net benefit at each threshold probability.")
    return {"decision": FigureKind("decision", caption, build, 120, paper=True)} if build else {}


def _methods(report: Report) -> Iterator[str]:
    if found := with_part(report.overall, NET_BENEFIT):
        yield _(
            "Clinical usefulness was assessed by decision curve analysis {cited}.",
            cited=report.cite(VICKERS_2006),
        )
        named = report.all_named(each.method for _result, each in found)
        yield _("Intervals for the net benefit used {methods}.", methods=named)


def _told(report: Report, result: Result) -> Iterator[str]:
    if (found := result.get(NET_BENEFIT)) is None:
        return
    if spans := useful(found):
        form = N_(
            "The net benefit of {name} was significantly above that of treating all or none "
            "at risk thresholds of {spans}."
        )
    else:
        form = N_(
            "The net benefit of {name} was at no risk threshold significantly above that of "
            "treating all or none."
        )
    text = _(form, name=report.spoken(result), spans=spans)
    yield (
        report.citing(text, "decision")
        if result.group == report.findings.leading[0].group
        else text
    )


CHAPTER = Chapter(
    sections={Heading("decision", N_("Decision curves"), topic=Topic.RISKS): decision},
    figures=_figures,
    methods={Topic.RISKS: _methods},
    about_score={Topic.RISKS: _told},
)
