"""The name of a statistical method, with the papers that it comes from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rocwise.i18n import Message, _


@dataclass(frozen=True, slots=True)
class Reference:
    """A paper. ``key`` is its first author and year, and ``text`` is in Vancouver style."""

    key: str
    text: str


class Method(Message):
    """A label such as "DeLong", which knows its sources and how a sentence names it.

    >>> holm = Reference("holm1979", "Holm S. Scand J Stat. 1979;6(2):65-70.")
    >>> inner = Method("Holm", cites=[holm])
    >>> [each.key for each in references_of(Message("{method}, one-sided", method=inner))]
    ['holm1979']
    """

    __slots__ = ("cites", "prose")

    def __init__(
        self,
        template: str,
        /,
        *,
        cites: Sequence[Reference] = (),
        prose: str | None = None,
        **fields: object,
    ) -> None:
        super().__init__(template, **fields)
        self.cites, self.prose = tuple(cites), prose


def references_of(label: object) -> Iterator[Reference]:
    """Give the sources of a label, and of the labels inside it."""
    if isinstance(label, Message):
        for part in label.fields.values():
            yield from references_of(part)
    if isinstance(label, Method):
        yield from label.cites


def in_prose(label: Message) -> str:
    """Name a method as it stands inside a sentence. A field called ``test`` is named so too."""
    fields = {
        key: in_prose(part) if key == "test" and isinstance(part, Message) else part
        for key, part in label.fields.items()
    }
    prose = label.prose if isinstance(label, Method) else None
    return _(prose or label.template, **fields)
