"""Work that is put off until its result is wanted."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Lazy(Generic[T]):
    """Calls ``work`` once, when first called. It pickles as the result, without the data behind."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._work, self._done = work, list[T]()

    @classmethod
    def of(cls, result: T) -> "Lazy[T]":
        """Wrap a result that is already known."""
        return cls(lambda: result)

    def __call__(self) -> T:
        if not self._done:
            self._done.append(self._work())
        return self._done[0]

    def __getstate__(self) -> dict[str, Any]:
        return {"_done": [self()]}
