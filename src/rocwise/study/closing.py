"""The end of a report: cautions, and how to repeat the analysis."""

import re
from collections.abc import Iterator, Sequence

import rocwise
from rocwise.document.outline import Block, Detail, Facts, Items, Paragraph
from rocwise.document.prose import sentences
from rocwise.i18n import Message, Option, _, interface
from rocwise.study.notes import Note
from rocwise.study.repeat import command_line, python_call
from rocwise.study.wording import Report

# What a document may leave to its supplement, among the cautions that belong to no analysis.
_MINOR = {"rows-dropped", "detection-limit", "arrows", "unit-in-cells", "common-rows"}
_MARK = "\0"  # stands for an option
_IN_BRACKETS = re.compile(rf" ?[(（]{_MARK}[)）]")
_SENTENCE_END = re.compile(r"(?<=。)|(?<=\.) (?=[A-Z])")


def cautions(report: Report) -> Iterator[Block]:
    """List the cautions that may change a conclusion; in the terminal, all."""
    minor = () if report.detail == Detail.TERMINAL else _minor_codes(report)
    return _listed(report, [n for n in report.findings.notes if n.caution.code not in minor])


def minor_cautions(report: Report) -> Iterator[Block]:
    minor = _minor_codes(report)
    return _listed(report, [n for n in report.findings.notes if n.caution.code in minor])


def by_label(report: Report, option: Option) -> str:
    """Name an option in a document, whose reader has no flags: by its label on the page."""
    setting = report.options.settings().get(option.name)
    return f"“{_(setting.form.label) if setting and setting.form else option.name}”"


def _minor_codes(report: Report) -> set[str]:
    return _MINOR.union(*(chapter.minor_cautions for chapter in report.chapters))


def _listed(report: Report, notes: Sequence[Note]) -> Iterator[Block]:
    write = str if report.detail == Detail.TERMINAL else _without_advice
    if notes:
        yield Items([sentences([write(report.reworded(note))]) for note in notes], "cautions")


def _without_advice(message: Message) -> str:
    """Leave out the sentences that say which option to give, unless the first is one."""
    with interface(lambda option: _MARK):
        first, *others = _SENTENCE_END.split(_IN_BRACKETS.sub("", str(message)))
    if _MARK in first:
        return str(message)
    return sentences([first, *(each for each in others if _MARK not in each)])


def command_blocks(command: str) -> list[Block]:
    """Set each line apart, since Windows may need one for each of its shells."""
    return [Paragraph(line, "command") for line in command.split("\n")]


def repeat(report: Report) -> Iterator[Block]:
    origin, options = report.findings.origin, report.options
    facts = [(_("Software"), f"rocwise {rocwise.__version__}"), (_("Seed"), str(options.seed))]
    if origin.sha256 is not None:
        facts.append((_("SHA-256 of the input"), origin.sha256))
    yield Facts(facts)
    if origin.format == "typed":
        yield from command_blocks(origin.name)
        return
    data = "-" if origin.name == "stdin" and not origin.paths else origin.name
    if origin.format != "frame":
        yield from command_blocks(command_line(data, options))
    yield Paragraph(python_call(data, options), "command")
