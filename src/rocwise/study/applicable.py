"""Refusing the options that do not apply, so that none is ever ignored."""

from collections import Counter

from rocwise.errors import InputError
from rocwise.i18n import N_, Listing, Message, Option
from rocwise.study.cohort import Cohort
from rocwise.study.options import Options

# Each option on the left needs one of those on the right.
_NEEDS = {
    "soft": ("truth",),
    "time": ("at",),
    "at": ("time",),
    "competing": ("time",),
    "controls": ("competing",),
    "censoring": ("time",),
    "images": ("total_positives",),
    "false_positives": ("total_positives",),
    "train": ("split",),
    "gauc": ("by",),
    "partial_scale": ("partial_auc",),
    "categorical": ("combine",),
    "reference": ("combine",),
    "risks": ("decision", "nri"),
}
# Each option on the left cannot go with any of those on the right.
_EXCLUDES = {
    "time": ("total_positives", "predicted", "soft", "fold", "gauc"),
    "total_positives": ("predicted", "soft", "weight", "cluster", "split", "fold"),
    "soft": ("positive", "negative", "classes", "predicted", "combine"),
    "combine": ("fold",),
    "independent": ("cluster",),
    "group_column": ("group_sheet", "count", "predicted", "soft"),
    "group_sheet": ("sheet", "soft"),
}
# With the value "none", each option on the left leaves nothing for those on the right to do.
_SWITCHED_OFF = {"cutoff": ("cost", "beta"), "compare": ("margin",)}
# The options that apply only to some subjects. All others apply to every study.
_APPLIES = {
    ("curve", "timed"): [
        *("cutoff", "partial_auc", "measure", "hull", "smooth", "band"),
        *("decision", "nri", "prevalence", "cost"),
    ],
    ("curve",): ["combine"],
    ("curve", "timed", "labels"): ["beta"],
    ("curve", "timed", "model"): ["calibration", "pr_area"],
    ("curve", "timed", "model", "marker"): ["ci", "fold", "gauc"],
    ("model", "marker", "labels"): ["classes"],
    ("curve", "timed", "model", "marker", "labels"): ["compare", "margin", "alternative"],
}
_SUBJECTS = {
    "curve": N_("a score for two classes"),
    "timed": N_("a time-dependent ROC"),
    "model": N_("a model with a column per class"),
    "marker": N_("one marker for ordered classes"),
    "labels": N_("predicted classes"),
    "detections": N_("detections"),
}
_OF_SEVERAL = ("combine", "nri")
_OF_PAIRS = ("compare", "margin")


def check_options(options: Options) -> None:
    """Refuse options that are incomplete or at odds, before the table is read."""
    given = options.given()
    _check_columns_named(options)
    for name, needed in _NEEDS.items():
        if name in given and not any(other in given for other in needed):
            raise InputError(
                "{option} needs {needed} as well.",
                option=Option(name),
                needed=_either(needed),
                about=name,
            )
    for name, excluded in _EXCLUDES.items():
        if name in given and (other := next((each for each in excluded if each in given), None)):
            raise _at_odds(Option(other), Option(name))
    for name, users in _SWITCHED_OFF.items():
        values = getattr(options, name)
        if "none" in values and (len(values) > 1 or given.keys() & users):
            other = next((user for user in users if user in given), name)
            raise _at_odds(Option(other, given[other]), Option(name, "none"))
    options.style  # noqa: B018 (making it checks it)


def check_applicable(options: Options, cohort: Cohort) -> None:
    """Refuse options that nothing in this cohort would use."""
    given = options.given()
    by_design = {"binary": "curve", "survival": "timed", "detections": "detections"}
    subjects = Counter(
        by_design[cohort.design] if each.kind in ("score", "category") else each.kind
        for each in cohort.predictors
    )
    for users, names in _APPLIES.items():
        if subjects.keys().isdisjoint(users) and (unused := [n for n in names if n in given]):
            raise InputError(
                "{option} does not apply to {subject}. Leave it out.",
                option=Option(unused[0]),
                subject=Listing(Message(_SUBJECTS[subject]) for subject in subjects),
                about=unused[0],
            )
    if options.classes and cohort.design != "multiclass":
        raise InputError(
            "{option} is for three or more classes. For two, use {positive}.",
            option=Option("classes"),
            positive=Option("positive"),
            about="classes",
        )
    for name in _OF_SEVERAL + (() if options.by or options.compare == ("none",) else _OF_PAIRS):
        if name in given and max(subjects.values()) < 2:
            raise InputError("{option} needs two or more scores.", option=Option(name), about=name)


def _check_columns_named(options: Options) -> None:
    if options.truth is None and len(options.count) < 2:
        raise InputError(
            "Name the column with the true outcome in {truth}; it is never guessed. "
            "For a table with a count per class, name each of those columns in {count}.",
            truth=Option("truth"),
            count=Option("count"),
            about="truth",
        )
    if options.truth is not None and len(options.count) > 1:
        raise InputError(
            "Several {count} columns stand for the classes, so leave out {truth}.",
            count=Option("count"),
            truth=Option("truth"),
            about="count",
        )
    if not options.scores and not options.predicted:
        raise InputError(
            "Name a score in {scores}, or a column of predicted classes in {predicted}.",
            scores=Option("scores"),
            predicted=Option("predicted"),
            about="scores",
        )


def _at_odds(option: Option, other: Option) -> InputError:
    return InputError(
        "{option} cannot be used with {other}. Leave one of them out.",
        option=option,
        other=other,
        about=option.name,
    )


def _either(names: tuple[str, ...]) -> object:
    first, *others = map(Option, names)
    return Message("{first} or {second}", first=first, second=others[0]) if others else first
