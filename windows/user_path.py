"""``user_path.py add`` or ``remove`` changes the user's PATH, for the installer.

NSIS cannot do it safely: it reads a value of over 1,024 characters as empty.
"""

import sys
import winreg
from pathlib import Path

folder = str(Path(__file__).parents[1])

with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    try:
        value, kind = winreg.QueryValueEx(key, "Path")
    except FileNotFoundError:
        value, kind = "", winreg.REG_EXPAND_SZ
    entries = value.split(";") if value else []
    entries = [entry for entry in entries if entry.casefold() != folder.casefold()]
    if sys.argv[1] == "add":
        entries.append(folder)
    if entries:
        winreg.SetValueEx(key, "Path", 0, kind, ";".join(entries))
    elif value:
        winreg.DeleteValue(key, "Path")
