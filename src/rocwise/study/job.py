"""The work on one predictor in one group of rows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rocwise.errors import RocwiseError, UndefinedError, UnsupportedError
from rocwise.results.caution import Caution
from rocwise.study.cohort import Cohort, Predictor
from rocwise.study.findings import Group, Result
from rocwise.study.options import Options

T = TypeVar("T")


@dataclass(frozen=True, slots=True, eq=False)
class Job:
    """``learnt`` is the same predictor's result on the training rows, if these are other rows."""

    predictor: Predictor
    cohort: Cohort
    group: Group
    options: Options
    learnt: Result | None = None
    cautions: list[Caution] = field(default_factory=list)

    def result(self, subject: Any, **found: Any) -> Result:
        """Make the result. It carries the cautions raised so far."""
        predictor = self.predictor
        common: dict[str, Any] = {
            "name": predictor.name,
            "kind": predictor.kind,
            "group": self.group,
            "columns": tuple(column.name for column in predictor.columns),
            "lower": predictor.lower,
            "test_options": {
                name: getattr(self.options, name)
                for name in ("alternative", "ci", "replicates", "seed")
            },
            "cautions": tuple(self.cautions),
        }
        if subject is None:
            counts = self.cohort.subjects()
            common |= {"counts": counts, "n": sum(counts.values())}
        else:
            common["n"] = subject.n
        return Result(subject=subject, **common | found)

    def attempt(
        self, option: str | None, work: Callable[..., T], *args: Any, **how: Any
    ) -> T | None:
        """Do the part of the work that belongs to an option; see `attempt`."""
        return attempt(self.options, self.cautions, option, lambda: work(*args, **how))


def attempt(
    options: Options, cautions: list[Caution], option: str | None, work: Callable[[], T]
) -> T | None:
    """Do one part of a study, or add a caution that says why it has no answer.

    A method that cannot honour the input stops the study only if the user asked for it.
    """
    try:
        with blaming(option):
            return work()
    except (UndefinedError, UnsupportedError) as error:
        if isinstance(error, UnsupportedError) and option in options.given():
            raise
        cautions.append(Caution("undefined", "Not computed: {reason}", reason=error.message))
        return None


@contextmanager
def blaming(option: str | None) -> Iterator[None]:
    """Put errors about a keyword that a study does not have down to the option behind it."""
    try:
        yield
    except RocwiseError as error:
        if error.about not in Options.__dataclass_fields__:
            error.about = option
        raise
