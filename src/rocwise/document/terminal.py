"""An outline as plain text that lines up in a terminal, Chinese included."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from rich.cells import cell_len

from rocwise.document.outline import (
    Block,
    Facts,
    Items,
    Outline,
    Paragraph,
    Section,
    Table,
    printable,
)
from rocwise.document.typeset import GAP, Fitted, fit, wrap


def terminal_width() -> int:
    """Give the terminal's width, within what a table needs and a line of prose bears."""
    return min(max(shutil.get_terminal_size().columns, 80), 120)


def as_text(outline: Outline, width: int) -> str:
    """Write the sections one under another. Only a command, to be copied whole, overruns."""
    parts = []
    for section in outline.sections:
        head = [section.title, "=" * cell_len(section.title)]
        blocks = ("\n".join(map(str.rstrip, _lines(block, width))) for block in section.blocks)
        parts.append("\n".join([*head, "\n\n".join(blocks)]))
    return "\n\n".join(parts)


def table_text(table: Table) -> str:
    """Write one table under its caption, as a result prints itself."""
    section = Section("", table.caption, [replace(table, caption="")])
    return as_text(Outline("", [section]), max(120, terminal_width())).strip()


def _lines(block: Block, width: int) -> Iterator[str]:
    if isinstance(block, Paragraph):
        yield from [printable(block.text)] if block.look == "command" else wrap(block.text, width)
    elif isinstance(block, Facts):
        indent = max(cell_len(label) for label, _ in block.pairs) + GAP
        for label, text in block.pairs:
            yield from _hanging(_pad(label, indent), text, width)
    elif isinstance(block, Items):
        for text in block.texts:
            yield from _hanging("! " if block.look == "cautions" else "- ", text, width)
    elif isinstance(block, Table):
        yield from wrap(block.caption, width)
        for number, part in enumerate(fit(block, width)):
            yield from [""] if number else []
            yield from _ruled(part)
        for note in block.notes:
            yield from wrap(note, width)


def _hanging(lead: str, text: str, width: int) -> Iterator[str]:
    for number, line in enumerate(wrap(text, width - cell_len(lead))):
        yield (" " * cell_len(lead) if number else lead) + line


def _ruled(part: Fitted) -> Iterator[str]:
    widths, left, rule = part.widths, part.table.flush_left, "-" * part.span
    for number, row in enumerate(zip(*part.lines, strict=True)):
        for texts in zip_longest(*row, fillvalue=""):
            yield (" " * GAP).join(map(_pad, texts, widths, left))
        if number == 0:
            yield rule
    yield rule


def _pad(text: str, width: int, left: bool = True) -> str:
    spaces = " " * (width - cell_len(text))
    return text + spaces if left else spaces + text
