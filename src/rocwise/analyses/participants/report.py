"""Who was analysed and who was left out, as a table and in sentences."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from rocwise.analyses.participants.flow import flow
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail
from rocwise.document.prose import about, clauses, sentences, series
from rocwise.i18n import N_, Message, _
from rocwise.inference.references import OBUCHOWSKI_1997
from rocwise.study.chapter import Chapter, FigureKind, Heading, Item, Topic
from rocwise.study.understood import row_numbers
from rocwise.study.wording import Report, Row, label, table


def subjects(report: Report) -> Iterator[Block]:
    if not report.findings.design.sample:
        return
    rows = report.findings.rows
    outcomes = {**rows.classes, **rows.dropped_by_class}
    kind, caption = Column(_("Subjects")), _("Subjects analysed and left out, by outcome")
    if _are_observations(report):
        kind = Column(_("Observations"))
        caption = _("Observations analysed and left out, by outcome")
    elif not (report.findings.design.rows_are_subjects or report.findings.design.subject_role):
        kind, caption = Column(_("Rows")), _("Rows analysed and left out, by outcome")

    def line(name: str, total: float, sizes: Mapping[Any, float]) -> tuple[Row, dict[Column, Cell]]:
        counts = {
            Column(_heading(report, each), key=(each,)): sizes.get(each, 0) for each in outcomes
        }
        counts = {Column(_("Total")): sum(sizes.values()) or total} | counts
        return {kind: sentences([name])}, {column: cells.count(n) for column, n in counts.items()}

    groups = report.findings.groups.items()
    body = [line(_("Analysed"), rows.used, rows.classes)]
    for group, results in sorted(groups, key=lambda item: item[0].held_out):
        widest = max(results, key=lambda result: result.n)
        if group and group.at is None and report.findings.design.rows_are_subjects:
            body.append(line(str(group), widest.n, widest.counts))
    if rows.unmatched:
        body.append(
            ({kind: _("No measurements")}, {Column(_("Total")): cells.count(rows.unmatched)})
        )
    if rows.dropped:
        name = _("Rows left out") if report.findings.design.subject_role else _("Left out")
        body.append(line(name, rows.dropped, rows.dropped_by_class))
    for lacking in rows.left_out:
        stub, row = line(
            _("{name} missing", name=report.renamed(lacking.column)), lacking.n, lacking.by_class
        )
        row[Column(_("Rows in the file"))] = str(row_numbers(lacking.rows, lacking.n))
        body.append((stub, row))
    note = _("A row may lack more than one value.") if len(rows.left_out) > 1 else ""
    yield table(_("Subjects"), caption, body, [note])


def _are_observations(report: Report) -> bool:
    """Tell whether the rows lie in clusters, so that a subject may have several."""
    return report.findings.design.rows_are_subjects and "cluster" in report.findings.columns


def _heading(report: Report, value: Any) -> str:
    """Head a column with an outcome. A bare code would say nothing."""
    coded = isinstance(value, int | float)
    return f"{report.outcome} = {value}" if coded else label(value)


def sample_size(report: Report) -> Iterator[str]:
    """Count those who were excluded, and the subjects in all and in each set."""
    findings, rows = report.findings, report.findings.rows
    if rows.unmatched:
        yield _(
            "Of {listed:,} samples, we excluded {n:,} for which no measurements were found.",
            listed=rows.read + rows.unmatched,
            n=rows.unmatched,
        )
    if rows.filtered:
        yield _(
            "Of {read:,} rows, we excluded {n:,} that did not meet the selection ({where}).",
            read=rows.read,
            n=rows.filtered,
            where=clauses(map(report.condition, report.options.where)),
        )
    if not findings.design.sample:
        return
    if not findings.design.rows_are_subjects and "by" in findings.columns:
        for result in findings.leading:
            yield about(report.spoken(result), _counted(report, result.n, result.counts))
    else:
        yield report.citing(_counted(report, report.n, rows.classes), "flow")
    if report.n_dropped and findings.design.subject_role:
        yield _("We left out {n:,} rows of the table for missing values.", n=report.n_dropped)
    elif report.n_dropped:
        yield _("We excluded a further {n:,} for missing values.", n=report.n_dropped)
    for group in {each.split: each for each in report.sets if each.split is not None}.values():
        widest = max(findings.groups[group], key=lambda result: result.n)
        counted = _counted(report, widest.n, widest.counts if group.at is None else {})
        yield report.scoped(replace(group, at=None), counted)


def _counted(report: Report, n: float, sizes: Mapping[Any, float]) -> str:
    findings = report.findings
    classes = (_("{label}, n = {n:,}", n=k, label=label(value)) for value, k in sizes.items())
    if _are_observations(report):
        text = findings.design.clustered_sample if sizes else N_("We analysed {n} observations.")
    else:
        text = findings.design.sample if sizes else N_("We analysed {n} subjects.")
    return _(
        text,
        n=cells.count(n),
        positives=sizes.get(findings.positive, 0),
        negatives=sizes.get(findings.negative, 0),
        classes=clauses(classes),
    )


def _figures(report: Report) -> dict[str, FigureKind]:
    if report.findings.origin.format == "typed":
        return {}
    if not (report.findings.design.rows_are_subjects and report.findings.rows.classes):
        return {}
    rows = report.findings.rows
    caption = (
        N_("Flow of observations.") if _are_observations(report) else N_("Flow of participants.")
    )
    overlap = rows.dropped and sum(each.n for each in rows.left_out) > rows.dropped
    notes = [Message("A row may lack more than one value.")] if overlap else []
    build = partial(flow, report)
    return {"flow": FigureKind("subjects", caption, build, 1000, True, False, notes)}


def _checklist(report: Report) -> dict[Item, str]:
    found = {Item.FLOW: report.see("flow", _("Subjects")), Item.MISSING: report.see(_("Subjects"))}
    if report.findings.rows.left_out:
        found[Item.MISSING] = _("Methods")
    return found | ({Item.PARTITION: _("Methods")} if "split" in report.findings.columns else {})


def _methods(report: Report) -> Iterator[str]:
    findings = report.findings
    columns = {role: report.renamed(name) for role, name in findings.columns.items()}
    if lower := [report.spoken(result) for result in report.scored if result.lower]:
        yield _("For {names}, lower values indicated a positive result.", names=series(lower))
    lacks_values = findings.rows.left_out and not findings.design.subject_role
    if lacks_values and findings.options.missing == "each":
        yield _("Each score was analysed in the subjects for whom it was available.")
        if len(report.scored) > 1:
            yield _("Scores were compared in the subjects who had all of them.")
    elif lacks_values and _are_observations(report):
        yield _("Observations with a missing value were excluded (complete-case analysis).")
    elif lacks_values:
        yield _("Subjects with a missing value were excluded (complete-case analysis).")
    if any(note.caution.code == "detection-limit" for note in findings.notes):
        yield _("Values beyond a detection limit were kept, and ranked just beyond that limit.")
    if "weight" in columns:
        yield _("Subjects were weighted by {name} (sampling weights).", name=columns["weight"])
    if "cluster" in columns:
        yield _(
            "Intervals and tests allowed for the clustering of observations by {name} {cited}.",
            name=columns["cluster"],
            cited=report.cite(OBUCHOWSKI_1997),
        )


CHAPTER = Chapter(
    sections={Heading("subjects", N_("Who was analysed"), Detail.DOCUMENT): subjects},
    methods={Topic.DATA: _methods},
    about_study={Topic.DATA: sample_size},
    figures=_figures,
    checklist=_checklist,
)
