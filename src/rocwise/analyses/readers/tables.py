"""The tables of a reader study, and the names that its sentences share with them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rocwise.analyses.comparison import tables as comparisons
from rocwise.analyses.readers.spec import READER_STUDY
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Paragraph, Table
from rocwise.document.prose import bracketed, heading, inline, sentences
from rocwise.i18n import N_, _
from rocwise.results.comparison import Comparison, shown_difference, shown_p
from rocwise.study.wording import Report, Row, table

if TYPE_CHECKING:
    from rocwise.analyses.readers.findings import Accuracy
    from rocwise.analyses.readers.running import ReaderFindings

_FIXED = {"readers": N_("Readers fixed"), "cases": N_("Cases fixed")}
_COMPONENTS = {
    "reader": N_("Variance between readers"),
    "modality_by_reader": N_("Variance of modality × reader"),
    "error": N_("Error variance"),
    "cov1": N_("Cov1: same reader, different modalities"),
    "cov2": N_("Cov2: different readers, same modality"),
    "cov3": N_("Cov3: different readers and modalities"),
}


def modality_name(report: Report, modality: Any) -> str:
    """Name a modality. A bare code would say nothing."""
    name = report.renamed(modality)
    return _("modality {code}", code=name) if name.replace(".", "").isdecimal() else name


def algorithm_name(report: Report, found: "ReaderFindings") -> str:
    name = report.renamed(found.study.panels.algorithm)
    return _("the algorithm") if name.isdecimal() else name


def measure_name(found: "ReaderFindings", accuracy: "Accuracy") -> str:
    """Name a measure as it stands in a sentence, with the rating that counts as positive."""
    name, threshold = (
        inline(_(next(iter(accuracy.means.values())).name)),
        accuracy.request.threshold,
    )
    if threshold is None or len(found.study.panels.scale) == 2:
        return name
    shown = threshold if isinstance(threshold, str) else f"{threshold:g}"
    sign = "≤" if is_lower(found) else "≥"
    return _("{measure} at a rating {sign} {rating}", measure=name, sign=sign, rating=shown)


def is_lower(found: "ReaderFindings") -> bool:
    panels = found.study.panels
    return all(v.curve.lower for key, v in panels.ratings.items() if key.reader != panels.algorithm)


def tests_of(
    report: Report, found: "ReaderFindings", accuracy: "Accuracy"
) -> Iterator[tuple[str, str, Comparison]]:
    """Give each comparison with the names of its two sides."""
    for each in accuracy.comparisons.pairs:
        yield modality_name(report, each.names[0]), modality_name(report, each.names[1]), each
    for modality, each in accuracy.algorithm.items():
        within = modality_name(report, modality) if len(accuracy.means) > 1 else ""
        yield algorithm_name(report, found), bracketed(_("the readers' mean"), within), each


def difference_cell(test: Comparison, metric: str) -> Cell:
    """Give the difference with the interval that goes with the verdict."""
    return comparisons.difference_cell(test, shown_difference(test), metric)


def accuracy_section(report: Report) -> Iterator[Block]:
    if (found := report.findings.get(READER_STUDY)) is None:
        return
    yield _by_reader(report, found, found.auc)
    yield _differences(report, found)
    yield from (_by_reader(report, found, each) for each in found.rates)
    yield _with_fixed(report, found)
    yield _components(found)


def _by_reader(report: Report, found: "ReaderFindings", accuracy: "Accuracy") -> Table:
    study, key, measure = found.study, accuracy.request.metric, measure_name(found, accuracy)

    def column(modality: Any) -> Column:
        name = measure if modality is None else modality_name(report, modality)
        return Column(
            heading(name) if name != report.renamed(modality) else name, report.ci, key=key
        )

    def row(reader: Any) -> Row:
        own: dict[Column, Cell] = {}
        for each, estimate in accuracy.by_reader.items():
            if each.reader == reader:
                # An algorithm that was run once stands beside every modality.
                shown = [each.modality] if each.modality in accuracy.means else accuracy.means
                cell = cells.measure(estimate.value, key, estimate.low, estimate.high)
                own |= dict.fromkeys(map(column, shown), cell)
        ordered = {column(m): own.get(column(m), cells.UNDEFINED) for m in accuracy.means}
        if study.is_complete:
            return ordered
        sizes = (v.curve.n for k, v in study.panels.ratings.items() if k.reader == reader)
        return {Column(_("Cases")): " / ".join(dict.fromkeys(f"{n:,}" for n in sizes))} | ordered

    stub = Column(_("Reader"))
    rows = [({stub: report.renamed(reader)}, row(reader)) for reader in study.readers]
    means = {column(m): cells.estimate(mean, key) for m, mean in accuracy.means.items()}
    rows.append(({stub: _("Readers' mean")}, means))
    if any(each.reader == study.panels.algorithm for each in accuracy.by_reader):
        name = algorithm_name(report, found)
        rows.append(
            (
                {stub: _("Algorithm") if name == _("the algorithm") else name},
                row(study.panels.algorithm),
            )
        )
    caption = _(
        "{measure} of each reader, in {n:,} cases ({positives:,} positive)",
        measure=heading(measure),
        n=study.n,
        positives=study.n_positive,
    )
    note = _(
        "CI, confidence interval. Intervals: {own} for each reader; {mean} for the mean.",
        own=_methods(accuracy.by_reader.values()),
        mean=_methods(accuracy.means.values()),
    )
    notes = [_("AUC, area under the ROC curve.") if key == "auc" else "", note]
    if key != "auc" and (own := accuracy.request.algorithm_threshold) is not None:
        notes.append(_("The algorithm's cut-off was {threshold:g}.", threshold=own))
    name = _("Readers") if key == "auc" else heading(measure)
    return table(name, caption, rows, [sentences(notes)], paper=key == "auc", asked=True)


def _methods(estimates: Any) -> str:
    return " / ".join(dict.fromkeys(str(e.interval.method) for e in estimates if e.low is not None))


def _test_cells(report: Report, test: Comparison, metric: str) -> Row:
    p = shown_p(test)
    row = {
        Column(_("Difference"), report.ci): difference_cell(test, metric),
        Column(_("df"), detail=Detail.WORKBOOK): cells.measure(test.df, decimals=1),
        Column(_("p")): cells.p_value(p, test.alpha),
    }
    if test.passed is not None:
        row[Column(_("Non-inferior"))] = _("Yes") if test.passed else _("No")
    return row


def _differences(report: Report, found: "ReaderFindings") -> Table:
    rows, every = [], []
    for accuracy in found.measures:
        metric = accuracy.request.metric
        for first, second, test in tests_of(report, found, accuracy):
            stub = {
                Column(_("Measure")): heading(measure_name(found, accuracy)),
                Column(_("Comparison")): sentences([f"{first} − {second}"]),
            }
            values = (cells.estimate(e, metric, limits=False) for e in (test.first, test.second))
            means: dict[Column, Cell] = {
                Column(_("Means"), detail=Detail.WORKBOOK): " − ".join(map(str, values))
            }
            rows.append((stub, means | dict(_test_cells(report, test, metric))))
            every.append(test)
    names = " / ".join(dict.fromkeys(str(test.test) for test in every))
    notes = [_("CI, confidence interval. Intervals and tests: {method}.", method=names)]
    if found.rates:
        notes.append(_("Differences between percentages are in percentage points."))
    if any(test.p_adjusted is not None for test in every):
        notes.append(_("Intervals and p values between modalities are adjusted by Holm's method."))
    if one_sided := next((test for test in every if test.alternative != "two-sided"), None):
        notes.append(hypothesis(one_sided))
    caption = _("Differences in the readers' mean accuracy")
    return table(_("Reader differences"), caption, rows, [sentences(notes)], paper=True)


def hypothesis(test: Comparison) -> str:
    """State a one-sided test of the AUC."""
    if test.margin is None:
        return _("Tests of the AUC were one-sided, at a level of {alpha:g}.", alpha=test.alpha)
    return _(
        "The AUC was tested for non-inferiority with a margin of {margin:g}, at a one-sided level "
        "of {alpha:g}.",
        margin=test.margin,
        alpha=test.alpha,
    )


def _with_fixed(report: Report, found: "ReaderFindings") -> Table:
    rows = [
        (
            {
                Column(_("Analysis")): _(_FIXED[fixed]),
                Column(_("Comparison")): " − ".join(modality_name(report, m) for m in test.names),
            },
            _test_cells(report, test, "auc"),
        )
        for fixed, tests in found.auc.with_fixed.items()
        for test in tests.pairs
    ]
    note = _(
        "With readers fixed, a result holds for these readers only; with cases fixed, for these "
        "cases only."
    )
    caption = _("The difference in mean AUC, with readers or cases taken as fixed")
    return table(_("Fixed readers or cases"), caption, rows, [note])


def _components(found: "ReaderFindings") -> Table:
    rows = [
        (
            {Column(_("Component")): _(_COMPONENTS[key])},
            {Column(_("Estimate")): cells.measure(value, decimals=6)},
        )
        for key, value in found.auc.components.items()
    ]
    caption = _("Variance components of the AUC in the Obuchowski-Rockette model")
    note = _("The estimates are unbiased, and so may be negative.")
    return table(_("Variance components"), caption, rows, [note])


def plan_section(report: Report) -> Iterator[Block]:
    if (found := report.findings.get(READER_STUDY)) is None or (plan := found.plan) is None:
        return
    if report.detail != Detail.DOCUMENT:  # a document has the paragraph in its text
        yield Paragraph(plan.paragraph(), asked=True)
    rows = [
        (
            {Column(_("Readers")): str(readers)},
            {Column(_("Cases")): cells.UNDEFINED if n is None else cells.count(n)},
        )
        for readers, n in plan.alternatives.items()
    ]
    caption = _(
        "The cases that each number of readers needs for {power:.0%} power", power=plan.wanted_power
    )
    note = _("A dash means that no number of cases is enough.") * (
        None in plan.alternatives.values()
    )
    yield table(_("Readers and cases"), caption, rows, [note], asked=True)
