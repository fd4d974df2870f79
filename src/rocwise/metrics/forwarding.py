"""The names that rocwise does not speed up are scikit-learn's own objects."""

from collections.abc import Callable, Collection
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from rocwise.errors import MissingExtraError
from rocwise.i18n import N_


def forward(
    module: str, own: Collection[str] = ()
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """Give the ``__getattr__`` and ``__dir__`` of a module that stands in for scikit-learn's."""

    def names() -> list[str]:
        theirs = import_module(module) if find_spec("sklearn") else None
        public = [name for name in dir(theirs) if not name.startswith("_")]
        return sorted({*own, *getattr(theirs, "__all__", public)})

    def attribute(name: str) -> Any:
        if name == "__all__":
            return names()
        if name.startswith("_"):
            raise AttributeError(name)
        if not find_spec("sklearn"):
            raise MissingExtraError(
                N_(
                    "rocwise has no {name} of its own, and takes it from scikit-learn. "
                    "Run: pip install scikit-learn"
                ),
                name=name,
            )
        return getattr(import_module(module), name)

    return attribute, names
