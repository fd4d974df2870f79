"""A Wine prefix in which Windows Python runs. What Wine needs stays in the prefix."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

# Rust wheels take random bytes from a library that Wine 8 lacks. This one only forwards the call.
RANDOM_BYTES = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
# No .NET, web engine or Linux menu entries; Microsoft's C runtime where a program brings it; and
# no WMI, which Python's `platform` module can do without.
OVERRIDES = "mscoree,mshtml,winemenubuilder.exe,_wmi.pyd=;ucrtbase=n,b"
PATIENCE = 1200  # seconds
SILENT = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)


class Wine:
    """One Windows computer, whose drive C: is the folder ``drive``."""

    def __init__(self, prefix):
        self.prefix, self.drive = prefix, prefix / "drive_c"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(prefix),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": OVERRIDES,
        }

    def set_up(self):
        # Wine's services start here and stay, or they would hold a later program's pipes open.
        subprocess.run(["wineserver", "--persistent"], env=self.environment, check=True, **SILENT)
        self.start("winecfg", "-v", "win10").wait(PATIENCE)
        exports = self.prefix / "bcryptprimitives.def"
        exports.write_text(RANDOM_BYTES)
        library = self.drive / "windows/system32/bcryptprimitives.dll"
        link = ["x86_64-w64-mingw32-ld", "--shared", "--entry=0", exports, "-o", library]
        subprocess.run(link, check=True)

    def run(self, *words, cwd=None, check=True, typed=b"", **variables):
        """Run a Windows program, and give its exit code and output."""
        done = subprocess.run(
            ["wine", *words],
            cwd=cwd,
            env=self.environment | variables,
            input=typed,
            capture_output=True,
            timeout=PATIENCE,
        )
        if check and done.returncode:
            output = (done.stdout + done.stderr).decode(errors="replace")
            raise RuntimeError(f"{words} ended with code {done.returncode}:\n{output}")
        return done

    def start(self, *words, **variables):
        """Start a Windows program with no terminal, as a double click does."""
        return subprocess.Popen(["wine", *words], env=self.environment | variables, **SILENT)

    def path(self, path):
        """Give the Windows name of a Linux path."""
        inside = path.is_relative_to(self.drive)
        name = f"C:/{path.relative_to(self.drive)}" if inside else f"Z:{path}"
        return name.replace("/", "\\")

    def stop(self):
        """End the programs of this prefix."""
        for option in ("--kill", "--wait"):
            subprocess.run(["wineserver", option], env=self.environment, timeout=PATIENCE)


@contextmanager
def new_computer():
    with tempfile.TemporaryDirectory(prefix="rocwise-wine-") as prefix:
        wine = Wine(Path(prefix).resolve())
        try:
            wine.set_up()
            yield wine
        finally:
            wine.stop()
