"""Which files a name, a folder or a pattern means."""

import glob
import os
from pathlib import Path

from rocwise.errors import InputError

_TABLE_SUFFIXES = {
    *(".csv", ".tsv", ".txt", ".gz", ".xlsx", ".xls", ".ods"),
    *(".sav", ".dta", ".sas7bdat", ".xpt"),
    *(".parquet", ".arrow", ".feather", ".jsonl", ".ndjson"),
}


def find_files(place: str | os.PathLike[str]) -> list[Path]:
    """List the file of that name, the tables in that folder, or those that a pattern matches."""
    path = Path(place).expanduser()
    if path.is_dir():
        tables = (file for file in path.rglob("*") if file.suffix.lower() in _TABLE_SUFFIXES)
        found = [file for file in tables if not _is_hidden(file.relative_to(path))]
    elif path.exists():
        return [path]
    else:
        matches = map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207 (may be absolute)
        found = [file for file in matches if not _is_hidden(Path(file.name))]
    if found := sorted(file for file in found if file.is_file()):
        return found
    raise InputError("There is no table at {path!r}. Check the name and folder.", path=str(place))


def _is_hidden(file: Path) -> bool:
    """Spark, macOS and Office leave such files beside the data. ``_c.csv`` is data."""
    is_table = file.suffix.lower() in _TABLE_SUFFIXES
    by_spark = any(part.startswith("_") for part in (file.parent if is_table else file).parts)
    return by_spark or any(part.startswith((".", "~$")) for part in file.parts)
