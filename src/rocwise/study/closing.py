"""The end of a report: cautions, and how to repeat the analysis."""

from collections.abc import Iterator, Sequence

import rocwise
from rocwise.document.outline import Block, Detail, Facts, Items, Paragraph
from rocwise.document.prose import sentences
from rocwise.i18n import _
from rocwise.study.notes import Note
from rocwise.study.repeat import command_line, python_call
from rocwise.study.wording import Report


def cautions(report: Report) -> Iterator[Block]:
    """List the cautions that may change a conclusion; in the terminal, all."""
    minor = () if report.detail == Detail.TERMINAL else _minor_codes(report)
    return _listed([note for note in report.findings.notes if note.caution.code not in minor])


def minor_cautions(report: Report) -> Iterator[Block]:
    minor = _minor_codes(report)
    return _listed([note for note in report.findings.notes if note.caution.code in minor])


def _minor_codes(report: Report) -> set[str]:
    return {code for chapter in report.chapters for code in chapter.minor_cautions}


def _listed(notes: Sequence[Note]) -> Iterator[Block]:
    if notes:
        yield Items([sentences([str(note)]) for note in notes], "cautions")


def repeat(report: Report) -> Iterator[Block]:
    origin, options = report.findings.origin, report.options
    facts = [(_("Software"), f"rocwise {rocwise.__version__}"), (_("Seed"), str(options.seed))]
    if origin.sha256 is not None:
        facts.append((_("SHA-256 of the input"), origin.sha256))
    yield Facts(facts)
    data = "-" if origin.name == "stdin" and not origin.paths else origin.name
    if origin.format != "frame":
        yield Paragraph(command_line(data, options), "command")
    yield Paragraph(python_call(data, options), "command")
