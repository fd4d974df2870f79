"""Cut-offs: their rates, their 2x2 tables, and what choosing them on the same rows costs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rocwise.document import cells
from rocwise.document.outline import SLIDER_RATES, Block, Cell, Column, Detail, Number, Table
from rocwise.document.prose import about, bracketed, clauses, inline, percent, sentences, series
from rocwise.i18n import N_, Listing, _
from rocwise.measures.cutoffs.references import COSTE_2003, MERCALDO_2007
from rocwise.measures.cutoffs.reported import ReportedCutoff
from rocwise.measures.cutoffs.slider import MOST_POINTS
from rocwise.measures.cutoffs.spec import GREY_ZONE
from rocwise.points.listing import point_columns
from rocwise.points.point import CELLS, points_at
from rocwise.results.estimate import Estimate
from rocwise.results.method import in_prose
from rocwise.results.rates import Rates
from rocwise.study.chapter import Chapter, Heading, Item, Topic
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, Row, table

MAIN_RATES = ("sensitivity", "specificity", "youden")
_MOST_POINT_ROWS = 20_000
_PREDICTIVE = ("ppv", "npv", "accuracy")
_RATIOS = ("lr_positive", "lr_negative", "odds_ratio")
_FURTHER = ("youden", "balanced_accuracy", "f_score", "g_score", "mcc", "kappa")
_AT_CUTOFF = {
    None: N_(
        "With a cut-off of {cutoff}, {name} had a sensitivity of {sensitivity} and a specificity "
        "of {specificity}."
    ),
    "rule-out": N_(
        "With the rule-out cut-off (positive if {cutoff}), {name} had a sensitivity of "
        "{sensitivity} and a specificity of {specificity}."
    ),
    "rule-in": N_(
        "With the rule-in cut-off (positive if {cutoff}), {name} had a sensitivity of "
        "{sensitivity} and a specificity of {specificity}."
    ),
}
_BY_CATEGORY = N_(
    "With “{cutoff}” taken as positive, {name} had a sensitivity of {sensitivity} and a "
    "specificity of {specificity}."
)
_UNUSABLE = {
    None: N_("No usable cut-off was found for {name}: the rule called {who} positive."),
    "rule-out": N_("No rule-out cut-off was found for {name}: the rule called {who} positive."),
    "rule-in": N_("No rule-in cut-off was found for {name}: the rule called {who} positive."),
}


@dataclass(frozen=True, slots=True)
class _Line:
    """A cut-off, and the cells that name it."""

    stub: Row
    result: Result
    operating: ReportedCutoff

    @property
    def cutoff(self) -> Any:
        return self.operating.cutoff

    @property
    def named(self) -> Row:
        return {**self.stub, Column(_("Cut-off")): threshold(self.cutoff)}

    @property
    def brief(self) -> Row:
        """The cells that name it, without the cut-off if the score has no other."""
        return self.named if len(self.result.cutoffs) > 1 else self.stub


def cutoffs(report: Report) -> Iterator[Block]:
    lines = _lines(report, report.overall)
    yield _two_by_two(report, lines)
    caption = _("Predictive values and accuracy in this sample")
    yield _rates(report, _("Predictive values"), caption, lines, _PREDICTIVE)
    yield _grey_zones(report)
    caption = _("Likelihood and odds ratios")
    yield _rates(report, _("Likelihood ratios"), caption, lines, _RATIOS)
    if report.detail > Detail.TERMINAL:
        caption = _("Further measures at the cut-offs")
        yield _rates(report, _("Further rates"), caption, lines, _FURTHER)
    if not report.options.standard:
        chosen = [line for line in lines if line.cutoff.corrected is not None]
        yield _best_in_population(report, chosen)
        yield _choice(report, chosen)


def points(report: Report) -> Iterator[Block]:
    """List the cut-offs along each curve, for a spreadsheet."""
    results = [result for result in report.overall if result.curve is not None]
    most = min(MOST_POINTS, max(20, _MOST_POINT_ROWS // max(len(results), 1)))
    rows = []
    for result in results:
        stub = report.stub(result)
        columns = point_columns(result.subject, most, list(SLIDER_RATES))
        for at, point in enumerate(points_at(result.subject, columns["tp"], columns["fp"])):
            row = {Column(_("Cut-off")): threshold(point)}
            row |= {Column(_(n)): cells.measure(columns[k][at], k) for k, n in SLIDER_RATES.items()}
            row |= {Column(cell.upper()): cells.count(getattr(point, cell)) for cell in CELLS}
            rows.append((stub, row))
    note = _("A curve of more than {most:,} points is thinned; those listed are exact.", most=most)
    yield table(_("Points"), _("Points of the curves"), rows, [note])


def _lines(report: Report, results: Sequence[Result]) -> list[_Line]:
    return [_Line(report.stub(r) | use_stub(each), r, each) for r in results for each in r.cutoffs]


def threshold(cutoff: Any) -> Cell:
    """Give a cut-off with its operator, as a number where it is one."""
    if isinstance(cutoff.threshold, str) or cutoff.category is not None or cutoff.is_trivial:
        return str(cutoff.label)
    # Without a second section for negative numbers, Excel puts the minus before the operator.
    operator, digits = cutoff.text[0], cells.pattern_like(cutoff.text)
    return Number(cutoff.threshold, cutoff.text, f'"{operator} "{digits};"{operator} -"{digits}')


def origins(report: Report, results: Sequence[Result]) -> Iterator[str]:
    """Say where the cut-offs came from, and of which scores if that is not all of them."""
    scores: dict[str, dict[str, None]] = {}
    for result in results:
        for operating in result.cutoffs:
            name = report.without_unit(report.name(result))
            scores.setdefault(_origin(result, operating), {})[name] = None
    every = {name for names in scores.values() for name in names}
    for text, names in scores.items():
        yield text if len(names) == len(every) else about(Listing(names, most=6), text)


def _origin(result: Result, operating: ReportedCutoff) -> str:
    if operating.origin == "given":
        return _("Cut-off given in advance.")
    if operating.origin == "two-valued":
        return _("A score with two values has no cut-off to choose; its positive value is shown.")
    if result.group.split is None:
        return _("Cut-off chosen on these rows ({criterion}).", criterion=operating.criterion)
    return _(
        "Cut-off chosen on the set “{group}” ({criterion}), then fixed.",
        group=(operating.learnt_on or result.group).split,
        criterion=operating.criterion,
    )


def use_stub(operating: ReportedCutoff | None) -> dict[Column, Cell]:
    """Give the cell that says which end of a grey zone a cut-off is."""
    if operating is None or operating.use is None:
        return {}
    return {Column(_("Use")): _("Rule out") if operating.use == "rule-out" else _("Rule in")}


def with_unit(report: Report, result: Result, operating: ReportedCutoff) -> str:
    """Write a cut-off with the unit of its score, unless the score's name keeps that."""
    name, cutoff = report.name(result), operating.cutoff
    is_number = cutoff.category is None and not cutoff.is_trivial
    if is_number and report.unit(result) not in report.without_unit(name):
        return f"{cutoff.text} {report.unit(result)}"
    return str(cutoff.label)


def _best_in_population(report: Report, lines: Sequence[_Line]) -> Table:
    rows = []
    for line in lines:
        row = {Column(_("Cut-off"), report.ci): _with_limits(line.cutoff)}
        rows.append((line.stub, {**row, **_cells(report, line.cutoff.rates, MAIN_RATES)}))
    used = dict.fromkeys(line.cutoff.rates["youden"].interval.method for line in lines)
    notes = [
        _(
            "These intervals are for the cut-off that would be best in the whole population, and "
            "for the rates there. The paper's are for the rates at the printed cut-off."
        ),
        _("They come from {methods}.", methods=series(map(in_prose, filter(None, used)))),
    ]
    ties = [_ties(line) for line in lines if len(line.cutoff.ties) > 1]
    caption = _("Where the population's best cut-off may lie, and its rates")
    return table(_("Cut-offs"), caption, rows, [sentences(notes), *ties])


def _with_limits(cutoff: Any) -> Cell:
    cell, limits = threshold(cutoff), cutoff.threshold_interval
    if limits is None:
        return cell
    text = cells.span(**limits.text.fields)
    if isinstance(cell, str) or isinstance(limits.low, str) or isinstance(limits.high, str):
        return bracketed(cell, text)
    return replace(cell, low=limits.low, high=limits.high, limits=text)


def _ties(line: _Line) -> str:
    return _(
        "{name}: other cut-offs do equally well ({others}); the most sensitive is shown.",
        name=Listing(line.stub.values()),
        others=Listing((tie.label for tie in line.cutoff.ties[1:]), most=6),
    )


def _cells(report: Report, rates: Rates, keys: Sequence[str]) -> Row:
    row: dict[Column, Cell] = {}
    for key, found in _some(rates, keys).items():
        name = rates.undefined[key] if found is None else found.name
        row[Column(_(name), report.ci, key=key)] = cells.estimate(found, key)
    return row


def _some(rates: Rates, keys: Sequence[str]) -> dict[str, Estimate | None]:
    return {key: rates.get(key) for key in keys}


def _rates(
    report: Report, name: str, caption: str, lines: Sequence[_Line], keys: Sequence[str]
) -> Table:
    rows = [(line.brief, _cells(report, line.operating.rates, keys)) for line in lines]
    empty = any(key not in line.operating.rates for line in lines for key in keys)
    note = _("A dash is 0/0: a row or column of the 2×2 table is empty.") if empty else ""
    methods = report.methods_note(_some(line.operating.rates, keys) for line in lines)
    return table(name, caption, rows, [note, methods])


def _two_by_two(report: Report, lines: Sequence[_Line]) -> Table:
    rows = []
    for line in lines:
        cutoff = line.cutoff
        for called, positives, negatives in (
            (_("Positive"), cutoff.tp, cutoff.fp),
            (_("Negative"), cutoff.fn, cutoff.tn),
        ):
            row = {
                Column(_("Truly positive")): cells.count(positives),
                Column(_("Truly negative")): cells.count(negatives),
                Column(_("Total")): cells.count(positives + negatives),
            }
            rows.append(({**line.named, Column(_("Test result")): called}, row))
    weighted = report.options.weight or any(r.group.at is not None for r in report.overall)
    note = _("The cells are sums of weights, not numbers of subjects.") if weighted else ""
    return table(_("2x2 tables"), _("2×2 tables at the cut-offs"), rows, [note])


def _grey_zones(report: Report) -> Table:
    rows = [
        (
            report.stub(result),
            {
                Column(_("Ruled out unless")): threshold(zone.rule_out),
                Column(_("Ruled in if")): threshold(zone.rule_in),
                Column(_("Positives between")): cells.count(zone.positives),
                Column(_("Negatives between")): cells.count(zone.negatives),
                Column(_("Share between")): cells.measure(zone.share, "share"),
            },
        )
        for result, zone in with_part(report.overall, GREY_ZONE)
    ]
    return table(
        _("Grey zone"), _("The grey zone between ruling out and ruling in"), rows, asked=True
    )


def _choice(report: Report, lines: Sequence[_Line]) -> Table:
    """Set the corrected rates under the apparent ones, which have the usual intervals here."""
    rows = [
        ({**line.brief, Column(_("Estimate")): name}, _cells(report, rates, MAIN_RATES))
        for line in lines
        for name, rates in (
            (_("Apparent, as if fixed"), line.cutoff.fixed),
            (_("Corrected"), line.cutoff.corrected),
        )
    ]
    notes = [
        _(
            "Corrected values are those to expect in new subjects. The intervals here treat the "
            "cut-off as fixed, as journals often do, and so are too narrow."
        ),
        report.methods_note(_some(line.cutoff.fixed, MAIN_RATES) for line in lines),
    ]
    caption = _("Rates corrected for choosing the cut-off on these rows")
    return table(_("Corrected rates"), caption, rows, [sentences(notes)])


def _methods_sentences(report: Report) -> Iterator[str]:
    every = [operating for result in report.overall for operating in result.cutoffs]
    chosen = [each for each in every if each.origin == "chosen"]
    if plain := [each.criterion for each in chosen if each.use is None]:
        named = (inline(report.named(criterion)) for criterion in dict.fromkeys(plain))
        yield _("Cut-offs were chosen by {criteria}.", criteria=series(named))
    if zone := {each.use: each.criterion for each in chosen if each.use}:
        yield _(
            "A grey zone {cited} was set between a cut-off to rule the outcome out ({rule_out}) "
            "and one to rule it in ({rule_in}).",
            cited=report.cite(COSTE_2003),
            rule_out=zone.get("rule-out", cells.UNDEFINED),
            rule_in=zone.get("rule-in", cells.UNDEFINED),
        )
    if learnt := [each.learnt_on.split for each in every if each.learnt_on]:
        yield _(
            "They were chosen in the set “{group}” and applied unchanged to the other data.",
            group=learnt[0],
        )
    yield from _given(report)
    if any(each.origin == "two-valued" for each in every):
        yield _("For scores with only two values, no cut-off was chosen.")
    if every and (prevalence := report.options.prevalence):
        share = percent(prevalence)
        yield _("Predictive values were restated at a prevalence of {share}.", share=share)
    yield from _interval_methods(report, every)


def _given(report: Report) -> Iterator[str]:
    """Say which score was given which cut-off."""
    scores: dict[str, dict[str, None]] = {}
    for result in report.overall:
        for each in result.cutoffs:
            if each.origin == "given":
                scores.setdefault(with_unit(report, result, each), {})[report.spoken(result)] = None
    given = [
        _("{cutoff} for {names}", cutoff=cutoff, names=Listing(names))
        for cutoff, names in scores.items()
    ]
    if len(given) == 1:
        yield _("The cut-off was specified in advance: {given}.", given=given[0])
    elif given:
        yield _("These cut-offs were specified in advance: {given}.", given=clauses(given))


def _interval_methods(report: Report, every: Sequence[ReportedCutoff]) -> Iterator[str]:
    if named := report.intervals(each.cutoff.fixed["sensitivity"] for each in every):
        yield _("Intervals for proportions at a cut-off used {methods}.", methods=named)
    if every and report.options.prevalence:
        yield _(
            "Those for restated predictive values used the logit method {cited}.",
            cited=report.cite(MERCALDO_2007),
        )
    resampled = [each.cutoff for each in every if each.origin == "chosen"]
    limits = [] if report.options.standard else [each.threshold_interval for each in resampled]
    if named := report.all_named(each.method for each in limits if each is not None):
        yield _(
            "Where the cut-off was chosen on the same subjects, we extended each interval towards "
            "that of the optimism-corrected rate; the optimism came from {methods}.",
            methods=named,
        )
    if named and any(result.is_apparent and result.cutoffs for result in report.overall):
        yield _("For a fitted model, we also drew in the upper limit of a very wide interval.")
    if every:
        yield _("The supplement's tables name the methods of their further intervals.")


def _told(report: Report, result: Result) -> Iterator[str]:
    name = report.spoken(result)
    for operating in result.cutoffs:
        if operating.cutoff.is_trivial:
            who = _("every subject") if operating.cutoff.tp else _("no subject")
            yield _(_UNUSABLE[operating.use], name=name, who=who)
            continue
        fields = {key: report.phrase(operating.rates[key], key) for key in MAIN_RATES[:2]}
        cutoff = with_unit(report, result, operating).removeprefix("= ")
        form = _BY_CATEGORY if operating.cutoff.category is not None else _AT_CUTOFF[operating.use]
        yield _(form, name=name, cutoff=cutoff, **fields)
    if (zone := result.get(GREY_ZONE)) is not None:
        share = cells.measure(zone.share, "share")
        yield _("The grey zone of {name} held {share} of the subjects.", name=name, share=share)


def _checklist(report: Report) -> dict[Item, str]:
    has_cutoffs = any(result.cutoffs for result in report.overall)
    return {
        Item.THRESHOLDS: _("Methods") if has_cutoffs else "",
        Item.CROSS_TABLE: report.see(_("2x2 tables")),
        Item.INDETERMINATE: report.see(_("Grey zone")),
    }


CHAPTER = Chapter(
    sections={
        Heading("cutoffs", N_("Cut-offs"), topic=Topic.CUTOFFS): cutoffs,
        Heading("points", N_("Points of the curves"), Detail.WORKBOOK): points,
    },
    methods={Topic.CUTOFFS: _methods_sentences},
    about_score={Topic.CUTOFFS: _told},
    minor_cautions=("sample-prevalence",),
    checklist=_checklist,
)
