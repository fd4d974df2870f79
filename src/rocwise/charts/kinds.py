"""Which kinds of figure each class of result has. The first is its default."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rocwise.analyses.groups import charts as groups
from rocwise.analyses.labels import charts as decisions
from rocwise.analyses.multiclass import charts as classes
from rocwise.charts import precision, roc, scores
from rocwise.charts.items import Builder, PlotItem, apart, side_by_side
from rocwise.errors import InputError
from rocwise.measures.calibration import charts as risk
from rocwise.results.chart import Chart, Lines
from rocwise.validation.options import check_choice


def _colored(build: Callable[[PlotItem], Lines]) -> Builder:
    """Colour by threshold. Scores have their own units, so each has its own panel and bar."""
    return apart(lambda trace: replace(build(trace), colored=True))


def _alone(build: Callable[[Sequence[PlotItem]], Lines]) -> Callable[[PlotItem], Lines]:
    return lambda trace: build([trace])


def _through(method: str, build: Builder) -> Builder:
    """Draw what a method of each subject gives."""
    return lambda traces: build(
        [replace(t, subject=getattr(t.subject, method)(level=t.level)) for t in traces]
    )


def _classifiers(build: Builder) -> Builder:
    return apart(lambda trace: build(trace.of(trace.subject.confusions)))


def _with_hull(trace: PlotItem) -> Chart:
    return decisions.points(trace.of(trace.subject.confusions), trace.subject.hull)


_CURVE: dict[str, Builder] = {
    "roc": roc.roc,
    "panels": apart(_alone(roc.roc)),
    "colored-roc": _colored(_alone(roc.roc)),
    "log-roc": roc.log_roc,
    "det": roc.det,
    "pr": precision.pr,
    "colored-pr": _colored(_alone(precision.pr)),
    "rates": lambda traces: side_by_side([*map(scores.rates, traces)]),
    "distribution": lambda traces: side_by_side([*map(scores.distribution, traces)]),
    "confusion": apart(classes.cutoff_confusion),
    "lift": precision.lift,
    "gain": precision.gain,
    "cost": precision.cost,
    "forest": groups.forest,
    "calibration": _through("calibration", risk.calibration),
    "decision": _through("net_benefit", risk.decision),
}
_KINDS: dict[str, dict[str, Builder]] = {
    "Curve": _CURVE,
    "TimeCurve": _CURVE | {"time": _through("auc_over_time", risk.over_time)},
    "Shape": {"roc": roc.shapes},
    "Multiclass": {
        "roc": apart(classes.by_class),
        "pr": apart(classes.pr_by_class),
        "pairs": apart(classes.pairs),
        "confusion": apart(classes.top_score_confusion),
        "forest": groups.forest,
        "calibration": _through("calibration", risk.calibration),
    },
    "Confusion": {
        "confusion": apart(classes.confusion),
        "roc": decisions.points,
        "cost": decisions.cost_lines,
    },
    "Classifiers": {
        "roc": apart(_with_hull),
        "cost": _classifiers(decisions.cost_lines),
        "confusion": _classifiers(apart(classes.confusion)),
    },
    "Groups": {"forest": apart(groups.subgroups), "roc": apart(groups.subgroup_roc)},
    "Folds": {
        "roc": apart(groups.fold_roc),
        "colored-roc": _colored(lambda trace: groups.fold_roc(trace, "threshold")),
        "pr": apart(groups.fold_pr),
        "colored-pr": _colored(groups.fold_pr),
        "forest": apart(groups.subgroups),
    },
    "Detections": {
        "roc": decisions.detection,
        "colored-roc": _colored(_alone(decisions.detection)),
        "log-roc": decisions.log_detection,
        "pr": decisions.detection_pr,
        "colored-pr": _colored(_alone(decisions.detection_pr)),
    },
    "Calibration": {"calibration": risk.calibration},
    "MulticlassCalibration": {"calibration": risk.calibration},
    "NetBenefit": {"decision": risk.decision},
    "TimeAuc": {"time": risk.over_time},
}


def kinds_of(subject: Any) -> Mapping[str, Builder]:
    # Going by name spares importing every kind of result in order to draw one.
    for parent in type(subject).__mro__:
        if parent.__module__.startswith("rocwise.") and parent.__name__ in _KINDS:
            return _KINDS[parent.__name__]
    raise InputError(
        "A {kind} has no figure. Give a result such as that of rw.roc(), or a list or "
        "dictionary of them.",
        kind=type(subject).__name__,
    )


def chart_of(traces: Sequence[PlotItem], kind: str | None) -> Chart:
    """Build a chart of results that are all of one class."""
    kinds = kinds_of(traces[0].subject)
    kind = next(iter(kinds)) if kind is None else kind
    check_choice("kind", kind, kinds)
    if any(kinds_of(trace.subject).get(kind) is not kinds[kind] for trace in traces):
        raise InputError(
            "Results of different kinds cannot share a figure. Draw them in turn on one Axes."
        )
    return kinds[kind](traces)
