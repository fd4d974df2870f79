"""Printed commands, given to real shells. tests/windows gives the same words to Wine's cmd."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rocwise.i18n import Option, interface, shell
from tests.awkward_words import ECHO, LINES, received


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(shell, "_WINDOWS", True)


def run(folder, program, encoding):
    """Let a shell read the last line of each command."""
    (folder / "echo.py").write_text(ECHO)
    lines = [shell.command(["python", "echo.py", *words]).splitlines()[-1] for words in LINES]
    (folder / "lines.ps1").write_text("\n".join(lines) + "\n", encoding)
    variables = {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
    }
    subprocess.run([*program, "lines.ps1"], cwd=folder, env=os.environ | variables, check=True)
    return received(folder)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no sh")
def test_sh_gets_every_word(tmp_path):
    assert run(tmp_path, ["sh"], "utf-8") == LINES


@pytest.mark.parametrize("name", ["pwsh", "powershell"])
def test_powershell_gets_every_word(windows, tmp_path, name):
    if not shutil.which(name):
        pytest.skip(f"there is no {name} on PATH")
    program = [name, "-NoProfile", "-ExecutionPolicy", "Bypass", "-File"]
    assert run(tmp_path, program, "utf-8-sig") == LINES


@pytest.mark.parametrize(
    ("value", "typed"),
    [
        ("降钙素原", "--truth 降钙素原"),
        ("NEUT %", '--truth "NEUT %"'),
        ("D:\\data\\", "--truth D:\\data\\"),
        ("fit$prob", """--truth "fit$prob" (PowerShell: --truth 'fit$prob')"""),
    ],
)
def test_powershell_is_named_only_where_it_differs(windows, value, typed):
    with interface("command"):
        assert str(Option("truth", value)) == typed


def test_a_command_that_differs_is_given_for_each(windows):
    assert shell.command(["rocwise", "analyze", "a$b.csv"]).splitlines() == [
        "cmd:",
        'rocwise analyze "a$b.csv"',
        "PowerShell:",
        "rocwise analyze 'a$b.csv'",
    ]
