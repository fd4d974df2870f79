"""The table of a logistic or Cox model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rocwise.analyses.comparison.tables import outcome
from rocwise.analyses.models.spec import ModelOptions
from rocwise.document import cells
from rocwise.document.outline import Cell, Column, Detail, Table
from rocwise.document.prose import about, bracketed, sentences, series
from rocwise.i18n import Listing, _
from rocwise.results.comparison import significance_level
from rocwise.study.findings import Result
from rocwise.study.wording import Report, Row, table

if TYPE_CHECKING:
    from rocwise.analyses.models.coding import Coding
    from rocwise.analyses.models.fitted import FittedModel
    from rocwise.analyses.models.terms import Term
    from rocwise.results.estimate import Estimate

INDENT = "\u2002" * 2  # en spaces, which no format drops


def regression_table(
    report: Report,
    model: "FittedModel",
    result: Result,
    caption: str,
    notes: Sequence[str] = (),
    intercept: "Estimate | None" = None,
    paper: bool = True,
) -> Table:
    """Set each predictor's univariable results beside its multivariable ones."""
    layout = _Layout(report, model)
    rows = [row for coding in model.predictors for row in layout.rows(coding)]
    if intercept is not None and report.detail > Detail.TERMINAL:
        rows.append(layout.row(_("Intercept"), layout.coefficient(intercept)))
    if report.options.of(ModelOptions).model:
        caption = about(caption, report.spoken(result))
    caption = bracketed(caption, str(report.scope(replace(result.group, at=None)) or ""))
    whole = _("The model as a whole: {outcome}.", outcome=outcome(model.test))
    note = sentences([*notes, whole, *layout.notes()])
    return table(table_name(report, result, model), caption, rows, [note], paper=paper)


def table_name(report: Report, result: Result, model: "FittedModel") -> str:
    if report.options.of(ModelOptions).model:
        return _("Model {name}", name=report.name(result))
    return _(model._TITLE)


class _Layout:
    def __init__(self, report: Report, model: "FittedModel") -> None:
        self.report, self.model, self.is_alone = report, model, len(model.predictors) == 1
        self.short = short_name(model)
        self.blank: dict[Column, Cell] = dict.fromkeys(
            self.both(model.univariable[0], model.terms[0]), ""
        )
        if not self.is_alone:
            self.blank[Column(_("VIF"), detail=Detail.DOCUMENT)] = ""

    def rows(self, coding: "Coding") -> Iterator[tuple[Row, Row]]:
        model, name = self.model, self.report.renamed(coding.name)
        pairs = [
            (model.univariable[p], model.terms[p]) for p in model.predictors.places[coding.name]
        ]
        alone, adjusted = pairs[0]
        vif = {Column(_("VIF"), detail=Detail.DOCUMENT): cells.measure(adjusted.gvif, decimals=2)}
        vif = {} if self.is_alone else vif
        if not (coding.levels or coding.knots):
            yield self.row(coding.term_names(name)[0], self.both(alone, adjusted) | vif)
            return
        whole = self.p_values(alone.test.p_value, adjusted.linear_test.p_value)
        yield self.row(name, vif | (whole if len(pairs) > 1 else {}))
        if coding.levels:
            baseline = dict.fromkeys(self.ratios(alone, adjusted), _("Reference"))
            yield self.row(f"{INDENT}{coding.levels[0]}", baseline)
        for label, pair in zip(coding.levels[1:] or coding.term_names(name), pairs, strict=True):
            hidden = dict.fromkeys(self.ratios(*pair), "") if coding.knots else {}
            yield self.row(f"{INDENT}{label}", self.both(*pair) | hidden)
        if alone.non_linearity and adjusted.non_linearity:
            bends = self.p_values(alone.non_linearity.p_value, adjusted.non_linearity.p_value)
            yield self.row(INDENT + _("Non-linearity"), bends)

    def row(self, name: str, found: Row) -> tuple[Row, Row]:
        return {Column(_("Predictor")): name}, self.blank | dict(found)

    def both(self, alone: "Term", adjusted: "Term") -> dict[Column, Cell]:
        *crude, ratio = self.ratios(alone, adjusted).items()
        *crude_p, p = self.p_values(alone.p_value, adjusted.p_value).items()
        before = {} if self.is_alone else self.coefficient(alone.coefficient, crude=True)
        own = self.coefficient(adjusted.coefficient)
        return before | dict([*crude, *crude_p]) | own | dict([ratio, p])

    def coefficient(self, found: "Estimate", crude: bool = False) -> dict[Column, Cell]:
        wald = (found.value / found.se) ** 2 if found.se else None
        numbers = {
            "β": cells.estimate(found, limits=False),
            _("SE"): cells.measure(found.se, decimals=found.decimals),
            _("Wald χ²"): cells.measure(wald, decimals=2),
        }
        if crude:
            named = {_("Crude {measure}", measure=name): cell for name, cell in numbers.items()}
            return {Column(name, detail=Detail.WORKBOOK): cell for name, cell in named.items()}
        return {Column(name, detail=Detail.DOCUMENT): cell for name, cell in numbers.items()}

    def ratios(self, alone: "Term", adjusted: "Term") -> dict[Column, Cell]:
        terms = {self.short: adjusted}
        if not self.is_alone:
            terms = {
                _("Crude {measure}", measure=self.short): alone,
                _("Adjusted {measure}", measure=self.short): adjusted,
            }
        return {Column(name, self.report.ci): ratio_cell(t.ratio) for name, t in terms.items()}

    def p_values(self, alone: float | None, adjusted: float | None) -> dict[Column, Cell]:
        found = {"adjusted": adjusted} if self.is_alone else {"crude": alone, "adjusted": adjusted}
        alpha = significance_level(self.model.level)
        return {Column(_("p"), key=key): cells.p_value(p, alpha) for key, p in found.items()}

    def notes(self) -> Iterator[str]:
        model, codings = self.model, self.model.predictors.codings
        if not self.is_alone:
            yield _(
                "Crude results are univariable, on the same subjects; the others are those of the "
                "multivariable model."
            )
        if not all(coding.levels or coding.knots for coding in codings):
            yield _("The {ratio} of a number is per unit.", ratio=self.short)
        if any(coding.size > 1 for coding in codings):
            yield _(
                "A p beside a predictor's name is for all its terms: {test}.", test=model.test.test
            )
        yield from _forms(self.report, codings)
        if self.short == "OR":
            yield _("OR, odds ratio; CI, confidence interval.")
        else:
            yield _("HR, hazard ratio; CI, confidence interval.")
        if self.report.detail > Detail.TERMINAL:
            yield _("SE, standard error.")
            yield "" if self.is_alone else _("VIF, variance inflation factor.")


def short_name(model: "FittedModel") -> str:
    return "OR" if model.terms[0].ratio_key == "odds_ratio" else "HR"


def ratio_cell(found: "Estimate") -> Cell:
    """Write a ratio. One per unit may be so near 1 that it needs more than two decimals."""
    ends = [end for end in (found.low, found.value, found.high) if end is not None]
    near_one = any(round(end, 2) == 1 for end in ends) or found.decimals > 3
    return cells.estimate(found, "" if near_one else "odds_ratio")


def _forms(report: Report, codings: Sequence["Coding"]) -> Iterator[str]:
    if any(coding.log for coding in codings):
        yield _("log, natural logarithm.")
    if names := series(knots_of(report, coding) for coding in codings if coding.knots):
        yield _(
            "Terms with a prime belong to Harrell's restricted cubic spline in {names}.",
            names=names,
        )


def knots_of(report: Report, coding: "Coding") -> str:
    knots = _("knots at {places}", places=Listing(f"{knot:.6g}" for knot in coding.knots))
    return bracketed(report.renamed(coding.name), knots)
