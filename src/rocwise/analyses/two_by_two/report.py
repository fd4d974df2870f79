"""What yes/no tests and graded results add to a report."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from rocwise.analyses.agreement.report import agreement_methods, agreement_sentence
from rocwise.analyses.two_by_two import tables
from rocwise.analyses.two_by_two.references import SIMEL_1991
from rocwise.analyses.two_by_two.spec import GRADES, PAIRS, RESTATED, TABLE
from rocwise.charts.items import PlotItem
from rocwise.charts.kinds import chart_of
from rocwise.document.prose import percent
from rocwise.i18n import N_, _
from rocwise.measures.cutoffs.references import MERCALDO_2007
from rocwise.results.estimate import Estimate
from rocwise.study.chapter import Chapter, FigureKind, Heading, Item, MeasureWords, Topic
from rocwise.study.findings import Group, Result, with_part
from rocwise.study.wording import Report, measured

if TYPE_CHECKING:
    from rocwise.analyses.two_by_two.pair import TwoTests

ACCURACY = Heading("accuracy", N_("Diagnostic accuracy"), topic=Topic.AREAS)
BY_GRADE = Heading("grades", N_("Results by grade"), topic=Topic.CUTOFFS)


def _title(report: Report) -> str:
    leading = report.findings.leading
    return _("Diagnostic accuracy") if leading and all(TABLE in r.parts for r in leading) else ""


def _methods(report: Report) -> Iterator[str]:
    if not (tests := [test for _result, test in with_part(report.overall, TABLE)]):
        return
    yield _(
        "Sensitivity, specificity, positive and negative predictive values (PPV, NPV), accuracy, "
        "likelihood ratios and the diagnostic odds ratio were calculated from the 2x2 table of "
        "each test against the reference standard."
    )
    yield _(
        "For proportions, {level} confidence intervals (CI) were obtained with {methods}.",
        level=report.level,
        methods=report.intervals(test.sensitivity for test in tests),
    )
    yield _(
        "Intervals for ratios were found on the log scale {cited}.", cited=report.cite(SIMEL_1991)
    )
    if any(0 in (test.tp, test.fp, test.fn, test.tn) for test in tests):
        yield _("For the interval of a ratio of 0 or infinity, 0.5 was added to each cell.")
    if report.options.prevalence is not None:
        yield _(
            "Predictive values were also restated for a prevalence of {share} by Bayes' theorem, "
            "with intervals on the logit scale {cited}.",
            share=percent(report.options.prevalence),
            cited=report.cite(MERCALDO_2007),
        )


def _methods_of_pairs(report: Report) -> Iterator[str]:
    pairs = [pair for each in (report.findings.get(PAIRS) or {}).values() for pair in each]
    if pairs:
        yield _(
            "The tests were combined in series (positive if both were positive) and in parallel "
            "(positive if either was)."
        )
    yield from agreement_methods(report, [pair.agreement for pair in pairs])


def _methods_of_grades(report: Report) -> Iterator[str]:
    if with_part(report.overall, GRADES):
        yield _(
            "For each grade of a graded result we calculated the likelihood ratio, with its "
            "interval on the log scale {cited}, and the post-test probability.",
            cited=report.cite(SIMEL_1991),
        )


def _is_alone(report: Report) -> bool:
    return len(leading := report.findings.leading) == 1 and TABLE in leading[0].parts


def _measures(report: Report) -> dict[str, MeasureWords]:
    """Several tests are told measure by measure, but one alone reads better in two sentences."""
    told = report.words(report.findings.leading[0]).told if _is_alone(report) else ()
    return dict.fromkeys(told, MeasureWords(apart=True))


def _about_test(report: Report, result: Result) -> Iterator[str]:
    if (test := result.get(TABLE)) is None:
        return
    name = report.spoken(result)
    name = _("the index test") if name == _("Index test") else name

    def told(rates: Mapping[str, Estimate], keys: Sequence[str]) -> str:
        return measured(report, name, {key: rates[key] for key in keys if key in rates}, {})

    if _is_alone(report):
        shares = told(test.rates, ("sensitivity", "specificity", *tables.PREDICTIVE, "accuracy"))
        yield report.citing(shares, tables.main_name(report), "classifiers")
        yield told(test.rates, ("lr_positive", "lr_negative", "odds_ratio"))
    if (restated := result.get(RESTATED)) is not None:
        yield _(
            "{sentence}, if the prevalence is {share}.",
            sentence=told(restated.rates, tables.PREDICTIVE)[:-1],
            share=percent(restated.prevalence),
        )


def _about_grades(report: Report, result: Result) -> Iterator[str]:
    if (found := result.get(GRADES)) is None or len(found.grades) < 2:
        return
    ranked = sorted(found.grades, key=lambda grade: grade.likelihood_ratio.value)
    low, high = ranked[0], ranked[-1]
    text = _(
        "For {name}, the likelihood ratio ranged from {low} for the result “{first}” to {high} "
        "for “{last}”.",
        name=report.spoken(result),
        low=report.phrase(low.likelihood_ratio, "lr_positive"),
        first=low.name,
        high=report.phrase(high.likelihood_ratio, "lr_positive"),
        last=high.name,
    )
    yield report.citing(text, _("Grades"))


def _about_pairs(report: Report, group: Group) -> Iterator[str]:
    pairs = (report.findings.get(PAIRS) or {}).get(group, ())
    if len(pairs) == 1:
        yield report.citing(_combined(report, pairs[0]), _("Combined tests"))
    yield from (
        report.citing(agreement_sentence(report, p.agreement), _("Agreement")) for p in pairs
    )


def _combined(report: Report, pair: "TwoTests") -> str:
    rates = {
        f"{rule}_{key}": report.phrase(both.rates[key], key)
        for rule, both in (("series", pair.series), ("parallel", pair.parallel))
        for key in ("sensitivity", "specificity")
    }
    return _(
        "With {first} and {second} in series, sensitivity was {series_sensitivity} and "
        "specificity {series_specificity}; in parallel, they were {parallel_sensitivity} and "
        "{parallel_specificity}.",
        first=report.renamed(pair.first.name),
        second=report.renamed(pair.second.name),
        **rates,
    )


def _figures(report: Report) -> dict[str, FigureKind]:
    items = [
        PlotItem(result.get(RESTATED) or test, report.shown_as(result.name))
        for result, test in with_part(report.findings.leading, TABLE)
    ]
    caption = N_(
        "The probability of the condition after a positive and a negative result, at each "
        "pre-test probability. Points mark the prevalence."
    )
    rank = 62 if len(items) == 1 or report.options.prevalence is not None else None
    kind = FigureKind(
        ACCURACY.key, caption, lambda: chart_of(items, "post-test"), rank, explain_marks=False
    )
    return {"post-test": kind} if items else {}


CHAPTER = Chapter(
    title=_title,
    sections={ACCURACY: tables.section, BY_GRADE: tables.grades},
    figures=_figures,
    measures=_measures,
    methods={
        Topic.AREAS: _methods,
        Topic.CUTOFFS: _methods_of_grades,
        Topic.AGREEMENT: _methods_of_pairs,
    },
    about_score={Topic.MEASURES: _about_test, Topic.CUTOFFS: _about_grades},
    about_set={Topic.AGREEMENT: _about_pairs},
    checklist=lambda report: dict.fromkeys(
        (Item.CROSS_TABLE, Item.ACCURACY) if with_part(report.overall, TABLE) else (),
        report.see(tables.main_name(report)),
    ),
)
