"""The page in Chromium, used as a doctor would use it."""

import queue
import shlex
import shutil
import zipfile
from pathlib import Path

import docx
import pytest

from rocwise.cli import main

SAMPLES = Path(__file__).parents[1] / "data" / "samples"
CELLS = "ill\tcrp\n" + "".join(
    f"{'yes' if i % 2 else 'no'}\t{i % 2 * 3 + i % 7}\n" for i in range(20)
)


@pytest.fixture
def tab(page, server):
    page.set_default_timeout(180_000)
    page.goto(server.address)
    yield page
    assert [url for url in page.requested if not url.startswith(server.address)] == []


def download(tab, button):
    with tab.expect_download() as started:
        tab.get_by_role("button", name=button, exact=True).click()
    return started.value


def tables(path):
    found = docx.Document(str(path)).tables
    return [[cell.text for cell in row.cells] for table in found for row in table.rows]


def paste(tab, text):
    tab.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            const event = new ClipboardEvent("paste", {clipboardData, bubbles: true});
            (document.getElementById("paste") ?? document.body).dispatchEvent(event);
        }""",
        text,
    )


def expect_refusal(tab):
    """Chromium logs every refused request as an error of its own."""
    tab.wait_for_selector(".error")
    tab.errors[:] = [line for line in tab.errors if "status of 400" not in line]


@pytest.fixture
def command(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(line):
        assert main(shlex.split(line)) == 0
        return tables("report.docx")

    return run


def test_six_steps_from_a_workbook_to_word(tab, command):
    tab.set_input_files("#file", SAMPLES / "sepsis.xlsx")
    tab.get_by_label("Outcome").select_option("脓毒症")
    tab.get_by_role("checkbox", name="年龄", exact=True).uncheck()
    tab.get_by_label("Direction of 白蛋白").get_by_label("Low").check()
    tab.get_by_role("button", name="Analyse").click()
    word = download(tab, "Word")

    assert word.suggested_filename == "sepsis-roc.docx"
    found = tables(word.path())
    assert all(area in str(found) for area in ("0.812", "0.697", "0.776"))  # samples/README.md
    assert found == command(
        "analyze sepsis.xlsx --truth 脓毒症 --score 降钙素原 --score C反应蛋白 --score 白蛋白 "
        "--lower 白蛋白 --lang en -o report.docx"
    )
    assert tab.frame_locator("iframe").locator(".explorer").first.is_visible()


def test_five_steps_from_three_classes_to_word(tab, command):
    tab.check("[name=kind][value=classes]")
    tab.set_input_files("#file", SAMPLES / "three_classes.csv")
    tab.get_by_label("Outcome").select_option("group")
    tab.get_by_role("button", name="Analyse").click()
    found = tables(download(tab, "Word").path())

    assert all(area in str(found) for area in ("0.791", "0.663", "0.755"))  # samples/README.md
    assert "Training and test sets" in tab.inner_text("#further summary")
    assert found == command(tab.text_content("#command").removeprefix("rocwise"))


def test_an_error_stands_beside_its_choice_and_loses_nothing(tab):
    paste(tab, CELLS)
    tab.select_option("#truth", "ill")
    tab.click("#further summary")
    tab.fill("#prevalence", "50")
    tab.select_option("#ci", "delong")
    tab.click("#further summary")
    tab.click("#analyse")
    expect_refusal(tab)
    assert tab.is_visible("[data-about=prevalence] .error")
    assert tab.evaluate("document.activeElement.id") == "prevalence"

    tab.set_input_files("#file", {"name": "a.xlsx", "mimeType": "", "buffer": b"PK\x03\x04"})
    assert "damaged" in tab.inner_text("#source .error")
    expect_refusal(tab)
    tab.click("#language")
    tab.wait_for_selector("html:lang(zh)")
    kept = [tab.input_value(f"#{name}") for name in ("truth", "prevalence", "ci")]
    assert kept == ["ill", "50", "delong"]


def test_the_files_follow_the_latest_choices_and_names(tab):
    paste(tab, CELLS)
    tab.select_option("#truth", "ill")
    tab.click("#analyse")
    tab.wait_for_selector("iframe")
    tab.click("#look summary")
    tab.get_by_label("Low", exact=True).check()
    assert tab.is_visible(".outdated")
    tab.get_by_label("Title").fill("Day one")
    tab.locator("#look").get_by_label("crp", exact=True).fill("CRP on admission")
    with zipfile.ZipFile(download(tab, "Download Word, TIFF and Excel").path()) as archive:
        assert {Path(name).suffix for name in archive.namelist()} == {".docx", ".tiff", ".xlsx"}
        with archive.open("report.docx") as word:
            text = "\n".join(each.text for each in docx.Document(word).paragraphs)
    assert all(words in text for words in ("Day one", "CRP on admission", "--lower crp"))
    assert not tab.is_visible(".outdated")


def test_the_keyboard_alone_reaches_a_report(tab):
    def tab_to(name):
        for _ in range(30):
            tab.keyboard.press("Tab")
            if tab.evaluate("document.activeElement.id") == name:
                return
        pytest.fail(f"Tab never reaches {name}")

    tab_to("demo")
    tab.keyboard.press("Enter")
    tab.wait_for_selector("#truth:focus")
    tab.keyboard.press("ArrowDown")
    tab.wait_for_selector("#all")
    assert tab.evaluate("document.activeElement.value") == "sepsis"
    tab_to("analyse")
    tab.keyboard.press("Enter")
    tab.wait_for_selector("#report-heading:focus")
    tab_to("zip")


def test_a_dropped_file_over_the_limit_is_not_sent(tab):
    tab.evaluate(
        """() => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(100 * 2 ** 20 + 1)], "big.csv"));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }"""
    )
    assert "limit of 100 MB" in tab.inner_text("#source .error")
    assert not any("/table" in url for url in tab.requested)


def test_reloading_forgets_the_tab_and_quit_stops_the_server(tab, server, monkeypatch):
    key, closed = tab.get_attribute("body", "data-tab"), queue.Queue()
    monkeypatch.setattr(server.tabs, "close", closed.put)
    tab.reload()
    assert closed.get(timeout=60) == key
    tab.click("#quit")
    assert "has stopped" in tab.inner_text(".stopped")
    assert server._quit.wait(60)
