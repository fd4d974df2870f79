"""`kaplan_meier`: from columns to curves, tests and hazard ratios."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from rocwise.analyses.kaplan_meier.curve import SurvivalCurve
from rocwise.analyses.kaplan_meier.grouping import Grouping, by_cutoff, by_labels
from rocwise.analyses.kaplan_meier.hazard_ratio import hazard_ratios
from rocwise.analyses.kaplan_meier.incidence import Incidence
from rocwise.analyses.kaplan_meier.rank_tests import LOG_RANK, compare_groups, permutation_z
from rocwise.analyses.kaplan_meier.references import LAUSEN_1992, WORSLEY_1982
from rocwise.analyses.kaplan_meier.result import KaplanMeier
from rocwise.analyses.kaplan_meier.selection import MaximalStatistic
from rocwise.analyses.survival.follow_up import FollowUp
from rocwise.analyses.survival.time_unit import optional_unit
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, Message, Option
from rocwise.inference.intervals import critical
from rocwise.io.frames import Columns, frame_kind
from rocwise.results.caution import Caution
from rocwise.results.estimate import Estimate
from rocwise.results.method import Method
from rocwise.validation.column import Numbers
from rocwise.validation.convert import as_labels, as_numbers, check_aligned
from rocwise.validation.follow_up import followed_rows
from rocwise.validation.grid import as_grid
from rocwise.validation.options import check_choice, check_flag, check_proportion, needs_too
from rocwise.validation.sample import Missing

FEW_EVENTS = 5


@may_need_polars
def kaplan_meier(
    time: Any,
    event: Any,
    by: Any = None,
    *,
    cutoff: Any = None,
    chosen: bool | None = None,
    reference: Any = None,
    at: float | Sequence[float] | None = None,
    time_unit: str | None = None,
    positive: Any = None,
    negative: Any = None,
    competing: Any = None,
    ci: Literal["score", "wald"] = "score",
    level: float = 0.95,
    data: Any = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
) -> KaplanMeier:
    """Estimate survival in each group, or the cumulative incidence if events compete.

    Parameters
    ----------
    time, event
        When each subject was last seen, and 1 if with the event or 0 if censored.
    by
        The column of groups or, with ``cutoff``, the score to be cut.
    cutoff
        A `Cutoff`, or a number at or above which a score is positive.
    chosen
        Whether the cut-off was chosen on these rows, so that the p-value and the interval of the
        hazard ratio must allow for it. By default it is what the `Cutoff` says, and false for a
        number. Pass false for a `Cutoff` that was chosen on other subjects.
    reference
        The group against which hazard ratios are given; by default the first.
    at
        The times at which the table gives the curves.
    ci
        The interval of the hazard ratio of two groups. ``"score"`` agrees with the log-rank test,
        and ``"wald"`` is that of SPSS and R. More groups, weights and clusters take Wald's.

    The other options are those of `time_roc`.

    Returns
    -------
    KaplanMeier

    References
    ----------
    Kaplan and Meier (1958). Journal of the American Statistical Association 53, 457-481.
    Gray (1988). Annals of Statistics 16, 1141-1154.
    Lausen and Schumacher (1992). Biometrics 48, 73-85.

    Examples
    --------
    >>> curves = kaplan_meier([1, 2, 3, 4, 5, 6], [1, 1, 0, 1, 1, 0], by=list("aababb"))
    >>> curves["a"].median.value, round(curves.test.p_value, 3)
    (2.0, 0.036)
    """
    check_proportion("level", level)
    check_choice("ci", ci, ("score", "wald"))
    if chosen is not None:
        check_flag("chosen", chosen)
    _check_needs(by, cutoff, chosen, reference)
    columns = Columns(data, time, event, by, count, weight, cluster)
    times, events = (
        columns.numbers(time, "time"),
        columns.labels(event, "event", positive, negative, competing),
    )
    design = columns.amounts(count, weight, cluster)
    raw = columns.labels(by, "by", reference) if cutoff is None else columns.numbers(by, "by")
    check_aligned(times, events, raw, *design)
    times = as_numbers(times, "time")
    if by is None:
        score = Numbers(times.name, np.zeros(len(times), np.intp))
    elif cutoff is None:
        labels = as_labels(raw, "by")
        score = Numbers(labels.name, labels.codes, labels.missing)
    else:
        score = as_numbers(raw, "by")
    found = followed_rows(times, events, [score], (positive, negative, competing), design, missing)
    follow_up = FollowUp(found.subjects, found.time, found.competing, optional_unit(time_unit))
    values = found.subjects.score
    if by is None:
        grouping = Grouping("", values, {"all": Message("All")})
    elif cutoff is None:
        grouping = by_labels(replace(labels, codes=values), reference)
    else:
        grouping = by_cutoff(replace(score, values=values), cutoff, reference)
    is_chosen = getattr(cutoff, "chosen", False) if chosen is None else chosen
    result = estimate(follow_up, grouping, level, chosen=is_chosen, wald=ci == "wald")
    return replace(
        result,
        at=() if at is None else tuple(as_grid("at", np.atleast_1d(at)).tolist()),
        cautions=(*found.reading.cautions, *result.cautions),
        frame=frame_kind(data, time),
        groups={k: replace(c, frame=frame_kind(data, time)) for k, c in result.groups.items()},
    )


def _check_needs(by: Any, cutoff: Any, chosen: Any, reference: Any) -> None:
    given = {"by": by, "cutoff": cutoff, "chosen": chosen, "reference": reference}
    for name, needed in (("cutoff", "by"), ("chosen", "cutoff"), ("reference", "by")):
        if given[name] is not None and given[needed] is None:
            raise needs_too(Option(name), Option(needed), name)


def estimate(
    follow_up: FollowUp, grouping: Grouping, level: float, *, chosen: bool, wald: bool
) -> KaplanMeier:
    """Give the curves of checked rows and, if there are several, compare them.

    With clusters, Student's t stands in for the normal distribution, at the same tail.
    """
    curves = {
        key: SurvivalCurve(name, Incidence(follow_up.take(grouping.group == k)), level)
        for k, (key, name) in enumerate(grouping.names.items())
    }
    result = KaplanMeier(name=grouping.column, groups=curves, follow_up=follow_up, level=level)
    if len(curves) == 1:
        return result
    from scipy.special import ndtr, ndtri, stdtr, stdtrit

    test, unadjusted, z = compare_groups(follow_up, grouping.group), None, critical(level)
    df = follow_up.subjects.sizes.df
    if test.statistic is None and (df < len(curves) - 1 or not follow_up.subjects.truth.any()):
        return replace(result, test=test, cautions=test.cautions)
    z_of_test = None if test.statistic is None else math.sqrt(test.statistic)
    if chosen:
        subjects = follow_up.subjects
        lowest = grouping.group == grouping.group[subjects.score.argmin()]
        maximal = MaximalStatistic(subjects.score, subjects.count, follow_up.count(lowest))
        z = maximal.critical(level)
        if z_of_test is not None:
            if test.test == LOG_RANK:  # whose own variance is too small for a small group
                z_of_test = min(z_of_test, permutation_z(follow_up, grouping.group))
            as_normal = z_of_test if math.isinf(df) else -ndtri(stdtr(df, -z_of_test))
            unadjusted, p_value = test, maximal.p_value(as_normal)
            method = _allowing(test.test)
            test = replace(test, test=method, statistic=z_of_test**2, p_value=p_value)
    if math.isfinite(df):
        z = -stdtrit(df, ndtr(-z))
    competes = result.competes
    ratios = hazard_ratios(
        follow_up,
        grouping.group,
        z,
        wald=wald,
        z_of_test=None if competes else z_of_test,
        label=_allowing if chosen else lambda method: method,
    )
    name = N_("Cause-specific HR") if competes else N_("HR")
    for key, ratio in zip(list(curves)[1:], ratios, strict=True):
        if ratio is not None:
            value, interval = ratio
            curves[key] = replace(curves[key], hazard_ratio=Estimate(name, value, interval, level))
    cautions = (*test.cautions, *_cautions(list(curves.values())))
    return replace(result, test=test, unadjusted_test=unadjusted, cautions=cautions)


def _allowing(method: Message | None) -> Method:
    return Method(
        "{test}, allowing for the choice of cut-off",
        cites=[LAUSEN_1992, WORSLEY_1982],
        test=method,
    )


def _cautions(curves: Sequence[SurvivalCurve]) -> Iterator[Caution]:
    for place, curve in enumerate(curves):
        if curve.n_events < FEW_EVENTS:
            yield Caution(
                "few-in-group",
                "The group {name} has only {events:,} events in {n:,} subjects, so its comparison "
                "with the others is imprecise.",
                name=curve.name,
                events=curve.n_events,
                n=curve.n,
            )
        if place and curve.hazard_ratio is None:
            yield Caution(
                "no-hazard-ratio",
                "The hazard ratio of {name} against {first} cannot be estimated: one of them had "
                "no event while the other was followed.",
                name=curve.name,
                first=curves[0].name,
            )
