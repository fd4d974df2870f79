"""The life of an installation under Wine, in order: used, installed again, and removed."""

import json
import os
import re
import shutil
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import docx
import pytest

from rocwise import __version__
from rocwise.cli import main
from rocwise.i18n import shell
from tests.awkward_words import ECHO, WORDS, received

ROOT = Path(__file__).parents[2]
# What differs most on Windows: sockets, replacing files, and compiling.
SHORT_SET = [
    "tests/app/test_server.py",
    "tests/document/test_saving.py",
    "tests/ranking/test_kernel_cache.py",
]
SHORT_SET_NEEDS = ["pytest", "beautifulsoup4", "pandas", "pyarrow", "pymupdf"]

pytestmark = pytest.mark.xdist_group("wine")
thorough = pytest.mark.skipif("ROCWISE_QUICK" in os.environ, reason="--quick leaves it out")
direct = partial(build_opener(ProxyHandler({})).open, timeout=300)


def quit_at(address):
    direct(address + "quit", b"").close()


def press_quit(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Quit").click()
    page.get_by_text("rocwise has stopped").wait_for()


@pytest.mark.parametrize("which", ["first", "second", pytest.param("third", marks=thorough)])
def test_the_start_menu_opens_the_page_and_quit_ends_it(user, browser, which):
    with browser.new_page() as page:
        page.set_default_timeout(300_000)
        start = time.monotonic()
        with user.double_click(user.shortcut) as address:
            page.goto(address)
            print(f"\nFrom the {which} double click to the page: {time.monotonic() - start:.1f} s")
            assert "rocwise" in page.title()
            press_quit(page)


def test_quit_ends_the_command_without_an_error(user):
    with ThreadPoolExecutor() as pool:
        running = pool.submit(user.wine.run, user.folder / "rocwise.exe", "app")
        quit_at(address := user.next_address(running.done))
    assert address.encode() in running.result().stdout
    assert running.result().stderr == b""


def test_the_demo_gives_the_numbers_of_linux_and_keeps_its_signs(user, capsys):
    # Another Python's variables must not matter.
    done = user.wine.run(user.folder / "rocwise.exe", "demo", cwd=user.work, PYTHONHOME=r"C:\other")
    assert (user.work / "rocwise-demo.html").exists()
    assert done.stdout.startswith("\N{BYTE ORDER MARK}".encode())
    assert main(["demo", "--json"]) == 0
    printed = done.stdout.decode("utf-8-sig")
    for result in json.loads(capsys.readouterr().out)["results"]:
        assert f"{result['auc']['value']:.3f}" in printed
    assert "≥" in printed


def test_what_a_script_reads_has_no_byte_order_mark(user):
    program = user.folder / "rocwise.exe"
    assert user.wine.run(program, "--version").stdout.decode() == f"rocwise {__version__}\n"
    assert user.wine.run(program, "power", "--auc=0.8", "--power=0.8", "--json").stdout[:1] == b"{"


def test_the_command_is_added_to_her_path_and_the_rest_stays(user):
    found = user.wine.run("reg", "query", r"HKCU\Environment", "/v", "Path", **user.chinese).stdout
    entries = f"{user.path};{user.wine.path(user.folder)}"
    assert found.decode("gbk").split("REG_EXPAND_SZ")[1].strip() == entries


def test_a_printed_command_runs_in_cmd_and_writes_to_a_file(user):
    rows = [f"{'是' if i % 2 else '否'},{i % 2 * 3 + i % 7}\n" for i in range(20)]
    (user.work / "病 例.csv").write_text("患病,fit$prob\n" + "".join(rows), "gbk")
    lines = user.type('rocwise analyze "病 例.csv"').stdout.decode("utf-8-sig").splitlines()
    command = next(line for line in lines if line.startswith("rocwise analyze"))
    assert user.type(command, " > result.txt").returncode == 0
    text = (user.work / "result.txt").read_text("utf-8-sig")
    assert "fit$prob" in text
    assert "≥" in text


def test_chinese_windows_gets_chinese_and_a_pipe_in_its_code_page(user):
    words = ["table", "85", "20", "15", "180", "--name", "超声≥3"]
    done = user.wine.run(user.folder / "rocwise.exe", *words, **user.chinese)
    assert "超声≥3" in done.stdout.decode("gbk")
    assert "灵敏度" in done.stdout.decode("gbk")


def test_cmd_gets_every_word(user, monkeypatch):
    monkeypatch.setattr(shell, "_WINDOWS", True)
    (user.work / "echo.py").write_text(ECHO)
    both = [[word for word in WORDS if word.isascii() == kind] for kind in (True, False)]
    for words in both:
        user.type(shell.command(["python", "-S", "echo.py", *words]).splitlines()[1])
    assert received(user.work) == both


@thorough
def test_the_installed_page_goes_from_a_workbook_to_word(user, page):
    page.set_default_timeout(600_000)
    with user.double_click(user.shortcut) as address:
        page.goto(address)
        page.set_input_files("#file", ROOT / "tests/data/samples/sepsis.xlsx")
        page.get_by_label("Outcome").select_option("脓毒症")
        page.get_by_role("checkbox", name="年龄", exact=True).uncheck()
        page.get_by_label("Direction of 白蛋白").get_by_label("Low").check()
        start = time.monotonic()
        page.get_by_role("button", name="Analyse").click()
        with page.expect_download() as started:
            page.get_by_role("button", name="Word", exact=True).click()
        word = docx.Document(str(started.value.path()))
        print(f"\nFrom Analyse to Word: {time.monotonic() - start:.1f} s")
        press_quit(page)
    cells = str([cell.text for table in word.tables for row in table.rows for cell in row.cells])
    assert all(area in cells for area in ("0.812", "0.697", "0.776"))  # samples/README.md
    assert word.inline_shapes


@thorough
def test_help_opens_the_manual_with_no_network(user, page):
    page.set_default_timeout(300_000)
    with user.double_click(user.shortcut) as address:
        page.goto(address)
        page.goto(address + page.get_by_role("link", name="Help").get_attribute("href"))
        page.locator(".sidebar-search").fill("降钙素原")
        page.keyboard.press("Enter")
        page.click("#search-results a[href^='tutorial.zh.html']")
        page.wait_for_selector("html[lang=zh-CN] h1")
        page.wait_for_load_state()
        assert [url for url in page.requested if not url.startswith(address)] == []
        page.goto("about:blank")
        quit_at(address)


@thorough
def test_every_module_comes_compiled(user):
    """A file that Python wrote at a first start would have other flags than the build's."""
    for source in user.python.parent.glob("Lib/**/*.py"):
        (compiled,) = source.parent.glob(f"__pycache__/{source.stem}.cpython-*.pyc")
        assert compiled.read_bytes()[4] == 1, source  # PEP 552's flags


def test_a_short_set_of_the_tests_passes_on_the_installed_package(user, tmp_path):
    from windows.folder import install_wheels

    install_wheels(tmp_path / "tools", *SHORT_SET_NEEDS)
    # After the installed packages, so that none of those is replaced.
    script = f"import sys; sys.path.append(r'{user.wine.path(tmp_path / 'tools')}'); "
    script += "import pytest; sys.exit(pytest.main())"
    options = ["-q", "-p", "no:cacheprovider", "--basetemp", user.wine.path(tmp_path / "work")]
    done = user.wine.run(user.python, "-B", "-c", script, *options, *SHORT_SET, cwd=ROOT)
    print("\nUnder Wine:", done.stdout.decode(errors="replace").splitlines()[-1])
    assert re.search(rb"\d+ passed", done.stdout)


def test_every_package_has_its_licence_and_nothing_is_for_wine(user):
    licences = user.folder / "rocwise-licences"
    named = {re.sub(r"[-.]", "_", folder.name).lower() for folder in licences.glob("*/")}
    packages = user.python.parent.glob("Lib/site-packages/*.dist-info")
    assert {"python", "openssl"} | {each.name.split("-")[0].lower() for each in packages} <= named
    assert (user.python.parent / "DLLs/_wmi.pyd").exists()
    assert not list(user.folder.rglob("bcryptprimitives*"))


@thorough
def test_nothing_is_installed_while_it_runs_or_in_too_long_a_path(user):
    assert user.install(user.home / ("long" * 50)) == 2
    with user.double_click(user.shortcut) as address:
        direct(address).close()  # with no tab open, it would stop by itself
        assert user.install() == 2
        user.uninstall()
        assert user.shortcut.exists()
        quit_at(address)


@thorough
def test_installing_again_replaces_the_old_files(user):
    stale = user.python.parent / "Lib/site-packages/rocwise/__pycache__/old.kernel"
    stale.write_text("")
    registry = user.registry()
    assert user.install() == 0
    assert not stale.exists()
    assert user.registry() == registry
    assert user.python.exists()


def test_uninstalling_leaves_only_her_files(user):
    files, registry = user.before
    hers = {user.folder / "结果.docx", user.python.parent / "Lib/notes.txt"}
    for path in hers:
        path.write_text("hers")
    user.uninstall()
    assert user.registry() == registry
    left = {path for path in user.files() - files if user.work not in path.parents}
    # A running program cannot delete itself, so NSIS leaves its copy among the temporary files.
    left = {path for path in left if path.name != "Un.exe"}
    assert left == hers
    assert [each.name for each in user.python.parent.rglob("*")] == ["Lib", "notes.txt"]
    assert not (user.home / "AppData/Local/rocwise").exists()


@thorough
def test_the_zip_runs_wherever_it_is_unpacked(user):
    folder = user.home / "U 盘" / "ROC 分析"
    with zipfile.ZipFile(user.zip) as archive:
        archive.extractall(folder)
    done = user.wine.run(folder / "rocwise.exe", "--version")
    assert done.stdout.decode().strip() == f"rocwise {__version__}"
    with user.double_click(folder / "rocwise-app.exe") as address:
        with direct(address) as answer:
            assert b"rocwise" in answer.read()
        quit_at(address)
    shutil.rmtree(folder)
