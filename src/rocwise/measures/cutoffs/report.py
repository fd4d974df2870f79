"""Cut-offs: their rates, their 2x2 tables, and what choosing them on the same rows costs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rocwise.document import cells
from rocwise.document.outline import SLIDER_RATES, Block, Cell, Column, Detail, Number, Table
from rocwise.document.prose import bracketed, percent, sentences
from rocwise.i18n import N_, Listing, _
from rocwise.measures.cutoffs.slider import MOST_POINTS
from rocwise.measures.cutoffs.spec import GREY_ZONE, Operating
from rocwise.points.listing import point_columns
from rocwise.points.point import CELLS, points_at
from rocwise.results.estimate import Estimate
from rocwise.results.rates import Rates
from rocwise.study.chapter import Chapter, Heading, Topic
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import Report, Row, table

MAIN_RATES = ("sensitivity", "specificity", "youden")
_MOST_POINT_ROWS = 20_000
_PREDICTIVE = ("ppv", "npv", "accuracy")
_RATIOS = ("lr_positive", "lr_negative", "odds_ratio")
_FURTHER = ("balanced_accuracy", "f_score", "g_score", "mcc", "kappa")


@dataclass(frozen=True, slots=True)
class _Line:
    """A cut-off, and the cells that name it."""

    stub: Row
    result: Result
    operating: Operating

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
    yield main_table(report, _("Cut-offs"), _("Cut-offs and their accuracy"), report.overall)
    yield _two_by_two(report, lines)
    caption = _("Predictive values and accuracy")
    yield _rates(report, _("Predictive values"), caption, lines, _PREDICTIVE)
    yield _restated(report, lines)
    yield _grey_zones(report)
    yield _choice(report, lines)
    if report.detail > Detail.TERMINAL:
        caption = _("Likelihood and odds ratios")
        yield _rates(report, _("Likelihood ratios"), caption, lines, _RATIOS)
        caption = _("Further measures at the cut-offs")
        yield _rates(report, _("Further rates"), caption, lines, _FURTHER)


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
    return [_Line(report.stub(r), r, each) for r in results for each in r.cutoffs]


def threshold(cutoff: Any) -> Cell:
    """Give a cut-off with its operator, as a number where it is one."""
    if isinstance(cutoff.threshold, str) or cutoff.category is not None:
        return str(cutoff.text)
    # Without a second section for negative numbers, Excel puts the minus before the operator.
    operator, digits = cutoff.text[0], cells.pattern_like(cutoff.text)
    return Number(cutoff.threshold, cutoff.text, f'"{operator} "{digits};"{operator} -"{digits}')


def origin(result: Result, operating: Operating) -> str:
    """Say where a cut-off came from."""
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


def main_table(report: Report, name: str, caption: str, results: Sequence[Result]) -> Table:
    lines = _lines(report, results)
    origins = list(dict.fromkeys(origin(line.result, line.operating) for line in lines))
    ranged = any(line.cutoff.threshold_interval for line in lines)
    rows = []
    for line in lines:
        row = {Column(_("Cut-off"), report.ci if ranged else ""): _with_limits(line.cutoff)}
        row |= _cells(report, line.cutoff.rates, MAIN_RATES)
        if len(origins) > 1:
            row[Column(_("Note"))] = f"({origins.index(origin(line.result, line.operating)) + 1})"
        rows.append((line.stub, row))
    notes = [f"({number}) {text}" for number, text in enumerate(origins, 1)]
    notes = origins if len(origins) == 1 else notes
    notes += [_ties(line) for line in lines if len(line.cutoff.ties) > 1]
    return table(name, caption, rows, [*notes, _methods(report, lines, MAIN_RATES)])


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
        others=Listing((tie.text for tie in line.cutoff.ties[1:]), most=6),
    )


def _cells(report: Report, rates: Rates, keys: Sequence[str]) -> Row:
    row: dict[Column, Cell] = {}
    for key, found in _some(rates, keys).items():
        name = rates.undefined[key] if found is None else found.name
        row[Column(_(name), report.ci, key=key)] = cells.estimate(found, key)
    return row


def _some(rates: Rates, keys: Sequence[str]) -> dict[str, Estimate | None]:
    return {key: rates.get(key) for key in keys}


def _methods(report: Report, lines: Sequence[_Line], keys: Sequence[str]) -> str:
    here = [_some(line.cutoff.rates, keys) for line in lines if line.cutoff.chosen]
    fixed = [_some(line.cutoff.rates, keys) for line in lines if not line.cutoff.chosen]
    if not (here and fixed):
        return report.methods_note(here + fixed)
    return _(
        "Intervals where the cut-off was chosen: {chosen}. Elsewhere: {fixed}.",
        chosen=report.interval_methods(here),
        fixed=report.interval_methods(fixed),
    )


def _rates(
    report: Report, name: str, caption: str, lines: Sequence[_Line], keys: Sequence[str]
) -> Table:
    rows = [(line.brief, _cells(report, line.cutoff.rates, keys)) for line in lines]
    empty = any(key not in line.cutoff.rates for line in lines for key in keys)
    note = _("A dash is 0/0: a row or column of the 2×2 table is empty.") if empty else ""
    return table(name, caption, rows, [note, _methods(report, lines, keys)])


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


def _restated(report: Report, lines: Sequence[_Line]) -> Table:
    prevalence = report.options.prevalence
    restated = [(line, line.operating.restated) for line in lines if line.operating.restated]
    rows = [(line.brief, _cells(report, rates, ("ppv", "npv"))) for line, rates in restated]
    caption = _("Predictive values at a prevalence of {share}", share=percent(prevalence or 0))
    note = report.methods_note(_some(rates, ["ppv", "npv"]) for _line, rates in restated)
    return table(_("At a prevalence"), caption, rows, [note])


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
    return table(_("Grey zone"), _("The grey zone between ruling out and ruling in"), rows)


def _choice(report: Report, lines: Sequence[_Line]) -> Table:
    """Set the corrected rates under the apparent ones, which have the usual intervals here."""
    lines = [line for line in lines if line.cutoff.corrected is not None]
    rows = [
        ({**line.brief, Column(_("Estimate")): name}, _cells(report, rates, MAIN_RATES))
        for line in lines
        for name, rates in (
            (_("Apparent"), line.cutoff.fixed),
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
    chosen = [each.cutoff for each in every if each.origin == "chosen"]
    if chosen:
        criteria = report.all_named(cutoff.criterion for cutoff in chosen)
        yield _("Cut-offs were chosen by {criteria}.", criteria=criteria)
    if learnt := [each.learnt_on.split for each in every if each.learnt_on]:
        yield _(
            "They were chosen in the set “{group}” and applied unchanged to the other data.",
            group=learnt[0],
        )
    if given := dict.fromkeys(each.cutoff.text for each in every if each.origin == "given"):
        yield _("Some cut-offs were specified in advance ({given}).", given=Listing(given))
    if any(each.origin == "two-valued" for each in every):
        yield _("For scores with only two values, no cut-off was chosen.")
    if any(cutoff.corrected is not None for cutoff in chosen):
        yield _(
            "To allow for the data-driven choice, intervals for sensitivity and specificity "
            "were obtained with {methods}, and optimism-corrected estimates were calculated.",
            methods=report.intervals(c.rates[key] for c in chosen for key in MAIN_RATES[:2]),
        )
    if named := report.intervals(each.cutoff.fixed["sensitivity"] for each in every):
        yield _("Intervals that treat the cut-off as fixed used {methods}.", methods=named)
    if every and (prevalence := report.options.prevalence):
        share = percent(prevalence)
        yield _("Predictive values were restated at a prevalence of {share}.", share=share)


def _told(report: Report, result: Result) -> Iterator[str]:
    for operating in result.cutoffs:
        yield from _at_cutoff(report, operating.cutoff, report.unit(result))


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


CHAPTER = Chapter(
    sections={
        Heading("cutoffs", N_("Cut-offs")): cutoffs,
        Heading("points", N_("Points of the curves"), Detail.WORKBOOK): points,
    },
    methods={Topic.CUTOFFS: _methods_sentences},
    about_score={Topic.CUTOFFS: _told},
)
