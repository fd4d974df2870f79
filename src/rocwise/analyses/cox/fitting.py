"""`cox`: from columns to a fitted model."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from rocwise.analyses.cox.result import Cox, Settings
from rocwise.analyses.models.cautions import marker_cautions
from rocwise.analyses.models.learning import Learning, Request
from rocwise.analyses.models.markers import declared_names, read_markers
from rocwise.analyses.models.predictors import design_of
from rocwise.analyses.selection.methods import USUAL_P, Select
from rocwise.analyses.survival.follow_up import FollowUp
from rocwise.analyses.survival.time_unit import horizons_in, optional_unit
from rocwise.errors import UndefinedError, UnsupportedError
from rocwise.forks import may_need_polars
from rocwise.i18n import Option, _
from rocwise.inference.regression import families
from rocwise.io.frames import Columns, frame_kind
from rocwise.io.several import names_in
from rocwise.ranking.rows import Rows
from rocwise.validation.follow_up import followed_rows
from rocwise.validation.options import check_choice, check_proportion, check_whole
from rocwise.validation.outcome import listed
from rocwise.validation.sample import Missing

MOST_SUBJECTS = 1_000_000
_HELD_OUT = 20_000  # predictions, over all the repeats, after which further repeats change nothing


@may_need_polars
def cox(
    time: Any,
    event: Any,
    predictors: Any,
    *,
    categorical: str | Sequence[str] = (),
    reference: Mapping[str, Any] | None = None,
    log: str | Sequence[str] = (),
    spline: str | Sequence[str] | Mapping[str, Any] = (),
    at: Any = None,
    time_unit: str | None = None,
    positive: Any = None,
    negative: Any = None,
    competing: Any = None,
    baseline: Literal["efron", "breslow"] = "efron",
    select: Select | Sequence[Select] | None = None,
    select_p: float = USUAL_P,
    impute: int | None = None,
    name: str | None = None,
    folds: int = 10,
    repeats: int = 10,
    seed: int = 0,
    level: float = 0.95,
    data: Any = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
) -> Cox:
    """Fit Cox's proportional hazards model, with Efron's correction for tied times.

    Parameters
    ----------
    time, event
        When each subject was last seen, and 1 if with the event or 0 if censored.
    predictors, categorical, reference, log, spline, select, select_p, impute
        As in `combine`.
    at, time_unit
        The horizons at which the model predicts unless told others, and the unit of ``time``.
    competing
        The value, or a list of them, for events that rule this one out. The hazard ratios are then
        cause-specific, and a second model of those events turns them into cumulative incidences.
    baseline
        The estimate of the baseline hazard: Efron's as in R, or Breslow's.
    folds, repeats, seed
        Of the cross-validation. Over 2,000 subjects take fewer repeats.

    The other options are those of `time_roc`.

    Returns
    -------
    Cox

    References
    ----------
    Cox (1972). Journal of the Royal Statistical Society B 34, 187-220.
    Efron (1977). Journal of the American Statistical Association 72, 557-565.

    Examples
    --------
    >>> model = cox([1, 2, 3, 4, 5, 6], [1, 1, 1, 1, 1, 0], {"dose": [5, 6, 2, 4, 1, 3]})
    >>> model.terms[0].hazard_ratio > 1, model.predict({"dose": [1, 6]}, at=3).shape
    (True, (2,))
    """
    check_choice("baseline", baseline, ("efron", "breslow"))
    check_whole("folds", folds, 2)
    check_whole("repeats", repeats, 1)
    check_whole("seed", seed, 0)
    check_proportion("level", level)
    request = Request.read(select, select_p, impute, seed)
    unit, declared = optional_unit(time_unit), declared_names(categorical, reference)
    columns = Columns(data, *names_in(time, event, predictors, declared, count, weight, cluster))
    times = columns.numbers(time, "time")
    events = columns.labels(event, "event", positive, negative, competing)
    amounts = columns.amounts(count, weight, cluster)
    beside = [times, events, *amounts]
    markers, forms = read_markers(predictors, columns, beside, categorical, reference, log, spline)
    gaps = request.needed(markers)
    found = followed_rows(times, events, gaps, (positive, negative, competing), amounts, missing)
    rows = found.subjects
    plan = min(folds, _most_folds(rows)), min(repeats, -(-_HELD_OUT // rows.sizes.n)), seed
    family = families.Cox(found.time, rows.truth)
    learning = Learning.of(markers, forms, rows, family, request) if request else None
    design = learning or design_of(markers, forms, rows.kept, rows.count, rows.truth)
    reading = found.reading._replace(
        name=_("Cox model") if name is None else str(name),
        cautions=(*found.reading.cautions, *marker_cautions(markers)),
    )
    settings = Settings(
        tuple(listed(competing)),
        None if at is None else horizons_in(unit, at),
        baseline == "efron",
        plan,
        level,
        frame_kind(data, predictors, time),
    )
    return Cox(FollowUp(rows, found.time, found.competing, unit), design, reading, settings)


def _most_folds(rows: Rows) -> int:
    """Give the number of folds that can each hold an event and another subject."""
    sizes = rows.sizes
    if sizes.n > MOST_SUBJECTS:
        raise UnsupportedError(
            "A Cox model is fitted to at most {most:,} subjects, and these are {n:,}. "
            "Fit it to a sample, and evaluate it on the rest.",
            most=MOST_SUBJECTS,
            n=sizes.n,
        )
    if not sizes.n_positive:
        raise UndefinedError("Nobody had the event: every row is censored.", about="event")
    with_event = sizes.n_positive if rows.cluster is None else len(set(rows.cluster[rows.truth]))
    if (most := min(int(with_event), (sizes.clusters or sizes.n) // 2)) < 2:
        raise UndefinedError(
            "A Cox model needs at least 2 events in 4 subjects or, with {option}, in 4 clusters.",
            option=Option("cluster"),
        )
    return most
