"""The Methods and Results of a reader study."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocwise.analyses.comparison.sentences import claim
from rocwise.analyses.readers import references, tables
from rocwise.analyses.readers.spec import READER_STUDY
from rocwise.document import cells
from rocwise.document.outline import Number
from rocwise.document.prose import bracketed, clauses, heading, series, statements
from rocwise.i18n import N_, _
from rocwise.inference.references import HOLM_1979
from rocwise.measures.areas.references import DELONG_1988, HANLEY_1982
from rocwise.results.comparison import Comparison, shown_difference, shown_p, significance_level
from rocwise.study.wording import MOST_TOLD, Report, label, measured

if TYPE_CHECKING:
    from rocwise.analyses.readers.findings import Accuracy
    from rocwise.analyses.readers.running import ReaderFindings

_MODELS = {
    "nothing": N_(
        "The readers' mean was analysed by the Obuchowski-Rockette method {cited}, with both "
        "readers and cases as random and covariances from {covariance}."
    ),
    "readers": N_(
        "The readers' mean was analysed by the Obuchowski-Rockette method {cited}, with cases as "
        "random and covariances from {covariance}; readers were fixed, so the results hold for "
        "these readers only."
    ),
    "cases": N_(
        "The readers' mean was analysed by the Obuchowski-Rockette method {cited}, with readers as "
        "random; cases were fixed, so the results hold for these cases only."
    ),
}


def design(report: Report) -> Iterator[str]:
    if (found := report.findings.get(READER_STUDY)) is None:
        return
    study = found.study
    fields = {
        "n": len(study.readers),
        "outcome": report.outcome,
        "positive": label(report.findings.positive),
    }
    yield _(
        "In this multi-reader, multi-case study, the ratings of {n} readers were judged against "
        "the reference standard ({outcome}), for which “{positive}” was positive.",
        **fields,
    )
    if len(study.modalities) > 1:
        names = series(tables.modality_name(report, each) for each in study.modalities)
        yield _(
            "Cases were read under {n} conditions: {names}.", n=len(study.modalities), names=names
        )
    if study.is_complete:
        yield _("Every reader rated every case.")
    else:
        yield _("Not every reader rated every case; each reader was judged on the cases rated.")
    if tables.is_lower(found):
        yield _("Lower ratings indicated a positive result.")


def methods(report: Report) -> Iterator[str]:
    if (found := report.findings.get(READER_STUDY)) is None:
        return
    request, cite = found.auc.request, report.cite
    tests = [t for each in found.measures for *_names, t in tables.tests_of(report, found, each)]
    yield _(
        "Each reader's area under the receiver operating characteristic curve (AUC) was estimated "
        "nonparametrically {cited}, with a {level} confidence interval (CI) from {method}.",
        cited=cite(HANLEY_1982),
        level=report.level,
        method=report.intervals(list(found.auc.by_reader.values())),
    )
    cited, covariance = cite(references.OBUCHOWSKI_1995), _("the jackknife")
    if request.covariance == "delong" and request.fixed != "cases":
        covariance = _("DeLong's method {cited}", cited=cite(DELONG_1988))
    yield _(_MODELS[request.fixed], cited=cited, covariance=covariance)
    yield from _intervals(report, found, tests)
    if found.rates:
        yield _(
            "Sensitivity and specificity were analysed in the same way, with Wilson intervals for "
            "each reader."
        )
    if any(not test.paired for test in tests):
        yield _("Modalities with different readers were compared as independent groups of readers.")
    if found.auc.algorithm:
        yield _(
            "To compare {name} with the readers' mean, the method was applied to its difference "
            "from each reader.",
            name=tables.algorithm_name(report, found),
        )
    if overall := found.auc.comparisons.omnibus:
        yield _("The overall difference was assessed with {test}.", test=report.named(overall.test))
    if any(test.p_adjusted is not None for test in tests):
        yield _("Pairwise p values were adjusted by Holm's method {cited}.", cited=cite(HOLM_1979))
    if tests and tests[0].alternative != "two-sided":
        yield tables.hypothesis(tests[0])
    elif tests:
        yield _(
            "Tests were two-sided, and p < {alpha:g} was considered significant.",
            alpha=tests[0].alpha,
        )


def _intervals(report: Report, found: "ReaderFindings", tests: list[Comparison]) -> Iterator[str]:
    """Say which degrees of freedom were used, and what was changed from the published method."""
    request = found.auc.request
    widened = [
        test for test in tests if references.BANERJEE_1961 in getattr(test.test, "cites", ())
    ]
    if request.fixed == "nothing" and request.ci == "standard":
        yield _(
            "Degrees of freedom were those of Hillis {cited}.",
            cited=report.cite(references.HILLIS_2007),
        )
    elif request.fixed == "nothing":
        if len(widened) < len(tests):
            cited = report.cite(references.HILLIS_2007)
            yield _(
                "Differences were tested with Hillis's degrees of freedom {cited}.", cited=cited
            )
        yield _(
            "The interval of a mean was formed on the logit scale, giving the variances from "
            "readers and from cases each its own critical value {cited}.",
            cited=report.cite(references.BANERJEE_1961),
        )
        if widened:
            yield _(
                "Differences that rest on up to three readers, or on under 20 cases of a class, "
                "used such critical values too."
            )
    elif request.ci == "auto":
        yield _("The interval of a mean was formed on the logit scale.")


def results(report: Report) -> Iterator[str]:
    if (found := report.findings.get(READER_STUDY)) is None:
        return
    for accuracy in found.measures:
        measure = tables.measure_name(found, accuracy)
        shown = (_("Readers"), "roc") if accuracy is found.auc else (heading(measure),)
        yield report.citing(_means(report, found, accuracy), *shown)
        yield from _tests(report, found, accuracy)


def _means(report: Report, found: "ReaderFindings", accuracy: "Accuracy") -> str:
    key, measure = accuracy.request.metric, tables.measure_name(found, accuracy)
    facts = []
    for modality, mean in accuracy.means.items():
        own = [accuracy.by_reader[modality, r] for r in found.study.panels.by_modality[modality]]  # type: ignore[index]
        ends = (cells.measure(end(own).value, key) for end in (min, max))
        value = report.phrase(mean, key, _("range {span}", span=cells.span(*ends)))
        name = tables.modality_name(report, modality)
        facts.append(value if modality is None else _("{value} for {name}", value=value, name=name))
    return _("The readers' mean {measure} was {values}.", measure=measure, values=statements(facts))


def _tests(report: Report, found: "ReaderFindings", accuracy: "Accuracy") -> Iterator[str]:
    key, measure = accuracy.request.metric, tables.measure_name(found, accuracy)
    own = {test.first.value: test.first for test in accuracy.algorithm.values()}
    if len(own) == 1:
        yield measured(report, tables.algorithm_name(report, found), {key: own.popitem()[1]}, {})
    if (overall := accuracy.comparisons.omnibus) and overall.p_value is not None:
        alpha = significance_level(report.options.level)
        fields = {
            "measure": measure,
            "among": _("the modalities"),
            "p": cells.p_phrase(overall.p_value, alpha),
        }
        if overall.p_value < alpha:
            yield _("Overall, the {measure} differed among {among} ({p}).", **fields)
        else:
            yield _(
                "Overall, the {measure} did not differ significantly among {among} ({p}).", **fields
            )
    tests = list(tables.tests_of(report, found, accuracy))
    if overall and key != "auc":  # the table has the other pairs
        tests = [each for each in tests if each[2].significant or each[2].p_adjusted is None]
    for first, second, test in tests[:MOST_TOLD]:
        text = bracketed(claim(test, first, second, measure, key), clauses(_evidence(test, key)))
        yield report.citing(_("{text}.", text=text), _("Reader differences"))


def _evidence(test: Comparison, key: str) -> Iterator[str]:
    cell = tables.difference_cell(test, key)
    assert isinstance(cell, Number)
    if key == "auc":
        yield _("difference {value}", value=cell.text)
    else:
        yield _("difference {value}", value=_("{value} percentage points", value=cell.text))
    if cell.limits:
        level = shown_difference(test).level
        yield f"{round(level * 100, 2):g}% CI {cell.limits}"
    if test.margin:
        yield _("margin {margin}", margin=f"{test.margin:g}")
    p = cells.p_phrase(shown_p(test), test.alpha)
    p = p if test.p_adjusted is None else _("Holm-adjusted {p}", p=p)
    yield (
        p
        if test.alternative == "two-sided"
        else _("one-sided {p} at α = {alpha:g}", p=p, alpha=test.alpha)
    )


def plan(report: Report) -> Iterator[str]:
    if (found := report.findings.get(READER_STUDY)) is not None and found.plan is not None:
        yield found.plan.paragraph(report.cite(references.HILLIS_2011))
        if shown := report.see(_("Readers and cases")):
            yield _("Other numbers of readers are in {table}.", table=shown)
