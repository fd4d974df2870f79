"""Finding and reading the scores, models and predicted classes that the options name."""

from collections.abc import Collection, Iterable
from typing import Any

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option, _
from rocwise.io.files import Table
from rocwise.io.files.describe import is_id_name
from rocwise.io.files.ratings import known_order, lacks_negative_grade
from rocwise.study.cohort import Cohort, Predictor
from rocwise.study.findings import Kind
from rocwise.study.options import Options
from rocwise.study.settings import sides
from rocwise.validation.class_names import namings, shared_words
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.names import named_columns
from rocwise.validation.outcome import list_counts, listed
from rocwise.validation.spelling import label_key, listed_in


def read_scores(table: Table, options: Options, taken: Collection[str]) -> tuple[Predictor, ...]:
    """Read each column as a score of its own. Patterns pass over IDs and ``taken`` columns.

    In a combination, a column may be a category instead, which has no curve.
    """
    names = _matching(table, options.scores, taken, "scores")
    categories = _read_categories(table, options, names, taken) if options.combine else {}
    order = dict.fromkeys([*names, *categories])
    names = [name for name in names if name not in categories]
    lower = _lower(table, options, names)
    columns = [_numbers(table, name, options) for name in names]
    _check_levels_used(columns, options)
    found = {
        each.name: Predictor(each.name, "score", (each,), each.name in lower) for each in columns
    }
    return tuple((found | categories)[name] for name in order)


def declared_categories(options: Options) -> list[str]:
    """List the columns that the options call categories."""
    return [*options.categorical, *(sides(each)[0] for each in options.reference)]


def _read_categories(
    table: Table, options: Options, scores: Collection[str], taken: Collection[str]
) -> dict[str, Predictor]:
    """Read the categories that are declared, and the scores that ``levels`` does not rank."""
    from rocwise.study.categories import is_category_in

    references = {table.find(name, "reference"): v for name, v in map(sides, options.reference)}
    declared = _matching(table, options.categorical, taken, "categorical")
    declared += _matching(table, references, taken, "reference")
    ratings = {label_key(part) for level in options.levels for part in listed_in(str(level))}
    found = [
        name
        for name in scores
        if is_category_in(table, name)
        and not ratings.issuperset(map(label_key, table.labels(name, named=ratings).counts()))
    ]
    return {
        name: Predictor(name, "category", (table.labels(name, named=listed(references.get(name))),))
        for name in (*declared, *found)
    }


def read_predicted(
    table: Table, options: Options, taken: Collection[str], classes: Collection[Any]
) -> tuple[Predictor, ...]:
    """Read the columns of predicted classes."""
    return tuple(
        Predictor(name, "labels", (table.labels(name, named=classes, about="predicted"),))
        for name in _matching(table, options.predicted, taken, "predicted")
    )


def read_models(
    table: Table, options: Options, taken: Collection[str], truth: Labels
) -> tuple[Predictor, ...]:
    """Read the scores of three or more classes: a pattern is a model, and a column a marker."""
    matched = [_matching(table, [pattern], taken, "scores") for pattern in options.scores]
    lower = _lower(table, options, [name for names in matched for name in names])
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
        columns = tuple(_numbers(table, each, options) for each in names)
        kind: Kind = "model" if len(names) > 1 else "marker"
        models.append(Predictor(name or "/".join(names), kind, columns, names[0] in lower))
    _check_levels_used([column for model in models for column in model.columns], options)
    return tuple(models)


def real_names(options: Options, cohort: Cohort) -> tuple[str, ...]:
    """Spell what ``names`` renames as the report does, or refuse what the report does not show."""
    shown = [each.name for each in cohort.predictors]
    groups = (cohort.roles[role].values for role in ("by", "split") if role in cohort.roles)
    others = [str(value) for values in (cohort.classes, *groups) for value in values]
    others += [cohort.truth.name]
    others += [_("Combination")] if options.combine else []
    found = []
    for old, new in map(sides, options.names):
        if not (names := named_columns(old, shown) or named_columns(old, others)):
            raise InputError(
                "{option} cannot rename {name!r}: the scores are {known}.",
                option=Option("names"),
                name=old,
                known=Listing(shown, quoted=True),
                about="names",
            )
        found.append(f"{names[0]}={new}")
    return tuple(found)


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


def _matching(
    table: Table, patterns: Iterable[str], taken: Collection[str], about: str
) -> list[str]:
    found: list[str] = []
    for pattern in patterns:
        names = table.match(pattern, about)
        free = [name for name in names if name not in taken]
        free = [name for name in free if not is_id_name(name)] or free
        if not free:
            raise InputError(
                "{option} names only {name!r}, which has another part in this analysis.",
                option=Option(about, pattern),
                name=names[0],
                about=about,
            )
        found += free
    return list(dict.fromkeys(found))


def _lower(table: Table, options: Options, scores: Collection[str]) -> set[str]:
    lower: set[str] = set()
    for pattern in options.lower:
        names = set(table.match(pattern, "lower")).intersection(scores)
        if not names:
            raise InputError(
                "{lower} names no score of this analysis. Add {score} as well.",
                lower=Option("lower", pattern),
                score=Option("scores", pattern),
                about="lower",
            )
        lower |= names
    return lower


def _numbers(table: Table, name: str, options: Options) -> Numbers:
    """Read a score. A table with a count per class needs no ``levels`` for its text bands."""
    try:
        numbers = table.numbers(name, levels=options.levels, about="scores")
    except InputError:
        if options.truth is not None or options.levels:
            raise
        numbers = table.numbers(name, levels=_band_order(table, name), about="scores")
    if options.levels and numbers.words and numbers.missing is not None:
        _check_dashes(table, numbers)
    return numbers


def _band_order(table: Table, name: str) -> tuple[Any, ...]:
    """Give the order of a well-known scale, or else that of the file.

    Two rows show no order, since a 2 x 2 table usually has its positive row first.
    """
    bands = table.labels(name, named=["-"]).values
    order = known_order(bands)
    if not order and len(bands) == 2:
        raise InputError(
            "Say which of the two results in {column} points to the condition: {first} if it is "
            "{one!r}, or {second} if it is {other!r}.",
            column=name,
            first=Option("levels", f"{bands[1]},{bands[0]}"),
            one=bands[0],
            second=Option("levels", f"{bands[0]},{bands[1]}"),
            other=bands[1],
            about="levels",
        )
    return order or bands


def _check_dashes(table: Table, ratings: Numbers) -> None:
    """Stop at a dash that was taken for missing, but may be the negative grade."""
    scale = list(ratings.words.values())
    explained = (*scale, *table.missing_codes(ratings.name))
    if "-" in map(label_key, explained) or not lacks_negative_grade(scale):
        return
    counts = table.labels(ratings.name, named=["-"]).counts()
    if n := sum(n for value, n in counts.items() if label_key(value) == "-"):
        raise InputError(
            "The column {column!r} holds '-' in {n:,} rows. If that is the negative grade, give "
            "{levels}. If it means not tested, give {missing}.",
            column=ratings.name,
            n=n,
            levels=Option("levels", ",".join(["-", *scale])),
            missing=Option("missing_code", "-"),
            about="levels",
        )


def _check_levels_used(columns: Iterable[Numbers], options: Options) -> None:
    if options.levels and not any(column.words for column in columns):
        raise InputError(
            "{option} orders text ratings, but every score holds numbers. Leave it out.",
            option=Option("levels"),
            about="levels",
        )
