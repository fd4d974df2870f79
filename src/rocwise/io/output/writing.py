"""Checking that files may be written, and writing them all or not at all."""

import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.output.fingerprint import is_as_written

PathLike = str | os.PathLike[str]


def write_all(
    files: Mapping[Path, bytes], inputs: Sequence[PathLike] = (), force: bool = False
) -> None:
    """Write each file under another name first, so that a failure leaves nothing behind."""
    check_writable(files, inputs, force)
    made: list[Path] = []
    drafts: dict[Path, Path] = {}
    try:
        for target, content in {path.resolve(): content for path, content in files.items()}.items():
            for folder in reversed(target.parents):
                if not folder.exists():
                    folder.mkdir()
                    made.append(folder)
            drafts[target] = _new_draft(target.parent)
            if target.exists():  # a private file stays so
                shutil.copymode(target, drafts[target])
            drafts[target].write_bytes(content)
        for target, draft in drafts.items():
            draft.replace(target)
        made.clear()
    except OSError as error:
        raise _unwritable(target, error) from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
        for folder in reversed(made):
            with suppress(OSError):
                folder.rmdir()


def check_writable(targets: Iterable[Path], inputs: Sequence[PathLike], force: bool) -> None:
    """Refuse what cannot be written, and what must not be replaced.

    That is any of ``inputs`` and, without ``force``, any file but an unchanged output of ours.
    """
    for target in targets:
        try:
            real = target.resolve()
            if real.exists():
                _check_replaceable(real, inputs, force)
            folder = next(place for place in real.parents if place.exists())
            if not folder.is_dir():
                raise InputError(
                    "Cannot write {path}: a file stands where its folder should be.",
                    about="output",
                    path=str(target),
                )
            _new_draft(folder).unlink()  # only trying tells whether a folder is read-only
        except OSError as error:
            raise _unwritable(target, error) from error


def _check_replaceable(target: Path, inputs: Sequence[PathLike], force: bool) -> None:
    if any(Path(source).exists() and target.samefile(source) for source in inputs):
        raise InputError(
            "Writing {path} would overwrite the input. Choose another name or folder.",
            about="output",
            path=str(target),
        )
    target.open("r+b").close()  # fails if it is read-only, or on Windows if Word has it open
    if not force and target.stat().st_size and not is_as_written(target):
        raise InputError(
            "{path} is not an output of rocwise, or has been changed since it was written. "
            "Nothing was written. Choose another name or folder, or replace it with {force}.",
            about="output",
            path=str(target),
            force=Option("force", True),
        )


def _new_draft(folder: Path) -> Path:
    # Not tempfile: its files are private, and on Windows it retries a read-only folder for hours.
    draft = folder / f".{os.urandom(8).hex()}.part"
    draft.touch(exist_ok=False)
    return draft


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(
        "Cannot write {path} ({reason}). If another program has it open, close it; "
        "or choose another place.",
        about="output",
        path=str(path),
        reason=error.strerror,
    )
