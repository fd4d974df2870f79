"""Run the manual's worked examples, and write their output and figures into docs/studies/.

What a block of code prints goes between the next ``<!-- output -->`` and ``<!-- end -->``.
``<!-- output: Caption; Other caption -->`` takes only the tables whose captions begin so.
"""

import contextlib
import io
import os
import re
import shlex
import shutil
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

from PIL import Image

from rocwise import analysis
from rocwise.cli import main
from rocwise.document.outline import Table

ROOT = Path(__file__).parents[1]
STUDIES = ROOT / "docs" / "studies"
_PART = re.compile(
    r"^```(?P<kind>\w*)\n(?P<code>.*?)^```$"
    r"|^(?P<mark><!-- output(?:: (?P<captions>[^\n]+))? -->)\n.*?^<!-- end -->$",
    re.MULTILINE | re.DOTALL,
)
# These install something, or serve until they are stopped.
_NOT_RUN = re.compile(r"\$ (pip|python3? run\.py|rocwise app)\b")
_NEEDS = re.compile(r"^# needs (\w+)$", re.MULTILINE)  # a library that only .ci/run installs


def copy_samples(folder):
    shutil.copytree(ROOT / "tests/data/samples", folder, dirs_exist_ok=True)
    return shutil.copytree(STUDIES / "data", folder, dirs_exist_ok=True)


def run_commands(block):
    """Run the commands, and give the tables that they printed."""
    with mock.patch.object(analysis, "as_text", wraps=analysis.as_text) as printer:
        for line in block.splitlines():
            if line.startswith("$ ") and not _NOT_RUN.match(line):
                program, *words = shlex.split(line.removeprefix("$ "), comments=True)
                assert program == "rocwise", line
                assert main(words) == 0, line
    sections = [section for call in printer.call_args_list for section in call.args[0].sections]
    return [block for each in sections for block in each.blocks if isinstance(block, Table)]


def as_markdown(table):
    def row(cells):
        return "| " + " | ".join(re.sub(r"([|*_])", r"\\\1", str(cell)) for cell in cells) + " |"

    rule = "|" + "|".join("---" if left else "--:" for left in table.flush_left) + "|"
    lines = [row(table.columns), rule, *map(row, table.without_repeats().rows)]
    return "\n\n".join([f"**{table.caption}**", "\n".join(lines), *map(str, table.notes)])


def chosen(tables, captions):
    for start in captions.split("; "):
        found = [table for table in tables if str(table.caption).startswith(start)]
        assert found, f"{start!r} begins none of {[str(table.caption) for table in tables]}"
        yield as_markdown(found[0])


def with_output(path):
    """Run a page's examples from top to bottom, here, and give its text with their output."""
    text, names, printed, tables = path.read_text("utf-8"), {}, io.StringIO(), []

    def run(part):
        nonlocal printed, tables
        if part["mark"]:
            shown = [f"```text\n{printed.getvalue().strip()}\n```"]
            if part["captions"]:
                shown = chosen(tables, part["captions"])
            return "\n\n".join([part["mark"], *shown, "<!-- end -->"])
        with contextlib.redirect_stdout(printed := io.StringIO()):
            if part["kind"] == "python" and all(map(find_spec, _NEEDS.findall(part["code"]))):
                above = "\n" * text.count("\n", 0, part.start("code"))  # for a traceback's line
                exec(compile(above + part["code"], path, "exec"), names)
            elif part["kind"] == "console":
                tables = run_commands(part["code"])
        return part[0]

    with mock.patch.dict(os.environ, COLUMNS="88"):
        return _PART.sub(run, text)


def refresh(page):
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(copy_samples(scratch)):
        text = with_output(page)
        for name in re.findall(r"\]\(figures/(.+?)\)", text):
            with Image.open(name) as figure:
                small = figure.convert("RGB").reduce(2)
            small.quantize(128).save(STUDIES / "figures" / name, optimize=True)
    page.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for page in sys.argv[1:] or sorted(STUDIES.glob("*.md")):
        refresh(Path(page).resolve())
