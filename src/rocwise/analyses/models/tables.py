"""The table of a logistic or Cox model, and the sentences that go with it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rocwise.analyses.models.references import FOX_1992, HARRELL_2015
from rocwise.analyses.selection.kept import why_kept
from rocwise.document import cells
from rocwise.document.outline import Cell, Column, Detail, Table
from rocwise.document.prose import bracketed, clauses, sentences, series
from rocwise.i18n import Listing, _
from rocwise.results.comparison import significance_level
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
    name: str,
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
    return table(name, caption, rows, [sentences([*notes, *layout.notes()])], paper=paper)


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


def coding_sentences(report: Report, models: Sequence["FittedModel"]) -> Iterator[str]:
    """Say for the Methods how the predictors entered some models."""
    codings = list({c.name: c for model in models for c in model.predictors}.values())
    if levels := [f"{report.renamed(c.name)}={c.levels[0]}" for c in codings if c.levels]:
        yield _(
            "Categories were entered as 0/1 indicators, against the reference {levels}.",
            levels=Listing(levels, most=len(levels)),
        )
    if names := series(report.renamed(coding.name) for coding in codings if coding.log):
        yield _("The natural logarithm was taken of {names}.", names=names)
    if names := series(_knots(report, coding) for coding in codings if coding.knots):
        cited = report.cite(HARRELL_2015)
        yield _("Restricted cubic splines {cited} were used for {names}.", cited=cited, names=names)
    if any(len(model.predictors) > 1 for model in models):
        yield _(
            "Collinearity was assessed by generalised variance inflation factors {cited}.",
            cited=report.cite(FOX_1992),
        )


def associations(report: Report, model: "FittedModel", subject: str) -> Iterator[str]:
    """Say for the Results which predictors mattered. ``subject`` names the model."""
    alpha, found, others = significance_level(model.level), [], {}
    for coding in model.predictors:
        name = report.without_unit(report.renamed(coding.name))
        terms = [term for term in model.terms if term.marker == coding.name]
        p = terms[0].p_value if len(terms) == 1 else terms[0].linear_test.p_value
        if p is None:
            continue
        if p >= alpha:
            others[name] = terms[0]
            continue
        facts = [] if coding.knots else [_effect(report, model, coding, term) for term in terms]
        # After several ratios, a bare p would be read as that of the last.
        p_phrase = cells.p_phrase(p, alpha)
        facts.append(_("overall {p}", p=p_phrase) if len(facts) > 1 else p_phrase)
        if bend := terms[0].non_linearity:
            facts.append(_("non-linearity, {p}", p=cells.p_phrase(bend.p_value, alpha)))
        found.append(bracketed(name, clauses(facts)))
    fields = {"model": subject, "names": series(found or others)}
    if found:
        yield _("In {model}, the outcome was associated with {names}.", **fields)
    if found and others:
        yield _("The association was not significant for {names}.", names=series(others))
    elif others:
        yield _("In {model}, the outcome was not significantly associated with {names}.", **fields)
    from rocwise.analyses.models.learnt_model import LearntModel

    if others and isinstance(model, LearntModel) and model.selection:
        yield from why_kept(model.selection, others, pooled=model.imputation is not None)


def _effect(report: Report, model: "FittedModel", coding: "Coding", term: "Term") -> str:
    cell = ratio_cell(term.ratio)
    ratio = f"{short_name(model)} {getattr(cell, 'text', cell)}"
    interval = "" if isinstance(cell, str) else "".join(report.interval(cell))
    fields = {"ratio": ratio, "interval": interval}
    if coding.levels:
        pair = {"level": term.level, "reference": term.reference}
        return _("{level} vs {reference}: {ratio}, {interval}", **fields, **pair)
    if coding.log:
        return _("{ratio} per unit of its logarithm, {interval}", **fields)
    if set(coding.quantiles) <= {0, 0.5, 1}:
        return _("{ratio}, {interval}", **fields)
    return _("{ratio} per unit, {interval}", **fields)


def _forms(report: Report, codings: Sequence["Coding"]) -> Iterator[str]:
    if any(coding.log for coding in codings):
        yield _("log, natural logarithm.")
    if names := series(_knots(report, coding) for coding in codings if coding.knots):
        yield _(
            "Terms with a prime belong to Harrell's restricted cubic spline in {names}.",
            names=names,
        )


def _knots(report: Report, coding: "Coding") -> str:
    knots = _("knots at {places}", places=Listing(f"{knot:.6g}" for knot in coding.knots))
    return bracketed(report.renamed(coding.name), knots)
