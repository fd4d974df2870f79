"""The figure, tables, calculator and sentences of a nomogram."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from rocwise.analyses.nomogram.labels import value_text
from rocwise.analyses.nomogram.spec import NOMOGRAM
from rocwise.document import cells
from rocwise.document.outline import Block, Column, Table
from rocwise.document.prose import about, heading
from rocwise.i18n import N_, Message, _
from rocwise.results.chart import Chart
from rocwise.study.chapter import Chapter, FigureKind, Heading, Item, Topic
from rocwise.study.findings import Result, fitted_models, with_part
from rocwise.study.wording import Report, table

if TYPE_CHECKING:
    from rocwise.analyses.nomogram.result import Nomogram

_SECTION = "nomogram"


def _nomograms(report: Report) -> list[tuple[Result, "Nomogram"]]:
    return with_part(report.overall, NOMOGRAM)


def _drawn(report: Report) -> list[tuple[Result, "Nomogram"]]:
    """Leave out a model whose candidates another model has too, and more."""
    fitted = [set(result.columns) for result, _model in fitted_models(report.overall)]
    return [
        each for each in _nomograms(report) if not any(set(each[0].columns) < f for f in fitted)
    ]


def _risk(report: Report) -> Message:
    return Message("Risk of {outcome}", outcome=report.event)


def _section(report: Report) -> Iterator[Block]:
    for result, found in _nomograms(report):
        from rocwise.analyses.nomogram.calculator import calculator

        yield _points(report, result, found)
        yield _totals(report, result, found)
        title = about(_("Risk calculator"), report.spoken(result))
        yield calculator(found, title, report.renamed, str(_risk(report)))


def _name(report: Report, name: str, result: Result) -> str:
    return about(name, report.name(result)) if len(_nomograms(report)) > 1 else name


def _points(report: Report, result: Result, found: "Nomogram") -> Table:
    rows = [
        (
            {Column(_("Predictor")): report.renamed(name), Column(_("Value")): value_text(value)},
            {Column(_("Points (0–100)")): cells.measure(points, decimals=1)},
        )
        for name, marks in found.points.items()
        for value, points in marks.items()
    ]
    caption = _("Points in the nomogram of {model}", model=report.spoken(result))
    note = _(
        "Linear predictor = {zero:.4f} + total points / {scale:.5g}.",
        zero=found.linear_at_zero,
        scale=found.points_per_unit,
    )
    return table(_name(report, _("Nomogram"), result), caption, rows, [note], asked=True)


def _totals(report: Report, result: Result, found: "Nomogram") -> Table:
    columns = [
        Column(
            str(_risk(report)) if s.horizon is None else _("Risk at {horizon}", horizon=s.horizon)
        )
        for s in found._scales
    ]
    totals = found._totals(20)
    risks = found.risk(totals).reshape(len(totals), -1).tolist()
    rows = [
        (
            {Column(_("Total points")): f"{total:g}"},
            dict(zip(columns, map(cells.measure, own), strict=True)),
        )
        for total, own in zip(totals, risks, strict=True)
    ]
    caption = _("Risk by total points in the nomogram of {model}", model=report.spoken(result))
    return table(_name(report, _("Total points"), result), caption, rows, asked=True)


def _chart(report: Report) -> Chart:
    from rocwise.analyses.nomogram.charts import nomogram, stacked

    found = _drawn(report)
    titles = [report.shown_as(result.name) if len(found) > 1 else "" for result, _each in found]
    draw = partial(nomogram, renamed=report.shown_as, risk=_risk(report))
    return stacked([draw(each, title=t) for (_result, each), t in zip(found, titles, strict=True)])


def _figures(report: Report) -> dict[str, FigureKind]:
    if not (found := _drawn(report)):
        return {}
    notes = [
        Message(
            "Read each predictor's points on the top scale, add them up, and read down from the "
            "total."
        )
    ]
    if len(found) == 1 < len(_nomograms(report)):
        notes.insert(0, Message("It shows the model “{name}”.", name=report.name(found[0][0])))
    build = partial(_chart, report)
    kind = FigureKind(_SECTION, N_("Nomogram."), build, 108, True, False, notes, paper=True)
    return {"nomogram": kind}


def _methods(report: Report) -> Iterator[str]:
    if _nomograms(report):
        yield _(
            "A nomogram was drawn from the coefficients, with 100 points for the predictor whose "
            "effect varied most over its observed range."
        )


def _told(report: Report) -> Iterator[str]:
    for result, _found in _drawn(report):
        told = _("{model} is shown as a nomogram.", model=heading(report.spoken(result)))
        tables = (_name(report, name, result) for name in (_("Nomogram"), _("Total points")))
        yield report.citing(told, "nomogram", *tables)


CHAPTER = Chapter(
    sections={Heading(_SECTION, N_("Nomogram")): _section},
    figures=_figures,
    methods={Topic.MODELS: _methods},
    about_study={Topic.MODELS: _told},
    checklist=lambda report: {Item.MODEL: report.see("nomogram")},
)
