"""The weakest slices in a report."""

from collections.abc import Iterator

from rocwise.analyses.groups.report import metric_name, shared_metric_name, tolerance_sentence
from rocwise.analyses.slices.charts import MOST_SHOWN
from rocwise.analyses.slices.spec import SLICES
from rocwise.document import cells
from rocwise.document.outline import Block, Column, Detail
from rocwise.document.prose import heading, percent, series
from rocwise.i18n import N_, _
from rocwise.inference.references import BENJAMINI_1995
from rocwise.study.chapter import Chapter, FigureKind, Heading, Topic
from rocwise.study.figures import part_figure
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, table


def section(report: Report) -> Iterator[Block]:
    if not (results := with_part(report.overall, SLICES)):
        return
    metric, most = shared_metric_name(results), MOST_SHOWN
    rows = [
        (
            report.stub(result) | {Column(_("Slice")): str(report.reworded(each.name))},
            {
                Column("n"): cells.count(each.n),
                Column(_("Positives"), detail=Detail.DOCUMENT): cells.count(each.n_positive),
                Column(heading(metric), report.ci): cells.estimate(
                    each.estimate, found.metric.name
                ),
                Column(_("p"), detail=Detail.WORKBOOK): cells.p_value(each.p_value),
                Column("q"): cells.p_value(each.q_value, found.alpha),
                Column(_("Worse")): _("Yes") if each.flagged else _("No"),
            },
        )
        for result, found in results
        for each in found.slices[: None if report.detail == Detail.WORKBOOK else most]
    ]
    counts = [
        report.scoped(
            result.group,
            _(
                "For {name}, {flagged:,} of {tested:,} slices were worse than all rows, whose "
                "value is {overall}.",
                name=report.spoken(result),
                flagged=len(found.flagged),
                tested=len(found.slices),
                overall=cells.estimate(found.overall, found.metric.name, limits=False),
            ),
        )
        for result, found in results
    ]
    note = _(
        "q is the one-sided p value, adjusted for false discoveries. The intervals do not allow "
        "for the search, so the worst slices look worse than they are."
    )
    caption = _("The slices with the surest shortfall in {metric}", metric=metric)
    yield table(_("Slices"), caption, rows, [*counts, note], paper=True)


def _figures(report: Report) -> dict[str, FigureKind]:
    build = part_figure(report, SLICES, "forest")
    caption = N_("The weakest slices. The dashed line is the value in all rows.")
    figure = build and FigureKind("slices", caption, build, 95, explain_marks=False, paper=True)
    return {"slices": figure} if figure else {}


def _methods(report: Report) -> Iterator[str]:
    if results := with_part(report.overall, SLICES):
        found = results[0][1]
        yield _(
            "Slices of at least {n:,} subjects were formed from each value, or quartile, of one or "
            "two of the variables ({columns}).",
            n=found.min_size,
            columns=series(map(report.renamed, found.columns)),
        )
        yield _(
            "A one-sided Wald test asked whether the {metric} in a slice was worse than in all "
            "subjects; we bounded its variance from below by that of a "
            "random slice of its size.",
            metric=shared_metric_name(results),
        )
        yield from tolerance_sentence(found)
        yield _(
            "The false discovery rate was controlled at {rate} {cited}.",
            rate=percent(found.alpha),
            cited=report.cite(BENJAMINI_1995),
        )


def _told(report: Report, result: Result) -> Iterator[str]:
    if (found := result.get(SLICES)) is None:
        return
    fields = {"metric": metric_name(found), "name": report.spoken(result), "n": len(found.slices)}
    if not found.flagged:
        text = _(
            "The {metric} of {name} was not significantly worse in any of {n:,} slices.", **fields
        )
        yield report.citing(text, _("Slices"), "slices")
        return
    worst = found.flagged[0]
    text = _(
        "The {metric} of {name} was significantly worse in {flagged:,} of {n:,} slices, most "
        "clearly for {slice}, where it was {value}.",
        flagged=len(found.flagged),
        slice=report.reworded(worst.name),
        value=report.phrase(worst.estimate, found.metric.name),
        **fields,
    )
    yield report.citing(text, _("Slices"), "slices")


CHAPTER = Chapter(
    sections={Heading("slices", N_("Slices"), topic=Topic.GROUPS): section},
    figures=_figures,
    methods={Topic.GROUPS: _methods},
    about_score={Topic.GROUPS: _told},
)
