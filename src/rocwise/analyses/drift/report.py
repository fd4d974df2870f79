"""Drift in a report."""

from collections.abc import Iterator
from typing import Any

from rocwise.analyses.drift.charts import HEADINGS
from rocwise.analyses.drift.spec import DRIFT
from rocwise.analyses.groups.report import metric_name, shared_metric_name, tolerance_sentence
from rocwise.document import cells
from rocwise.document.outline import Block, Column, Detail
from rocwise.document.prose import heading
from rocwise.i18n import N_, Listing, _
from rocwise.inference.references import HOLM_1979
from rocwise.study.chapter import Chapter, FigureKind, Heading, Topic
from rocwise.study.figures import part_figure
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, table


def section(report: Report) -> Iterator[Block]:
    if not (results := with_part(report.overall, DRIFT)):
        return
    metric, every = shared_metric_name(results), results[0][1].every
    stub = Column(_(HEADINGS[every]) if every else _("Period"))
    key, change = results[0][1].metric.name, Column(_("Change"), detail=Detail.DOCUMENT)
    scale, decimals = 1, 3
    if cells.is_percentage(key):
        change, scale, decimals = Column(_("Change, points"), detail=Detail.DOCUMENT), 100, 1
    rows = [
        (
            report.stub(result) | {stub: str(period.label)},
            {
                Column("n"): cells.count(period.n),
                Column(_("Positives"), detail=Detail.DOCUMENT): cells.count(period.n_positive),
                Column(heading(metric), report.ci): cells.estimate(period.estimate, key),
                change: cells.measure(period.change and period.change * scale, decimals=decimals),
                Column(_("Holm-adjusted p")): cells.p_value(period.p_adjusted, found.alpha),
                Column(_("Status")): _status(period),
            },
        )
        for result, found in results
        for period in found.periods
    ]
    references = [
        report.scoped(
            result.group,
            _(
                "For {name}, the reference value is {value}.",
                name=report.spoken(result),
                value=report.phrase(found.reference, key),
            ),
        )
        for result, found in results
    ]
    note = _("Each test is one-sided, for being worse than the reference.")
    caption = _("The {metric} over time", metric=metric)
    yield table(_("Drift"), caption, rows, [*references, note], paper=True)


def _status(period: Any) -> str:
    if period.in_reference:
        return _("Reference period")
    if period.p_value is None:
        return _("Not tested")
    return _("Alert") if period.alert else _("No alert")


def _figures(report: Report) -> dict[str, FigureKind]:
    build = part_figure(report, DRIFT, "time")
    caption = N_("Each period with its confidence interval, against the reference.")
    figure = build and FigureKind("drift", caption, build, 96, explain_marks=False, paper=True)
    return {"drift": figure} if figure else {}


def _methods(report: Report) -> Iterator[str]:
    if results := with_part(report.overall, DRIFT):
        found = results[0][1]
        labels = [period.label for period in found.periods if period.in_reference]
        span = labels[0] if len(labels) == 1 else cells.span(labels[0], labels[-1])
        yield _(
            "A one-sided Wald test asked whether the {metric} in each period was worse than in "
            "the reference ({periods}); we bounded a period's variance "
            "from below by that of the reference at its size.",
            metric=shared_metric_name(results),
            periods=_spoken(found, span, len(labels)),
        )
        yield from tolerance_sentence(found)
        yield _(
            "Alerts were raised at p < {alpha:g} after Holm's adjustment over periods {cited}.",
            alpha=found.alpha,
            cited=report.cite(HOLM_1979),
        )


def _spoken(found: Any, labels: object, n: int) -> object:
    """Say that some dates stand for weeks, if they do."""
    if found.every != "week":
        return labels
    return _(N_("the week of {dates}") if n == 1 else N_("the weeks of {dates}"), dates=labels)


def _told(report: Report, result: Result) -> Iterator[str]:
    if (found := result.get(DRIFT)) is None:
        return
    fields = {"metric": metric_name(found), "name": report.spoken(result), "n": found.n_tested}
    fields["value"] = report.phrase(found.reference, found.metric.name)
    if found.alerts:
        text = _(
            "The {metric} of {name} was {value} in the reference, and significantly worse in "
            "{alerts:,} of {n:,} other periods ({periods}).",
            alerts=len(found.alerts),
            periods=_spoken(found, Listing([p.label for p in found.alerts]), len(found.alerts)),
            **fields,
        )
    else:
        text = _(
            "The {metric} of {name} was {value} in the reference, and not significantly worse in "
            "any of {n:,} other periods.",
            **fields,
        )
    yield report.citing(text, _("Drift"), "drift")


CHAPTER = Chapter(
    sections={Heading("drift", N_("Drift"), topic=Topic.GROUPS): section},
    figures=_figures,
    methods={Topic.GROUPS: _methods},
    about_score={Topic.GROUPS: _told},
)
