"""The manual behind the page's Help. Tests of the real site skip until it is built."""

import shutil
from pathlib import Path

import pytest

import rocwise as rw
from rocwise.app import help

built = pytest.mark.skipif(not help.SITE.exists(), reason="Run python run.py docs first.")


@pytest.fixture
def unbuilt(monkeypatch, tmp_path):
    """Give the folder of the sources, which a wheel has and a checkout has not."""
    monkeypatch.setattr(help, "SITE", tmp_path / "manual")
    monkeypatch.setattr(help, "SOURCES", tmp_path / "sources")
    return help.SOURCES


def test_help_says_how_to_build_a_missing_manual(client, unbuilt):
    status, text = client.send("help/docs/index.md")
    assert (status, b"<details open>" in text, b"python run.py docs" in text) == (200, True, True)
    assert "手册" in client.send("help/docs/index.md", lang="zh")[1].decode()


def test_without_the_site_help_shows_the_sources(page, server, client, unbuilt):
    shutil.copytree(Path(__file__).parents[2] / "docs", unbuilt / "docs")
    (unbuilt.parent / "beside.md").write_text("not the manual")
    assert b"not the manual" not in client.send("help/../beside.md")[1]
    page.goto(f"{server.address}help/")
    page.get_by_role("link", name="Installing on Windows").click()
    page.wait_for_selector("#what-has-run")
    assert page.locator("table").count()
    page.goto(f"{server.address}help/docs/gallery.md")
    assert page.evaluate("document.images[0].naturalWidth")


def test_help_serves_only_the_manual(client, monkeypatch, tmp_path):
    site = tmp_path / "manual"
    site.mkdir()
    (site / "index.html").write_text("contents")
    (tmp_path / "beside.txt").write_text("not the manual")
    monkeypatch.setattr(help, "SITE", site)
    assert client.send("help/") == (200, b"contents")
    assert client.send("help/absent.html")[0] == 404
    assert client.send("help/../beside.txt")[0] == 404
    assert client.send("/help/")[0] == 403


@built
def test_the_reference_has_every_public_name():
    reference = "".join(page.read_text("utf-8") for page in help.SITE.glob("reference/*.html"))
    names = [name for name in rw.__all__ if name != "metrics"]
    assert [name for name in names if f'id="rocwise.{name}"' not in reference] == []


@built
@pytest.mark.parametrize("served", [True, False], ids=["from the page", "from a file"])
def test_search_finds_english_and_chinese_with_no_network(page, server, served):
    site = f"{server.address}help/" if served else f"{help.SITE.as_uri()}/"
    page.goto(f"{site}index.html")
    for query, found in [("competing risks", "survival.html"), ("降钙素原", "tutorial.zh.html")]:
        page.locator(".sidebar-search").fill(query)
        page.keyboard.press("Enter")
        page.wait_for_selector(f"#search-results a[href^='{found}']")
    assert [url for url in page.requested if not url.startswith(site)] == []


def test_help_in_chinese_opens_the_chinese_guide(client, unbuilt):
    shutil.copytree(Path(__file__).parents[2] / "docs", unbuilt / "docs")
    assert client.send("help/", lang="zh")[0] == 302
    assert "常见需求" in client.send(f"help/{client.headers['Location']}")[1].decode()
