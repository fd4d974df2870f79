"""The ``rocwise`` command."""

from rocwise.cli.entry import main

__all__ = ["main"]
