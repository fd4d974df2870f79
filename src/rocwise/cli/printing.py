"""What the commands print. Results go to standard output, and all else to standard error."""

import io
import os
import stat
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any

from rocwise.document.outline import Block, Outline, Section


def keep_every_character() -> None:
    """Set the standard streams so that no character is lost, or stops the command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Without the byte-order mark, Windows' programs would read UTF-8 as the code page.
            encoding = "utf-8-sig" if os.name == "nt" and _needs_utf8(stream) else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _needs_utf8(stream: io.TextIOWrapper) -> bool:
    """Whether to leave the code page that Windows gives a file or a pipe.

    A pipe keeps one that has ``≥``, as the Chinese one does, since PowerShell and ``more`` read it.
    """
    if stream.encoding.lower().startswith("utf"):
        return False
    to_file = stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    return to_file or not "≥".encode(stream.encoding, "ignore")


@contextmanager
def whole_output() -> Iterator[None]:
    """Raise an OSError unless all that is printed inside reaches standard output."""
    with ExitStack() as stack:
        stream = sys.stdout
        if isinstance(getattr(stream, "buffer", None), io.FileIO):
            # Unbuffered, as under ``python -u``, Python drops what one write does not take.
            buffered = open(  # noqa: SIM115
                stream.fileno(), "w", 1, stream.encoding, stream.errors, closefd=False
            )
            stack.enter_context(redirect_stdout(stack.enter_context(buffered)))
        try:
            yield
        finally:
            _flush()


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes standard output as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def as_terminal_text(sections: Mapping[str, Sequence[Block]]) -> str:
    """Lay out blocks under their headings, as the results of an analysis are."""
    from rocwise.document.terminal import as_text, terminal_width

    outline = Outline("", [Section("", title, blocks) for title, blocks in sections.items()])
    return as_text(outline, terminal_width())


def print_json(record: Any) -> None:
    """Print strict JSON, in UTF-8 whatever the terminal's encoding."""
    from rocwise.study.record import as_json

    sys.stdout.buffer.write(as_json(record))
