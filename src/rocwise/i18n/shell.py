"""Words of a command, as this system's shell needs them."""

import os
import re
import shlex

_WINDOWS = os.name == "nt"


def quote(word: str) -> str:
    """Quote a word, unless it is plain in any script."""
    if re.fullmatch(r"[\w./:=+-]+", word):
        return word
    return '"' + word.replace('"', '""') + '"' if _WINDOWS else shlex.quote(word)
