"""Build the outline: the sections in order, each with what its format has room for."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from rocwise.document.outline import Block, Detail, Figure, Outline, Picture, Section, Table
from rocwise.document.prose import about
from rocwise.i18n import N_, _
from rocwise.study.chapter import Heading
from rocwise.study.closing import cautions, repeat
from rocwise.study.findings import Findings
from rocwise.study.paper import paper
from rocwise.study.understood import understood
from rocwise.study.wording import Report

_MOST_ROWS = {Detail.TERMINAL: 70, Detail.DOCUMENT: 300, Detail.WORKBOOK: 1_000_000}


_OPENING = {Heading("understood", N_("What was understood")): understood}
_CLOSING = {
    Heading("cautions", N_("Cautions")): cautions,
    Heading("paper", N_("Text for a paper"), Detail.DOCUMENT): paper,
    Heading("repeat", N_("Repeating this analysis"), Detail.DOCUMENT): repeat,
}
# The leading figure stands here, whatever its own section.
SUMMARY = Heading("summary", N_("Summary"), Detail.DOCUMENT)


def compose(findings: Findings, detail: Detail, figures: Sequence[Figure] = ()) -> Outline:
    """Give the outline in the language in force. Sections that do not apply are left out."""
    report, numbers, sections = Report(findings, detail), Counter[type](), []
    writers: dict[Heading, list[Callable[[Report], Iterable[Block]]]] = {}
    for own in (_OPENING, *(chapter.sections for chapter in report.chapters), _CLOSING):
        for heading, write in own.items():
            writers.setdefault(heading, []).extend([write] if heading.detail <= detail else [])
    for heading, each in writers.items():
        blocks = [block for write in each for block in _shown(write(report), detail)]
        for place, figure in enumerate(figures):
            if heading.key == (figure.section if place else SUMMARY.key):
                blocks.append(Picture(figure, str(figure.caption)))
        if detail == Detail.DOCUMENT:
            blocks = [_numbered(block, numbers) for block in blocks]
        if blocks:
            sections.append(Section(heading.key, _(heading.title), blocks))
    title = about(_(findings.design.title), report.outcome)
    return Outline(findings.options.title or title, sections)


def _shown(blocks: Iterable[Block], detail: Detail) -> Iterator[Block]:
    for block in blocks:
        if block.detail > detail:
            continue
        if not isinstance(block, Table):
            yield block
        elif len(block.columns) > block.stub:
            yield _cut(block, detail)


def _cut(table: Table, detail: Detail) -> Table:
    most = _MOST_ROWS[detail]
    if len(table.rows) > most:
        note = _(
            "These are the first {most:,} of {n:,} rows; the Excel workbook has more.",
            most=most,
            n=len(table.rows),
        )
        table = replace(table, rows=table.rows[:most], notes=[*table.notes, note])
    return table.only([at for at, column in enumerate(table.columns) if column.detail <= detail])


def _numbered(block: Block, numbers: Counter[type]) -> Block:
    if not isinstance(block, Table | Picture):
        return block
    numbers[type(block)] += 1
    form = N_("Table {n}. {caption}") if isinstance(block, Table) else N_("Figure {n}. {caption}")
    return replace(block, caption=_(form, n=numbers[type(block)], caption=block.caption))
