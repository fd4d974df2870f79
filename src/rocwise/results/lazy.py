"""Work that is put off until its result is wanted."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, overload

T = TypeVar("T")


class Lazy(Generic[T]):
    """A result, or the function that gives it when first wanted. A result is never callable.

    Once called it lets go of the function, and so of the data behind. It pickles as the result.
    """

    __slots__ = ("_held",)

    @overload
    def __init__(self, work: Callable[[], T]) -> None: ...
    @overload
    def __init__(self, work: Callable[[], T] | T) -> None: ...
    def __init__(self, work: Any) -> None:
        self._held = work

    def __call__(self) -> T:
        held = self._held
        if callable(held):
            held = self._held = held()
        return held

    def __reduce__(self) -> tuple[Any, ...]:
        return Lazy, (self(),)
