"""Who was analysed and who was left out, as a table and in sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail
from rocwise.document.prose import clauses, sentences, series
from rocwise.i18n import N_, _
from rocwise.inference.references import OBUCHOWSKI_1997
from rocwise.study.chapter import Chapter, Heading, Topic
from rocwise.study.understood import row_numbers
from rocwise.study.wording import Report, Row, label, table


def subjects(report: Report) -> Iterator[Block]:
    rows = report.findings.rows
    outcomes = {**rows.classes, **rows.dropped_by_class}

    def line(name: str, total: float, sizes: Mapping[Any, float]) -> tuple[Row, dict[Column, Cell]]:
        counts = {
            Column(_heading(report, each), key=(each,)): sizes.get(each, 0) for each in outcomes
        }
        counts = {Column(_("Total")): sum(sizes.values()) or total} | counts
        stub = {Column(_("Subjects")): sentences([name])}
        return stub, {column: cells.count(n) for column, n in counts.items()}

    body = [line(_("Analysed"), rows.used, rows.classes)]
    for group, (first, *_others) in report.findings.groups.items():
        if group and group.at is None and report.findings.design.rows_are_subjects:
            body.append(line(str(group), first.n, first.counts))
    if rows.dropped:
        body.append(line(_("Left out"), rows.dropped, rows.dropped_by_class))
    for lacking in rows.left_out:
        stub, row = line(_("{name} missing", name=lacking.column), lacking.n, lacking.by_class)
        row[Column(_("Rows in the file"))] = str(row_numbers(lacking.rows, lacking.n))
        body.append((stub, row))
    note = _("A row may lack more than one value.") if len(rows.left_out) > 1 else ""
    yield table(_("Subjects"), _("Subjects analysed and left out, by outcome"), body, [note])


def _heading(report: Report, value: Any) -> str:
    """Head a column with an outcome. A bare code would say nothing."""
    coded = isinstance(value, int | float)
    return f"{report.outcome} = {value}" if coded else label(value)


def sample_size(report: Report) -> str:
    """Count the subjects in a sentence, with those who lacked a value."""
    findings, sizes = report.findings, report.findings.rows.classes
    positives = sizes.get(findings.positive, 0)
    classes = (_("{label}, n = {n:,}", n=k, label=label(value)) for value, k in sizes.items())
    text = _(
        findings.design.sample if sizes else N_("We analysed {n} subjects."),
        n=cells.count(report.n),
        positives=positives,
        negatives=sizes.get(findings.negative, 0),
        classes=clauses(classes),
    )
    excluded = _("We excluded a further {n:,} for missing values.", n=report.n_dropped)
    return sentences([text, excluded]) if report.n_dropped else text


def _methods(report: Report) -> Iterator[str]:
    findings, columns = report.findings, report.findings.columns
    if lower := [report.spoken(result) for result in report.scored if result.lower]:
        yield _("For {names}, lower values indicated a positive result.", names=series(lower))
    if findings.rows.left_out and findings.options.missing == "each":
        yield _("Each score was analysed in the subjects for whom it was available.")
    elif findings.rows.left_out:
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
    about_study={Topic.DATA: lambda report: [sample_size(report)]},
)
