"""What an analysis adds to a report: sections, figures, and sentences for the paper."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from rocwise.document.outline import Detail
from rocwise.i18n import N_

if TYPE_CHECKING:
    from rocwise.document.outline import Block, Slider
    from rocwise.results.chart import Chart, Text
    from rocwise.results.method import Reference
    from rocwise.study.findings import Group, Result
    from rocwise.study.wording import Report


class Heading(NamedTuple):
    """A section, to which several analyses may add. ``key`` is a stable ASCII name, for links."""

    key: str
    title: str
    detail: Detail = Detail.TERMINAL


class Topic(Enum):
    """What a sentence of the paper is about. Sentences stand in this order."""

    DESIGN = auto()
    DATA = auto()
    AREAS = auto()
    MEASURES = auto()
    CUTOFFS = auto()
    TESTS = auto()
    GROUPS = auto()
    MODELS = auto()
    RISKS = auto()


@dataclass(frozen=True)
class FigureKind:
    """A figure that the findings allow, in the section with the key ``section``.

    Those with a ``rank`` are shown unasked, lowest first. The caption goes on to say which rows
    are drawn, unless that is ``every_set``; then what the marks mean; and then the ``notes``.
    """

    section: str
    caption: str
    build: Callable[[], Chart]
    rank: int | None = None
    every_set: bool = False
    explain_marks: bool = True
    notes: Sequence[Text] = ()
    sliders: Sequence[Slider] = ()


@dataclass(frozen=True, kw_only=True)
class SubjectWords:
    """How a report speaks of one kind of subject. All are texts of the catalogue but ``caption``.

    Attributes
    ----------
    heading, spoken
        Heads a column of them; and stands for its name in a sentence.
    caption, meaning
        The caption of the table of areas, and the sentence that explains its first AUC.
    told
        The keys of the measures that a sentence gives; by default all.
    reading
        Says how its columns are read; by default, which direction means positive.
    """

    heading: str = N_("Score")
    spoken: str = ""
    caption: str = ""
    meaning: str = ""
    told: tuple[str, ...] = ()
    reading: Callable[[Result], str] | None = None


@dataclass(frozen=True)
class MeasureWords:
    """How a report speaks of one measure. ``name`` rewrites the name that its estimate has.

    A ``lesser`` one is left out of the terminal. Methods lists every measure, with its ``cites``,
    unless it is ``described`` in a sentence of its own.
    """

    name: Callable[[str], str] = str
    cites: Sequence[Reference] = ()
    lesser: bool = False
    described: bool = False


@dataclass(frozen=True, kw_only=True)
class Chapter:
    """The ``CHAPTER`` in an analysis's ``report.py``. Every part is optional.

    Each function is called for every study, and gives nothing where its analysis did not run.

    Attributes
    ----------
    sections
        The blocks that it adds under each heading.
    figures
        The figures that these findings allow, by kind. A later analysis may replace a kind.
    subjects, measures
        Its words for the subjects and the measures that it makes, by key.
    methods
        Its sentences for the Methods.
    about_score, about_set, about_study
        Its sentences for the Results: of one result, of one set of rows, and of the whole.
    """

    sections: Mapping[Heading, Callable[[Report], Iterable[Block]]] = field(default_factory=dict)
    figures: Callable[[Report], Mapping[str, FigureKind]] = lambda report: {}
    subjects: Callable[[Report], Mapping[str, SubjectWords]] = lambda report: {}
    measures: Callable[[Report], Mapping[str, MeasureWords]] = lambda report: {}
    methods: Mapping[Topic, Callable[[Report], Iterable[str]]] = field(default_factory=dict)
    about_score: Mapping[Topic, Callable[[Report, Result], Iterable[str]]] = field(
        default_factory=dict
    )
    about_set: Callable[[Report, Group], Iterable[str]] = lambda report, group: ()
    about_study: Mapping[Topic, Callable[[Report], Iterable[str]]] = field(default_factory=dict)
