"""The baseline tables of a report, and their sentences."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from rocwise.analyses.table_one.layout import as_table, group_name
from rocwise.analyses.table_one.references import AUSTIN_2009, YANG_2012
from rocwise.analyses.table_one.spec import BASELINE, BASELINE_BY_SET
from rocwise.document import cells
from rocwise.document.outline import Block
from rocwise.document.prose import bracketed, clauses, series
from rocwise.i18n import N_, _
from rocwise.results.comparison import significance_level
from rocwise.study.chapter import Chapter, Heading, Item, Topic
from rocwise.study.wording import Report

if TYPE_CHECKING:
    from rocwise.analyses.table_one.result import TableOne


def _tables(report: Report) -> Iterator[Block]:
    by_set, by_outcome = map(report.findings.get, (BASELINE_BY_SET, BASELINE))
    if by_set is not None:
        caption = _("Baseline characteristics, by data set")
        yield as_table(by_set, _("Baseline by set"), caption, report.renamed)
    if by_outcome is not None:
        caption = _("Baseline characteristics")
        if by_outcome.sizes and by_set is not None:
            caption = _("Baseline characteristics of the training set, by outcome")
        elif by_outcome.sizes:
            caption = _("Baseline characteristics, by outcome")
        yield as_table(by_outcome, _("Baseline"), caption, report.renamed)


def _methods(report: Report) -> Iterator[str]:
    tables = [t for t in map(report.findings.get, (BASELINE_BY_SET, BASELINE)) if t is not None]
    described = [each for found in tables for each in found.characteristics]
    kinds = {each.summary for each in described}
    if kinds - {"count"} and tables[0].rules.summary == "auto":
        yield _(
            "Continuous variables are given as mean ± SD if they passed the Shapiro-Wilk test of "
            "normality in every group, and otherwise as median (quartiles)."
        )
        if any(n > 5000 for found in tables for n in found.sizes.values() or [found.n]):
            yield _("In a group of over 5,000, an absolute skewness under 0.5 counted as normal.")
    elif "median" in kinds and "mean" in kinds:
        yield _("Continuous variables are given as mean ± SD, or as median (quartiles).")
    elif "median" in kinds:
        yield _("Continuous variables are given as median (quartiles).")
    elif "mean" in kinds:
        yield _("Continuous variables are given as mean ± SD.")
    if "count" in kinds:
        yield _("Categorical variables are given as n (%).")
    tests = {
        kind: report.all_named(e.test.test for e in described if e.summary == kind and e.test)
        for kind in ("mean", "median", "count")
    }
    forms = {
        "mean": N_("{test} for variables given as means"),
        "median": N_("{test} for variables given as medians"),
        "count": N_("{test} for counts"),
    }
    if used := [_(forms[kind], test=named) for kind, named in tests.items() if named]:
        yield _("Groups were compared by {tests}.", tests=clauses(used))
    if any(each.test is not None and not each.test.symbol for each in described):
        yield _("Fisher's test was used where an expected count was under 5.")
    if any(each.smd is not None for each in described):
        cited = report.cite(AUSTIN_2009, *[YANG_2012] * ("count" in kinds))
        yield _("Standardised mean differences were calculated {cited}.", cited=cited)


def _told(report: Report) -> Iterator[str]:
    by_set, by_outcome = map(report.findings.get, (BASELINE_BY_SET, BASELINE))
    if by_set is not None:
        yield report.citing(_differences(report, by_set), _("Baseline by set"))
    if by_outcome is not None:
        told = report.citing(_differences(report, by_outcome), _("Baseline"))
        yield told if by_set is None else report.scoped(replace(report.sets[0], at=None), told)


def _differences(report: Report, found: "TableOne") -> str:
    """Say which characteristics differed between the groups."""
    alpha = significance_level(report.options.level)
    tested = {
        e.name: p for e in found.characteristics if e.test and (p := e.test.p_value) is not None
    }
    groups = series(
        bracketed(f"“{group_name(found, value, report.renamed)}”", f"n = {n:,}")
        for value, n in found.sizes.items()
    )
    differing = [
        bracketed(report.renamed(name), cells.p_phrase(p, alpha))
        for name, p in tested.items()
        if p < alpha
    ]
    if differing:
        return _(
            "The groups {groups} differed significantly in {names}.",
            groups=groups,
            names=series(differing),
        )
    text = _(
        "The groups {groups} did not differ significantly in any characteristic.", groups=groups
    )
    return text if tested else _("The characteristics of {n:,} subjects are summarised.", n=found.n)


def _checklist(report: Report) -> dict[Item, str]:
    tables = report.see(_("Baseline by set"), _("Baseline"))
    return {Item.BASELINE: tables} if tables else {}


CHAPTER = Chapter(
    sections={Heading("baseline", N_("Baseline characteristics"), topic=Topic.BASELINE): _tables},
    methods={Topic.BASELINE: _methods},
    about_study={Topic.BASELINE: _told},
    checklist=_checklist,
)
