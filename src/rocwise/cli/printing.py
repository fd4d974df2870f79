"""What the commands print. Results go to standard output, and all else to standard error."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from rocwise.report.outline import Block, Outline, Section


def as_terminal_text(sections: Mapping[str, Sequence[Block]]) -> str:
    """Lay out blocks under their headings, as the results of an analysis are."""
    from rocwise.report.terminal import as_text, terminal_width

    outline = Outline("", [Section("", title, blocks) for title, blocks in sections.items()])
    return as_text(outline, terminal_width())


def print_json(record: Any) -> None:
    """Print strict JSON, in UTF-8 whatever the terminal's encoding."""
    from rocwise.study.record import as_json

    sys.stdout.buffer.write(as_json(record))
