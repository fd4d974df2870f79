"""Build the Windows installer and the portable ZIP into dist/, then try them under Wine."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rocwise import __version__
from windows.downloads import add_icon, make_installer, make_zip
from windows.folder import ROOT, assemble, compile_modules
from windows.wine import new_computer

LARGEST = 250_000_000
PROGRAMS = {
    "wine": "Debian's wine and wine64",
    "makensis": "Debian's nsis",
    "x86_64-w64-mingw32-ld": "Debian's binutils-mingw-w64-x86-64",
    "localedef": "Debian's locales",
    "chromium": "Debian's chromium",
    "micromamba": "micromamba",
}


def build(scratch, output, quick):
    folder = scratch / "rocwise"
    if not quick:  # the wheel holds the manual only once it is built
        subprocess.run([sys.executable, ROOT / "scripts/build_manual.py"], check=True)
    print("Collecting Python and the packages", flush=True)
    assemble(folder)
    add_icon(folder)
    installer = scratch / f"rocwise-{__version__}-windows-setup.exe"
    portable = scratch / f"rocwise-{__version__}-windows.zip"
    if quick:
        make_installer(folder, installer, compress=False)
        return
    print("Compiling the modules", flush=True)
    with new_computer() as wine:
        compile_modules(folder, wine)
    print("Compressing", flush=True)
    with ThreadPoolExecutor() as pool:
        zipping = pool.submit(make_zip, folder, portable)
        make_installer(folder, installer, compress=True)
        zipping.result()
    output.mkdir(exist_ok=True)
    for download in (installer, portable):
        size = download.stat().st_size
        print(f"{download.name}: {size / 1e6:.0f} MB", flush=True)
        if size > LARGEST:
            sys.exit(f"A download may have at most {LARGEST / 1e6:.0f} MB.")
        shutil.move(download, output / download.name)


def main():
    parser = argparse.ArgumentParser(prog="python run.py windows", description=__doc__)
    parser.add_argument(
        "--quick", action="store_true", help="only try an uncompressed installer, briefly"
    )
    quick = parser.parse_args().quick
    if missing := [source for program, source in PROGRAMS.items() if not shutil.which(program)]:
        sys.exit(f"This task runs on Linux. Install first: {'; '.join(missing)}.")
    with tempfile.TemporaryDirectory(prefix="rocwise-windows-") as scratch:
        output = Path(scratch) if quick else ROOT / "dist"
        build(Path(scratch), output, quick)
        variables = {"ROCWISE_DOWNLOADS": str(output)} | ({"ROCWISE_QUICK": "1"} if quick else {})
        return subprocess.call(
            [sys.executable, "-m", "pytest", "-qsx", "--tb=short", "tests/windows"],
            cwd=ROOT,
            env=os.environ | variables,
        )


if __name__ == "__main__":
    sys.exit(main())
