"""What a study found, as plain data. Every kind of study fills the same few classes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from rocwise.i18n import N_, Listing, Message
from rocwise.results.lazy import Lazy
from rocwise.study.notes import Note, gather_notes

if TYPE_CHECKING:
    from rocwise.curve import Curve
    from rocwise.io.files import Origin
    from rocwise.measures.cutoffs.reported import ReportedCutoff
    from rocwise.results.caution import Caution
    from rocwise.results.estimate import Estimate
    from rocwise.study.cohort import Cohort
    from rocwise.study.design import Design
    from rocwise.study.options import Options

Name = Any  # a text, a Message or a Group: anything that str() puts into words
T = TypeVar("T")

_PARTS: dict[str, Part[Any]] = {}
_UNITS = {
    "days": (N_("{at:g} day"), N_("{at:g} days")),
    "weeks": (N_("{at:g} week"), N_("{at:g} weeks")),
    "months": (N_("{at:g} month"), N_("{at:g} months")),
    "years": (N_("{at:g} year"), N_("{at:g} years")),
}


@dataclass(frozen=True, slots=True)
class Group:
    """The rows of a result: one set of ``split``, one subgroup of ``by``, at one horizon.

    With none of them it is everybody, and false.

    Attributes
    ----------
    split, by, at
        The set, the subgroup and the horizon, or ``None``.
    training
        Whether the set is the training set.
    time_unit
        Words the horizon. "days", "weeks", "months" and "years" are translated, and any other word
        stands as it is.
    """

    split: Any = None
    by: Any = None
    at: float | None = None
    training: bool = False
    time_unit: str | None = field(default=None, compare=False)

    @property
    def horizon(self) -> Message:
        """The horizon in words, such as "5 years", or "time 5" if it has no unit."""
        if self.time_unit is None:
            return Message("time {at:g}", at=self.at)
        one, several = _UNITS.get(self.time_unit, (N_("{at:g} {unit}"),) * 2)
        return Message(one if self.at == 1 else several, at=self.at, unit=self.time_unit)

    @property
    def held_out(self) -> bool:
        """Whether these rows belong to a set other than the training set."""
        return self.split is not None and not self.training

    @property
    def is_main(self) -> bool:
        """Whether a score is judged on these rows: they are neither a subgroup nor for training."""
        return self.by is None and not self.training

    def to_dict(self) -> dict[str, Any]:
        """Give the keys that name these rows in the JSON.

        Returns
        -------
        dict
        """
        return {"split": self.split, "group": self.by, "at": self.at}

    def __bool__(self) -> bool:
        return (self.split, self.by, self.at) != (None, None, None)

    def __str__(self) -> str:
        horizon = None if self.at is None else self.horizon
        parts = [part for part in (self.split, self.by, horizon) if part is not None]
        return str(Listing(parts) if parts else Message("All"))


EVERYBODY = Group()


@dataclass(frozen=True, slots=True, kw_only=True)
class LeftOut:
    """The rows that lack a value in one column.

    ``by_class`` counts them by outcome (``None`` where that is missing). ``rows`` has the
    spreadsheet numbers of the first of them. ``by_set`` counts those that have an outcome in each
    set of a split.
    """

    column: str
    n: int
    by_class: Mapping[Any, int]
    rows: tuple[int, ...]
    by_set: Mapping[Any, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class RowCounts:
    """Who was analysed: ``read = filtered + dropped + used``, in rows of the table.

    ``filtered`` rows failed ``where``, and ``dropped`` rows lack a value. ``classes`` counts the
    subjects used, by outcome. A further ``unmatched`` subjects were listed, but had no row to read.
    """

    read: int
    used: int
    classes: Mapping[Any, float]
    filtered: int = 0
    dropped: int = 0
    dropped_rows: tuple[int, ...] = ()
    dropped_by_class: Mapping[Any, int] = field(default_factory=dict)
    left_out: tuple[LeftOut, ...] = ()
    unmatched: int = 0


@dataclass(frozen=True)
class Part(Generic[T]):
    """The key under which an analysis keeps what it found, in a result or in the findings.

    A part stands in the JSON under its ``key``, as ``record`` gives it or else by its `to_dict`,
    unless it is ``private``. Its ``cautions``, or those of its items, reach the report. A part
    that ``is_model`` is given by `fitted_models`.
    """

    key: str
    record: Callable[[T], object] | None = None
    private: bool = False
    is_model: bool = False

    def __post_init__(self) -> None:
        _PARTS[self.key] = self


@dataclass(kw_only=True)
class HasParts:
    """Holds what the analyses found. In Python, a part can be read as an attribute too."""

    parts: dict[Part[Any], Any] = field(default_factory=dict, repr=False)

    def add(self, part: Part[T], value: T | Lazy[T] | None) -> None:
        """Keep a value, unless it is ``None``. A `Lazy` one is worked out when first read."""
        if value is not None:
            self.parts[part] = value

    def get(self, part: Part[T]) -> T | None:
        """Read a part.

        Returns
        -------
        object
            Its value, or ``None`` if it was not added.
        """
        value = self.parts.get(part)
        return value() if isinstance(value, Lazy) else value

    if not TYPE_CHECKING:  # a misspelt attribute should stay an error for the type checker

        def __getattr__(self, key: str) -> Any:
            if key not in _PARTS:
                raise AttributeError(f"{type(self).__name__} has no attribute {key!r}")
            return self.get(_PARTS[key])


@dataclass(kw_only=True)
class Result(HasParts):
    """One score, model or classifier on one group of rows.

    Attributes
    ----------
    name, group
        What was judged, and on which rows.
    subject
        The Curve, Multiclass, Confusion or the like that the numbers came from. If they are
        undefined it is ``None``, and ``reason`` says why.
    curve
        The subject, if it is a Curve.
    measures
        Every single number by a stable key, the leading one first.
    cutoffs : tuple of ReportedCutoff
        Each holds a ``cutoff``, and says where it came from.
    classes
        A result for each class against the rest, or for each pair of classes.
    fitted
        Whether this is a model that the study fitted.
    """

    name: Name
    kind: str = "score"
    group: Group = EVERYBODY
    columns: tuple[str, ...] = ()
    lower: bool = False
    fitted: bool = False
    subject: Any = None
    curve: Curve | None = None
    reason: Message | None = None
    n: int = 0
    counts: Mapping[Any, float] = field(default_factory=dict)
    measures: dict[str, Estimate] = field(default_factory=dict)
    baselines: dict[str, float] = field(default_factory=dict)
    cutoffs: tuple[ReportedCutoff, ...] = ()
    classes: tuple[Result, ...] = ()
    cautions: tuple[Caution, ...] = ()

    @property
    def auc(self) -> Estimate | None:
        """The AUC; of a multiclass model, its macro average."""
        return self.measures.get("auc")

    @property
    def is_apparent(self) -> bool:
        """Whether this is a model on the rows that fitted it, which flatter it."""
        return self.fitted and not self.group.held_out

    def add_measure(self, key: str, found: Estimate | None, baseline: float | None = None) -> None:
        """Keep an estimate, unless it is ``None``, and its value for a score with no skill."""
        if found is not None:
            self.measures[key] = found
            self.baselines |= {} if baseline is None else {key: baseline}


def with_part(results: Iterable[Result], part: Part[T]) -> list[tuple[Result, T]]:
    """Give the results that have a part, each with it."""
    return [(result, found) for result in results if (found := result.get(part)) is not None]


def fitted_models(results: Iterable[Result]) -> list[tuple[Result, Any]]:
    """Give each model that the study fitted, of any kind, with the result that keeps it."""
    return [(r, found) for r in results for part, found in r.parts.items() if part.is_model]


@dataclass(kw_only=True)
class Findings(HasParts):
    """Everything that a study found.

    Attributes
    ----------
    origin, rows
        The input, and who in it was analysed.
    cohort, large_data
        The columns as they were read; and their path or query, if the rows are not in memory.
    columns
        The real name of the column behind each option.
    results
        A result for each predictor and group of rows.
    general
        The cautions that belong to no one result.
    """

    design: Design
    options: Options
    origin: Origin
    rows: RowCounts
    cohort: Cohort
    large_data: Any = None
    columns: Mapping[str, str]
    positive: Any = None
    negative: Any = None
    classes: tuple[Any, ...] = ()
    results: tuple[Result, ...] = ()
    general: list[Caution] = field(default_factory=list)

    @cached_property
    def groups(self) -> dict[Group, tuple[Result, ...]]:
        """The results of each group, the leading group first."""
        return {group: tuple(each) for group, each in groupby(self.results, lambda r: r.group)}

    @property
    def sets(self) -> dict[Group, tuple[Result, ...]]:
        """The results of each group that is not a subgroup."""
        return {group: results for group, results in self.groups.items() if group.by is None}

    @property
    def leading(self) -> tuple[Result, ...]:
        """The results to headline: everybody, or else the test set or the first horizon."""
        return next(iter(self.groups.values()), ())

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """Every caution, once. Gathering them works out the intervals, so it waits until asked."""
        return gather_notes(self)
