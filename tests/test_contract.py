"""Every analysis of the registry is held to the same checks, on the cases in its test folder."""

import json
import pickle
import re
import shlex
from dataclasses import fields, is_dataclass
from functools import cache

import pytest
from rich.cells import cell_len

import rocwise as rw
from rocwise.cli import main
from rocwise.document.outline import Detail
from rocwise.document.terminal import as_text
from rocwise.registry import ANALYSES, FIGURE_KINDS, FOLDERS
from rocwise.study.compose import compose, contents_of
from rocwise.study.figures import figures
from rocwise.study.wording import Report
from tests.contract import ONE, Command, Study, cases_of

CASES = {f"{folder}-{name}": case for folder in FOLDERS for name, case in cases_of(folder).items()}
PLAIN = Study(ONE, "")
UNFINISHED = re.compile(r"\b(?:None|nan)\b|[{}]| at 0x")
# Two words in a row, since the name of a method or a column stays as it is.
ENGLISH = re.compile(r"\b[A-Za-z][a-z]{2,} [a-z]{2,}\b")
# The fields of a chart that hold keywords, which no reader sees.
UNSEEN = {"look", "corner"}


def every(kind):
    chosen = {name: case for name, case in CASES.items() if isinstance(case, kind)}
    return pytest.mark.parametrize("case", chosen.values(), ids=chosen)


every_analysis = pytest.mark.parametrize(
    ("folder", "spec"), list(zip(FOLDERS, ANALYSES, strict=True)), ids=FOLDERS
)


@cache
def text_of(case, lang, detail, width=5000):
    with rw.language(lang):
        return as_text(compose(case.analysis.findings, detail), width)


def sections_of(case):
    contents = contents_of(Report(case.analysis.findings, Detail.DOCUMENT))
    return {heading.key for heading, blocks in contents.items() if blocks} - {"summary"}


@cache
def figures_of(case):
    """Build every kind of figure that the case does not refuse by name."""
    built = []
    for kind in FIGURE_KINDS:
        try:
            built += figures(case.analysis.findings, [kind])
        except rw.InputError as error:
            assert error.about == "figure"
    return built


def texts_in(thing):
    """Give every text in a figure, in the language in force."""
    if isinstance(thing, str | rw.Message):
        yield str(thing)
    elif isinstance(thing, list | tuple):
        yield from (text for part in thing for text in texts_in(part))
    elif is_dataclass(thing) and not isinstance(thing, rw.Estimate):
        yield from texts_in([getattr(thing, f.name) for f in fields(thing) if f.name not in UNSEEN])


def english_in(chinese):
    """Find English phrases, outside the references and the command that repeats the analysis."""
    return ENGLISH.findall(
        re.sub(r"(?ms)^(参考文献|重现本次分析)\n=+\n.*?(\n\n|\Z)(?=[^\n]+\n=|\Z)", "", chinese)
    )


def unspaced(text):
    return "".join(str(text).split())


def strict_json(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


@every_analysis
def test_an_analysis_has_cases(folder, spec):
    cases = cases_of(folder).values()
    assert cases, f"Put CASES in tests/{folder.replace('.', '/')}/cases.py; see tests/contract.py."
    run = {case.line.split()[0] for case in cases if isinstance(case, Command)}
    assert {command.name for command in spec.commands} <= run


@every_analysis
def test_each_declared_figure_is_built_by_a_case(folder, spec):
    missing = set(spec.figures)
    for case in (*cases_of(folder).values(), *CASES.values()):
        if missing and isinstance(case, Study):
            missing -= {figure.name for figure in figures_of(case)}
    assert missing == set()


@every(Study)
def test_the_json_is_strict(case):
    record = case.analysis.to_dict()
    written = strict_json(case.analysis.to_bytes("json"))
    assert strict_json(json.dumps(record)) == record
    assert {key: written[key] for key in record} == record


@every(Study)
def test_cautions_reach_the_json_and_the_terminal(case):
    cautions = case.analysis.cautions
    codes = [caution.code for caution in cautions]
    assert set(case.cautions.split()) <= set(codes)
    assert codes == [each["code"] for each in case.analysis.to_dict()["cautions"]]
    for lang in ("en", "zh"):
        text = unspaced(text_of(case, lang, Detail.TERMINAL))
        with rw.language(lang):
            assert [each.code for each in cautions if unspaced(each) not in text] == []


@every(Study)
def test_a_study_gets_its_sections_and_no_others(case):
    own, usual = sections_of(case), sections_of(PLAIN)
    assert (own - usual, usual - own) == (set(case.adds.split()), set(case.lacks.split()))


@every(Study)
def test_the_sentences_are_there_and_finished(case):
    assert case.says in text_of(case, "en", Detail.DOCUMENT)
    for lang in ("en", "zh"):
        for detail in Detail:
            text = re.sub("^.*rw.analyze.*$", "", text_of(case, lang, detail), flags=re.MULTILINE)
            assert UNFINISHED.findall(text) == []


@every(Study)
def test_references_are_numbered_as_they_are_cited(case):
    text = text_of(case, "en", Detail.DOCUMENT)
    cited = [n for group in re.findall(r"\[([\d,]+)\]", text) for n in group.split(",")]
    sections = compose(case.analysis.findings, Detail.DOCUMENT).sections
    lists = [b for each in sections for b in each.blocks if getattr(b, "look", "") == "references"]
    papers = [paper for each in lists for paper in each.texts]
    assert list(map(int, dict.fromkeys(cited))) == list(range(1, len(papers) + 1))


@every(Study)
def test_the_terminal_text_fits(case):
    for lang in ("en", "zh"):
        assert max(map(cell_len, text_of(case, lang, Detail.TERMINAL, 80).splitlines())) <= 80


@every(Study)
def test_a_study_gets_its_figures_and_each_has_a_section(case):
    assert [name for name in case.analysis.figures if name != "flow"] == case.figures.split()
    shown = figures_of(case)
    outline = compose(case.analysis.findings, Detail.DOCUMENT, shown)
    placed = [getattr(b, "figure", None) for section in outline.sections for b in section.blocks]
    assert sorted(each.name for each in placed if each) == sorted(each.name for each in shown)
    pickle.dumps([each.chart for each in shown])  # as the command does, for its workers


@every(Study)
def test_no_english_is_left_in_the_chinese(case):
    for detail in Detail:
        assert english_in(text_of(case, "zh", detail)) == []
    with rw.language("zh"):
        assert english_in("\n".join(texts_in(figures_of(case)))) == []


@every(Study)
def test_a_pickle_gives_the_same_report(case):
    copy = pickle.loads(pickle.dumps(case.analysis))
    assert copy.to_dict() == case.analysis.to_dict()
    assert copy.to_text() == case.analysis.to_text()


@every(Command)
def test_a_command_speaks_both_languages_and_json(case, capsys):
    def output(*more):
        assert main([*shlex.split(case.line), *more]) == 0
        return capsys.readouterr().out

    english, chinese = output("--lang", "en"), output("--lang", "zh")
    assert unspaced(case.says) in unspaced(english)
    assert UNFINISHED.findall(english + chinese) == []
    assert english_in(chinese) == []
    assert "schema" in strict_json(output("--json"))
