"""A real browser, for the HTML report and the local page."""

import os
import shutil

import pytest

# Without these Chromium calls its maker's servers at every start.
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def installed(*names):
    """Find a program by one of its names, or skip the test. In CI every program must be there."""
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {names[0]} on PATH")
    return program


@pytest.fixture(scope="session")
def browser():
    program = installed("chromium", "chromium-browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A tab that lists in ``requested`` what it asks for. What is left in ``errors`` fails."""
    context = browser.new_context()
    tab = context.new_page()
    tab.requested, tab.errors = [], []
    tab.on("request", lambda request: tab.requested.append(request.url))
    tab.on("pageerror", lambda error: tab.errors.append(str(error)))
    tab.on("console", lambda line: line.type == "error" and tab.errors.append(line.text))
    yield tab
    context.close()
    assert tab.errors == []


def start_chromium(downloads):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = installed("chromium", "chromium-browser")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in ("--headless", *OFFLINE, *["--no-sandbox"] * is_root):
        options.add_argument(flag)
    preferences = {
        "download.default_directory": str(downloads),
        "profile.default_content_setting_values.automatic_downloads": 1,
    }
    options.add_experimental_option("prefs", preferences)
    return webdriver.Chrome(options, webdriver.ChromeService(installed("chromedriver")))


def start_firefox(downloads):
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = installed("firefox")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.set_preference("browser.download.viewableInternally.enabledTypes", "")
    return webdriver.Firefox(options, webdriver.FirefoxService(installed("geckodriver")))


@pytest.fixture(
    scope="session", params=[start_chromium, start_firefox], ids=["chromium", "firefox"]
)
def running_browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with request.param(downloads) as running:
        running.downloads = downloads
        yield running


@pytest.fixture
def driver(running_browser):
    """Each browser in turn, through Selenium. Its folder ``downloads`` starts empty."""
    for path in running_browser.downloads.iterdir():
        path.unlink()
    running_browser.set_window_size(1280, 900)
    return running_browser
