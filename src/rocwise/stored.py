"""Opening what was saved or pickled, by this release or an earlier one."""

import json
import os
from pathlib import Path
from typing import Any

import rocwise
from rocwise.errors import InputError, RocwiseError
from rocwise.io.held import HeldFile
from rocwise.io.state import State, check_schema

# The public classes that are `Saveable`. A JSON file can make no other.
KINDS = ("LogisticModel", "CoxModel", "Accumulator", "Cutoff")

_PICKLES = (b"\x80", b"ccopy_reg\n")  # how they begin: from protocol 2 on, and before


def load(path: str | os.PathLike[str]) -> Any:
    """Open a result that this or any earlier release stored.

    JSON runs no code, and a file whose name ends in ``.json`` is never unpickled. A pickle can
    run any code, so load only pickles that you trust.

    Parameters
    ----------
    path
        A file written by ``save``, a JSON report, or a pickle.

    Returns
    -------
    Cutoff, Accumulator, Analysis or dict
        What was stored. A JSON report gives the dict that `Analysis.to_dict` gave.

    Raises
    ------
    InputError
        If the file is missing, damaged or of another kind, or needs a newer rocwise.
    """
    held, path = path, Path(path).expanduser()
    try:
        content = held.content if isinstance(held, HeldFile) else path.read_bytes()
    except OSError as error:
        raise InputError(
            "Cannot open {path} ({reason}).", path=str(path), reason=error.strerror
        ) from error
    try:
        if content.startswith(_PICKLES) and path.suffix.lower() != ".json":
            from rocwise.migration import unpickle

            return unpickle(content)
        return _from_record(json.loads(content))
    except (RocwiseError, MemoryError):
        raise
    except Exception as error:  # a damaged pickle may raise anything
        raise InputError(
            "{path} is damaged, or is not a result that rocwise stored ({reason}).",
            path=str(path),
            reason=f"{type(error).__name__}: {error!s:.200}",
        ) from error


def _from_record(record: State) -> Any:
    if "results" in record:
        from rocwise.study.record import SCHEMA

        check_schema(record, SCHEMA)
        return record
    if record["kind"] not in KINDS:
        raise InputError(
            "This file holds a {kind!r} of rocwise {version}, which rocwise {ours} cannot open. "
            "Upgrade rocwise.",
            kind=record["kind"],
            version=record["version"],
            ours=rocwise.__version__,
        )
    result = object.__new__(getattr(rocwise, record["kind"]))
    result.__setstate__(record)
    return result
