"""The table and sentences that compare a study's models on the rows that fitted them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocwise.analyses.models.references import DEMLER_2012
from rocwise.analyses.models.spec import COMBINATION, RIVALS
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail
from rocwise.document.prose import bracketed, clauses, heading, sentences
from rocwise.i18n import _
from rocwise.measures.areas.references import DELONG_1988
from rocwise.results.comparison import Test, significance_level
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import MOST_TOLD, Report, table

if TYPE_CHECKING:
    from rocwise.analyses.models.rivals import ModelComparison


def section(report: Report) -> Iterator[Block]:
    if not (pairs := report.findings.get(RIVALS)):
        return
    results, rows = _results(report), []
    models = {model.name: model for _result, model in with_part(report.overall, COMBINATION)}
    aic = Column(_("Difference in AIC"), detail=Detail.DOCUMENT)
    for pair in pairs:
        first, second = (report.name(results[name]) for name in pair.names)
        test, (later, earlier) = _test(report, pair), (models[name] for name in pair.names)
        row: dict[Column, Cell] = {
            Column(_("AUC, first")): cells.measure(pair.first),
            Column(_("AUC, second")): cells.measure(pair.second),
            Column(_("Difference"), report.ci): cells.estimate(pair.difference),
        }
        if "weight" not in report.findings.columns:
            row[aic] = cells.measure(later.aic - earlier.aic, decimals=1)
        if test is not None:
            row[Column("χ²")] = cells.measure(test.statistic, decimals=2)
            row[Column(_("df"))] = cells.measure(test.df, decimals=0)
            row[Column(_("p"))] = cells.p_value(test.p_value)
        rows.append(
            ({Column(_("Models")): _("{first} vs {second}", first=first, second=second)}, row)
        )
    notes = [_("AUCs are cross-validated on the same folds; differences are first minus second.")]
    if tests := dict.fromkeys(t.test for pair in pairs if (t := _test(report, pair))):
        notes.append(
            _(
                "χ² and p compare the fit of nested models ({tests}); they do not test the AUCs.",
                tests=clauses(map(str, tests)),
            )
        )
    if len(pairs) > 1:
        notes.append(_("Nothing is adjusted for the number of comparisons."))
    if report.detail > Detail.TERMINAL and aic in row:
        notes.append(_("AIC, Akaike information criterion, of which the lower is better."))
    scope = report.scope(next(iter(results.values())).group)
    caption = bracketed(_("Comparison of the models"), str(scope or ""))
    yield table(_("Models compared"), caption, rows, [sentences(notes)], paper=True)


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
    results, alpha = _results(report), significance_level(report.options.level)
    for pair in (report.findings.get(RIVALS) or ())[:MOST_TOLD]:
        first, second = (report.spoken(results[name]) for name in pair.names)
        gain = _(
            "The cross-validated AUC of {first} minus that of {second} was {value}.",
            first=first,
            second=second,
            value=report.phrase(pair.difference),
        )
        texts = [report.citing(gain, _("Models compared"))]
        if (test := _test(report, pair)) is not None and test.p_value is not None:
            larger, smaller = (first, second) if pair.larger == pair.names[0] else (second, first)
            texts.append(fit_sentence(larger, smaller, test, alpha))
        yield report.scoped(results[pair.names[0]].group, sentences(texts))


def _results(report: Report) -> dict[str, Result]:
    return {model.name: result for result, model in with_part(report.overall, COMBINATION)}


def fit_sentence(larger: str, smaller: str, test: Test, alpha: float) -> str:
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
