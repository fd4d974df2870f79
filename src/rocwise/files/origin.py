"""Where a table came from, and what was understood in reading it."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Origin:
    """``skipped`` holds the number and text of each title, row of units, total and footnote."""

    name: str
    format: str
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    header_row: int | None = None
    encoding: str | None = None
    separator: str | None = None
    skipped: tuple[tuple[int, str], ...] = ()
    paths: tuple[Path, ...] = ()
    upload_sha256: str | None = field(default=None, repr=False)

    @cached_property
    def sha256(self) -> str | None:
        """The checksum of the file, or of the files end to end; ``None`` for a frame."""
        if not self.paths:
            return self.upload_sha256
        digest = hashlib.sha256()
        for path in self.paths:
            with path.open("rb") as file:
                while block := file.read(2**20):
                    digest.update(block)
        return digest.hexdigest()
