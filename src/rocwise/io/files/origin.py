"""Where a table came from, and what was understood in reading it."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Origin:
    """``skipped`` holds the number and text of each title, row of units, total and footnote.

    ``hidden_rows`` counts the rows of data that the sheet hides, whether or not they were read.
    """

    name: str
    format: str
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    header_row: int | None = None
    encoding: str | None = None
    separator: str | None = None
    skipped: tuple[tuple[int, str], ...] = ()
    hidden_rows: int = 0
    paths: tuple[Path, ...] = ()
    upload_sha256: str | None = field(default=None, repr=False)
    stamps: tuple[tuple[int, int], ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "stamps", tuple(map(stamp, self.paths)))

    @property
    def size(self) -> int:
        return sum(size for size, _ in self.stamps)

    @cached_property
    def sha256(self) -> str | None:
        """The checksum of the file, or of the files end to end.

        It is ``None`` for a frame, and if a file has changed or gone since it was opened.
        """
        if not self.paths:
            return self.upload_sha256
        digest = hashlib.sha256()
        with suppress(OSError):
            for path in self.paths:
                with path.open("rb") as file:
                    while block := file.read(2**20):
                        digest.update(block)
            if tuple(map(stamp, self.paths)) == self.stamps:
                return digest.hexdigest()
        return None


def stamp(path: Path) -> tuple[int, int]:
    """Give the size of a file and the time of its last change."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns
