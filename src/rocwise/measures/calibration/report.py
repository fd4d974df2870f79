"""The tables, figure and sentences of calibration."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from rocwise.document import cells
from rocwise.document.outline import Block, Column, Detail
from rocwise.document.prose import sentences
from rocwise.i18n import N_, _
from rocwise.measures.calibration.charts import overlaid
from rocwise.measures.calibration.references import VAN_CALSTER
from rocwise.measures.calibration.spec import CALIBRATION
from rocwise.study.chapter import Chapter, FigureKind, Heading, Item, MeasureWords, Topic
from rocwise.study.figures import part_figure, part_items
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, Row, estimates_of, interval_sentences, measured, table

_MEASURES = ("slope", "intercept", "observed_expected", "brier", "log_loss")
_TOLD = ("slope", "intercept", "brier")


def _calibrated(report: Report) -> Iterator[tuple[Row, Any]]:
    """Give each calibration of two classes, with the cells that name it."""
    for result, found in with_part(report.overall, CALIBRATION):
        for value, part in getattr(found, "classes", {None: found}).items():
            named = {} if value is None else {Column(_("Class")): str(value)}
            yield from () if part is None else [({**report.stub(result), **named}, part)]


def _section(report: Report) -> Iterator[Block]:
    parts = list(_calibrated(report))
    shown = [(stub, estimates_of(found, _MEASURES)) for stub, found in parts]
    notes = [
        _(
            "Perfect calibration has slope 1, intercept 0 and an observed-to-expected ratio of 1. "
            "The intercept is fitted with the slope fixed at 1."
        ),
        report.methods_note(found for _stub, found in shown),
    ]
    rows = [(stub, report.estimates(found)) for stub, found in shown]
    caption = _("Calibration of the predicted risks")
    yield table(_("Calibration"), caption, rows, [sentences(notes)], asked=True)
    grouped = [(stub, row) for stub, found in parts for row in _risk_groups(report, found.groups)]
    caption = _("Observed and predicted risk, in groups")
    yield table(_("Calibration groups"), caption, grouped, detail=Detail.WORKBOOK)


def _risk_groups(report: Report, groups: Any) -> Iterator[Row]:
    for n, predicted, observed, low, high in zip(
        groups.n, groups.predicted, groups.observed, groups.low, groups.high, strict=True
    ):
        yield {
            Column("n"): cells.count(n),
            Column(_("Predicted risk")): cells.measure(predicted),
            Column(_("Observed risk"), report.ci): cells.measure(observed, "", low, high),
        }


def _figures(report: Report) -> dict[str, FigureKind]:
    build = part_figure(report, CALIBRATION, "calibration")
    is_told = any(result.curve is not None for result in report.overall)
    caption = N_("Calibration: observed against predicted risk.")
    if sum(result.fitted for result, _fit in with_part(report.findings.leading, CALIBRATION)) > 1:
        build = partial(overlaid, part_items(report, CALIBRATION))
        caption = N_(
            "Calibration: observed against predicted risk, smoothed (lines) and in groups (points)."
        )
    return (
        {"calibration": FigureKind("calibration", caption, build, 110, paper=is_told)}
        if build
        else {}
    )


def _methods(report: Report) -> Iterator[str]:
    if with_part(report.overall, CALIBRATION):
        yield _(
            "Calibration was assessed with the calibration curve, its slope and intercept, "
            "the observed-to-expected ratio and the Brier score {cited}.",
            cited=report.cite(VAN_CALSTER),
        )
        shown = (estimates_of(found, _TOLD) for _stub, found in _calibrated(report))
        yield from interval_sentences(report, shown)


def _told(report: Report, result: Result) -> Iterator[str]:
    if result.curve is not None and (found := result.get(CALIBRATION)) is not None:
        told = estimates_of(found, _TOLD)
        yield report.citing(
            measured(report, report.spoken(result), told, {}), "calibration", _("Calibration")
        )


_LESSER = dict.fromkeys(("observed_expected", "log_loss"), MeasureWords(lesser=True))
CHAPTER = Chapter(
    sections={Heading("calibration", N_("Calibration"), topic=Topic.RISKS): _section},
    figures=_figures,
    measures=lambda report: _LESSER,
    methods={Topic.RISKS: _methods},
    about_score={Topic.RISKS: _told},
    checklist=lambda report: {Item.CALIBRATION: report.see(_("Calibration"))},
)
