"""Messages that keep their template and fields, and are translated only when shown."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal

from rocwise.i18n.catalogue import _, current_language, language

Interface = Literal["python", "command"] | Callable[["Option"], str]

_interface: ContextVar[Interface] = ContextVar("interface", default="python")


@contextmanager
def interface(name: Interface) -> Iterator[None]:
    """Within the block, spell each `Option` as in that interface, or with that function."""
    token = _interface.set(name)
    try:
        yield
    finally:
        _interface.reset(token)


class Message:
    """An English template and its fields, translated by ``str()``.

    Attributes
    ----------
    english : str
        The text in English; ``str()`` gives it in the current language.
    """

    __slots__ = ("fields", "template")

    def __init__(self, template: str, /, **fields: object) -> None:
        self.template, self.fields = template, fields

    @property
    def english(self) -> str:
        """The English wording, whatever the language in force."""
        with language("en"):
            return str(self)

    def __str__(self) -> str:
        return _(self.template, **self.fields)

    def __repr__(self) -> str:
        return repr(str(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self.english == other.english

    def __hash__(self) -> int:
        return hash(self.template)


@dataclass(frozen=True, slots=True)
class Option:
    """An option named in a message, with the value to give it if there is one.

    >>> str(Option("missing", "drop"))
    "missing='drop'"
    >>> with interface("command"):
    ...     str(Option("total_positives"))
    '--total-positives'
    """

    name: str
    value: object = None

    def __str__(self) -> str:
        shown = _interface.get()
        if callable(shown):
            return shown(self)
        if shown == "python":
            return f"{self.name}=" + ("" if self.value is None else repr(self.value))
        flag = "--score" if self.name == "scores" else "--" + self.name.replace("_", "-")
        if self.value is None or self.value is True:
            return flag
        from rocwise.i18n.shell import arguments

        values = self.value if isinstance(self.value, list | tuple) else [self.value]
        return arguments([word for value in values for word in (flag, str(value))])


class Listing:
    """Several things named in a message; a long list is cut short, unless ``most`` is ``None``.

    >>> str(Listing(["a", "b", "c"], quoted=True, most=2))
    "'a', 'b' and 1 more"
    """

    __slots__ = ("items", "more")

    def __init__(
        self, items: Iterable[object], *, quoted: bool = False, most: int | None = 12
    ) -> None:
        everything = list(items)
        self.items = [repr(item) if quoted else item for item in everything[:most]]
        self.more = len(everything) - len(self.items)

    def __str__(self) -> str:
        text = ("、" if current_language() == "zh" else ", ").join(map(str, self.items))
        return _("{items} and {more:,} more", items=text, more=self.more) if self.more else text
