"""Every text has its Chinese, with the same fields, and the catalogues are up to date."""

import gettext
from string import Formatter

import polib
import pytest

from rocwise.i18n import _, language
from scripts import translate


@pytest.fixture(scope="module")
def catalogues():
    return translate.arrange(translate.SOURCE)[0]


@pytest.fixture(scope="module")
def chinese(catalogues):
    return {entry.msgid: entry.msgstr for entries in catalogues.values() for entry in entries}


def fields(text):
    return {name for _text, name, _spec, _kind in Formatter().parse(text) if name is not None}


def test_no_text_lacks_its_chinese(chinese):
    assert [text for text, translation in chinese.items() if not translation] == []


def test_translations_keep_their_fields(chinese):
    assert [text for text in chinese if fields(text) != fields(chinese[text] or text)] == []


def test_the_catalogues_are_up_to_date(catalogues):
    assert list(translate.changes(translate.SOURCE, catalogues)) == [], "python run.py translate"


def test_every_catalogue_is_read(chinese):
    with language("zh"):
        assert {text: _(text) for text in chinese} == chinese


@pytest.mark.parametrize("text", ["", "in no catalogue"])
def test_other_texts_stay_as_they_are(text):
    with language("zh"):
        assert _(text) == text


def test_a_translation_follows_its_text(tmp_path, capsys):
    old = {"moved": "移", "shared": "共", "reused": "再", "unused": "废"}
    files = {
        "i18n/__init__.py": "",
        "analyses/a/report.py": "_('moved'), Caution('code', 'shared'), N_('added')",
        "analyses/b/report.py": "_('shared'), _('reused')",
        "app/templates/page.html": "{{ _('reused') }}",
        "app/zh.po": "".join(f'msgid "{k}"\nmsgstr "{v}"\n\n' for k, v in old.items()),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, "utf-8")
    translate.main(tmp_path)
    filed = {
        path.parent.name: [(entry.msgid, entry.msgstr) for entry in polib.pofile(str(path))]
        for path in tmp_path.rglob("*.po")
    }
    assert filed == {
        "a": [("added", ""), ("moved", "移")],
        "app": [("reused", "再")],
        "i18n": [("shared", "共")],
    }
    with (tmp_path / "analyses/a/zh.mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    assert [compiled.gettext(text) for text in ("added", "moved")] == ["added", "移"]
    printed = capsys.readouterr().out
    assert "Dropped 'unused'" in printed
    assert "lacks the Chinese for 'added'" in printed
