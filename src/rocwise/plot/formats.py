"""The formats of a figure. They stand apart so that naming one does not load matplotlib."""

import os
from pathlib import Path

PICTURES = ("png", "tiff", "svg", "pdf", "csv")
_OTHER_SPELLINGS = {"htm": "html", "tif": "tiff"}


def ending_of(path: str | os.PathLike[str]) -> str:
    """Give the ending of a file's name in its usual spelling.

    >>> ending_of("Figure 1.TIF"), ending_of("results")
    ('tiff', '')
    """
    ending = Path(path).suffix[1:].lower()
    return _OTHER_SPELLINGS.get(ending, ending)
