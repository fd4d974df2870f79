"""The table and sentences that compare a study's models on the rows that fitted them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rocwise.analyses.models.references import DEMLER_2012
from rocwise.analyses.models.spec import COMBINATION, RIVALS
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Table
from rocwise.document.prose import bracketed, clauses, heading, sentences
from rocwise.i18n import N_, _
from rocwise.measures.areas.references import DELONG_1988
from rocwise.results.comparison import Test, significance_level
from rocwise.study.chapter import Heading, Topic
from rocwise.study.findings import Result, fitted_models, with_part
from rocwise.study.wording import MOST_TOLD, Report, Row, table

if TYPE_CHECKING:
    from rocwise.analyses.models.rivals import ModelComparison

HEADING = Heading("rivals", N_("Comparison of the models"), topic=Topic.MODELS)
_Cells = dict[Column, Cell]


def section(report: Report) -> Iterator[Block]:
    if not (pairs := report.findings.get(RIVALS)):
        return
    rows = []
    models = {model.name: model for _result, model in with_part(report.overall, COMBINATION)}
    aic = Column(_("Difference in AIC"), detail=Detail.DOCUMENT)
    for pair in pairs:
        test, (later, earlier) = _test(report, pair), (models[name] for name in pair.names)
        stub, row = pair_cells(report, pair)
        if "weight" not in report.findings.columns:
            row[aic] = cells.measure(later.aic - earlier.aic, decimals=1)
        rows.append((stub, row | (chi_square_cells(test) if test else {})))
    tests = dict.fromkeys(t.test for pair in pairs if (t := _test(report, pair)))
    notes = []
    if len(pairs) > 1:
        notes.append(_("Nothing is adjusted for the number of comparisons."))
    if report.detail > Detail.TERMINAL and aic in row:
        notes.append(_("AIC, Akaike information criterion, of which the lower is better."))
    yield comparison_table(report, rows, clauses(map(str, tests)), notes)


def pair_cells(report: Report, pair: "ModelComparison") -> tuple[_Cells, _Cells]:
    """Give the cell that names two models, and those of their AUCs."""
    first, second = (report.name(_results(report)[name]) for name in pair.names)
    return {Column(_("Models")): _("{first} vs {second}", first=first, second=second)}, {
        Column(_("AUC, first")): cells.measure(pair.first),
        Column(_("AUC, second")): cells.measure(pair.second),
        Column(_("Difference"), report.ci): cells.estimate(pair.difference),
    }


def chi_square_cells(test: Test) -> _Cells:
    return {
        Column("χ²"): cells.measure(test.statistic, decimals=2),
        Column(_("df")): cells.measure(test.df, decimals=0),
        Column(_("p")): cells.p_value(test.p_value),
    }


def comparison_table(
    report: Report, rows: Sequence[tuple[Row, Row]], tests: str, more: Sequence[str] = ()
) -> Table:
    """Caption the rows of `pair_cells`. ``tests`` names any tests of fit; ``more`` are notes."""
    notes = [_("AUCs are cross-validated on the same folds; differences are first minus second.")]
    if tests:
        text = _(
            "χ² and p compare the fit of nested models ({tests}); they do not test the AUCs.",
            tests=tests,
        )
        notes.append(text)
    scope = report.scope(replace(next(iter(_results(report).values())).group, at=None))
    caption = bracketed(_("Comparison of the models"), str(scope or ""))
    return table(_("Models compared"), caption, rows, [sentences([*notes, *more])], paper=True)


def methods(report: Report) -> Iterator[str]:
    if not (pairs := report.findings.get(RIVALS)):
        return
    yield _(
        "On the rows that fitted them, models were compared by the difference between their "
        "cross-validated AUCs. DeLong's paired variance {delong} is not valid for nested models "
        "there {demler}, so its interval used that of the out-of-fold predictions, plus a "
        "jackknife term for the variation between the folds' models.",
        delong=report.cite(DELONG_1988),
        demler=report.cite(DEMLER_2012),
    )
    if tests := [pair.linear_test.test for pair in pairs if pair.linear_test]:
        yield _("The fit of nested models was compared by {test}.", test=report.all_named(tests))


def told(report: Report) -> Iterator[str]:
    for pair in (report.findings.get(RIVALS) or ())[:MOST_TOLD]:
        yield pair_sentences(report, pair, report.phrase(pair.difference), _test(report, pair))


def pair_sentences(report: Report, pair: "ModelComparison", gain: str, test: Test | None) -> str:
    """Say what one model gained over another and, if they are nested, whether it fitted better."""
    results, alpha = _results(report), significance_level(report.options.level)
    first, second = (report.spoken(results[name]) for name in pair.names)
    text = _(
        "The cross-validated AUC of {first} minus that of {second} was {value}.",
        first=first,
        second=second,
        value=gain,
    )
    texts = [report.citing(text, _("Models compared"))]
    if test is not None and test.p_value is not None:
        larger, smaller = (first, second) if pair.larger == pair.names[0] else (second, first)
        texts.append(_fit_sentence(larger, smaller, test, alpha))
    return report.scoped(replace(results[pair.names[0]].group, at=None), sentences(texts))


def _results(report: Report) -> dict[str, Result]:
    return {model.name: result for result, model in fitted_models(report.overall)}


def _fit_sentence(larger: str, smaller: str, test: Test, alpha: float) -> str:
    """Say whether the larger of two nested models fitted better."""
    assert test.p_value is not None
    fields = {"larger": heading(larger), "smaller": smaller, "df": test.df}
    fields |= {"statistic": test.statistic, "p": cells.p_phrase(test.p_value, alpha)}
    return (
        _(
            "{larger} fitted significantly better than {smaller} "
            "(χ² = {statistic:.2f}, df = {df:g}, {p}).",
            **fields,
        )
        if test.p_value < alpha
        else _(
            "{larger} did not fit significantly better than {smaller} "
            "(χ² = {statistic:.2f}, df = {df:g}, {p}).",
            **fields,
        )
    )


def _test(report: Report, pair: "ModelComparison") -> Test | None:
    return pair.linear_test if report.options.standard else pair.test
