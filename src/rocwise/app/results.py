"""Running what a form asks for, and the result as the page shows and hands it out."""

import io
import secrets
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from rocwise.analysis import Analysis
from rocwise.app.choices import Choices
from rocwise.app.entries import Entries, Files, keywords
from rocwise.app.fields import LOOK_FIELDS, Kind, kind_of
from rocwise.app.opened import Opened
from rocwise.document.outline import Block, Items, Outline, Paragraph, Section
from rocwise.document.saving import STEM
from rocwise.errors import InputError
from rocwise.i18n import Message, Option, _, current_language
from rocwise.io.held import HeldFile
from rocwise.registry import AnalyzeOptions
from rocwise.results.chart_style import Style
from rocwise.study.closing import command_blocks
from rocwise.study.repeat import command_line, python_call, subcommand_line
from rocwise.study.run import run
from rocwise.study.spec import Subcommand

_WORD, _TABLE = f"{STEM}.docx", "result.xlsx"
_WRONG_DIRECTION = "below-chance"


class Answer:
    """The result of a command that gives a paragraph in place of a report."""

    def __init__(self, title: str, result: Any, line: str) -> None:
        blocks: list[Block] = [Paragraph(text) for text in result.paragraph.splitlines() if text]
        blocks += [Items(list(map(str, result.cautions)), "cautions")] * bool(result.cautions)
        sections = [
            Section("results", _("Results"), blocks),
            Section("repeat", _("The same as a command"), command_blocks(line), supplement=True),
        ]
        self.result, self._outline = result, Outline(title, sections)

    def to_bytes(self, format: str) -> bytes:
        if format == "docx":
            from rocwise.document.word import as_word

            return as_word(self._outline, lambda figure: b"")
        if format == "html":
            from rocwise.document.page import as_page

            return as_page(self._outline, Style()).encode()
        return self.result.to_bytes(format)


@dataclass(frozen=True, slots=True)
class Shown:
    """A result on the page. ``key`` is new whenever the report is.

    ``formats`` can be downloaded, the chief one first. ``source`` is what was analysed.
    """

    analysis: Any
    formats: tuple[str, ...]
    command: str
    python: str = ""
    source: tuple[Any, ...] = ()
    key: str = field(default_factory=secrets.token_hex)
    html: bytes = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "html", self.analysis.to_bytes("html"))

    @property
    def curves(self) -> dict[str, str]:
        """The name of each curve, under the key of the box that renames it."""
        return _keyed(each.name for each in getattr(self.analysis, "results", ()))

    @property
    def warnings(self) -> list[str]:
        """The cautions that a choice on the page would settle, which stand above the report."""
        notes = self.analysis.findings.notes if isinstance(self.analysis, Analysis) else ()
        return [str(note.message) for note in notes if note.caution.code == _WRONG_DIRECTION][:3]

    def file(self, format: str) -> bytes:
        if format not in self.formats:
            raise InputError("This kind of study has no such file. Choose another button.")
        return self._bundle() if format == "zip" else self.analysis.to_bytes(format)

    def _bundle(self) -> bytes:
        """Pack what a journal asks for: the Word report, the workbook and each figure as a TIFF."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for format in ("docx", "xlsx"):
                archive.writestr(f"{STEM}.{format}", self.analysis.to_bytes(format))
            for name in self.analysis.figures:
                archive.writestr(f"{name}.tiff", self.analysis.to_bytes("tiff", figure=name))
        return packed.getvalue()


def result_of(form: Entries, opened: Opened | None, files: Files, before: Shown | None) -> Shown:
    """Do what the form asks, reusing the result ``before`` if only the look has changed."""
    kind = kind_of(form.get("kind"))
    if kind.takes_table and opened is None:
        raise InputError("Open a table first.")
    look = keywords(LOOK_FIELDS.values(), form, (), files) if kind.has_figures else {}
    look["lang"] = current_language()
    AnalyzeOptions(**look).style  # noqa: B018 (making it checks it, before any long work)
    if kind.command:
        return _of_command(kind, kind.command, form, opened, files, look)
    assert opened is not None
    options = Choices(opened, form, files).options()
    held = (each.content for named in files.values() for each in named.values())
    source = opened.upload, options, *held
    if before is None or before.source != source:
        before, analysis = None, Analysis(run(opened.upload, options))
    else:
        analysis = Analysis(before.analysis.findings)
    unset = dict.fromkeys(LOOK_FIELDS)
    styled = analysis.restyle(**unset | look, names=_names(analysis, form, opened))
    if before and before.analysis.findings.options == styled.findings.options:
        return before
    given = styled.findings.origin.name, styled.findings.options
    python = f'import rocwise as rw\n{python_call(*given)}.save("{_WORD}")'
    return Shown(styled, _formats(styled), command_line(*given, _WORD), python, source)


def _of_command(
    kind: Kind,
    command: Subcommand,
    form: Entries,
    opened: Opened | None,
    files: Files,
    look: dict[str, Any],
) -> Shown:
    given = keywords(kind.fields.values(), form, (), files)
    if command.table and opened:
        given[command.table] = HeldFile(*opened.upload)
        given |= {name: value for name, value in opened.reading.items() if value is not None}
    for name in command.arguments:
        if name not in given:
            raise InputError("Fill in {option}.", option=Option(name), about=name)
    given = {name: command.settings[name].value(name, value) for name, value in given.items()}
    if command.reports:
        given |= {name: look[name] for name in look.keys() & command.settings.keys()}
        analysis = Analysis(run(command.run(**given), AnalyzeOptions(**look)))
        return Shown(analysis, _formats(analysis), subcommand_line(command, given, _WORD))
    line = subcommand_line(command, given, _TABLE if command.writes else "")
    answer = Answer(_(kind.declared.title), command.run(**given), line)
    return Shown(answer, ("xlsx", "docx") if command.writes else ("docx",), line)


def _formats(analysis: Analysis) -> tuple[str, ...]:
    return "zip", "docx", *["tiff"] * bool(analysis.figures), "xlsx", "json"


def _keyed(names: Any) -> dict[str, str]:
    """Give names under the keys of their boxes, which are alike in both languages."""
    return {f"name:{n.english if isinstance(n, Message) else n}": str(n) for n in names}


def _names(analysis: Analysis, form: Entries, opened: Opened) -> dict[str, str]:
    """Give the typed names, or else the variable labels, of what the report shows."""
    cohort = analysis.findings.cohort
    curves = _keyed(each.name for each in cohort.predictors)
    curves |= _keyed(each.name for each in analysis.results)
    columns = _keyed(c.name for c in (cohort.truth, *cohort.covariates, *cohort.roles.values()))
    names = {
        old: form.get(key, "").strip() or opened.captions.get(old, old)
        for key, old in (curves | columns).items()
        if old
    }
    uses = Counter(names[old] for old in curves.values())
    if shared := [name for name, n in uses.items() if n > 1]:
        raise InputError(
            "Two curves would both be called {name!r}. Give each its own name.",
            name=shared[0],
            about="names",
        )
    return {old: new for old, new in names.items() if new != old}
