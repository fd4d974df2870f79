"""Finding and reading the scores, models and predicted classes that the options name."""

from collections.abc import Collection, Iterable
from typing import Any

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.io.files import Table
from rocwise.io.files.describe import is_id_name
from rocwise.io.files.ratings import known_order, lacks_negative_grade, scale_for
from rocwise.study.cohort import Cohort, Predictor
from rocwise.study.options import Options
from rocwise.study.settings import sides
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.names import named_columns
from rocwise.validation.outcome import listed
from rocwise.validation.spelling import label_key, listed_in


def read_scores(table: Table, options: Options, taken: Collection[str]) -> tuple[Predictor, ...]:
    """Read each column as a score of its own. Patterns pass over IDs and ``taken`` columns.

    In a combination, a column may be a category instead, which has no curve.
    """
    names = matching_columns(table, options.scores, taken, "scores")
    categories: dict[str, Predictor] = {}
    if options.fits_model:
        covariates = {name for each in options.covariate for name in table.match(each)}
        declared = _read_categories(table, options, names, set(taken) - covariates)
        categories = {name: each for name, each in declared.items() if name not in taken}
    order = dict.fromkeys([*names, *categories])
    names = [name for name in names if name not in categories]
    lower = lower_columns(table, options, names)
    columns = [read_score(table, name, options) for name in names]
    check_levels_used(columns, options)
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
    declared = matching_columns(table, options.categorical, taken, "categorical")
    declared += matching_columns(table, references, taken, "reference")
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
        for name in matching_columns(table, options.predicted, taken, "predicted")
    )


def real_names(options: Options, cohort: Cohort) -> tuple[str, ...]:
    """Spell what ``names`` renames as the report does, or refuse what the report does not show."""
    if not options.names:
        return ()
    shown = [each.name for each in cohort.predictors]
    groups = (column.values for column in cohort.roles.values() if isinstance(column, Labels))
    others = [str(value) for values in (cohort.classes, *groups) for value in values]
    others += [cohort.truth.name]
    others += [column.name for each in cohort.predictors if each.fitted for column in each.columns]
    others += [column.name for column in (*cohort.covariates, *cohort.roles.values())]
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


def matching_columns(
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


def lower_columns(table: Table, options: Options, scores: Collection[str]) -> set[str]:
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


def read_score(table: Table, name: str, options: Options) -> Numbers:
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


def check_levels_used(columns: Iterable[Numbers], options: Options) -> None:
    if options.levels and not any(column.words for column in columns):
        raise InputError(
            "{option} orders text ratings, but every score holds numbers. Leave it out.",
            option=Option("levels"),
            about="levels",
        )


def read_covariates(
    table: Table, options: Options, patterns: Collection[str], taken: Collection[str], option: str
) -> tuple[Labels | Numbers, ...]:
    """Read each covariate as a category if it is declared one or holds text, or else as numbers.

    Ratings are categories too, unless ``levels`` ranks them.
    """
    if not patterns:
        return ()
    names = matching_columns(table, patterns, taken, option)
    categories = _read_categories(table, options, names, taken)
    if option == "covariate" and not (options.fits_model or options.covariate_roles):
        # A declared category can then only be meant as a covariate.
        names = list(dict.fromkeys([*names, *categories]))

    def read(name: str) -> Labels | Numbers:
        if name in categories:
            return categories[name].columns[0]
        column = table.describe([name])[0]
        ranked = set(map(label_key, scale_for(column.levels, options.levels)))
        if not ranked.issuperset(map(label_key, column.levels)):
            return table.labels(name, named=column.levels)
        return table.numbers(name, levels=options.levels, about=option)

    return tuple(map(read, names))
