"""The manual's examples run, its links lead somewhere, and its lists are complete."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import rocwise as rw
from rocwise.validation.outcome import KNOWN_PAIRS
from scripts import document_examples, document_options

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), ROOT / "CHANGELOG.md", *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

every_page = pytest.mark.parametrize("path", PAGES, ids=lambda p: p.relative_to(ROOT).as_posix())


def read(path):
    return (ROOT / path).read_text("utf-8")


def prose(path):
    return BLOCK.sub("", read(path))


def anchors(path):
    headings = re.findall(r"^#+ (.+)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def caution_codes(pattern):
    sources = Path(rw.__file__).parent.glob(pattern)
    return {code for path in sources for code in re.findall(r'Caution\(\s*"(.+?)"', read(path))}


@pytest.fixture
def among_samples(tmp_path, monkeypatch):
    monkeypatch.chdir(document_examples.copy_samples(tmp_path))
    plt.switch_backend("agg")
    yield
    plt.close("all")


@every_page
def test_examples_run_and_print_what_is_shown(path, among_samples):
    assert document_examples.with_output(path) == read(path), "Run scripts/document_examples.py."


@pytest.mark.parametrize("path", sorted(ROOT.glob("docs/studies/*.md")), ids=lambda p: p.name)
def test_a_worked_example_quotes_its_own_output(path):
    reading = read(path).rpartition("<!-- end -->")
    quoted = set(re.findall(r"\d+\.\d+", re.sub(r"`.*?`", "", reading[2]))) - {"0.05"}
    assert quoted <= set(re.findall(r"\d+\.\d+", reading[0]))


@every_page
def test_relative_links_resolve(path):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(path)):
        file, _, anchor = link.partition("#")
        target = path.parent / file if file else path
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_guide_is_in_the_contents():
    listed = set(re.findall(r"\]\((.+?)\)", read("docs/index.md")))
    guides = {page.name for page in ROOT.glob("docs/*.md")} - {"index.md"}
    assert guides - listed == set(), "Add these to docs/index.md."


def test_the_list_of_options_is_current():
    assert read("docs/options.md") == document_options.page(), "Run scripts/document_options.py."


def test_every_caution_code_is_listed():
    manual = "".join(map(read, ROOT.glob("docs/**/*.md")))
    codes = caution_codes("**/*.py")
    assert codes
    assert {code for code in codes if f"`{code}`" not in manual} == set()


def test_every_known_pair_of_outcomes_is_listed():
    listed = set(re.findall(r"([^\s,]+)/([^\s,]+)", read("docs/input.md")))
    assert {(str(yes), str(no)) for yes, no in KNOWN_PAIRS} <= listed
