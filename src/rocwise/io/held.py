"""A file that stands in for a path, though it was never on this disk."""

from typing import Self


class HeldFile(str):
    """The name of an uploaded file, for an option that takes a path. It brings its ``content``."""

    content: bytes

    def __new__(cls, name: str, content: bytes = b"") -> Self:
        held = super().__new__(cls, name)
        held.content = content
        return held
