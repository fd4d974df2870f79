"""The statistical methods, one sentence for each thing that was done."""

from collections.abc import Iterable, Iterator

import rocwise
from rocwise.i18n import Listing, Message, _
from rocwise.report.paper.references import References
from rocwise.report.sections.comparisons import hypothesis
from rocwise.report.sections.cutoffs import MAIN_RATES
from rocwise.report.sections.data import label
from rocwise.report.sections.models import categories, fitted_model
from rocwise.report.wording import Report, sentences, series
from rocwise.results.estimate import Estimate

# The measures that a sentence of their own describes.
_DESCRIBED = {"auc", "auc_apparent", "auc_micro", "auc_weighted", "auc_ovo", "c_index", "gauc"}
_MEASURE_SOURCES = {
    "partial": "McClish",
    "integral": "Keilwagen",
    "davis": "Davis",
    "hull": "Provost",
}


def methods(report: Report, sources: References) -> Iterator[str]:
    """Give the paragraphs."""
    for parts in ((_design, _areas, _sampling), (_cutoffs, _tests, _groups), (_models, _software)):
        if text := sentences(each for part in parts for each in part(report, sources)):
            yield text


def _design(report: Report, sources: References) -> Iterator[str]:
    findings = report.findings
    scored = [r for r in findings.leading if r.kind not in ("labels", "combination")]
    names = (
        series(map(report.name, scored)) if 0 < len(scored) <= 6 else _("{n} scores", n=len(scored))
    )
    if findings.design == "survival":
        yield _(
            "Discrimination by {names} was assessed with cumulative/dynamic time-dependent receiver "
            "operating characteristic (ROC) curves at time {times}, allowing for censoring by "
            "inverse probability of censoring weights {cited}.",
            names=names,
            times=series(dict.fromkeys(f"{group.at:g}" for group in findings.groups)),
            cited=sources.cite("Blanche"),
        )
    elif findings.design == "detections":
        yield _(
            "The detections of {names} were ranked by score and judged against all {n:,} objects, "
            "so that an object never detected counts as missed at every threshold.",
            names=names,
            n=report.options.total_positives,
        )
    elif scored and findings.design == "multiclass":
        yield _(
            "Receiver operating characteristic (ROC) analysis was used to assess how well {names} "
            "could separate the classes {classes}.",
            names=names,
            classes=series(map(label, findings.classes)),
        )
    elif scored:
        yield _(
            "Receiver operating characteristic (ROC) curves were used to assess discrimination by {names}.",
            names=names,
        )
    if findings.positive is not None and findings.design == "binary":
        yield _(
            "The outcome “{positive}” was taken as positive.", positive=label(findings.positive)
        )
    if lower := [report.name(result) for result in scored if result.lower]:
        yield _(
            "Lower values of {names} were taken to indicate a positive result.", names=series(lower)
        )
    if findings.rows.left_out:
        each = report.options.missing == "each"
        yield (
            _("Each score was analysed in the subjects for whom it was available.")
            if each
            else _("Subjects with a missing value were excluded (complete-case analysis).")
        )
    if any(note.caution.code == "detection-limit" for note in findings.notes):
        yield _("Values beyond a detection limit were kept, and ranked just beyond that limit.")


def _areas(report: Report, sources: References) -> Iterator[str]:
    results = report.overall
    kinds, keys = {r.kind for r in results}, {key for r in results for key in r.measures}
    if "model" in kinds:
        yield _(
            "Each class was compared with the rest, and the macro average of these areas under the curve (AUC) was the main measure; the micro average is given with its no-skill value."
        )
    if "marker" in kinds or "auc_ovo" in keys:
        yield _(
            "The one-vs-one AUC is the mean over all pairs of classes {cited}.",
            cited=sources.cite("Hand"),
        )
    plain = [r.auc for r in results if r.kind == "score"]
    if any(auc is not None for auc in plain) and report.findings.design == "binary":
        yield _(
            "The area under the curve (AUC) was estimated nonparametrically {cited}.",
            cited=sources.cite("Hanley"),
        )
    areas = [r.auc for r in results if r.kind in ("score", "model", "marker")]
    if named := _interval_methods(areas, sources):
        yield _(
            "Each AUC is reported with its {level} confidence interval (CI; {methods}).",
            level=report.level,
            methods=named,
        )
    scored = [r for r in results if r.kind != "labels"]
    others = {k: e for r in scored for k, e in r.measures.items() if k not in _DESCRIBED}
    if others:
        yield _(
            "We also computed the {measures}.",
            measures=series(_measure(report, key, e, sources) for key, e in others.items()),
        )
    if "c_index" in keys:
        yield _(
            "Concordance over the whole follow-up was measured by Harrell's C {cited}.",
            cited=sources.cite("Harrell"),
        )
    if "labels" in kinds:
        yield _(
            "Classifiers that give only a label were assessed from their confusion matrices, with {level} confidence intervals.",
            level=report.level,
        )
    if report.findings.hulls:
        yield _(
            "The ROC convex hull gave the best classifier at each ratio of costs {cited}.",
            cited=sources.cite("Provost"),
        )


def _measure(report: Report, key: str, found: Estimate, sources: References) -> str:
    name = report.measure(key, found)
    for word, source in _MEASURE_SOURCES.items():
        if word in key:
            return f"{name} {sources.cite(source)}"
    return name


def _interval_methods(estimates: Iterable[Estimate | None], sources: References) -> str:
    used = (found.interval.method for found in estimates if found is not None)
    return _named(filter(None, used), sources)


def _named(used: Iterable[Message], sources: References) -> str:
    names = [sources.named(method) for method in dict.fromkeys(used)]
    return series(names) if names else ""


def _sampling(report: Report, sources: References) -> Iterator[str]:
    columns = report.findings.columns
    if "weight" in columns:
        yield _(
            "Estimates and their variances used the sampling weights in {name}.",
            name=columns["weight"],
        )
    if "cluster" in columns:
        yield _(
            "Intervals and tests allowed for the clustering of observations by {name} {cited}.",
            name=columns["cluster"],
            cited=sources.cite("Obuchowski"),
        )


def _cutoffs(report: Report, sources: References) -> Iterator[str]:
    every = [operating for result in report.overall for operating in result.cutoffs]
    chosen = [each.cutoff for each in every if each.origin == "chosen"]
    fixed = [each.cutoff for each in every if each.origin != "chosen"]
    if chosen:
        criteria = _named((cutoff.criterion for cutoff in chosen), sources)
        yield _("Cut-offs were chosen from the data by {criteria}.", criteria=criteria)
    if learnt := [each.learnt_on for each in every if each.origin == "learnt"]:
        yield _(
            "They were chosen in the set “{group}” and applied unchanged to the other data.",
            group=learnt[0].split,
        )
    if given := dict.fromkeys(each.cutoff.text for each in every if each.origin == "given"):
        yield _(
            "The following cut-offs were specified in advance: {cutoffs}.", cutoffs=Listing(given)
        )
    if any(cutoff.corrected is not None for cutoff in chosen):
        rates = (cutoff.rates.get(key) for cutoff in chosen for key in MAIN_RATES[:2])
        yield _(
            "Because a cut-off flatters the data that chose it, the intervals of its sensitivity and "
            "specificity allowed for the choice ({methods}), and optimism-corrected values are also given.",
            methods=_interval_methods(rates, sources),
        )
    if named := _interval_methods((c.fixed.get("sensitivity") for c in chosen + fixed), sources):
        yield _(
            "Intervals for sensitivity and specificity at a fixed cut-off were computed as follows: {methods}.",
            methods=named,
        )
    if every and report.options.prevalence:
        yield _(
            "Predictive values were restated at a prevalence of {share:g}%.",
            share=report.options.prevalence * 100,
        )


def _tests(report: Report, sources: References) -> Iterator[str]:
    contrasts = report.findings.comparisons
    kinds = [
        (c.between, report.measure(c.metric, c.comparison.first), c.comparison.test)
        for c in contrasts
    ]
    for between, name, test in dict.fromkeys(kinds):
        fields = {"measure": name, "test": sources.named(test)}
        if between == "scores":
            yield _("Differences in {measure} were assessed with {test}.", **fields)
        else:
            yield _("Differences in {measure} between groups were assessed with {test}.", **fields)
    if report.findings.overall:
        yield _("Three or more were also compared in one overall test.")
    if any(contrast.p_holm is not None for contrast in contrasts):
        yield _(
            "Pairwise p values were adjusted for multiple testing by Holm's method {cited}.",
            cited=sources.cite("Holm"),
        )
    if contrasts:
        yield hypothesis(report, contrasts[0]) or _("All tests were two-sided.")


def _groups(report: Report, sources: References) -> Iterator[str]:
    columns = report.findings.columns
    if any(result.folds is not None for result in report.overall):
        yield _(
            "The AUC was computed in each cross-validation fold, and for the predictions of all folds pooled."
        )
    if report.subgroups:
        yield _("The analysis was repeated in the subgroups of {name}.", name=columns["by"])
    elif "by" in columns:
        yield _(
            "The AUC was computed within each level of {name} and averaged with weights.",
            name=columns["by"],
        )


def _models(report: Report, sources: References) -> Iterator[str]:
    if (model := fitted_model(report)) is not None:
        yield _(
            "The scores were combined by logistic regression, fitted by {fit}.",
            fit=sources.named(model.fit),
        )
        if "split" in report.findings.columns:
            yield _("The model was fitted to the training set only.")
        yield _(
            "Its AUC was estimated by stratified {folds}-fold cross-validation repeated {repeats} times, "
            "with an interval that allows for refitting, and its gain over each score was tested ({test}).",
            folds=model.folds,
            repeats=model.repeats,
            test=model.test.test,
        )
    if any(result.calibration is not None for result in report.overall):
        yield _(
            "Calibration was assessed by a calibration curve, its slope and intercept, the "
            "observed-to-expected ratio and the Brier score {cited}.",
            cited=sources.cite("Van Calster"),
        )
    if any(result.net_benefit is not None for result in report.overall):
        yield _(
            "Clinical usefulness was assessed by decision curve analysis {cited}.",
            cited=sources.cite("Vickers"),
        )
    if report.findings.reclassifications:
        yield _(
            "Models were also compared by the net reclassification improvement (NRI) and the "
            "integrated discrimination improvement (IDI) {cited}.",
            cited=sources.cite("Pencina"),
        )
        yield categories(report)


def _software(report: Report, sources: References) -> Iterator[str]:
    yield _(
        "Analyses were done with rocwise {version} (random seed {seed}).",
        version=rocwise.__version__,
        seed=report.options.seed,
    )
