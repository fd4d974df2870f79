"""Cautions: what a reader should know before trusting a result."""

from collections.abc import Iterable

from rocwise.i18n import Message, _


class Caution:
    """Something to know before trusting a result.

    Attributes
    ----------
    code : str
        A stable name, for programs.
    message
        The text, which ``str()`` gives in the language in force.
    """

    __slots__ = ("code", "message")

    def __init__(self, code: str, template: str, /, **fields: object) -> None:
        self.code, self.message = code, Message(template, **fields)

    def __str__(self) -> str:
        return str(self.message)

    def __repr__(self) -> str:
        return f"[{self.code}] {self}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Caution) and self.message == other.message

    def __hash__(self) -> int:
        return hash(self.code)


def with_cautions(text: str, cautions: Iterable[Caution]) -> str:
    """Put each distinct caution on a line of its own under a result's text."""
    lines = (_("Caution: {caution}", caution=caution) for caution in dict.fromkeys(cautions))
    return "\n".join([text, *lines])
