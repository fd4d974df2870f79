"""The folder that both downloads hold: Python, the packages, two programs and the licences.

Every name at its top begins with "rocwise", so installing among a user's files replaces none.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from importlib import metadata, resources
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PYTHON_VERSION = "3.12"
PYTHON, LICENCES = "rocwise-python", "rocwise-licences"

_UNUSED_PACKAGES = {"tk", "pip", "setuptools", "wheel", "packaging"}
_PYTHON_FILES = re.compile(r"pythonw?\.exe|(Library/bin/)?[^/]+\.dll|(DLLs|Lib)/.+")
_UNUSED_FILES = re.compile(
    r"Lib/(test|idlelib|tkinter|turtledemo|ensurepip|lib2to3|venv)/|DLLs/_(test|tkinter)|.+\.pyc$"
)
_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def assemble(folder):
    python = folder / PYTHON
    site = python / "Lib/site-packages"
    with tempfile.TemporaryDirectory() as scratch:
        credits = _add_python(Path(scratch, "python"), python, folder / LICENCES)
        _add_packages(Path(scratch), site)
    credits += [_credit(each, folder / LICENCES) for each in metadata.distributions(path=[site])]
    credits.append(_credit(metadata.distribution("distlib"), folder / LICENCES))
    _write_text(folder / LICENCES / "index.txt", "\n".join(sorted(credits, key=str.casefold)))
    _write_text(folder / "rocwise-readme.txt", (HERE / "readme.txt").read_text("utf-8"))
    shutil.copy(HERE / "sitecustomize.py", site)
    shutil.copy(HERE / "user_path.py", python)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for name, target in project["scripts"].items():
        _add_program(folder / f"{name}.exe", target, "t64.exe", "python.exe")
    for name, target in project["gui-scripts"].items():
        _add_program(folder / f"{name}.exe", target, "w64.exe", "pythonw.exe")


def compile_modules(folder, wine):
    """Compile now what would slow the first start, and every start from a read-only folder."""
    python = folder / PYTHON
    # By hash, since unpacking a ZIP changes the times of files. -s drops the builder's path.
    options = ["-q", "-f", "-j0", "--invalidation-mode=unchecked-hash", "-s", wine.path(folder)]
    wine.run(python / "python.exe", "-IB", "-m", "compileall", *options, wine.path(python / "Lib"))


def install_wheels(target, *requirements):
    platform = ["--python-platform=x86_64-pc-windows-msvc", f"--python-version={PYTHON_VERSION}"]
    _uv("pip", "install", *platform, "--only-binary=:all:", "--target", target, *requirements)


def _uv(*words):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *words], check=True)


def _add_python(environment, python, licences):
    """Copy what runs out of conda-forge's Python, and give a line of credit for each package."""
    source = ["--platform=win-64", "--override-channels", "--channel=conda-forge"]
    subprocess.run(
        ["micromamba", "create", "-y", "-p", environment, *source, f"python={PYTHON_VERSION}"],
        env=os.environ | {"CONDA_OVERRIDE_WIN": "10"},
        stdout=subprocess.DEVNULL,  # its --quiet would hide the errors too
        check=True,
    )
    credits = []
    for record in environment.glob("conda-meta/*.json"):
        package = json.loads(record.read_text("utf-8"))
        files = [
            name
            for name in package["files"]
            if _PYTHON_FILES.fullmatch(name) and not _UNUSED_FILES.match(name)
        ]
        if package["name"] in _UNUSED_PACKAGES or not files:
            continue
        for name in files:
            # Beside python.exe, a library is found without conda's changes to PATH.
            _copy(environment / name, python / name.removeprefix("Library/bin/"))
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if package["license"] != "blessing":  # SQLite is in the public domain, and has no text
            shutil.copytree(texts, licences / package["name"])
        credits.append(f"{package['name']} {package['version']}: {package['license']}")
    return credits


def _add_packages(scratch, site):
    _uv("build", "--wheel", "--out-dir", scratch, ROOT)
    (wheel,) = scratch.glob("*.whl")
    # Polars' usual engine needs AVX2, which the Celerons and Pentiums in offices lack.
    (scratch / "excluded.txt").write_text("polars-runtime-32")
    wanted = [f"rocwise[app,fonts] @ {wheel.as_uri()}", "polars[rtcompat]"]
    install_wheels(site, *wanted, "--excludes", scratch / "excluded.txt")
    for unused in [site / "bin", site / "rocwise/app/manual-sources", *site.glob("*/**/tests")]:
        shutil.rmtree(unused, ignore_errors=True)  # one may lie inside another
    for unused in [site / ".lock", *site.glob("rocwise-*/direct_url.json")]:
        unused.unlink()


def _credit(package, licences):
    """Copy a wheel's licences, with those of what it bundles, and give its line of credit."""
    texts = [
        file
        for file in package.files
        if (_LICENCE.search(file.name) or "licenses" in file.parts)
        and file.suffix not in (".py", ".pyc")
    ]
    if not texts:
        sys.exit(f"{package.name} comes with no licence, so it cannot be shipped.")
    for file in texts:
        _copy(file.locate(), licences.joinpath(package.name, *file.parts[1:]))
    licence = package.metadata.get("License-Expression", "see its folder")
    return f"{package.name} {package.version}: {licence}"


def _add_program(path, target, launcher, interpreter):
    """Make a program as pip does, but one that finds Python beside it, wherever it is moved."""
    module, function = target.split(":")
    # -I keeps out the packages and variables of any other Python on the computer.
    first_line = f"#!<launcher_dir>\\{PYTHON}\\{interpreter} -I\n"
    script = f"import sys\nfrom {module} import {function}\nsys.exit({function}())\n"
    with tempfile.TemporaryFile() as archive:
        with zipfile.ZipFile(archive, "w") as members:
            members.writestr("__main__.py", script)
        archive.seek(0)
        start = (resources.files("distlib") / launcher).read_bytes()
        path.write_bytes(start + first_line.encode() + archive.read())


def _copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def _write_text(path, text):
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
