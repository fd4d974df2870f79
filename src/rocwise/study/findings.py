"""What a study found, as plain data. Every kind of study fills the same few classes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal

from rocwise.curve import Curve
from rocwise.i18n import Listing, Message
from rocwise.measures.distributions.result import Distribution, distributions

if TYPE_CHECKING:
    from rocwise.io.files import Origin
    from rocwise.results.caution import Caution
    from rocwise.results.comparison import Comparison, Test
    from rocwise.results.estimate import Estimate
    from rocwise.study.options import Options

Name = Any  # a text, a Message or a Group: anything that str() puts into words
Design = Literal["binary", "multiclass", "detections", "survival"]
Kind = Literal["score", "category", "combination", "labels", "model", "marker"]


@dataclass(frozen=True, slots=True)
class Group:
    """The rows of a result: one set of ``split``, one subgroup of ``by``, at one horizon.

    With none of them it is everybody, and false.
    """

    split: Any = None
    by: Any = None
    at: float | None = None
    training: bool = False

    @property
    def held_out(self) -> bool:
        """Whether these rows belong to a set other than the training set."""
        return self.split is not None and not self.training

    @property
    def is_main(self) -> bool:
        """Whether a score is judged on these rows: they are neither a subgroup nor for training."""
        return self.by is None and not self.training

    def __bool__(self) -> bool:
        return (self.split, self.by, self.at) != (None, None, None)

    def __str__(self) -> str:
        horizon = None if self.at is None else Message("time {at:g}", at=self.at)
        parts = [part for part in (self.split, self.by, horizon) if part is not None]
        return str(Listing(parts) if parts else Message("All"))


EVERYBODY = Group()


@dataclass(frozen=True, slots=True, kw_only=True)
class LeftOut:
    """The rows that lack a value in one column.

    ``by_class`` counts them by outcome (``None`` where that is missing). ``rows`` has the
    spreadsheet numbers of the first of them.
    """

    column: str
    n: int
    by_class: Mapping[Any, int]
    rows: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class RowCounts:
    """Who was analysed: ``read = filtered + dropped + used``, in rows of the table.

    ``filtered`` rows failed ``where``, and ``dropped`` rows lack a value. ``classes`` counts the
    subjects used, by outcome.
    """

    read: int
    used: int
    classes: Mapping[Any, float]
    filtered: int = 0
    dropped: int = 0
    dropped_rows: tuple[int, ...] = ()
    dropped_by_class: Mapping[Any, int] = field(default_factory=dict)
    left_out: tuple[LeftOut, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Operating:
    """A `Cutoff` and where it came from: these rows, the user, or other rows (``learnt_on``).

    A ``two-valued`` score has only one.
    ``criterion`` is what first chose it. ``restated`` has its rates at the given prevalence.
    """

    cutoff: Any
    origin: Literal["chosen", "given", "learnt", "two-valued"]
    criterion: Message
    learnt_on: Group | None = None
    restated: Any = None


@dataclass(frozen=True, kw_only=True)
class Result:
    """One score, model or classifier on one group of rows. What does not apply is empty.

    ``subject`` is the Curve, Multiclass, Confusion or the like that the numbers came from. If
    they are undefined it is ``None`` and ``reason`` says why. ``measures`` holds every single
    number by a stable key, the leading one first. ``classes`` has a result for each class
    against the rest, or for each pair of classes.
    """

    name: Name
    kind: Kind = "score"
    group: Group = EVERYBODY
    columns: tuple[str, ...] = ()
    lower: bool = False
    subject: Any = None
    reason: Message | None = None
    n: int = 0
    counts: Mapping[Any, float] = field(default_factory=dict)
    measures: Mapping[str, Estimate] = field(default_factory=dict)
    baselines: Mapping[str, float] = field(default_factory=dict)
    test_options: Mapping[str, Any] = field(default_factory=dict)  # those of `Curve.auc_test`
    cutoffs: tuple[Operating, ...] = ()
    grey_zone: Any = None
    classes: tuple[Result, ...] = ()
    confusion: Any = None
    over_time: Any = None
    follow_up: Any = None
    hull: Any = None
    smooth: Any = None
    band: Any = None
    folds: Any = None
    by_group: Any = None
    combination: Any = None
    calibration: Any = None
    net_benefit: Any = None
    cautions: tuple[Caution, ...] = ()

    @property
    def auc(self) -> Estimate | None:
        """The AUC; of a multiclass model, its macro average."""
        return self.measures.get("auc")

    @cached_property
    def auc_delong(self) -> Estimate | None:
        """The AUC with the symmetric interval that pROC prints, unless these rows fitted it."""
        is_fitted = self.kind == "combination" and not self.group.held_out
        if is_fitted or not isinstance(self.subject, Curve):
            return None
        return self.subject.auc(ci="delong", level=self.measures["auc"].level)

    @cached_property
    def chance(self) -> Test | None:
        """The test of the AUC against 0.5, by the method of its interval."""
        if self.auc_delong is None:
            return None
        return self.subject.auc_test(**self.test_options)

    @cached_property
    def distributions(self) -> tuple[Distribution, ...]:
        """The scores of the positives and of the negatives, where the subject is a plain Curve."""
        if not isinstance(self.subject, Curve) or self.group.at is not None:
            return ()
        return distributions(self.subject)


@dataclass(frozen=True, slots=True, kw_only=True)
class Contrast:
    """A test of two scores on one group, or of one score in two groups."""

    first: Result
    second: Result
    metric: str
    comparison: Comparison
    p_holm: float | None = None
    dominance: Any = None

    @property
    def between(self) -> Literal["scores", "groups"]:
        return "scores" if self.first.group == self.second.group else "groups"


@dataclass(frozen=True, slots=True, kw_only=True)
class Overall:
    """One test that three or more scores, or groups, are all alike."""

    results: tuple[Result, ...]
    metric: str
    test: Any

    @property
    def between(self) -> Literal["scores", "groups"]:
        return "scores" if self.results[0].group == self.results[1].group else "groups"


@dataclass(frozen=True, slots=True)
class Note:
    """A caution, and the scores that it is about; with none, it is about the study."""

    caution: Caution
    about: tuple[Name, ...] = ()

    def __str__(self) -> str:
        named = self.caution.message.fields.values()
        if all(name in named for name in self.about):
            return str(self.caution)
        return str(Message("{about}: {caution}", about=Listing(self.about), caution=self.caution))


@dataclass(frozen=True, kw_only=True)
class Findings:
    """Everything that a study found.

    ``columns`` gives the real name behind each option. ``general`` holds the cautions that belong
    to no one result.
    """

    design: Design
    options: Options
    origin: Origin
    rows: RowCounts
    columns: Mapping[str, str]
    positive: Any = None
    negative: Any = None
    classes: tuple[Any, ...] = ()
    results: tuple[Result, ...] = ()
    comparisons: tuple[Contrast, ...] = ()
    overall: tuple[Overall, ...] = ()
    reclassifications: tuple[tuple[Result, Result, Any], ...] = ()
    hulls: Mapping[Group, Any] = field(default_factory=dict)
    general: tuple[Caution, ...] = ()

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """Every caution, once. Gathering them works out the intervals, so it waits until asked."""
        from rocwise.study.notes import gather_notes

        return gather_notes(self)

    @cached_property
    def groups(self) -> dict[Group, tuple[Result, ...]]:
        """The results of each group, the leading group first."""
        return {group: tuple(each) for group, each in groupby(self.results, lambda r: r.group)}

    @property
    def leading(self) -> tuple[Result, ...]:
        """The results to headline: everybody, or else the test set or the first horizon."""
        return next(iter(self.groups.values()))
