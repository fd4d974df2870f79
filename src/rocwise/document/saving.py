"""Where the outputs of an analysis go."""

import os
from collections.abc import Iterable
from pathlib import Path

from rocwise.errors import InputError
from rocwise.i18n import Listing
from rocwise.io.output.writing import PathLike, check_writable
from rocwise.plot.formats import PICTURES, ending_of

DOCUMENTS = ("html", "docx", "xlsx", "json")
STEM = "report"
PICTURE_IN = {"html": "svg", "docx": "png"}  # the format of a document's figures


def format_of(path: PathLike) -> str | None:
    """Give the format that a path asks for, or ``None`` for a folder.

    >>> format_of("Figure 1.TIF"), format_of("results"), format_of("v1.2/")
    ('tiff', None, None)
    """
    format = ending_of(path)
    if not format or os.fspath(path).endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112
        return None
    if format not in DOCUMENTS + PICTURES:
        raise InputError(
            "Cannot tell what to write to {path}. End the name with one of {formats}, "
            "or with / for a folder with all of them.",
            about="output",
            path=os.fspath(path),
            formats=Listing(f".{format}" for format in DOCUMENTS + PICTURES),
        )
    return format


def pictures_in(paths: Iterable[PathLike]) -> tuple[str, ...]:
    """Give the formats in which some outputs hold every figure.

    >>> pictures_in(["paper.docx", "numbers.json", "roc.pdf"])
    ('png',)
    """
    formats = [format_of(path) for path in paths]
    return PICTURES if None in formats else tuple(PICTURE_IN[f] for f in formats if f in PICTURE_IN)


def check_outputs(
    paths: Iterable[PathLike], inputs: Iterable[PathLike] = (), force: bool = False
) -> None:
    """Refuse, before any work, paths that cannot be written or must not be replaced."""
    targets = []
    for path in paths:
        place = Path(path).expanduser()
        targets += [place] if format_of(path) else [place / f"{STEM}.{end}" for end in DOCUMENTS]
    check_writable(targets, list(inputs), force)
