"""Where outputs go, and writing them all or not at all."""

import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from rocwise.errors import InputError
from rocwise.i18n import Listing
from rocwise.plot.formats import PICTURES, ending_of

PathLike = str | os.PathLike[str]

DOCUMENTS = ("html", "docx", "xlsx", "json")
STEM = "report"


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


def check_outputs(paths: Iterable[PathLike], inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any work, paths that cannot be written or would replace one of ``inputs``."""
    targets = []
    for path in paths:
        place = Path(path).expanduser()
        targets += [place] if format_of(path) else [place / f"{STEM}.{end}" for end in DOCUMENTS]
    _check(targets, list(inputs))


def write_all(files: Mapping[Path, bytes], inputs: Sequence[PathLike]) -> None:
    """Write each file under another name first, so that a failure leaves nothing behind."""
    _check(files, inputs)
    made: list[Path] = []
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            target = path.resolve()
            for folder in reversed(target.parents):
                if not folder.exists():
                    folder.mkdir()
                    made.append(folder)
            drafts[target] = target.with_name(f".{os.urandom(8).hex()}.part")
            drafts[target].touch()
            if target.exists():  # a private file stays so
                shutil.copymode(target, drafts[target])
            drafts[target].write_bytes(content)
        for path, draft in drafts.items():
            draft.replace(path)
        made.clear()
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
        for folder in reversed(made):
            with suppress(OSError):
                folder.rmdir()


def _check(targets: Iterable[Path], inputs: Sequence[PathLike]) -> None:
    for target in targets:
        try:
            real = target.resolve()
            if real.exists():
                _check_replaceable(real, inputs)
            elif not next(place for place in real.parents if place.exists()).is_dir():
                raise InputError(
                    "Cannot write {path}: a file stands where its folder should be.",
                    about="output",
                    path=str(target),
                )
        except OSError as error:
            raise _unwritable(target, error) from error


def _check_replaceable(target: Path, inputs: Sequence[PathLike]) -> None:
    if any(Path(source).exists() and target.samefile(source) for source in inputs):
        raise InputError(
            "Writing {path} would overwrite the input. Choose another name or folder.",
            about="output",
            path=str(target),
        )
    target.open("r+b").close()  # fails if it is read-only, or on Windows if Word has it open


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(
        "Cannot write {path} ({reason}). If another program has it open, close it; "
        "or choose another place.",
        about="output",
        path=str(path),
        reason=error.strerror,
    )
