"""Areas and the other single numbers of each score or model, as a table and in sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Paragraph, Table
from rocwise.document.prose import about, percent, sentences, series
from rocwise.i18n import N_, _
from rocwise.measures.areas.references import DAVIS_2006, KEILWAGEN_2014, MCCLISH_1989
from rocwise.measures.areas.spec import AUC_DELONG, CHANCE, RARE, AreaOptions, pr_key
from rocwise.results.estimate import Estimate
from rocwise.study.chapter import Chapter, Heading, Item, MeasureWords, Topic
from rocwise.study.findings import Group, Result
from rocwise.study.wording import Report, Row, best, each_value, interval_sentences, table

DISCRIMINATION = Heading("areas", N_("Discrimination"), topic=Topic.AREAS)
MAIN_TABLE = N_("Summary")
_USUAL = ("auc", "auc_apparent", "pr_auc")
_PR_SOURCES = {"step": [], "integral": [KEILWAGEN_2014], "davis-goadrich": [DAVIS_2006]}


def _section(report: Report) -> Iterator[Block]:
    """Give every measure. Curves have a table of their own in the paper."""
    scored = [result for result in report.overall if result.kind != "labels"]
    if not scored:
        return
    caption = report.words(scored[0]).caption or _("Areas under the curve")
    if scored[0].curve is None:
        yield measures(report, _(MAIN_TABLE), caption, scored, paper=True)
    else:
        asked = any(key not in _USUAL for result in scored for key in _told_keys(report, result))
        yield replace(measures(report, _("Areas"), caption, scored), asked=asked)
    yield Paragraph(report.scoped(replace(scored[0].group, at=None), _meaning(report, scored[0])))


def leads_with_precision(report: Report) -> bool:
    """Tell whether precision and recall belong in the paper: for classifiers and rare positives."""
    given = report.options.given()
    if given.keys() & {"pr_area", "fold", "predicted", "beta"} or "pr_auc" in given.get(
        "compare", ()
    ):
        return True
    return any(result.baselines.get("pr_auc", 1) < RARE for result in report.overall)


def measures(
    report: Report, name: str, caption: str, results: Sequence[Result], *, paper: bool = False
) -> Table:
    """Make a table with a row for each result and a column for each of its measures."""
    alike = len({result.n for result in results}) == 1
    size = Column("n", detail=Detail.WORKBOOK if alike else Detail.TERMINAL)
    rows = [
        (report.stub(result), {size: cells.count(result.n), **measure_cells(report, result)})
        for result in results
    ]
    return table(name, caption, rows, measure_notes(report, results), paper=paper)


def measure_cells(report: Report, result: Result) -> Row:
    row: dict[Column, Cell] = {}
    for key, found in result.measures.items():
        if key == "auc" and result.fitted:
            row[Column(_("AUC"), report.ci, key=key)] = cells.estimate(found)
        else:
            row |= report.estimates({key: found})
        if key in result.baselines:
            baseline = cells.measure(result.baselines[key], decimals=found.decimals)
            row[Column(_("Baseline"), key=key)] = baseline
        if key == "auc":
            row |= _beside_auc(report, result)
    return row


def _beside_auc(report: Report, result: Result) -> Row:
    row: dict[Column, Cell] = {}
    if (auc := result.auc) is not None and auc.se is not None:
        row[Column(_("SE"), detail=Detail.DOCUMENT, key="auc")] = cells.measure(
            auc.se, decimals=auc.decimals
        )
    if (symmetric := result.get(AUC_DELONG)) is not None:
        column = Column(_("AUC, symmetric DeLong"), report.ci, Detail.WORKBOOK, "auc")
        row[column] = cells.estimate(symmetric)
    if (chance := result.get(CHANCE)) is not None:
        row[Column(_("p"), key="auc")] = cells.p_value(chance.p_value)
    return row


def measure_notes(report: Report, results: Sequence[Result]) -> list[str]:
    notes = [report.methods_note(result.measures for result in results)]
    notes.append(combination_note(results))
    if any(CHANCE in result.parts for result in results):
        notes.append(_("The p value tests the AUC against 0.5."))
    if any(result.baselines for result in results):
        notes.append(_("A baseline is the value to its left for a score with no skill."))
    return [*undefined_notes(report, results), sentences(notes)]


def undefined_notes(report: Report, results: Sequence[Result]) -> list[str]:
    """Say why some results have no numbers."""
    reasons = (about(r.group, report.reworded(r.reason)) for r in results if r.reason is not None)
    return list(dict.fromkeys(reasons))


def combination_note(results: Sequence[Result]) -> str:
    """Say what the AUC of a combination is, on the rows that it was fitted to."""
    own = [r for r in results if r.is_apparent]
    if any("auc_apparent" in result.measures for result in own):
        return _(
            "On the rows that fitted it, the AUC of a model is cross-validated; "
            "its other values are optimistic."
        )
    return _("The AUC of the combination is the apparent one, and so optimistic.") if own else ""


def _meaning(report: Report, result: Result) -> str:
    """Say in one plain sentence what the leading measure means."""
    found = next(iter(result.measures.values()))
    text = _(
        report.words(result).meaning,
        auc=cells.estimate(found, limits=False),
        share=cells.measure(found.value, "share", decimals=found.decimals),
        name=report.spoken(result),
        side=_("lower") if result.lower else _("higher"),
        horizon=result.group.horizon,
    )
    return sentences([text])


def _area_words(report: Report) -> dict[str, MeasureWords]:
    """Give the words for the areas other than the AUC."""
    options = report.options.of(AreaOptions)

    def restated(name: str) -> str:
        return _("{name} at {share} prevalence", name=name, share=percent(options.prevalence))

    def limited(name: str) -> str:
        return _("{name} over {range}", name=name, range=_partial_range(options))

    words = {"partial_auc": MeasureWords(limited, [MCCLISH_1989])}
    for method, cites in _PR_SOURCES.items():
        words[pr_key(method)] = MeasureWords(cites=cites)
        words[pr_key(method, restated=True)] = MeasureWords(restated, cites)
    return words


def _partial_range(options: AreaOptions) -> str:
    limits = options.partial
    if "sensitivity" in limits:
        return f"{_('sensitivity')} {cells.span(*map(percent, limits['sensitivity']))}"
    ends = (percent(1 - end) for end in reversed(limits["fpr"]))
    return f"{_('specificity')} {cells.span(*ends)}"


def _methods(report: Report) -> Iterator[str]:
    kinds = {r.kind for r in report.scored or report.findings.leading if r.kind != "labels"}
    plain = (r.measures.get("auc_apparent", r.auc) for r in report.overall if r.kind in kinds)
    if named := report.intervals(plain):
        yield _(
            "For the AUC, {level} confidence intervals (CI) were obtained with {methods}.",
            level=report.level,
            methods=named,
        )
    if any(CHANCE in result.parts for result in report.overall):
        yield _("The test of each AUC against 0.5 followed the method of its interval.")
    scored = [result for result in report.overall if result.kind != "labels"]
    found = {key: each for result in scored for key, each in result.measures.items()}
    if others := [key for key in found if not report.measure_words(key).described]:
        names = series(_cited(report, key, found[key]) for key in others)
        yield _("We also calculated the {measures}.", measures=names)
    named_above = {result.auc.method for result in scored if result.auc is not None}
    shown = ({k: e for k, e in r.measures.items() if e.method not in named_above} for r in scored)
    yield from interval_sentences(report, shown)


def _cited(report: Report, key: str, found: Estimate) -> str:
    return " ".join(
        [report.measure(key, found), *map(report.cite, report.measure_words(key).cites)]
    )


def _told_keys(report: Report, result: Result) -> list[str]:
    """Give the measures of a result that belong in the Results."""
    keys = [key for key in report.words(result).told or result.measures if key in result.measures]
    keys = [key for key in keys if not report.measure_words(key).apart]
    if result.curve is None or leads_with_precision(report):
        return keys
    return [key for key in keys if not key.startswith("pr_auc")]


def _told(report: Report, group: Group) -> Iterator[str]:
    """Give a sentence to each measure, with its value for each score."""
    results = report.findings.groups[group]
    by_measure: dict[tuple[str, str], list[Result]] = {}
    if len(told := best(results)) < sum(bool(result.measures) for result in results):
        yield _("The best {k} of the {n} are given here.", k=len(told), n=len(results))
    for result in told:
        for key in _told_keys(report, result):
            name = report.measure(key, result.measures[key])
            by_measure.setdefault((key, name), []).append(result)
    for at, ((key, name), alike) in enumerate(by_measure.items()):
        text = _("The {measure} was {values}.", measure=name, values=each_value(report, alike, key))
        if len(alike) == 1 and key not in alike[0].baselines:
            value, whose = report.phrase(alike[0].measures[key], key), report.spoken(alike[0])
            text = _("The {measure} of {name} was {value}.", measure=name, name=whose, value=value)
        cited = [] if at else [_(MAIN_TABLE), *report.paper_figures[:1]]
        cited += [_("Precision and recall"), "pr"] if key == "pr_auc" else []
        yield report.citing(text, *cited) if group == report.sets[0] else text


CHAPTER = Chapter(
    sections={DISCRIMINATION: _section},
    measures=lambda report: {"auc": MeasureWords(described=True)} | _area_words(report),
    methods={Topic.MEASURES: _methods},
    about_set={Topic.AREAS: _told},
    minor_cautions=("few-scores", "many-cutoffs"),
    checklist=lambda report: {Item.ANALYSIS: _("Methods") if report.overall else ""},
)
