"""Bring the Chinese catalogues in line with the source, and compile them.

Each text is filed in the ``zh.po`` of the analysis, measure or package that uses it. A text that
several of them use stands once: with the user that has it already, or else in ``i18n/zh.po``. A
translation found in any catalogue follows its text, so code may move freely. New texts get an
empty entry: fill it in and run this again.
"""

import ast
import re
import sys
from collections import defaultdict
from pathlib import Path

import polib

SOURCE = Path(__file__).resolve().parents[1] / "src" / "rocwise"
SHARED = Path("i18n")
HEADER = {"Language": "zh_CN", "Content-Type": "text/plain; charset=UTF-8"}
# The callables that take a template, and its position among their arguments.
MARKERS = {
    "_": 0,
    "N_": 0,
    "Message": 0,
    "Method": 0,
    "Estimate": 0,
    "Caution": 1,
    "RocwiseError": 0,
    "InputError": 0,
    "UndefinedError": 0,
    "UnsupportedError": 0,
}
IN_PYTHON = re.compile(rf"\b({'|'.join(MARKERS)})\(")
IN_HTML = re.compile(r"""\b_\(\s*(["'])(.+?)\1\s*[,)]""", re.DOTALL)


def texts_in(path):
    """Yield the marked texts of a module or an HTML template."""
    code = path.read_text("utf-8")
    if path.suffix == ".html":
        yield from (match[2] for match in IN_HTML.finditer(code))
    elif IN_PYTHON.search(code):
        for node in ast.walk(ast.parse(code, path)):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in MARKERS:
                for argument in node.args[MARKERS[node.func.id] :][:1]:
                    if isinstance(argument, ast.JoinedStr):
                        sys.exit(f"{path}:{node.lineno}: an f-string cannot be translated")
                    if isinstance(argument, ast.Constant) and argument.value:
                        yield argument.value


def folder_of(path):
    """Give the folder whose catalogue serves a file. Both are relative to the package."""
    folders = path.parts[:-1]
    if not folders:
        return SHARED
    return Path(*folders[: 2 if folders[0] in ("analyses", "measures") else 1])


def extract(source):
    """Map each text of the source to the catalogues of the folders that use it."""
    users = defaultdict(set)
    for path in (*source.rglob("*.py"), *source.rglob("*.html")):
        folder = folder_of(path.relative_to(source))
        for text in texts_in(path):
            users[text].add(source / folder / "zh.po")
    return users


def home_of(users, holders, shared):
    """Choose a text's catalogue. Using a text again leaves it where it is."""
    if len(users) == 1:
        return min(users)
    return shared if shared in holders else min(users & set(holders), default=shared)


def arrange(source):
    """Give the catalogues as they should be, by path, and the translations that they leave out.

    Of two translations of one text, that in the text's own catalogue is kept.
    """
    users, found = extract(source), defaultdict(dict)
    for path in sorted(source.rglob("*.po")):
        for entry in polib.pofile(str(path)).translated_entries():
            found[entry.msgid][path] = entry
    catalogues, kept = defaultdict(lambda: polib.POFile(wrapwidth=0)), {}
    for text in sorted(users):
        home = home_of(users[text], found[text], source / SHARED / "zh.po")
        entry = found[text].get(home) or next(iter(found[text].values()), polib.POEntry(msgid=text))
        catalogues[home].metadata = HEADER
        catalogues[home].append(entry)
        kept[text] = entry.msgstr
    entries = (entry for places in found.values() for entry in places.values())
    return dict(catalogues), [entry for entry in entries if entry.msgstr != kept.get(entry.msgid)]


def changes(source, catalogues):
    """Give the new bytes of each file that is out of date, or ``None`` if it should go."""
    wanted = dict.fromkeys([*source.rglob("*.po"), *source.rglob("*.mo")])
    for path, catalogue in catalogues.items():
        wanted[path] = str(catalogue).encode()
        wanted[path.with_suffix(".mo")] = catalogue.to_binary()
    return {
        path: content
        for path, content in wanted.items()
        if not path.exists() or path.read_bytes() != content
    }


def main(source=SOURCE):
    catalogues, dropped = arrange(source)
    for path, content in changes(source, catalogues).items():
        if content is None:
            path.unlink()
        else:
            path.write_bytes(content)
    for entry in dropped:
        print(f"Dropped {entry.msgid!r}: {entry.msgstr!r}")
    for path, catalogue in catalogues.items():
        for entry in catalogue.untranslated_entries():
            print(f"{path.relative_to(source)} lacks the Chinese for {entry.msgid!r}")


if __name__ == "__main__":
    main()
