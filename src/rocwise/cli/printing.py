"""What the commands print. Results go to standard output, and all else to standard error."""

import json
import shutil
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from rocwise.report.outline import Block, Outline, Section


def as_terminal_text(sections: Mapping[str, Sequence[Block]]) -> str:
    """Lay out blocks under their headings, as the results of an analysis are."""
    from rocwise.report.terminal import as_text

    outline = Outline("", [Section("", title, blocks) for title, blocks in sections.items()])
    return as_text(outline, min(max(shutil.get_terminal_size().columns, 80), 120))


def print_json(record: Any) -> None:
    """Print strict JSON, in UTF-8 whatever the terminal's encoding."""
    text = json.dumps(record, ensure_ascii=False, allow_nan=False, indent=2)
    sys.stdout.buffer.write(f"{text}\n".encode())
