"""The sources of the methods, numbered as they are first cited."""

from rocwise.i18n import Message
from rocwise.results.method import Reference, in_prose, references_of


class Bibliography:
    """The sources cited so far."""

    def __init__(self) -> None:
        self._numbers: dict[Reference, int] = {}

    def cite(self, *references: Reference) -> str:
        """Give their numbers in brackets, such as "[1,2]"."""
        numbers = {self._numbers.setdefault(each, len(self._numbers) + 1) for each in references}
        return f"[{','.join(map(str, sorted(numbers)))}]"

    def named(self, label: Message) -> str:
        """Name a method as a sentence has it, and cite the sources that its label carries."""
        name, references = in_prose(label), list(references_of(label))
        return f"{name} {self.cite(*references)}" if references else name

    @property
    def texts(self) -> list[str]:
        return [reference.text for reference in self._numbers]
