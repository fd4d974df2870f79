"""What is asked of risk models: combination, calibration, net benefit, reclassification, time."""

from collections.abc import Iterator
from typing import Any

from rocwise.analyses.comparison.report import outcome
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Paragraph, Table
from rocwise.document.prose import clauses, heading, percent, sentences
from rocwise.i18n import Listing, _
from rocwise.results.estimate import Estimate
from rocwise.study.findings import Result
from rocwise.study.wording import Report, Row, table

CALIBRATION = ("slope", "intercept", "observed_expected", "brier", "log_loss")
RECLASSIFICATION = ("nri_events", "nri_non_events", "nri", "idi")
_RISKS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5)


def fitted_model(report: Report) -> Any:
    """Give the logistic combination, which all the groups share, or ``None``."""
    return next((r.combination for r in report.overall if r.combination is not None), None)


def combination(report: Report) -> Iterator[Block]:
    if (model := fitted_model(report)) is None:
        return
    yield Paragraph(model.equation)
    rows: list[tuple[Row, Row]] = []
    coefficient, term = Column(_("Coefficient"), report.ci), Column(_("Term"))
    for each in model.terms:
        row = {
            coefficient: cells.estimate(each.coefficient),
            Column(_("Odds ratio"), report.ci): cells.estimate(each.odds_ratio),
            Column(_("p")): cells.p_value(each.p_value),
        }
        rows.append(({term: _term_name(report, each)}, row))
    rows.append(({term: _("Intercept")}, {coefficient: cells.estimate(model.intercept)}))
    notes = [
        _("Fitted by {fit} on {n:,} subjects; odds ratios are per unit.", fit=model.fit, n=model.n),
        reference_levels(report),
        _("The model as a whole: {outcome}.", outcome=outcome(model.test)),
    ]
    yield table(_("Combination"), _("The logistic combination"), rows, [sentences(notes)])
    gains = [
        (
            {Column(_("Marker")): report.renamed(each.marker)},
            {
                Column(_("The others improve its fit, p")): cells.p_value(each.gain.p_value),
                Column(_("It improves the others' fit, p")): cells.p_value(each.test.p_value),
            },
        )
        for each in marker_tests(model)
    ]
    notes = [
        _("{text}.", text=heading(str(model.test.test))),
        _("These tests compare how well models fit; they do not compare AUCs."),
        non_linearity(report),
    ]
    yield table(_("Tests of fit"), _("What each marker adds to the fit"), gains, [sentences(notes)])


def marker_tests(model: Any) -> list[Any]:
    """Give one term of each marker: those of a category share their tests."""
    return list({each.marker: each for each in model.terms}.values())


def reference_levels(report: Report) -> str:
    """Say against which level each category of the combination is measured, if it has any."""
    levels = [f"{report.renamed(k)}={v}" for k, v in fitted_model(report).reference.items()]
    text = _(
        "Categories were entered as 0/1 indicators, against the reference {levels}.",
        levels=Listing(levels, most=len(levels)),
    )
    return text if levels else ""


def non_linearity(report: Report) -> str:
    """Say which markers the tests of fit gave a spline, if any."""
    names = [report.renamed(name) for name in fitted_model(report).non_linear]
    text = _(
        "A straight line did not fit {names}, so in these tests a restricted cubic spline in the "
        "normal scores was added to it.",
        names=Listing(names, most=len(names)),
    )
    return text if names else ""


def _term_name(report: Report, term: Any) -> str:
    name = report.renamed(term.marker)
    return name if term.level is None else f"{name}={term.level}"


def calibrated(report: Report) -> Iterator[tuple[Result, Row, Any]]:
    """Give each calibration of two classes, with its result and the cell that names its class."""
    for result in report.overall:
        found = result.calibration
        for value, part in getattr(found, "classes", {None: found}).items():
            if part is not None:
                yield result, {} if value is None else {Column(_("Class")): str(value)}, part


def estimates_of(found: Any, keys: tuple[str, ...]) -> dict[str, Estimate]:
    return {key: e for key in keys if (e := getattr(found, key)) is not None}


def calibration(report: Report) -> Iterator[Block]:
    parts = [({**report.stub(r), **named}, c) for r, named, c in calibrated(report)]
    measured = [(stub, estimates_of(found, CALIBRATION)) for stub, found in parts]
    notes = [
        _(
            "Perfect calibration has slope 1, intercept 0 and an observed-to-expected ratio of 1. "
            "The intercept is fitted with the slope fixed at 1."
        ),
        report.methods_note(found for _stub, found in measured),
    ]
    rows = [(stub, report.estimates(found)) for stub, found in measured]
    caption = _("Calibration of the predicted risks")
    yield table(_("Calibration"), caption, rows, [sentences(notes)])
    grouped = [(stub, row) for stub, found in parts for row in _risk_groups(report, found.groups)]
    caption = _("Observed and predicted risk, in groups")
    yield table(_("Calibration groups"), caption, grouped, detail=Detail.WORKBOOK)


def _risk_groups(report: Report, groups: Any) -> Iterator[Row]:
    for n, predicted, observed, low, high in zip(
        groups.n, groups.predicted, groups.observed, groups.low, groups.high, strict=True
    ):
        yield {
            Column("n"): cells.count(n),
            Column(_("Predicted risk")): cells.measure(predicted),
            Column(_("Observed risk"), report.ci): cells.measure(observed, "", low, high),
        }


def decision(report: Report) -> Iterator[Block]:
    results = [result for result in report.overall if result.net_benefit is not None]
    ranges = [
        (report.stub(result), {Column(_("Risk thresholds")): useful(result) or _("none")})
        for result in results
    ]
    caption = _("Where the model beats treating all and treating none")
    note = _("Listed where the {ci} of its lead over each lies above zero.", ci=report.ci)
    yield table(_("Useful thresholds"), caption, ranges, [note])
    risks = report.options.risks or _RISKS
    yield _benefits(report, _("Net benefit"), results, risks, Detail.DOCUMENT)
    yield _benefits(report, _("Decision curves"), results, None, Detail.WORKBOOK)


def useful(result: Result) -> str:
    """List the ranges of risk threshold in which a model is shown to have the most net benefit."""
    spans = (
        cells.span(percent(low), percent(high)) if low < high else percent(low)
        for low, high in result.net_benefit.useful
    )
    return str(Listing(spans))


def _benefits(
    report: Report,
    name: str,
    results: list[Result],
    risks: tuple[float, ...] | None,
    detail: Detail,
) -> Table:
    rows = []
    for result in results:
        found = result.net_benefit
        for at, risk in enumerate(found.thresholds.tolist()):
            if risks is None or round(risk, 9) in risks:
                benefit = cells.measure(found.value[at], "", found.low[at], found.high[at])
                row = {
                    Column(_("Net benefit"), report.ci): benefit,
                    Column(_("Treat all")): cells.measure(found.treat_all[at]),
                }
                threshold = {Column(_("Risk threshold")): cells.quantity(risk)}
                rows.append((report.stub(result) | threshold, row))
    note = _("Treating nobody has a net benefit of 0.")
    return table(name, _("Net benefit by risk threshold"), rows, [note], detail)


def reclassification(report: Report) -> Iterator[Block]:
    rows, used = [], []
    for old, new, found in report.findings.reclassifications:
        pair = _("{first} vs {second}", first=report.name(new), second=report.name(old))
        for key, estimate in estimates_of(found, RECLASSIFICATION).items():
            stub = {Column(_("Comparison")): pair, Column(_("Measure")): _(estimate.name)}
            row = {Column(_("Estimate"), report.ci): cells.estimate(estimate)}
            if found.p_values[key] is not None:
                row[Column(_("p"))] = cells.p_value(found.p_values[key])
            rows.append((report.group_stub(new) | stub, row))
            used.append({key: estimate})
    notes = [
        _("NRI, net reclassification improvement; IDI, integrated discrimination improvement."),
        categories(report),
        report.methods_note(used),
    ]
    yield table(_("Reclassification"), _("Reclassification"), rows, [sentences(notes)])


def categories(report: Report) -> str:
    """Say which kind of NRI was computed."""
    if risks := report.options.risks:
        limits = Listing(map(percent, risks))
        return _("Risk categories were cut at {limits}.", limits=limits)
    return _("The NRI is the category-free form.")


def follow_up(report: Report) -> Iterator[Block]:
    rows: list[tuple[Row, dict[Column, Cell]]] = []
    for group, results in report.findings.groups.items():
        curve = results[0].subject
        if group.at is not None and curve is not None:
            competes = bool(report.options.competing)
            risk = _("Cumulative incidence") if competes else _("Kaplan-Meier risk")
            weights = {str(r.subject.censoring_method): None for r in results if r.subject}
            row: dict[Column, Cell] = {Column(_("Events by then")): cells.count(curve.n_positive)}
            if competes:
                row[Column(_("Competing events"))] = cells.count(curve.n_competing)
            row |= {
                Column(_("Censored before")): cells.count(curve.n_censored),
                Column(_("Still followed")): cells.count(curve.n_followed),
                Column(risk): cells.measure(float(curve.risk)),
                Column(_("Censoring weights")): clauses(weights),
            }
            rows.append((report.group_stub(results[0]), row))
    yield table(_("Follow-up"), _("The subjects at each horizon"), rows)
    over_time = [
        (
            {Column(_("Score")): report.name(result)},
            {Column(_("Time")): cells.quantity(float(at))} | report.estimates({"auc": auc}),
        )
        for result in report.findings.leading
        if result.over_time is not None
        for at, auc in zip(result.over_time.times, result.over_time.aucs, strict=True)
    ]
    yield table(_("AUC over time"), _("AUC over time"), over_time, detail=Detail.WORKBOOK)
