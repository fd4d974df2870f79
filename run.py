"""Set up a virtual environment in .venv, then run a task. Only Python 3.11 or later is needed.

python run.py demo [OPTIONS]    analyse the bundled table and write its report
python run.py test [OPTIONS]    run the tests
python run.py lint              run ruff, mypy and the check of the import layers
python run.py docs [--strict]   build the manual, which the page's Help then opens
python run.py bench [OPTIONS]   time rocwise beside its peers
python run.py windows [--quick] build the Windows installer and ZIP, on Linux
python run.py translate         file new texts in the Chinese catalogues, and compile them
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")

# Each task's extras, and its commands.
TASKS = {
    "demo": ("fonts", ["rocwise demo"]),
    "test": ("test", ["pytest -q -n auto --dist loadgroup"]),
    "lint": ("test,lint", ["ruff check", "ruff format --check", "mypy", "lint-imports"]),
    "docs": ("docs", ["python scripts/build_manual.py"]),
    "bench": ("bench", ["python -m benchmarks"]),
    "windows": ("windows", ["python -m windows"]),
    "translate": ("translate", ["python scripts/translate.py"]),
}


def call(program, *arguments, cwd=ROOT):
    if code := subprocess.call([PROGRAMS / program, *arguments], cwd=cwd):
        sys.exit(code)


def main(task="", *options):
    if task not in TASKS or sys.version_info < (3, 11):
        sys.exit(__doc__)
    extras, commands = TASKS[task]
    if not PROGRAMS.exists():
        venv.create(ROOT / ".venv", with_pip=True)
    call("python", "-m", "pip", "install", "--quiet", "--editable", f".[{extras}]")
    for command in commands:
        call(*command.split(), *options, cwd=None if task == "demo" else ROOT)


if __name__ == "__main__":
    main(*sys.argv[1:])
