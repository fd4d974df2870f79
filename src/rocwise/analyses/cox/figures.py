"""The figures of a study's Cox models."""

from functools import partial
from typing import Any

from rocwise.analyses.cox.spec import COX
from rocwise.charts.items import PlotItem, side_by_side, text_of, titled, within
from rocwise.charts.kinds import chart_of
from rocwise.i18n import N_, Message
from rocwise.measures.calibration.spec import CALIBRATION
from rocwise.measures.decision.spec import NET_BENEFIT
from rocwise.results.chart import Chart, Panel
from rocwise.study.chapter import FigureKind
from rocwise.study.findings import Part, with_part
from rocwise.study.wording import Report


def risk_figures(report: Report) -> dict[str, FigureKind]:
    """Draw calibration and decision curves at every horizon, and not only at the first."""
    if not with_part(report.overall, COX):
        return {}
    kinds: dict[str, tuple[Part[Any], str, int]] = {
        "calibration": (CALIBRATION, N_("Calibration: observed against predicted risk."), 110),
        "decision": (
            NET_BENEFIT,
            N_("Decision curves: the net benefit at each threshold probability."),
            120,
        ),
    }
    found = {}
    for kind, (part, caption, rank) in kinds.items():
        if results := with_part(report.overall, part):
            is_own = any(result.is_apparent for result, _found in results)
            note = Message("In the rows that fitted a model, its risks are out-of-fold.")
            build = partial(_panels, report, part, kind)
            found[kind] = FigureKind(
                kind, caption, build, rank, every_set=True, notes=[note] * is_own, paper=True
            )
    return found


def _panels(report: Report, part: Part[Any], kind: str) -> Chart:
    """Give each set a row of panels, with one for each horizon."""
    panels: list[Panel] = []
    for split in dict.fromkeys(group.split for group in report.sets):
        for group in (group for group in report.sets if group.split == split):
            results = with_part(report.findings.groups[group], part)
            items = [
                PlotItem(found, text_of(result.name), color, report.options.level)
                for color, (result, found) in enumerate(results)
            ]
            title = within("" if split is None else text_of(split), group.horizon)
            panels += titled(chart_of(items, kind), title) if items else []
    return side_by_side(panels)
