"""What an analysis declares, so that a study can run it without knowing what it is."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from rocwise.study.options import Options

if TYPE_CHECKING:
    from rocwise.io.files import Table
    from rocwise.results.caution import Caution
    from rocwise.study.cohort import Cohort
    from rocwise.study.design import Design
    from rocwise.study.findings import Findings, Group, Result
    from rocwise.study.job import Job
    from rocwise.study.kinds import StudyKind
    from rocwise.study.settings import Setting


class Subject(NamedTuple):
    """A kind of thing that gets a result: its name in a message, and what builds the result."""

    name: str
    build: Callable[[Job], Result]


class TypedStudy(NamedTuple):
    """A study of a few numbers that the user typed in, which `study.run.run` takes as its data.

    ``line`` is the command that repeats it, and ``options`` are keywords of `rocwise.analyze`.
    """

    line: str
    columns: Mapping[str, Sequence[Any]]
    options: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Subcommand:
    """A command beside ``analyze``, such as ``rocwise power``.

    ``run`` takes the options that were given, and returns a result that prints and has `to_dict`.
    If the command ``reports``, it returns a `TypedStudy` instead, which is then analysed, shown and
    saved as a table would be. The settings named in ``arguments`` are required, and on the command
    line they are given by position. A command that ``writes`` a file of its own says there what it
    is, and ``run`` then takes ``output`` and ``force``. The setting named in ``table`` is a table's
    path. For the page, a result has a ``paragraph``, ``cautions`` and, if it is written,
    ``to_bytes(format)``.
    """

    name: str
    summary: str
    settings: Mapping[str, Setting]
    run: Callable[..., Any]
    examples: Sequence[str] = ()
    arguments: tuple[str, ...] = ()
    reports: bool = False
    writes: str = ""
    table: str = ""


@dataclass(frozen=True, kw_only=True)
class AnalysisSpec:
    """The ``SPEC`` in an analysis's ``spec.py``. Every part is optional.

    The steps are listed in the order in which they run, and each decides from the options whether
    it has anything to do. ``spec.py`` is imported for every command, so it imports its formulas
    only where it uses them.

    Attributes
    ----------
    options
        Its own options.
    figures
        The kinds of figure that its chapter may offer.
    kinds
        The kinds of study under which the page offers it.
    design
        A design that it adds. The last design in the list of analyses that applies is used.
    extend
        Adds rows or columns to the table that was opened, before any is read.
    prepare
        Adds predictors to the cohort, or fills in options that the rows decide.
    check
        Refuses what cannot be done, before any work.
    subjects
        The kinds of result that it builds, by key.
    measure
        Adds measures and parts to the result of one predictor in one group of rows.
    conclude
        Adds parts to the findings once every result is there. It is given each group's rows.
    cautions
        Notices what is worth a caution in a result. Those of its parts are gathered without this.
    """

    package: str
    options: type[Options] = Options
    figures: tuple[str, ...] = ()
    commands: tuple[Subcommand, ...] = ()
    kinds: tuple[StudyKind, ...] = ()
    design: Design | None = None
    extend: Callable[[Table, Options], Table] | None = None
    prepare: Callable[[Cohort, Options], tuple[Cohort, Options]] | None = None
    check: Callable[[Cohort, Options], None] | None = None
    subjects: Mapping[str, Subject] = field(default_factory=dict)
    measure: Callable[[Job, Result], None] | None = None
    conclude: Callable[[Findings, Cohort, Mapping[Group, Cohort]], None] | None = None
    cautions: Callable[[Result, Findings], Iterable[Caution]] | None = None


def subjects_of(options: Options) -> dict[str, Subject]:
    """Give every kind of subject that the analyses build."""
    return {key: each for spec in options.analyses for key, each in spec.subjects.items()}
