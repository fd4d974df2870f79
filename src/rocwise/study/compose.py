"""Build the outline: the paper, then the supplement, each with what its format has room for."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from rocwise.document.outline import Block, Detail, Figure, Outline, Picture, Section, Table
from rocwise.document.prose import about
from rocwise.i18n import N_, Option, _, interface
from rocwise.study.chapter import Heading, Topic
from rocwise.study.checklist import checklist
from rocwise.study.closing import by_label, cautions, minor_cautions, repeat
from rocwise.study.findings import Findings
from rocwise.study.paper import methods, references, results
from rocwise.study.understood import understood
from rocwise.study.wording import Report

_MOST_ROWS = {Detail.TERMINAL: 70, Detail.DOCUMENT: 300, Detail.WORKBOOK: 1_000_000}

_UNDERSTOOD = Heading("understood", N_("What was understood"))
_CAUTIONS = Heading("cautions", N_("Cautions"))
SUMMARY = Heading("summary", N_("Summary"), topic=Topic.AREAS)
Contents = Mapping[Heading, Sequence[Block]]


def compose(findings: Findings, detail: Detail, figures: Sequence[Figure] = ()) -> Outline:
    """Give the outline in the language in force. Sections that do not apply are left out."""
    report = Report(findings, detail)
    if detail == Detail.TERMINAL:
        sections = _terminal(report, contents_of(report))
    else:
        with interface(partial(by_label, report)):
            sections = _document(report, contents_of(report), figures)
    kinds = [_(findings.design.title), *filter(None, (c.title(report) for c in report.chapters))]
    has_name = report.outcome and findings.origin.format != "typed"
    title = about(kinds[-1], report.outcome) if has_name else kinds[-1]
    return Outline(findings.options.title or title, [each for each in sections if each.blocks])


def contents_of(report: Report) -> Contents:
    """Give the blocks that the analyses put under each heading."""
    writers: dict[Heading, list[Callable[[Report], Iterable[Block]]]] = {_UNDERSTOOD: [understood]}
    for chapter in report.chapters:
        for heading, write in chapter.sections.items():
            writers.setdefault(heading, []).append(write)
    return {
        heading: [block for write in each for block in _shown(write(report), report.detail)]
        for heading, each in writers.items()
        if heading.detail <= report.detail
    }


def _terminal(report: Report, contents: Contents) -> list[Section]:
    """Give every section in full, or else the main tables together."""
    sections = [Section(each.key, _(each.title), blocks) for each, blocks in contents.items()]
    if not report.options.full:
        by_topic = sorted(contents, key=lambda heading: heading.topic.value)
        main = [b for heading in by_topic for b in contents[heading] if b.paper or b.asked]
        title = _("Results ({option} shows more)", option=Option("full", True))
        sections[1:] = [Section("results", title, main)]
    return [*sections, Section(_CAUTIONS.key, _(_CAUTIONS.title), list(cautions(report)))]


def _document(report: Report, contents: Contents, figures: Sequence[Figure]) -> list[Section]:
    """Number the tables and figures first, so that the text can refer to them."""
    pictures = [Picture(figure, str(figure.caption), paper=figure.paper) for figure in figures]
    report.paper_figures = [figure.name for figure in figures if figure.paper]
    by_topic = sorted(contents, key=lambda heading: heading.topic.value)
    printed = [block for heading in by_topic for block in contents[heading] if block.paper]
    printed = _as_cited(report, printed)
    # A figure that the text cites before any accuracy, such as a regression's, is numbered first.
    early = {heading.key for heading in contents if heading.topic.value < Topic.AREAS.value}
    printed += sorted((p for p in pictures if p.paper), key=lambda p: p.figure.section not in early)
    printed = list(_numbered(report, printed, Counter(), ""))
    supplement, numbers = [], Counter[type]()
    for heading, blocks in contents.items():
        own = [*blocks, *(each for each in pictures if each.figure.section == heading.key)]
        rest = _numbered(report, (block for block in own if not block.paper), numbers, "S")
        supplement.append(Section(heading.key, _(heading.title), list(rest), supplement=True))
    items = checklist(report) if report.detail == Detail.DOCUMENT else ()
    listed = _numbered(report, items, numbers, "S")
    return [
        Section("methods", _("Statistical methods"), list(methods(report))),
        Section("results", _("Results"), list(results(report))),
        Section("tables", _("Tables and figures"), printed),
        Section(_CAUTIONS.key, _(_CAUTIONS.title), list(cautions(report))),
        Section("references", _("References"), list(references(report))),
        *supplement,
        Section("notes", _("Further notes"), list(minor_cautions(report)), supplement=True),
        Section("checklist", _("Reporting checklist"), list(listed), supplement=True),
        Section("repeat", _("Repeating this analysis"), list(repeat(report)), supplement=True),
    ]


def _as_cited(report: Report, blocks: Sequence[Block]) -> list[Block]:
    """Put tables in the order in which the Results cite them. Others follow their neighbours."""
    trial = Report(report.findings, report.detail)
    list(results(trial))
    places, place = [], -1
    for block in blocks:
        if isinstance(block, Table) and block.name in trial.seen:
            place = trial.seen.index(block.name)
        places.append(place)
    return [blocks[at] for at in sorted(range(len(blocks)), key=places.__getitem__)]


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


def _numbered(
    report: Report, blocks: Iterable[Block], numbers: Counter[type], prefix: str
) -> Iterator[Block]:
    """Number the captions, and let the report know each number. A workbook has sheets instead."""
    for block in blocks:
        if not isinstance(block, Table | Picture) or report.detail == Detail.WORKBOOK:
            yield block
            continue
        numbers[type(block)] += 1
        n = f"{prefix}{numbers[type(block)]}"
        if isinstance(block, Table):
            name, label = block.name, _("Table {n}", n=n)
        else:
            name, label = block.figure.name, _("Figure {n}", n=n)
        report.labels.setdefault(name, label)
        yield replace(block, caption=_("{label}. {caption}", label=label, caption=block.caption))
