"""Build the outline: the sections in order, each with what its format has room for."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rocwise.analyses.comparison import report as comparisons
from rocwise.analyses.groups import report as groups
from rocwise.analyses.models import report as models
from rocwise.analyses.participants import report as data
from rocwise.analyses.summary import report as first_look
from rocwise.document.outline import Block, Detail, Outline, Picture, Section, Table
from rocwise.i18n import N_, _
from rocwise.measures.areas import report as areas
from rocwise.measures.cutoffs import report as cutoffs
from rocwise.study import closing
from rocwise.study.findings import Findings
from rocwise.study.wording import Report

if TYPE_CHECKING:
    from rocwise.study.figures import Figure

_MOST_ROWS = {Detail.TERMINAL: 70, Detail.DOCUMENT: 300, Detail.WORKBOOK: 1_000_000}
# A figure stands in the section whose key it names.
_SECTIONS: list[tuple[str, str, Callable[[Report], Iterable[Block]], Detail]] = [
    ("understood", N_("What was understood"), data.understood, Detail.TERMINAL),
    ("summary", N_("Summary"), first_look.summary, Detail.DOCUMENT),
    ("subjects", N_("Who was analysed"), data.subjects, Detail.DOCUMENT),
    ("distributions", N_("Distributions"), data.distributions, Detail.DOCUMENT),
    ("areas", N_("Discrimination"), areas.areas, Detail.TERMINAL),
    ("classes", N_("Results by class"), areas.classes, Detail.TERMINAL),
    ("time", N_("Follow-up"), models.follow_up, Detail.TERMINAL),
    ("cutoffs", N_("Cut-offs"), cutoffs.cutoffs, Detail.TERMINAL),
    ("points", N_("Points of the curves"), cutoffs.points, Detail.WORKBOOK),
    ("comparisons", N_("Comparisons"), comparisons.comparisons, Detail.TERMINAL),
    ("folds", N_("Cross-validation folds"), groups.folds, Detail.TERMINAL),
    ("subgroups", N_("Subgroups"), groups.subgroups, Detail.TERMINAL),
    ("combination", N_("Combined model"), models.combination, Detail.TERMINAL),
    ("calibration", N_("Calibration"), models.calibration, Detail.TERMINAL),
    ("decision", N_("Decision curves"), models.decision, Detail.TERMINAL),
    ("reclassification", N_("Reclassification"), models.reclassification, Detail.TERMINAL),
    ("cautions", N_("Cautions"), closing.cautions, Detail.TERMINAL),
    ("paper", N_("Text for a paper"), closing.paper, Detail.DOCUMENT),
    ("repeat", N_("Repeating this analysis"), closing.repeat, Detail.DOCUMENT),
]


def compose(findings: Findings, detail: Detail, figures: "Sequence[Figure]" = ()) -> Outline:
    """Give the outline in the language in force. Sections that do not apply are left out."""
    report, numbers, sections = Report(findings, detail), Counter[type](), []
    for key, title, build, least in _SECTIONS:
        blocks = [*_shown(build(report) if least <= detail else (), detail)]
        for place, figure in enumerate(figures):
            if key == (figure.section if place else "summary"):
                blocks.append(Picture(figure, str(figure.caption)))
        if detail == Detail.DOCUMENT:
            blocks = [_numbered(block, numbers) for block in blocks]
        if blocks:
            sections.append(Section(key, _(title), blocks))
    return Outline(first_look.title(report), sections)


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
