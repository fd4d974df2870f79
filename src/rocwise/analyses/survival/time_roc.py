"""`time_roc`: a score against having had an event by a horizon."""

from collections.abc import Sequence
from typing import Any, get_args

from rocwise.analyses.survival.censoring import CensoredRows, Controls
from rocwise.analyses.survival.censoring_selection import Censoring, CensoringMethod, Marker
from rocwise.analyses.survival.follow_up import FollowUp, check_horizon
from rocwise.analyses.survival.result import TimeCurve
from rocwise.analyses.survival.time_unit import optional_unit
from rocwise.forks import may_need_polars
from rocwise.io.frames import Columns, frame_kind
from rocwise.ranking.arrays import ArraySource
from rocwise.validation.follow_up import followed_rows
from rocwise.validation.options import check_choice, check_flag
from rocwise.validation.sample import Missing


@may_need_polars
def time_roc(
    time: Any,
    event: Any,
    score: Any,
    *,
    at: float,
    time_unit: str | None = None,
    positive: Any = None,
    negative: Any = None,
    competing: Any = None,
    controls: Controls = "all",
    censoring: CensoringMethod = "auto",
    censoring_by: Sequence[Any] = (),
    lower: bool = False,
    data: Any = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
) -> TimeCurve:
    """Rank a score against having had an event by the horizon ``at``.

    Cases had the event at or before the horizon, and controls are still followed after it. Each
    is weighted by 1 over the chance of not having been censored, which a case reads just before
    its event.

    Parameters
    ----------
    time, event
        When each subject was last seen, and 1 if with the event or 0 if censored.
    time_unit
        The unit of ``time`` and ``at``, such as ``"months"``, for texts and figures.
    positive, negative
        The values that mean the event and censoring, in a column of other values.
    competing
        The value, or a list of them, for events that rule this one out.
    controls
        Whether ``"all"`` who are no case are controls, those with a competing event included, or
        only the ``"event-free"``.
    censoring
        ``"kaplan-meier"`` takes censoring to be unrelated to the score, and ``"cox"`` models it on
        the score. ``"auto"`` takes the model if the data show a dependence that changes the result.
    censoring_by
        A list of further columns of numbers on which censoring may depend.

    The other options are those of `roc`.

    Returns
    -------
    TimeCurve
        A Curve, with the follow-up behind it.

    References
    ----------
    Blanche, Dartigues and Jacqmin-Gadda (2013). Statistics in Medicine 32, 5381-5397.
    Blanche, Dartigues and Jacqmin-Gadda (2013). Biometrical Journal 55, 687-704.

    Examples
    --------
    >>> curve = time_roc([1, 2, 3, 5, 6], [1, 0, 1, 0, 1], [9, 5, 4, 6, 1], at=4)
    >>> round(curve.auc(), 3), curve.n_censored
    (0.714, 1)
    """
    check_flag("lower", lower)
    check_choice("controls", controls, get_args(Controls))
    check_choice("censoring", censoring, get_args(CensoringMethod))
    scores = [score, *(censoring_by if isinstance(censoring_by, list | tuple) else [censoring_by])]
    columns = Columns(data, time, event, *scores, count, weight, cluster)
    found = followed_rows(
        columns.numbers(time, "time"),
        columns.labels(event, "event", positive, negative, competing),
        [columns.numbers(one, "score" if one is score else "censoring_by") for one in scores],
        (positive, negative, competing),
        columns.amounts(count, weight, cluster),
        missing,
    )
    follow_up = FollowUp(found.subjects, found.time, found.competing, optional_unit(time_unit))
    check_horizon(follow_up, at, "at")
    weights = Censoring(follow_up, [Marker(*each) for each in found.markers], censoring)
    rows = CensoredRows.of(weights, found.subjects.score, float(at), controls)
    return TimeCurve(ArraySource(rows, bool(lower)), found.reading, frame_kind(data, score, time))
