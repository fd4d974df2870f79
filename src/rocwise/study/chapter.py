"""What an analysis adds to a report: sections, figures, and sentences for the paper.

**The paper and the supplement.** Word and HTML open with the paper: Methods, Results, the tables
and figures marked ``paper=True``, the cautions and the references. Mark only what a journal prints,
as a rule one table and one figure. Every other block goes under its `Heading` in the supplement.
The terminal shows the blocks marked ``paper=True`` or ``asked=True`` (the answer to an option,
which a paper would not print), and the others only with ``options.full``. No format shows a block
or a column whose ``detail`` is beyond it.

**Sentences.** A chapter gives sentences by `Topic`, which decides their paragraph, and yields each
sentence by itself. ``report.see(name)`` gives "Table 2" for a table's name or a figure's kind, and
``report.citing(sentence, name)`` ends a sentence with that. A study need not have scores:
``methods``, ``about_study`` and ``sections`` are called all the same.

**Scope.** A number of one set, subgroup or horizon belongs in ``about_score`` or ``about_set``.
Their sentences get the scope put in front ("In the test set, at 5 years, the AUC was ..."), so
they must not name it, and each names its own score in place of "it". In ``about_study``, pass such
a sentence through ``report.scoped(group, sentence)``. A horizon is worded by `Group.horizon`, from
the ``time_unit`` that the design gives its groups. Name columns with ``report.renamed``.

**Cautions** reach the paper unless a chapter lists their code in ``minor_cautions``, which is for
those that change no conclusion. In a document, the advice that names an option is left out, so
give that advice a sentence of its own.

**Standard methods.** With ``options.standard`` (``--methods standard``), an analysis uses the
textbook method that SPSS, MedCalc or R prints wherever its default is another. Either way, Methods
names what ran, with our changes to a published method: ``report.named(label)`` cites it too.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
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


class Topic(Enum):
    """What a sentence of the paper is about. The Results have this order.

    The topics from ``AREAS`` to ``TESTS`` share a paragraph for each set of rows. ``BASELINE``
    follows the count of subjects, and ``VALIDATION`` the model. Each other has its own paragraph.
    """

    DESIGN = auto()
    DATA = auto()
    BASELINE = auto()
    FOLLOW_UP = auto()
    REGRESSION = auto()
    AREAS = auto()
    MEASURES = auto()
    CUTOFFS = auto()
    TESTS = auto()
    GROUPS = auto()
    MODELS = auto()
    VALIDATION = auto()
    RISKS = auto()
    AGREEMENT = auto()
    READERS = auto()
    POOLING = auto()
    OTHER = auto()


class Heading(NamedTuple):
    """A section, to which several analyses may add.

    ``key`` is a stable ASCII name, for links. ``topic`` orders its tables in the paper.
    """

    key: str
    title: str
    detail: Detail = Detail.TERMINAL
    topic: Topic = Topic.OTHER


class Item(Enum):
    """What STARD 2015 or TRIPOD+AI asks for, and an analysis may answer."""

    SAMPLE_SIZE = auto()  # how the size of the study was decided
    MISSING = auto()  # how missing values were handled
    FLOW = auto()  # who was analysed and who was left out
    BASELINE = auto()  # the characteristics of the participants
    THRESHOLDS = auto()  # how cut-offs were set
    INDETERMINATE = auto()  # how results between positive and negative were handled
    ANALYSIS = auto()  # how accuracy was estimated and compared
    VARIABILITY = auto()  # accuracy by subgroup, reader or centre
    CROSS_TABLE = auto()  # the test against the reference standard
    ACCURACY = auto()  # estimates of performance, with intervals
    PARTITION = auto()  # which rows developed a model and which evaluated it
    PREDICTORS = auto()  # how predictors were coded and transformed
    MODEL_BUILDING = auto()  # the kind of model, and how its predictors were selected
    INTERNAL_VALIDATION = auto()  # cross-validation or the bootstrap
    MODEL = auto()  # the whole model, so that others can apply it
    CALIBRATION = auto()  # predicted risks were judged, so that TRIPOD+AI applies
    UPDATING = auto()  # recalibration


@dataclass(frozen=True)
class FigureKind:
    """A figure that the findings allow, in the section with the key ``section``.

    Those with a ``rank`` are shown unasked, lowest first: in the paper if they are marked
    ``paper``, and else in the supplement. The caption goes on to say which rows are drawn, unless
    that is ``every_set``; then what the marks mean; and then the ``notes``.
    """

    section: str
    caption: str
    build: Callable[[], Chart]
    rank: int | None = None
    every_set: bool = False
    explain_marks: bool = True
    notes: Sequence[Text] = ()
    sliders: Sequence[Slider] = ()
    paper: bool = False


@dataclass(frozen=True, kw_only=True)
class SubjectWords:
    """How a report speaks of one kind of subject. All are texts of the catalogue but ``caption``.

    Attributes
    ----------
    heading, spoken
        Heads a column of them; and stands for its name in a sentence, or holds it as ``{name}``.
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
    unless it is ``described`` in a sentence of its own. The Results give it with the others, unless
    its analysis tells it ``apart``.
    """

    name: Callable[[str], str] = str
    cites: Sequence[Reference] = ()
    lesser: bool = False
    described: bool = False
    apart: bool = False


@dataclass(frozen=True, kw_only=True)
class Chapter:
    """The ``CHAPTER`` in an analysis's ``report.py``. Every part is optional.

    Each function is called for every study, and gives nothing where its analysis did not run.

    Attributes
    ----------
    title
        A title for the report that fits better than its design's, or an empty text.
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
    understood
        Lines to add to what was understood of the input, by their label.
    minor_cautions
        The codes of its cautions that change no conclusion, and so go to the supplement.
    checklist
        Where it answers each item: ``report.see(name)``, ``_("Methods")`` or ``_("Results")``.
        An empty text answers nothing.
    """

    title: Callable[[Report], str] = lambda report: ""
    sections: Mapping[Heading, Callable[[Report], Iterable[Block]]] = field(default_factory=dict)
    figures: Callable[[Report], Mapping[str, FigureKind]] = lambda report: {}
    subjects: Callable[[Report], Mapping[str, SubjectWords]] = lambda report: {}
    measures: Callable[[Report], Mapping[str, MeasureWords]] = lambda report: {}
    methods: Mapping[Topic, Callable[[Report], Iterable[str]]] = field(default_factory=dict)
    about_score: Mapping[Topic, Callable[[Report, Result], Iterable[str]]] = field(
        default_factory=dict
    )
    about_set: Mapping[Topic, Callable[[Report, Group], Iterable[str]]] = field(
        default_factory=dict
    )
    about_study: Mapping[Topic, Callable[[Report], Iterable[str]]] = field(default_factory=dict)
    understood: Callable[[Report], Mapping[str, Sequence[str]]] = lambda report: {}
    minor_cautions: Collection[str] = ()
    checklist: Callable[[Report], Mapping[Item, str]] = lambda report: {}
