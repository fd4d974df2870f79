"""Write docs/options.md from the declarations of the options, as ``--help`` reads them."""

import re
from pathlib import Path

from rocwise.cli.entry import commands
from rocwise.cli.parsing import GENERAL, Flag
from rocwise.i18n import interface, language
from rocwise.study.repeat import flag

PAGE = Path(__file__).parents[1] / "docs" / "options.md"
OPENING = """\
<!-- Written by scripts/document_options.py. Change the option's declaration, and run it again. -->
# Options

Every flag of every command. [The command](command.md) explains how they work together.

Each flag of `analyze` is a keyword of `rw.analyze`, with `_` for `-`, and `--score` is `scores=`.
Several values are a list there. `save` and `to_dict` do the work of `-o`, `--force` and `--json`.\
"""


def flags(names, joiner):
    return joiner.join(f"`{flag(name)}`" for name in names)


def row(option):
    setting = option.setting
    usage, text = option.help_row()
    said = [re.sub(r"([|*<])", r"\\\1", text)]
    if setting.commas:
        said.append("Takes a list with commas.")
    if setting.needs:
        said.append(f"Needs {flags(setting.needs, ' or ')}.")
    if setting.excludes:
        said.append(f"Not with {flags(setting.excludes, ', ')}.")
    if setting.several:
        said.append("Needs two or more scores.")
    if setting.in_memory:
        said.append("The table must fit in memory.")
    usage = usage.replace("|", r"\|")
    return f"| `{usage}` | {' '.join(said)} |"


def section(command):
    topics = {}
    for option in command.params:
        if isinstance(option, Flag):
            topics.setdefault(option.setting.topic, []).append(row(option))
    yield from (f"## `rocwise {command.name}`", command.summary)
    for topic, rows in topics.items():
        if topics.keys() != {GENERAL}:
            yield f"### {topic}"
        yield "\n".join(["| Flag | Meaning |", "|---|---|", *rows])


def page():
    with interface("command"), language("en"):
        parts = [part for command in commands() for part in section(command)]
    return "\n\n".join([OPENING, *parts]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
