"""The caption of each kind of figure, and the section of the report where it stands."""

from collections.abc import Iterator

from rocwise.analyses.curves.figures import Charts
from rocwise.i18n import N_, Message
from rocwise.results.chart import Chart, Lines, panels_of

_FIGURES = {
    "roc": ("areas", N_("ROC curves. The dashed diagonal is chance.")),
    "panels": ("cutoffs", N_("The ROC curve of each score.")),
    "colored-roc": ("cutoffs", N_("ROC curves, coloured by the threshold.")),
    "log-roc": ("areas", N_("ROC curves, with the false positive rate on a logarithmic axis.")),
    "det": ("areas", N_("Detection error trade-off (DET) curves, on normal-deviate axes.")),
    "pr": ("areas", N_("Precision-recall curves. A dashed baseline is the share of positives.")),
    "colored-pr": ("cutoffs", N_("Precision-recall curves, coloured by the threshold.")),
    "rates": ("cutoffs", N_("Rates at each threshold.")),
    "distribution": ("distributions", N_("Distribution of the scores in each class.")),
    "confusion": ("cutoffs", N_("Confusion matrix. Percentages are shares of the true class.")),
    "lift": ("areas", N_("Lift among the share of subjects with the most positive scores.")),
    "gain": ("areas", N_("Cumulative gain: the share of positives found among those called.")),
    "cost": ("cutoffs", N_("Cost curves: the expected cost at each mix of prevalence and costs.")),
    "forest": ("subgroups", N_("Forest plot of the AUC with its confidence interval.")),
    "subgroups": ("subgroups", N_("ROC curves in each subgroup.")),
    "sets": ("areas", N_("ROC curves in each set of rows.")),
    "folds": ("folds", N_("The ROC curve of each fold, and their vertical mean.")),
    "folds-pr": ("folds", N_("The precision-recall curve of each fold, and of all rows pooled.")),
    "pairs": ("classes", N_("One-vs-one ROC curves for each pair of classes.")),
    "classifiers": ("areas", N_("Each classifier as a point in ROC space, with its intervals.")),
    "calibration": ("calibration", N_("Calibration: observed against predicted risk.")),
    "decision": ("decision", N_("Decision curves: the net benefit at each threshold probability.")),
    "time": ("time", N_("The time-dependent AUC over the follow-up.")),
}
_OF_ONE = {
    "roc": N_("ROC curve. The dashed diagonal is chance."),
    "pr": N_("Precision-recall curve. The dashed baseline is the share of positives."),
}
_FOUND = N_("Detection rate against false positives. A dashed line is the most that is found.")
_BY_DESIGN = {
    ("multiclass", "roc"): ("classes", N_("ROC curves by class. The dashed diagonal is chance.")),
    ("multiclass", "pr"): ("classes", _FIGURES["pr"][1]),
    ("multiclass", "confusion"): ("classes", _FIGURES["confusion"][1]),
    ("survival", "roc"): ("areas", N_("Time-dependent ROC curves. The dashed diagonal is chance.")),
    ("survival", "sets"): ("time", N_("Time-dependent ROC curves at each horizon.")),
    ("detections", "pr"): ("areas", N_("Precision against recall over all objects.")),
    **{("detections", kind): ("areas", _FOUND) for kind in ("roc", "log-roc", "colored-roc")},
}
_WITH_AUC = ("roc", "panels", "colored-roc", "log-roc", "det")


def section(kind: str, charts: Charts) -> str:
    return _entry(kind, charts)[0]


def caption(kind: str, charts: Charts, chart: Chart) -> Message:
    """Say what a figure shows, of which rows, and what its marks mean."""
    text = Message(_entry(kind, charts)[1])
    more = [*_marks(chart)] if charts.of_curves and kind != "classifiers" else []
    every_set = kind in ("sets", "time") or (kind in ("roc", "pr") and not charts.of_curves)
    if charts.sets[0] and not every_set:
        more.append(Message("Shown for: {group}.", group=charts.sets[0]))
    if charts.crowded:
        more.append(Message("Only the scores with the largest areas are drawn."))
    if kind in (*_WITH_AUC, "forest"):
        more += _about_combination(kind, charts)
    for sentence in more:
        text = Message("{sentence} {next}", sentence=text, next=sentence)
    return text


def _about_combination(kind: str, charts: Charts) -> Iterator[Message]:
    for result in charts.leading:
        if "auc_apparent" in result.measures and kind == "forest":
            yield Message("The AUC of the combination is cross-validated.")
        elif "auc_apparent" in result.measures:
            yield Message(
                "The combination is drawn as fitted to these rows, which flatters it; its "
                "cross-validated AUC is {auc:.3f}.",
                auc=result.measures["auc"].value,
            )


def _entry(kind: str, charts: Charts) -> tuple[str, str]:
    if len(charts.leading) == 1 and charts.findings.design == "binary" and kind in _OF_ONE:
        return _FIGURES[kind][0], _OF_ONE[kind]
    return _BY_DESIGN.get((charts.findings.design, kind), _FIGURES[kind])


def _marks(chart: Chart) -> Iterator[Message]:
    series = [s for panel in panels_of(chart) if isinstance(panel, Lines) for s in panel.series]
    if any(each.look == "segment" for each in series):
        yield Message("A point marks the cut-off; the dotted segment is its Youden index.")
    elif any(each.marks for each in series):
        yield Message("Points mark the cut-offs.")
    if any(each.band is not None and not each.band.name and each.look == "line" for each in series):
        yield Message("Shading shows confidence bands.")
