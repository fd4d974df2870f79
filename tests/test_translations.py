"""Every message in the source has its Chinese, with the same fields, and none is left over."""

import ast
import re
from collections import Counter
from pathlib import Path
from string import Formatter

import polib

import rocwise

SOURCE = Path(rocwise.__file__).parent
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
IN_TEMPLATE = re.compile(r"""\b_\(\s*(["'])(.+?)\1\s*[,)]""", re.DOTALL)


def source_messages():
    found = {}
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in MARKERS:
                for argument in node.args[MARKERS[node.func.id] :][:1]:
                    assert not isinstance(argument, ast.JoinedStr), f"{path}:{node.lineno}"
                    if isinstance(argument, ast.Constant):
                        found[argument.value] = path.relative_to(SOURCE).as_posix()
    for path in SOURCE.rglob("*.html"):
        for match in IN_TEMPLATE.finditer(path.read_text("utf-8")):
            found[match[2]] = path.relative_to(SOURCE).as_posix()
    return found


def entries():
    return [e for path in (SOURCE / "i18n" / "zh").glob("*.po") for e in polib.pofile(str(path))]


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def test_no_message_lacks_its_chinese():
    translated = {entry.msgid for entry in entries() if entry.msgstr}
    assert {text: at for text, at in source_messages().items() if text not in translated} == {}


def test_no_translation_is_left_over():
    assert {entry.msgid for entry in entries()} - set(source_messages()) == set()


def test_each_message_is_translated_once():
    assert [text for text, n in Counter(e.msgid for e in entries()).items() if n > 1] == []


def test_translations_keep_their_fields():
    assert [e.msgid for e in entries() if fields(e.msgid) != fields(e.msgstr)] == []
