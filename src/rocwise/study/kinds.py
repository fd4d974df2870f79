"""A kind of study as the page offers it: in a clinician's words, with the options that it takes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rocwise.i18n import N_


class Outcome(NamedTuple):
    """How the page asks for the outcome.

    ``question`` asks which of two values is positive. More values are each put on one of the
    ``sides``, given by option and label, or cut at a threshold if it ``can_cut``. With no sides
    they stay apart as classes, as they do at first if it ``can_stay_apart``. ``unmarked`` is the
    error while a value has no side.
    """

    prompt: str = N_("Choose the column with the true outcome…")
    question: str = N_("Which value is positive (has the condition)?")
    sides: Mapping[str, str] = {"positive": N_("Positive"), "negative": N_("Negative")}
    unmarked: str = N_(
        "Mark which values of {name} are positive (have the condition) and which are not."
    )
    can_cut: bool = True
    can_stay_apart: bool = False


TWO_CLASSES = Outcome()
CLASSES = Outcome(sides={}, can_cut=False)


@dataclass(frozen=True, kw_only=True)
class StudyKind:
    """An answer to "What kind of study is this?".

    Its fields are the options that have a `Form`. Those in ``design`` and ``analysis`` are in
    plain sight. Any other stands under "Further options" if it can go with this kind, as its
    ``applies``, ``needs`` and ``excludes`` tell, and does not define another kind.

    Attributes
    ----------
    place
        Its place in the list.
    title, summary, table
        Texts of the catalogue: its name, what it gives, and what its table must hold.
    defined_by
        The options of which at least one must be given.
    design, analysis
        The options that are asked for before the markers, and after them.
    also, omits
        Further options that it borrows from another kind, and those that it does without.
    only
        If given, the further options that it takes.
    implies
        Options that it always sets.
    preset
        The values that some fields start with.
    subjects
        The keys of the `Subject` kinds that it gives.
    outcome, markers
        How the outcome is asked for, and the heading of the scores; neither, if it has none.
    ranks_all
        Whether every column of numbers is a marker. None is ticked, and the table may be wide.
    outcome_file
        The option for a second table, which holds the outcome if it is given.
    command
        The name of the analysis's `Subcommand` that it runs, whose settings are then its options.
    has_demo
        Whether the demo table suits it.
    """

    key: str
    place: int
    title: str
    summary: str
    table: str = ""
    defined_by: tuple[str, ...] = ()
    design: tuple[str, ...] = ()
    analysis: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    omits: tuple[str, ...] = ()
    only: Collection[str] = ()
    implies: Mapping[str, bool] = field(default_factory=dict)
    preset: Mapping[str, str] = field(default_factory=dict)
    subjects: tuple[str, ...] = ()
    outcome: Outcome | None = None
    markers: str = ""
    ranks_all: bool = False
    outcome_file: str = ""
    command: str = ""
    has_demo: bool = False
