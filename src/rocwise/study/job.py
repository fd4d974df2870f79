"""The work on one predictor in one group of rows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from rocwise.errors import RocwiseError, UndefinedError, UnsupportedError
from rocwise.results.caution import Caution
from rocwise.study.cohort import Cohort, Predictor
from rocwise.study.findings import Group, HasParts, Result
from rocwise.study.options import Options

if TYPE_CHECKING:
    from rocwise.curve import Curve

T = TypeVar("T")
NOT_COMPUTED = "undefined"  # the code of the caution that `attempt` adds


@dataclass(eq=False)
class Job(HasParts):
    """One predictor in one group of rows. Its parts pass from step to step, and are not kept.

    ``earlier`` has the same predictor's results so far, that of all the training rows first.
    """

    predictor: Predictor
    cohort: Cohort
    group: Group
    options: Options
    earlier: Sequence[Result] = ()
    cautions: list[Caution] = field(default_factory=list)

    @property
    def learnt(self) -> Result | None:
        """The result on the training rows of this subgroup and horizon, if these are other rows."""
        if not self.group.held_out:
            return None
        here = self.group.by, self.group.at
        trained = (result for result in self.earlier if result.group.training)
        return next((r for r in trained if (r.group.by, r.group.at) == here), None)

    def result(self, subject: Any, **found: Any) -> Result:
        """Begin the result, to which the analyses then add."""
        predictor = self.predictor
        common: dict[str, Any] = {
            "name": predictor.name,
            "kind": predictor.kind,
            "group": self.group,
            "columns": tuple(column.name for column in predictor.columns),
            "lower": predictor.lower,
            "fitted": predictor.fitted,
        }
        if subject is None:
            counts = self.cohort.subjects()
            common |= {"counts": counts, "n": sum(counts.values())}
        else:
            common["n"] = subject.n
        return Result(subject=subject, **common | found)

    def curve_result(self, curve: "Curve", **found: Any) -> Result:
        """Begin the result of a Curve, which every measure then reads."""
        counts = {curve.positive: curve.n_positive, curve.negative: curve.n_negative}
        return self.result(curve, curve=curve, counts=counts, **found)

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
        with blaming(option, options):
            return work()
    except (UndefinedError, UnsupportedError) as error:
        if isinstance(error, UnsupportedError) and option in options.given():
            raise
        cautions.append(Caution(NOT_COMPUTED, "Not computed: {reason}", reason=error.message))
        return None


@contextmanager
def blaming(option: str | None, options: Options) -> Iterator[None]:
    """Put errors about a keyword that a study does not have down to the option behind it."""
    try:
        yield
    except RocwiseError as error:
        if error.about not in options.settings():
            error.about = option
        raise
