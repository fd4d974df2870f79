"""Commands, as this system's shell needs them.

On Windows nothing says whether a line will be pasted into cmd or PowerShell. Most lines suit both,
and the others are given for each.
"""

import os
import re
import shlex
from collections.abc import Sequence

_WINDOWS = os.name == "nt"
_PLAIN = re.compile(r"[\w./:=+-]+")
# A backslash is plain too, but PowerShell splits -a.b and -a:b in two.
_PLAIN_ON_WINDOWS = re.compile(r"(?!-)[\w./:=+\\-]+|-[\w-]*|-[\d.]+")
# What one of the two shells changes even between double quotes.
_UNSAFE_IN_QUOTES = re.compile(r'[$`"“”„]|\\$|^$|%\w+%')
# What PowerShell passes to a program intact only from version 7.3, unless it comes ready quoted.
_BY_VERSION = re.compile(r'"|\s.*\\$|^$')
_AS_BEFORE = "$PSNativeCommandArgumentPassing = 'Legacy'"


def command(words: Sequence[str]) -> str:
    """Write a whole command: one line or, under their names, one for cmd and one for PowerShell."""
    line, powershell = _spellings(words)
    if powershell is None:
        return line
    if any(_BY_VERSION.search(word) for word in words):
        powershell = f"& {{ {_AS_BEFORE}; {powershell} }}"
    return f"cmd:\n{line}\nPowerShell:\n{powershell}"


def arguments(words: Sequence[str]) -> str:
    """Write a few arguments, to stand in a sentence."""
    line, powershell = _spellings(words)
    return line if powershell is None else f"{line} (PowerShell: {powershell})"


def _spellings(words: Sequence[str]) -> tuple[str, str | None]:
    """Give the line, and PowerShell's if it needs its own."""
    if not _WINDOWS:
        return " ".join(w if _PLAIN.fullmatch(w) else shlex.quote(w) for w in words), None
    plain = _PLAIN_ON_WINDOWS.fullmatch
    line = " ".join(word if plain(word) else _for_cmd(word) for word in words)
    if all(plain(word) or not _UNSAFE_IN_QUOTES.search(word) for word in words):
        return line, None
    return line, " ".join(word if plain(word) else _for_powershell(word) for word in words)


def _for_program(word: str) -> str:
    """Quote by Microsoft's "Parsing C command-line arguments".

    A quote is doubled, not written ``\\"``, so that the shell still knows what is inside quotes.
    """
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'


def _for_cmd(word: str) -> str:
    # cmd would expand %TEMP%, but no variable has a name in quotes.
    return re.sub(r"(?<=%)(\w+)(?=%)", r'"\1"', _for_program(word))


def _for_powershell(word: str) -> str:
    text = _for_program(word) if _BY_VERSION.search(word) else word
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", text) + "'"
