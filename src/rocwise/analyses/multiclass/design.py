"""Reading an outcome of three or more classes, and the models and markers for it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rocwise.errors import InputError
from rocwise.i18n import N_, Listing, Option
from rocwise.study.cohort import Cohort, Predictor
from rocwise.study.design import Design, Reading
from rocwise.study.options import Options
from rocwise.validation.class_names import given_classes, namings, places_among, shared_words
from rocwise.validation.column import Labels
from rocwise.validation.outcome import list_counts

if TYPE_CHECKING:
    from rocwise.io.files import Table

_MOST_NAMED = 6  # columns in the name of a model, which titles its figures


class MulticlassDesign(Design):
    key = "multiclass"
    title = N_("Multiclass ROC analysis")
    sample = N_("We analysed {n} subjects ({classes}).")
    clustered_sample = N_("We analysed {n} observations ({classes}).")

    def applies(self, reading: Reading) -> bool:
        options = reading.options
        if options.soft or options.positive or options.negative:
            return False
        return len(reading.truth.values) > 2 and len(reading.truth.counts()) > 2

    def read(self, reading: Reading) -> Cohort:
        classes = _class_order(reading.truth, reading.options)
        return replace(reading.cohort(self), classes=classes)

    def read_scores(self, reading: Reading, taken: Collection[str]) -> tuple[Predictor, ...]:
        return _read_models(reading.table, reading.options, taken, reading.truth)


def _class_order(truth: Labels, options: Options) -> tuple[Any, ...]:
    """List the classes as the table spells them, in the order of ``classes`` if it is given."""
    found = tuple(truth.counts())
    if not options.classes:
        return found
    places = places_among(given_classes(options.classes), found)
    if sorted(places) != list(range(len(found))):
        raise InputError(
            "{option} must list exactly the values of the outcome {name}: {found}.",
            option=Option("classes"),
            name=truth.name,
            found=list_counts(truth.counts()),
            about="classes",
        )
    return tuple(found[place] for place in places)


def _read_models(
    table: Table, options: Options, taken: Collection[str], truth: Labels
) -> tuple[Predictor, ...]:
    """Read the scores of three or more classes: a pattern is a model, and a column a marker."""
    from rocwise.study.predictors import (
        check_levels_used,
        lower_columns,
        matching_columns,
        read_score,
    )

    matched = [matching_columns(table, [pattern], taken, "scores") for pattern in options.scores]
    lower = lower_columns(table, options, [name for names in matched for name in names])
    models = []
    for names in _column_sets(matched, truth, ordered=bool(options.classes)):
        name = "".join(shared_words(names)).strip("_.-() ") if len(names) > 1 else names[0]
        if 0 < len(lower.intersection(names)) < len(names):
            raise InputError(
                "{option} must cover all the columns of a model, or none: {columns}.",
                option=Option("lower"),
                columns=Listing(names, quoted=True),
                about="lower",
            )
        columns = tuple(read_score(table, each, options) for each in names)
        kind = "model" if len(names) > 1 else "marker"
        models.append(Predictor(name or _joined(names), kind, columns, names[0] in lower))
    check_levels_used([column for model in models for column in model.columns], options)
    return tuple(models)


def _joined(names: list[str]) -> str:
    """Name a model whose columns share no word.

    >>> _joined(["cat", "dog", "fox"]), _joined(list("abcdefghij"))
    ('cat/dog/fox', 'a/b/…/j')
    """
    return "/".join(names if len(names) <= _MOST_NAMED else [*names[:2], "…", names[-1]])


def _column_sets(matched: list[list[str]], truth: Labels, *, ordered: bool) -> list[list[str]]:
    """Sort the columns that each pattern matched into those of each model, and single markers."""
    classes = list(truth.counts())

    def models_among(names: list[str]) -> list[list[str]]:
        return [list(naming.values()) for naming in namings(names, classes)]

    sets = [
        model for names in matched if len(names) > 1 for model in models_among(names) or [names]
    ]
    singles = [names[0] for names in matched if len(names) == 1]
    sets += models_among(singles)
    markers = [[name] for name in singles if not any(name in model for model in sets)]
    if markers and not ordered:
        raise _more_than_two(truth)
    return [list(names) for names in dict.fromkeys(map(tuple, sets + markers))]


def _more_than_two(truth: Labels) -> InputError:
    return InputError(
        "The outcome {name} has more than two values: {found}. Correct any stray rows. Otherwise "
        "name the two sides with {positive} and {negative}, order the classes for one marker "
        "with {classes}, or give a column per class, as in {pattern}.",
        name=truth.name,
        found=list_counts(truth.counts()),
        positive=Option("positive"),
        negative=Option("negative"),
        classes=Option("classes"),
        pattern=Option("scores", "model_*"),
        about="truth",
    )
