"""The installer and the portable ZIP, made from the assembled folder."""

import os
import subprocess
import tempfile
import zipfile
from pathlib import Path

from PIL import Image, ImageDraw

from rocwise import __version__
from windows.folder import HERE, PYTHON

LONGEST_PATH = 259  # without a setting that only an administrator can change


def add_icon(folder):
    """Draw an ROC curve over its diagonal."""
    icon = Image.new("RGBA", (256, 256))
    pen = ImageDraw.Draw(icon)
    pen.rounded_rectangle((0, 0, 255, 255), 44, "#0072b2")
    pen.line([(48, 208), (208, 48)], "#8cc0dc", 10)
    curve = [(48, 216), (48, 128), (80, 128), (80, 80), (128, 80), (128, 48), (216, 48)]
    pen.line(curve, "white", 22, "curve")
    icon.save(folder / PYTHON / "rocwise.ico")


def make_installer(folder, output, *, compress):
    files = [path for path in folder.rglob("*") if path.is_file()]
    longest = max(len(str(path.relative_to(folder))) for path in files)
    with tempfile.TemporaryDirectory() as scratch:
        removals = Path(scratch, "removals.nsh")
        removals.write_text("\n".join(_removals(folder)), "utf-8-sig")
        values = {
            "VERSION": __version__,
            "FOLDER": folder,
            "OUTPUT": output,
            "REMOVALS": removals,
            "LONGEST_FOLDER": LONGEST_PATH - longest - 1,
            "KILOBYTES": sum(path.stat().st_size for path in files) // 1024,
        } | ({} if compress else {"QUICK": 1})
        defines = [f"-D{name}={value}" for name, value in values.items()]
        subprocess.run(
            ["makensis", "-V2", "-INPUTCHARSET", "UTF8", *defines, HERE / "installer.nsi"],
            env=os.environ | {"LC_ALL": "C.UTF-8"},
            check=True,
        )


def make_zip(folder, output):
    # No folder at the top: Explorer's Extract All makes one, and paths must stay short.
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder))


def _removals(folder):
    """Delete each file by name, so that whatever the user put among them stays."""
    for path in sorted(folder.rglob("*"), reverse=True):
        name = "$INSTDIR\\" + str(path.relative_to(folder)).replace("/", "\\").replace("$", "$$")
        if "__pycache__" in path.parts:
            continue
        if path.is_file():
            yield f'Delete "{name}"'
        else:
            yield f'RMDir /r "{name}\\__pycache__"'  # which gains compiled kernels in use
            yield f'RMDir "{name}"'
