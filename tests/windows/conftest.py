"""A new Wine computer, and a user of it. `python run.py windows` runs these tests."""

import os
import re
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from rocwise import __version__


class User:
    """Installs in ``folder``, and keeps her tables in ``work``."""

    def __init__(self, wine, downloads):
        self.wine = wine
        self.setup = downloads / f"rocwise-{__version__}-windows-setup.exe"
        self.zip = downloads / f"rocwise-{__version__}-windows.zip"
        (data,) = wine.drive.glob("users/*/AppData")
        self.home, self.work = data.parent, data.parent / "病例 数据"
        self.folder = self.home / "我的 软件" / "ROC 分析"
        self.python = self.folder / "rocwise-python/python.exe"
        self.shortcut = data / "Roaming/Microsoft/Windows/Start Menu/Programs/rocwise.lnk"
        self.work.mkdir()
        # Her Windows is Chinese. Wine's shortcuts hold only what the locale's code page does.
        self.chinese = {"LANG": "zh_CN.UTF-8", "LOCPATH": str(wine.prefix)}
        define = ["localedef", "-i", "zh_CN", "-f", "UTF-8", wine.prefix / "zh_CN.UTF-8"]
        subprocess.run(define, check=True)
        # Longer than NSIS can read, and with a variable that must stay one.
        self.path = ";".join([r"%USERPROFILE%\bin", *(rf"C:\工具 {n}\bin" for n in range(90))])
        self._set(r"HKCU\Environment", "Path", self.path, "REG_EXPAND_SZ")
        # Her browser only notes the address that it is given.
        browser, self._address = wine.prefix / "browser", wine.prefix / "address"
        browser.write_text('#!/bin/sh\necho "$1" >"$0.part" && mv "$0.part" "${0%/*}/address"\n')
        browser.chmod(0o755)
        self._set(r"HKCU\Software\Wine\WineBrowser", "Browsers", str(browser), "REG_SZ")

    def _set(self, key, name, value, kind):
        self.wine.run("reg", "add", key, "/v", name, "/t", kind, "/d", value, "/f")

    def type(self, line, redirection=""):
        """Run a line in a new cmd window. Wine's cmd can be typed at only in ASCII."""
        # It also stops short of the end of so long a PATH, so the folders are named again.
        folders = ";".join(map(self.wine.path, [self.folder, self.python.parent]))
        how = {"cwd": self.work, "check": False, "WINEPATH": folders}
        if line.isascii():
            return self.wine.run("cmd", typed=f"{line}{redirection}\r\n".encode(), **how)
        return self.wine.run("cmd", "/c", f"%LINE%{redirection}", LINE=line, **how)

    def install(self, folder=None):
        # In words, since NSIS wants no quotes around the folder and Wine would add them.
        words = f"/S /D={self.wine.path(folder or self.folder)}".split(" ")
        return self.wine.run(self.setup, *words, check=False, **self.chinese).returncode

    def uninstall(self):
        """Run the uninstaller as Settings does. It hands over to a copy of itself."""
        self.wine.run(self.folder / "rocwise-uninstall.exe", "/S")
        self.wait_until(lambda: not self.runs("Un.exe"))

    def runs(self, program):
        listing = self.wine.run("wmic", "process", "get", "name").stdout
        return program.encode() in listing.replace(b"\0", b"")

    def files(self):
        return {path for path in self.wine.drive.rglob("*") if path.is_file()}

    def registry(self):
        """Give the lines of her registry that hold her PATH or name rocwise."""
        export = self.wine.prefix / "user.txt"
        self.wine.run("reg", "export", "HKCU", self.wine.path(export), "/y")
        text = export.read_text("utf-16").replace("\\\n", "")
        return re.findall(r'(?im)^(?:"Path"=.*|.*rocwise(?!-wine).*)$', text)

    @contextmanager
    def double_click(self, path):
        """Give the address that reaches her browser. The program must have ended afterwards."""
        starter = self.wine.start("start", self.wine.path(path), **self.chinese)
        try:
            yield self.next_address(starter.poll)
            self.wait_until(lambda: not self.runs("pythonw.exe"))
        finally:
            starter.kill()  # it has long ended, unless the test failed
            starter.wait()

    def next_address(self, has_failed):
        self.wait_until(lambda: has_failed() or self._address.exists())
        address = self._address.read_text().strip()
        self._address.unlink()
        return address

    @staticmethod
    def wait_until(done, seconds=300):
        deadline = time.monotonic() + seconds
        while not done():
            assert time.monotonic() < deadline
            time.sleep(0.1)


@pytest.fixture(scope="session")
def user():
    if "ROCWISE_DOWNLOADS" not in os.environ:
        pytest.skip("`python run.py windows` builds the downloads, and tries them under Wine")
    from windows.wine import new_computer

    with new_computer() as wine:
        user = User(wine, Path(os.environ["ROCWISE_DOWNLOADS"]).resolve())
        user.before = user.files(), user.registry()
        assert user.install() == 0
        yield user
