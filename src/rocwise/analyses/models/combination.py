"""Several markers combined into one probability by logistic regression."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rocwise.analyses.models import cross_validation
from rocwise.analyses.models.cautions import marker_cautions
from rocwise.analyses.models.learning import Learning, Request
from rocwise.analyses.models.markers import declared_names, read_markers
from rocwise.analyses.models.predictors import design_of
from rocwise.analyses.models.result import Combination
from rocwise.analyses.selection.methods import USUAL_P, Select
from rocwise.errors import UndefinedError, UnsupportedError
from rocwise.forks import may_need_polars
from rocwise.i18n import Option, _
from rocwise.inference.regression.families import Logistic
from rocwise.io.frames import Columns, frame_kind
from rocwise.io.several import names_in
from rocwise.ranking.rows import Rows
from rocwise.validation.binary import Reading, require_both_classes
from rocwise.validation.convert import as_labels, check_aligned
from rocwise.validation.options import check_proportion, check_whole
from rocwise.validation.outcome import binary_outcome
from rocwise.validation.sample import Missing, sample

MOST_SUBJECTS = 2_000_000


@may_need_polars
def combine(
    truth: Any,
    scores: Any,
    *,
    positive: Any = None,
    negative: Any = None,
    data: Any = None,
    categorical: str | Sequence[str] = (),
    reference: Mapping[str, Any] | None = None,
    log: str | Sequence[str] = (),
    spline: str | Sequence[str] | Mapping[str, int | Sequence[float]] = (),
    select: Select | Sequence[Select] | None = None,
    select_p: float = USUAL_P,
    impute: int | None = None,
    name: str | None = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
    folds: int = 10,
    repeats: int = 10,
    level: float = 0.95,
    seed: int = 0,
) -> Combination:
    """Combine markers by logistic regression, and cross-validate the result.

    Parameters
    ----------
    scores
        The markers: names or a pattern with ``data``, or a frame, a dictionary of columns or a
        matrix. Their directions are fitted.
    categorical, reference
        The markers whose numbers are only codes, and the level of each against which the others
        are measured, by default the commonest. Text, unordered categoricals and labelled codes
        are recognised. Each other level gets a term, such as ``race=black``.
    log, spline
        The markers that enter as their natural logarithm, and as a restricted cubic spline. A
        spline has 4 knots, unless a dictionary gives each marker their number or their places.
    select, select_p
        Select among the markers: by ``"lasso"`` (λ.min) or ``"lasso-1se"``, by ``"univariable"``
        or ``"backward"`` tests at the p-value ``select_p``, by ``"backward-aic"``, or by a list of
        these in turn. Every fold and resample repeats it.
    impute
        Impute missing markers this many times, such as 20, and pool by Rubin's rules. Every fold
        and resample imputes again.
    name
        What figures and comparisons call the model.
    folds, repeats, seed
        The stratified cross-validation. A small class gets fewer folds, and a cluster is never
        split.

    The other options are those of `roc`.

    Returns
    -------
    Combination
        The model, with its cross-validated AUC.

    References
    ----------
    Heinze and Schemper (2002). Statistics in Medicine 21, 2409-2419, for separation.

    Examples
    --------
    >>> markers = {"a": [0, 0, 0, 1, 1, 1] * 2, "b": [0] * 6 + [1] * 6}
    >>> model = combine([0, 0, 1, 0, 1, 1] * 2, markers)
    >>> round(model.terms[0].odds_ratio, 3)
    4.0
    """
    check_whole("folds", folds, 2)
    check_whole("repeats", repeats, 1)
    check_whole("seed", seed, 0)
    check_proportion("level", level)
    request = Request.read(select, select_p, impute, seed)
    declared = declared_names(categorical, reference)
    columns = Columns(data, *names_in(truth, scores, declared, count, weight, cluster))
    outcomes = columns.labels(truth, "truth", positive, negative)
    amounts = columns.amounts(count, weight, cluster)
    beside = [outcomes, *amounts]
    markers, forms = read_markers(scores, columns, beside, categorical, reference, log, spline)
    labels = as_labels(outcomes, "truth")
    used = sample(
        [labels, *request.needed(markers)], *amounts, missing, check_aligned(outcomes, scores)
    )
    outcome = binary_outcome(labels, positive, negative)
    rows = used.rows(outcome.is_positive, np.zeros(len(labels)))
    require_both_classes(rows)
    plan = min(folds, _most_folds(rows)), repeats, seed
    learning = Learning.of(markers, forms, rows, Logistic(rows.truth), request) if request else None
    design = learning or design_of(markers, forms, rows.kept, rows.count, rows.truth)
    cautions = (*used.cautions, *marker_cautions(markers))
    name = _("Combination") if name is None else str(name)
    reading = Reading(name, *outcome[1:], dropped=used.dropped, cautions=cautions)
    return Combination(rows, design, reading, frame_kind(data, scores, truth), plan, level)


def _most_folds(rows: Rows) -> int:
    if rows.sizes.n > MOST_SUBJECTS:
        raise UnsupportedError(
            "A combination is fitted to at most {most:,} subjects, and these are {n:,}. "
            "Fit it to a sample, and evaluate it on the rest.",
            most=MOST_SUBJECTS,
            n=rows.sizes.n,
        )
    if (most := cross_validation.most_folds(rows)) < 2:
        raise UndefinedError(
            "A combination cannot be cross-validated on so few: each class needs at least 2 "
            "subjects, and with {option} 2 of at least 4 clusters.",
            option=Option("cluster"),
        )
    return most
