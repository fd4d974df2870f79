"""The results in prose. A sentence states what was measured and claims no more than the test."""

from collections.abc import Iterator, Mapping, Sequence

from rocwise.i18n import Listing, _
from rocwise.report import cells
from rocwise.report.sections import comparisons, models
from rocwise.report.sections.cutoffs import MAIN_RATES
from rocwise.report.sections.data import label
from rocwise.report.wording import Report, clauses, sentences, series, statements
from rocwise.results.estimate import Estimate
from rocwise.study.findings import Contrast, Group, Operating, Result

MOST_TOLD = 8  # results or comparisons put into words; the tables have the rest
ALPHA = 0.05


def results(report: Report) -> Iterator[str]:
    """Give the paragraphs."""
    opening = [subjects(report)]
    for group, members in report.findings.groups.items():
        if group.by is None:
            tests = [
                c for c in report.findings.comparisons if c.first.group == c.second.group == group
            ]
            told = [text for result in best(members) for text in _told(report, result)]
            yield sentences([*opening, _lead_in(report, group), *told])
            opening = []
            yield sentences([*_omnibus(report, group), *_contrasts(report, tests)])
    between = [c for c in report.findings.comparisons if c.between == "groups"]
    yield sentences([*_omnibus(report, None), *_contrasts(report, between)])
    yield sentences(_risk_models(report))


def best(members: Sequence[Result]) -> list[Result]:
    """Give the results worth a sentence: all of a few, or the leaders of many."""
    defined = [result for result in members if result.measures]
    if len(defined) <= MOST_TOLD:
        return defined
    return sorted(defined, key=lambda r: -next(iter(r.measures.values())).value)[:3]


def subjects(report: Report) -> str:
    findings, rows = report.findings, report.findings.rows
    total = cells.count(report.n)
    positives = cells.count(rows.classes.get(findings.positive, 0))
    if findings.design == "detections":
        text = _("Of {n} detections, {hits} were hits.", n=total, hits=positives)
    elif findings.design == "survival":
        text = _(
            "The analysis included {n} subjects, of whom {events} had the event.",
            n=total,
            events=positives,
        )
    elif not rows.classes:
        text = _("The analysis included {n} subjects.", n=total)
    else:
        sizes = (
            _("{n} with outcome “{value}”", n=cells.count(n), value=label(v))
            for v, n in rows.classes.items()
        )
        text = _("The analysis included {n} subjects: {classes}.", n=total, classes=series(sizes))
    if not rows.dropped:
        return text
    dropped = cells.count(report.n_dropped)
    return sentences([text, _("We excluded {n} more for missing values.", n=dropped)])


def _lead_in(report: Report, group: Group) -> str:
    if not group:
        return ""
    n = report.findings.groups[group][0].n
    if group.split is None:
        return _("At time {at:g}, the results were as follows.", at=group.at)
    return _("In the set “{group}” (n = {n:,}), the results were as follows.", group=group, n=n)


def _told(report: Report, result: Result) -> Iterator[str]:
    shown = dict(list(result.measures.items())[: 4 if result.kind != "score" else None])
    yield _measured(report, report.name(result), shown, result.baselines)
    if result.folds is not None:
        yield _(
            "Over {n} folds, its mean AUC was {mean} (SD {sd}).",
            n=result.folds.n_defined,
            mean=cells.measure(result.folds.mean),
            sd=cells.measure(result.folds.sd),
        )
    for operating in result.cutoffs:
        yield _at_cutoff(report, operating)


def _measured(
    report: Report, name: str, found: Mapping[str, Estimate], baselines: Mapping[str, float]
) -> str:
    facts = []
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
    return _("the {measure} {value}", measure=measure, value=value)


def _at_cutoff(report: Report, operating: Operating) -> str:
    cutoff = operating.cutoff
    rates = {key: report.phrase(cutoff.rates[key], key) for key in MAIN_RATES[:2]}
    text = _(
        "At a cut-off of {cutoff}, sensitivity was {sensitivity} and specificity {specificity} "
        "(Youden index {youden})",
        cutoff=cutoff.text,
        youden=cells.estimate(cutoff.rates["youden"], limits=False),
        **rates,
    )
    if operating.origin != "chosen" or cutoff.corrected is None:
        return _("{text}.", text=text)
    corrected = {key: cells.measure(cutoff.corrected[key].value, key) for key in rates}
    return _(
        "{text}; corrected for optimism, they were {sensitivity} and {specificity}.",
        text=text,
        **corrected,
    )


def _omnibus(report: Report, group: Group | None) -> Iterator[str]:
    """Tell the overall tests between the scores of a group or, with none, between groups."""
    for overall in report.findings.overall:
        first, p = overall.results[0], cells.p_phrase(overall.test.p_value)
        if overall.between == "scores" and first.group == group:
            yield _(
                "The overall test of a difference among the {n} gave {p}.",
                n=len(overall.results),
                p=p,
            )
        elif overall.between == "groups" and group is None:
            yield _(
                "For {name}, the overall test of a difference among the groups gave {p}.",
                name=report.name(first),
                p=p,
            )


def _contrasts(report: Report, contrasts: Sequence[Contrast]) -> Iterator[str]:
    if len(contrasts) <= MOST_TOLD:
        yield from (_contrast(report, contrast) for contrast in contrasts)
    else:
        yield verdict(report, contrasts)


def verdict(report: Report, contrasts: Sequence[Contrast]) -> str:
    """Sum up some comparisons in one sentence."""
    if len(contrasts) < 2:
        return _contrast(report, contrasts[0]) if contrasts else ""
    counts = {"k": sum(map(_significant, contrasts)), "n": len(contrasts)}
    if any(contrast.p_holm is not None for contrast in contrasts):
        return _(
            "After Holm's adjustment, {k} of the {n} pairwise comparisons reached p < 0.05.",
            **counts,
        )
    return _("Of the {n} comparisons, {k} reached p < 0.05.", **counts)


def _significant(contrast: Contrast) -> bool:
    p = contrast.comparison.p_value if contrast.p_holm is None else contrast.p_holm
    return p is not None and p < ALPHA


def _contrast(report: Report, contrast: Contrast) -> str:
    found = contrast.comparison
    first, second = comparisons.sides(report, contrast)
    ps = [cells.p_phrase(found.p_value)]
    if contrast.p_holm is not None:
        ps.append(_("Holm-adjusted {p}", p=cells.p_phrase(contrast.p_holm)))
    difference = cells.estimate(found.difference)
    evidence = [_("difference {value}", value=getattr(difference, "text", difference))]
    if limits := getattr(difference, "limits", ""):
        evidence.append(_("{ci} {limits}", ci=report.ci, limits=limits))
    measure = report.measure(contrast.metric, found.first)
    if contrast.between == "groups":
        measure = _("{measure} of {name}", measure=measure, name=report.name(contrast.first))
    if found.difference.value < 0 and _significant(contrast):
        side = _("lower")
    else:
        side = _("higher")
    fields = {
        "first": first,
        "second": second,
        "measure": measure,
        "evidence": clauses(evidence + ps),
    }
    if found.p_value is None:
        return _(
            "The difference in {measure} between {first} and {second} could not be tested ({evidence}).",
            **fields,
        )
    if getattr(found, "margin", None):
        if _significant(contrast):
            return _("In {measure}, {first} was non-inferior to {second} ({evidence}).", **fields)
        return _(
            "In {measure}, {first} was not shown to be non-inferior to {second} ({evidence}).",
            **fields,
        )
    if contrast.metric in ("venkatraman", "curve"):
        fields = {"first": first, "second": second, "p": clauses(ps)}
        return _("The test of the whole curves of {first} and {second} gave {p}.", **fields)
    if _significant(contrast):
        return _(
            "The {measure} was significantly {side} for {first} than for {second} ({evidence}).",
            side=side,
            **fields,
        )
    if found.alternative != "two-sided":
        side = _("lower") if found.alternative == "less" else side
        return _(
            "The {measure} was not significantly {side} for {first} than for {second} ({evidence}).",
            side=side,
            **fields,
        )
    return _(
        "The {measure} did not differ significantly between {first} and {second} ({evidence}).",
        **fields,
    )


def _risk_models(report: Report) -> Iterator[str]:
    leading = report.findings.leading
    if (model := models.fitted_model(report)) is not None:
        gains = (
            _(
                "{value} ({limits})",
                value=report.renamed(term.name),
                limits=cells.p_phrase(term.gain.p_value),
            )
            for term in model.terms
        )
        yield _("The combined model was {equation}.", equation=model.equation)
        yield _(
            "Its fit was tested against that of each score alone: {tests}.", tests=Listing(gains)
        )
    for result in best(leading):
        if hasattr(result.calibration, "slope"):
            found = models.estimates_of(result.calibration, models.CALIBRATION[:4])
            yield _measured(report, report.name(result), found, {})
        if result.net_benefit is not None and (spans := models.useful(result)):
            yield _(
                "The net benefit of {name} exceeded that of treating all or none at risk thresholds of {spans}.",
                name=report.name(result),
                spans=spans,
            )
    for old, new, found in report.findings.reclassifications:
        if new.group == leading[0].group:
            pair = _("{first} vs {second}", first=report.name(new), second=report.name(old))
            yield _measured(report, pair, models.estimates_of(found, models.RECLASSIFICATION), {})
