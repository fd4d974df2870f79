"""The results in prose. A sentence states what was measured and claims no more than the test."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rocwise.analyses.comparison import report as comparisons
from rocwise.analyses.models import report as models
from rocwise.analyses.participants.report import label
from rocwise.document import cells
from rocwise.document.outline import Number
from rocwise.document.prose import bracketed, clauses, sentences, series, statements
from rocwise.i18n import N_, Listing, _
from rocwise.measures.cutoffs.report import MAIN_RATES
from rocwise.results.comparison import significance_level
from rocwise.results.estimate import Estimate
from rocwise.study.findings import Contrast, Group, Overall, Result
from rocwise.study.wording import Report

MOST_TOLD = 8  # results or comparisons put into words; the tables have the rest
_TOLD = {
    "model": ("auc", "auc_micro", "gauc"),
    "labels": ("accuracy", "balanced_accuracy", "recall", "specificity"),
}
# Whether a test was significant, and of what, decide how its result is put.
_VERDICTS = {
    (True, "two-sided"): N_("The {measure} was significantly {side} for {first} than for {second}"),
    (False, "two-sided"): N_(
        "The {measure} did not differ significantly between {first} and {second}"
    ),
    (False, "one-sided"): N_(
        "The {measure} was not significantly {side} for {first} than for {second}"
    ),
    (True, "margin"): N_("In {measure}, {first} was non-inferior to {second}"),
    (False, "margin"): N_("In {measure}, {first} was not shown to be non-inferior to {second}"),
    (True, "curve"): N_("The ROC curves of {first} and {second} differed significantly"),
    (False, "curve"): N_("The ROC curves of {first} and {second} did not differ significantly"),
}


def results(report: Report) -> Iterator[str]:
    """Give the paragraphs."""
    findings, opening = report.findings, [subjects(report)]
    for group, members in findings.groups.items():
        if group.by is None:
            told = [text for result in best(members) for text in _told(report, result)]
            yield sentences([*opening, _lead_in(report, group), *told])
            opening = []
            overall = [_overall(report, o) for o in findings.overall if o.results[0].group == group]
            yield sentences([*overall, *_contrasts(report, within(report, group))])
    yield sentences(_subgroups(report))
    yield sentences(_risk_models(report))


def within(report: Report, group: Group) -> list[Contrast]:
    """Give the comparisons between the scores of one group."""
    return [c for c in report.findings.comparisons if c.first.group == c.second.group == group]


def _subgroups(report: Report) -> Iterator[str]:
    """Tell the tests between the subgroups of the leading set: overall ones if there are any."""
    findings, leading = report.findings, report.findings.leading[0].group

    def leads(result: Result) -> bool:
        return result.group.by is not None and replace(result.group, by=None) == leading

    overall = [_overall(report, each) for each in findings.overall if leads(each.results[0])]
    yield from overall or _contrasts(report, [c for c in findings.comparisons if leads(c.first)])


def best(members: Sequence[Result]) -> list[Result]:
    """Give the results worth a sentence: all of a few, or the leaders of many."""
    defined = [result for result in members if result.measures]
    if len(defined) <= MOST_TOLD:
        return defined
    return sorted(defined, key=lambda r: -next(iter(r.measures.values())).value)[:3]


def subjects(report: Report) -> str:
    findings, sizes = report.findings, report.findings.rows.classes
    n, positives = cells.count(report.n), sizes.get(findings.positive, 0)
    if findings.design == "detections":
        text = _("Of {n} detections, {hits:,} were hits.", n=n, hits=positives)
    elif findings.design == "survival":
        text = _("We analysed {n} subjects, of whom {k:,} had the event.", n=n, k=positives)
    elif findings.design == "multiclass":
        classes = (_("{label}, n = {n:,}", n=k, label=label(value)) for value, k in sizes.items())
        text = _("We analysed {n} subjects ({classes}).", n=n, classes=clauses(classes))
    elif sizes:
        text = _(
            "We analysed {n} subjects ({positives:,} positive and {negatives:,} negative).",
            n=n,
            positives=positives,
            negatives=sizes.get(findings.negative, 0),
        )
    else:
        text = _("We analysed {n} subjects.", n=n)
    if not report.n_dropped:
        return text
    return sentences(
        [text, _("We excluded a further {n:,} for missing values.", n=report.n_dropped)]
    )


def _lead_in(report: Report, group: Group) -> str:
    if not group:
        return ""
    n = report.findings.groups[group][0].n
    if group.split is None:
        return _("At time {at:g}, the results were as follows.", at=group.at)
    return _("In the set “{group}” (n = {n:,}), the results were as follows.", group=group, n=n)


def _told(report: Report, result: Result) -> Iterator[str]:
    told = _TOLD.get(result.kind, result.measures)
    shown = {key: result.measures[key] for key in told if key in result.measures}
    yield _measured(report, report.spoken(result), shown, result.baselines)
    if result.folds is not None:
        yield _(
            "Over {n} folds, its mean AUC was {mean} (SD {sd}).",
            n=result.folds.n_defined,
            mean=cells.measure(result.folds.mean),
            sd=cells.measure(result.folds.sd),
        )
    for operating in result.cutoffs:
        yield from _at_cutoff(report, operating.cutoff, report.unit(result))


def _measured(
    report: Report, name: str, found: Mapping[str, Estimate], baselines: Mapping[str, float]
) -> str:
    facts: list[str] = []
    for key, each in found.items():
        baseline = cells.measure(baselines.get(key), decimals=each.decimals)
        more = [_("baseline {value}", value=baseline)] if key in baselines else []
        facts.append(
            _was(report.measure(key, each), report.phrase(each, key, *more), first=not facts)
        )
    return _("For {name}, {facts}.", name=name, facts=statements(facts))


def _was(measure: str, value: object, first: bool) -> str:
    if first:
        return _("the {measure} was {value}", measure=measure, value=value)
    return _("{measure} {value}", measure=measure, value=value)


def _at_cutoff(report: Report, cutoff: Any, unit: str) -> Iterator[str]:
    keys = MAIN_RATES[:2]
    fields = {key: report.phrase(cutoff.rates[key], key) for key in keys}
    youden = cells.estimate(cutoff.rates["youden"], limits=False)
    if cutoff.category is None:
        form = N_(
            "At a cut-off of {cutoff} (Youden index {youden}), sensitivity was {sensitivity} and "
            "specificity {specificity}."
        )
    else:
        form = N_(
            "With “{cutoff}” taken as positive (Youden index {youden}), sensitivity was "
            "{sensitivity} and specificity {specificity}."
        )
    yield _(
        form, cutoff=f"{cutoff.text.removeprefix('= ')} {unit}".strip(), youden=youden, **fields
    )
    if cutoff.corrected is not None:
        corrected = {key: cells.estimate(cutoff.corrected[key], key) for key in keys}
        yield _("Corrected for optimism, they were {sensitivity} and {specificity}.", **corrected)


def _overall(report: Report, overall: Overall) -> str:
    first, p = overall.results[0], overall.test.p_value
    measure = report.measure(overall.metric, comparisons.compared(report, overall))
    if overall.between == "groups":
        measure = _("{measure} of {name}", measure=measure, name=report.spoken(first))
        among = _("the subgroups")
    else:
        among = series(map(report.spoken, overall.results[:MOST_TOLD]))
        among = (
            among if len(overall.results) <= MOST_TOLD else _("{n} scores", n=len(overall.results))
        )
    alpha = significance_level(report.options.level)
    fields = {"measure": measure, "among": among, "p": cells.p_phrase(p, alpha)}
    if p is not None and p < alpha:
        return _("Overall, the {measure} differed among {among} ({p}).", **fields)
    return _("Overall, the {measure} did not differ significantly among {among} ({p}).", **fields)


def _contrasts(report: Report, contrasts: Sequence[Contrast]) -> Iterator[str]:
    if len(contrasts) <= MOST_TOLD:
        yield from (_contrast(report, contrast) for contrast in contrasts)
    else:
        yield verdict(report, contrasts)


def verdict(report: Report, contrasts: Sequence[Contrast]) -> str:
    """Sum up some comparisons in one sentence."""
    if len(contrasts) < 2:
        return _contrast(report, contrasts[0]) if contrasts else ""
    tests = [contrast.comparison for contrast in contrasts]
    counts = {"k": sum(t.significant for t in tests), "n": len(tests), "alpha": tests[0].alpha}
    if any(contrast.p_holm is not None for contrast in contrasts):
        return _(
            "After Holm's adjustment, {k} of the {n} pairwise comparisons reached p < {alpha:g}.",
            **counts,
        )
    return _("Of the {n} comparisons, {k} reached p < {alpha:g}.", **counts)


def _contrast(report: Report, contrast: Contrast) -> str:
    found, significant = contrast.comparison, contrast.comparison.significant
    first, second = comparisons.sides(contrast, report.spoken)
    measure = report.measure(contrast.metric, found.first)
    if contrast.between == "groups":
        measure = _("{measure} of {name}", measure=measure, name=report.spoken(contrast.first))
    if found.p_value is None:
        form = N_("The difference in {measure} between {first} and {second} could not be tested")
    elif found.margin or contrast.metric == "venkatraman":
        form = _VERDICTS[significant, "margin" if found.margin else "curve"]
    else:
        either_way = significant or found.alternative == "two-sided"
        form = _VERDICTS[significant, "two-sided" if either_way else "one-sided"]
    lower = found.difference.value < 0 if significant else found.alternative == "less"
    side = _("lower") if lower else _("higher")
    claim = _(form, first=first, second=second, measure=measure, side=side)
    return _("{text}.", text=bracketed(claim, clauses(_evidence(contrast))))


def _evidence(contrast: Contrast) -> Iterator[str]:
    """Give the one interval and the one p-value on which the verdict rests."""
    found = contrast.comparison
    difference = comparisons.difference(found, found.difference)
    if isinstance(difference, Number) and contrast.metric != "venkatraman":
        yield _("difference {value}", value=difference.text)
        yield from filter(None, [comparisons.interval(found)])
    if found.margin:
        yield _("margin {margin:g}", margin=found.margin)
    if contrast.p_holm is None:
        p = cells.p_phrase(found.p_value, found.alpha)
    else:
        p = _("Holm-adjusted {p}", p=cells.p_phrase(contrast.p_holm, found.alpha))
    one_sided = _("one-sided {p} at α = {alpha:g}", p=p, alpha=found.alpha)
    yield p if found.alternative == "two-sided" else one_sided


def _risk_models(report: Report) -> Iterator[str]:
    leading = report.findings.leading
    if (model := models.fitted_model(report)) is not None:
        gains = (
            bracketed(report.renamed(term.marker), cells.p_phrase(term.gain.p_value))
            for term in models.marker_tests(model)
        )
        yield _("The combined model was {equation}.", equation=model.equation)
        yield _(
            "Its fit was tested against that of each score alone: {tests}.", tests=Listing(gains)
        )
    for result in best(leading):
        if hasattr(result.calibration, "slope"):
            found = models.estimates_of(result.calibration, ("slope", "intercept", "brier"))
            yield _measured(report, report.spoken(result), found, {})
        if result.net_benefit is not None and (spans := models.useful(result)):
            yield _(
                "The net benefit of {name} was significantly above that of treating all or none "
                "at risk thresholds of {spans}.",
                name=report.spoken(result),
                spans=spans,
            )
    for old, new, found in report.findings.reclassifications:
        if new.group == leading[0].group:
            pair = _("{first} vs {second}", first=report.spoken(new), second=report.spoken(old))
            yield _measured(report, pair, models.estimates_of(found, models.RECLASSIFICATION), {})
