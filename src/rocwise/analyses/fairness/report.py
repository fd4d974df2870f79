"""The gaps between groups in a report."""

from collections.abc import Iterator, Mapping
from typing import Any

from rocwise.analyses.comparison import tables as comparisons
from rocwise.analyses.fairness.references import BORKAN_2019
from rocwise.analyses.fairness.result import AREAS, RATES
from rocwise.analyses.fairness.spec import FAIRNESS
from rocwise.analyses.groups.keys import spelt
from rocwise.document import cells
from rocwise.document.outline import Block, Column, Detail, Table
from rocwise.document.prose import clauses, inline
from rocwise.i18n import N_, _
from rocwise.inference.references import HOLM_1979
from rocwise.results.comparison import Comparison, shown_difference, shown_p
from rocwise.study.chapter import Chapter, FigureKind, Heading, Topic
from rocwise.study.figures import part_figure
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, table


def section(report: Report) -> Iterator[Block]:
    if not (results := with_part(report.overall, FAIRNESS)):
        return
    by = report.renamed(results[0][1].column)
    if rated := [(result, found) for result, found in results if found.gaps]:
        cutoffs = clauses(dict.fromkeys(f"{report.name(r)} {found.cutoff}" for r, found in rated))
        note = _("All groups share one cut-off: {cutoffs}.", cutoffs=cutoffs)
        yield _measures(report, rated, RATES, _("Group rates"), _("Rates by {by}", by=by), note)
        yield _gaps(report, rated, by)
    note = _(
        "BPSN ranks the other groups' positives against this group's negatives, and BNSP this "
        "group's positives against the others' negatives."
    )
    caption = _("AUCs within and across the groups of {by}", by=by)
    yield _measures(report, results, AREAS, _("Group AUCs"), caption, note)


def _measures(
    report: Report, results: Any, names: Mapping[str, str], name: str, caption: str, note: str
) -> Table:
    rows, shown = [], []
    for result, found in results:
        for label, n in found.sizes.items():
            shown.append({key: found.estimates[key].get(label) for key in names})
            row = {
                Column(_(names[key]), report.ci): cells.estimate(each, key)
                for key, each in shown[-1].items()
            }
            stub = report.stub(result) | {Column(_("Group")): spelt(label)}
            rows.append((stub, {Column("n", detail=Detail.DOCUMENT): cells.count(n)} | row))
    notes = [note, report.methods_note(shown)]
    return table(name, caption, rows, notes, paper=names is RATES, asked=True)


def _gaps(report: Report, results: Any, by: str) -> Table:
    rows = [
        (
            report.stub(result)
            | {
                Column(_("Rate")): _(RATES[rate]),
                Column(_("Comparison")): _("{first} vs {second}", first=a, second=b),
            },
            {
                Column(_("Difference, points"), _("adjusted CI")): _difference(gap),
                Column(_("p")): cells.p_value(shown_p(gap), gap.alpha),
            },
        )
        for result, found in results
        for rate, gaps in found.gaps.items()
        for gap in gaps.values()
        for a, b in [gap.names]
    ]
    note = _(
        "Within each rate, Holm's method adjusts the p values over the groups, and raises the "
        "level of each interval from {level} to match.",
        level=report.level,
    )
    caption = _("Gaps between the groups of {by}", by=by)
    return table(_("Gaps"), caption, rows, [note], asked=True)


def _difference(gap: Comparison) -> Any:
    """Give a gap in percentage points, as any difference between rates is."""
    return comparisons.difference_cell(gap, shown_difference(gap), "sensitivity")


def _figures(report: Report) -> dict[str, FigureKind]:
    build = part_figure(report, FAIRNESS, "forest")
    caption = N_("Each group with its confidence interval. Dashed lines mark the reference group.")
    figure = build and FigureKind("fairness", caption, build, 97, explain_marks=False)
    return {"fairness": figure} if figure else {}


def _methods(report: Report) -> Iterator[str]:
    if not (results := with_part(report.overall, FAIRNESS)):
        return
    found = results[0][1]
    if tests := [gap.test for gaps in found.gaps.values() for gap in gaps.values()]:
        yield _(
            "At one cut-off, the sensitivity, false positive rate and PPV in each group of {by} "
            "were compared with those of “{reference}” by {test}, with Holm's adjustment {cited}.",
            by=report.renamed(found.column),
            reference=spelt(found.reference),
            test=report.all_named(tests),
            cited=report.cite(HOLM_1979),
        )
    yield _(
        "Ranking across groups was measured by the BPSN and BNSP AUCs {cited}.",
        cited=report.cite(BORKAN_2019),
    )


def _told(report: Report, result: Result) -> Iterator[str]:
    if (found := result.get(FAIRNESS)) is None:
        return
    for rate in found.gaps:
        if (gap := found.largest_gap(rate)) is not None:
            value, level = _difference(gap), f"{round(shown_difference(gap).level * 100, 2):g}%"
            ci = report.ci if gap.p_adjusted is None else _("Holm-adjusted {level} CI", level=level)
            evidence = [f"{ci} {value.limits}", cells.p_phrase(shown_p(gap), gap.alpha)]
            text = _(
                "For {name}, the largest gap in {rate} was {value} percentage points, for {by} "
                "“{group}” against “{reference}” ({evidence}).",
                name=report.spoken(result),
                rate=inline(_(RATES[rate])),
                value=value.text,
                by=report.renamed(found.column),
                group=gap.names[0],
                reference=gap.names[1],
                evidence=clauses(evidence),
            )
            is_first = rate == next(iter(found.gaps))
            yield report.citing(text, _("Group rates"), _("Gaps")) if is_first else text


CHAPTER = Chapter(
    sections={Heading("fairness", N_("Fairness"), topic=Topic.GROUPS): section},
    figures=_figures,
    methods={Topic.GROUPS: _methods},
    about_score={Topic.GROUPS: _told},
)
