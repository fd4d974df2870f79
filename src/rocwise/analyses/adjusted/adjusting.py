"""Making an AdjustedRoc from an outcome, a score and covariates."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal, get_args

import numpy as np

from rocwise.analyses.adjusted.methods import Covariate, Strata
from rocwise.analyses.adjusted.result import AdjustedRoc
from rocwise.analyses.adjusted.scales import Choice, Scale, choose
from rocwise.curve import Curve
from rocwise.errors import InputError
from rocwise.forks import may_need_polars
from rocwise.i18n import Listing, Option
from rocwise.io.frames import Columns, frame_kind
from rocwise.io.several import names_in, several
from rocwise.ranking.arrays import ArraySource
from rocwise.study.categories import MOST_LEVELS, names_category
from rocwise.validation.binary import Reading, require_both_classes
from rocwise.validation.column import Labels
from rocwise.validation.convert import as_labels, as_numbers, check_aligned
from rocwise.validation.options import check_choice, check_flag
from rocwise.validation.outcome import binary_outcome, listed
from rocwise.validation.sample import Missing, sample
from rocwise.validation.spelling import label_key


@may_need_polars
def adjusted_roc(
    truth: Any,
    score: Any,
    covariates: Any,
    *,
    method: Literal["strata", "linear"] | None = None,
    scale: Scale = "auto",
    categorical: Any = (),
    positive: Any = None,
    negative: Any = None,
    lower: bool = False,
    data: Any = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
) -> AdjustedRoc:
    """Judge a score among subjects with the same covariates, such as age, sex or centre.

    Parameters
    ----------
    covariates
        One column, or a list or dictionary of them; with ``data``, their names.
    method
        ``"strata"`` compares within each combination of their values. ``"linear"`` regresses the
        score on them among the negatives, and ranks the residuals. By default it is ``"strata"``
        if each covariate is a category or has two values.
    scale
        What is regressed: the ``"raw"`` score as Janes and Pepe do, its ``"log"``, or its
        ``"ranks"`` by an ordinal regression. ``"auto"`` keeps the raw score unless its line fits
        badly and that changes the answer, and then takes the first of the others that fits.
    categorical
        The names of covariates whose numbers are codes. Text is always a category.
    truth, score, positive, negative, lower, data, count, weight, cluster, missing
        As in `roc`.

    Returns
    -------
    AdjustedRoc

    References
    ----------
    Janes and Pepe (2009). Biometrika 96, 371-382.

    Examples
    --------
    >>> sick, site = [0, 0, 1, 0, 1, 1], ["A", "A", "A", "B", "B", "B"]
    >>> found = adjusted_roc(sick, [1, 3, 2, 5, 4, 6], {"site": site})
    >>> found.auc().value, round(found.crude.auc(), 3)
    (0.5, 0.667)
    """
    check_flag("lower", lower)
    check_choice("scale", scale, get_args(Scale))
    check_choice("method", method, (None, "strata", "linear"))
    columns = Columns(data, truth, score, count, weight, cluster, *names_in(covariates))
    given = _named(covariates, columns)
    kind = frame_kind(data, score, truth)
    truth, score = (
        columns.labels(truth, "truth", positive, negative),
        columns.numbers(score, "score"),
    )
    amounts = columns.amounts(count, weight, cluster)
    index = check_aligned(truth, score, *amounts, *given.values())
    labels, scores = as_labels(truth, "truth"), as_numbers(score, "score", copy=True)
    read = list(_read(columns, given, list(map(str, listed(categorical)))))
    used = sample((labels, scores, *read), *amounts, missing, index)
    outcome = binary_outcome(labels, positive, negative)
    rows = used.rows(outcome.is_positive, scores.values)
    require_both_classes(rows)
    cautions = scores.cautions + used.cautions
    reading = Reading(
        scores.name, outcome.positive, outcome.negative, scores.words, used.dropped, cautions
    )
    read = read if used.kept is None else [each.take(used.kept) for each in read]
    choice: Strata | Choice
    if method == "strata" or (method is None and all(map(_has_levels, read))):
        choice = Strata(rows, read, bool(lower))
    else:
        choice = choose(rows, read, bool(lower), scale)
    return AdjustedRoc(Curve(ArraySource(rows, bool(lower)), reading, kind), choice)


def _named(covariates: Any, columns: Columns) -> dict[str, Any]:
    if (found := several(covariates, columns, "covariates")) is not None:
        return {key if isinstance(key, str) else f"x{key + 1}": v for key, v in found.items()}
    if isinstance(covariates, str):
        return {covariates: covariates}
    return {str(getattr(covariates, "name", None) or "covariate"): covariates}


def _read(
    columns: Columns, given: Mapping[str, Any], categorical: list[str]
) -> Iterator[Covariate]:
    if not set(categorical) <= set(given):
        raise InputError(
            "{option} may name only the covariates, which are {names}.",
            option=Option("categorical"),
            names=Listing(given, quoted=True),
            about="categorical",
        )
    for name, each in given.items():
        if name in categorical or names_category(each, columns) or _is_bands(each, columns):
            yield replace(as_labels(columns.labels(each, "covariates"), name), name=name)
        else:
            numbers = as_numbers(columns.numbers(each, "covariates"), name, copy=True)
            yield replace(numbers, name=name)


def _is_bands(given: Any, columns: Columns) -> bool:
    """Tell whether a column holds a few texts that are no numbers, such as 21-29 and 30+."""
    try:
        as_numbers(columns.numbers(given, "covariates"), "covariates")
    except InputError:
        levels = as_labels(columns.labels(given, "covariates"), "covariates").values
        return len(levels) <= MOST_LEVELS and all(isinstance(label_key(v), str) for v in levels)
    return False


def _has_levels(covariate: Covariate) -> bool:
    return isinstance(covariate, Labels) or len(np.unique(covariate.values)) <= 2
