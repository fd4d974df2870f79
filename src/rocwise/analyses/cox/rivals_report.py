"""The table and sentences that compare a study's Cox models on the rows that fitted them."""

from collections.abc import Iterator
from dataclasses import replace

from rocwise.analyses.cox.spec import COX, RIVALS, Rivals
from rocwise.analyses.models.rivals_report import fit_sentence
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column
from rocwise.document.prose import bracketed, sentences, statements
from rocwise.i18n import Listing, Message, _
from rocwise.results.comparison import significance_level
from rocwise.study.findings import Result, with_part
from rocwise.study.wording import MOST_TOLD, Report, table


def _pairs(report: Report) -> dict[tuple[str, str], list[Rivals]]:
    """Give each pair of models with its comparison at every horizon."""
    pairs: dict[tuple[str, str], list[Rivals]] = {}
    for each in report.findings.get(RIVALS) or ():
        pairs.setdefault(each.found.names, []).append(each)
    return pairs


def _results(report: Report) -> dict[str, Result]:
    return {model.name: result for result, model in with_part(report.overall, COX)}


def section(report: Report) -> Iterator[Block]:
    results, rows = _results(report), []
    tests: dict[Message, None] = {}
    for names, horizons in _pairs(report).items():
        first, second = (report.name(results[name]) for name in names)
        models = _("{first} vs {second}", first=first, second=second)
        for each in horizons:
            pair = each.found
            row: dict[Column, Cell] = {
                Column(_("AUC, first")): cells.measure(pair.first),
                Column(_("AUC, second")): cells.measure(pair.second),
                Column(_("Difference"), report.ci): cells.estimate(pair.difference),
            }
            if (test := pair.test) is not None:
                tests[test.test] = None
                fit = {
                    Column("χ²"): cells.measure(test.statistic, decimals=2),
                    Column(_("df")): cells.measure(test.df, decimals=0),
                    Column(_("p")): cells.p_value(test.p_value),
                }
                row |= fit if each is horizons[0] else dict.fromkeys(fit, "")
            stub = {Column(_("Models")): models, Column(_("Time")): str(each.group.horizon)}
            rows.append((stub, row))
    if not rows:
        return
    notes = [_("AUCs are cross-validated on the same folds; differences are first minus second.")]
    if tests:
        text = _(
            "χ² and p compare the fit of nested models ({tests}); they do not test the AUCs.",
            tests=Listing(tests),
        )
        notes.append(text)
    scope = report.scope(replace(next(iter(results.values())).group, at=None))
    caption = bracketed(_("Comparison of the models"), str(scope or ""))
    yield table(_("Models compared"), caption, rows, [sentences(notes)], paper=True)


def methods(report: Report) -> Iterator[str]:
    if not (pairs := report.findings.get(RIVALS)):
        return
    yield _(
        "On the rows that fitted them, models were compared by the difference between their "
        "cross-validated AUCs. Its interval used the paired variance of the out-of-fold risks, "
        "plus a jackknife term for the variation between the folds' models."
    )
    if tests := [each.found.test.test for each in pairs if each.found.test]:
        yield _("The fit of nested models was compared by {test}.", test=report.all_named(tests))


def told(report: Report) -> Iterator[str]:
    results, alpha = _results(report), significance_level(report.options.level)
    for names, horizons in list(_pairs(report).items())[:MOST_TOLD]:
        first, second = (report.spoken(results[name]) for name in names)
        values = statements(
            _(
                "{value} at {horizon}",
                value=report.phrase(e.found.difference),
                horizon=e.group.horizon,
            )
            for e in horizons
        )
        gain = _(
            "The cross-validated AUC of {first} minus that of {second} was {value}.",
            first=first,
            second=second,
            value=values,
        )
        texts, pair = [report.citing(gain, _("Models compared"))], horizons[0].found
        if (test := pair.test) is not None and test.p_value is not None:
            larger, smaller = (first, second) if pair.larger == names[0] else (second, first)
            texts.append(fit_sentence(larger, smaller, test, alpha))
        yield report.scoped(replace(horizons[0].group, at=None), sentences(texts))
