"""The tables, figure and sentences of agreement."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rocwise.analyses.agreement.references import COHEN_1960, COHEN_1968
from rocwise.analyses.agreement.spec import AGREEMENT, AgreementOptions
from rocwise.charts.items import side_by_side
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Table
from rocwise.document.prose import clauses, inline, sentences, statements
from rocwise.i18n import N_, Listing, _
from rocwise.results.chart import Chart
from rocwise.study.chapter import Chapter, FigureKind, Heading, Topic
from rocwise.study.wording import MOST_TOLD, Report, Row, label, table

if TYPE_CHECKING:
    from rocwise.analyses.agreement.result import Agreement

HEADING = Heading("agreement", N_("Agreement"), topic=Topic.AGREEMENT)


def _found(report: Report) -> Sequence["Agreement"]:
    return report.findings.get(AGREEMENT) or ()


def _form(key: str) -> str:
    return "kappa" if "kappa" in key else "share"


def _pair(report: Report, found: "Agreement") -> dict[str, str]:
    return dict(zip(("first", "second"), map(report.renamed, found.names), strict=True))


def agreement_row(report: Report, found: "Agreement") -> tuple[Row, Row]:
    """Give the stub and the cells of one pair."""
    row: dict[Column, Cell] = {Column("n"): cells.count(found.n)}
    for key, each in found.estimates().items():
        row[Column(_(each.name), report.ci)] = cells.estimate(each, _form(key))
    pair = sentences([_("{first} vs {second}", **_pair(report, found))])
    return {Column(_("Comparison")): pair}, row


def agreement_notes(report: Report, pairs: Sequence["Agreement"]) -> list[str]:
    found = [each.estimates() for each in pairs]
    notes = [report.methods_note(found)]
    if any(each.keys() & {"positive_agreement", "negative_agreement"} for each in found):
        notes.append(
            _(
                "Positive (negative) agreement is the share of the second test's positive "
                "(negative) results with which the first agrees."
            )
        )
    if any("kappa" not in each for each in found):
        notes.append(_("Kappa is undefined when every rating is the same."))
    return [sentences(notes)]


def _cross_table(report: Report, found: "Agreement", paper: bool) -> Table:
    names, categories = _pair(report, found), list(map(label, found.categories))
    columns = [Column(_("{name}: {meaning}", name=names["second"], meaning=c)) for c in categories]
    columns.append(Column(_("Total")))
    counts = [*found.counts.tolist(), found.counts.sum(axis=0).tolist()]
    rows = [
        (
            {Column(names["first"]): name},
            dict(zip(columns, map(cells.count, [*row, sum(row)]), strict=True)),
        )
        for name, row in zip([*categories, _("Total")], counts, strict=True)
    ]
    caption = _("Cross-table of {first} and {second}", **names)
    return table(_("Cross-table"), caption, rows, paper=paper)


def _section(report: Report) -> Iterator[Block]:
    found = _found(report)
    yield from (_cross_table(report, each, len(found) == 1) for each in found)
    rows = [agreement_row(report, each) for each in found]
    yield table(_("Agreement"), _("Agreement"), rows, agreement_notes(report, found), paper=True)


def agreement_methods(report: Report, pairs: Sequence["Agreement"]) -> Iterator[str]:
    if not pairs:
        return
    yield _(
        "Agreement was measured as the share of identical results and by Cohen's kappa {cited}.",
        cited=report.cite(COHEN_1960),
    )
    if pairs[0].weights:
        linear = N_("Because the ratings are ordered, kappa was also weighted linearly {cited}.")
        other = N_(
            "Because the ratings are ordered, kappa was also weighted quadratically {cited}."
        )
        yield _(linear if pairs[0].weights == "linear" else other, cited=report.cite(COHEN_1968))
    if report.findings.get(AGREEMENT):
        yield _(
            "For proportions, {level} confidence intervals (CI) were obtained with {methods}.",
            level=report.level,
            methods=report.intervals(each.observed for each in pairs),
        )
    if named := report.intervals(each.estimates().get("kappa") for each in pairs):
        yield _("Intervals for kappa were obtained with {methods}.", methods=named)


def _inline(name: str) -> str:
    """Chinese papers write Kappa with a capital wherever it stands."""
    return inline(name) if name.isascii() else name


def agreement_sentence(report: Report, found: "Agreement") -> str:
    kappas = [
        _("{measure} was {value}", measure=_inline(_(e.name)), value=report.phrase(e))
        for key, e in found.estimates().items()
        if "kappa" in key
    ]
    agreed = _(
        "Agreement between {first} and {second} was {share} in {n:,} subjects",
        **_pair(report, found),
        share=report.phrase(found.observed, "share"),
        n=found.n,
    )
    return _("{text}.", text=clauses(filter(None, [agreed, statements(kappas)])))


def _results(report: Report) -> Iterator[str]:
    found = _found(report)
    if len(found) > MOST_TOLD:
        kappas = [e.value for each in found if (e := each.estimates().get("kappa")) is not None]
        low, high = (cells.measure(end(kappas, default=None)) for end in (min, max))
        text = N_("Across the {n} pairs, kappa ranged from {low} to {high}.")
        yield report.citing(_(text, n=len(found), low=low, high=high), _("Agreement"))
        return
    yield from (report.citing(agreement_sentence(report, e), _("Agreement")) for e in found)
    if found and (n := report.findings.rows.dropped):
        yield _("We excluded a further {n:,} for missing values.", n=n)


def _figures(report: Report) -> dict[str, FigureKind]:
    def build() -> Chart:
        from rocwise.analyses.agreement.result import cross_table

        panels = [cross_table(e, list(map(report.shown_as, e.names))) for e in _found(report)]
        return side_by_side(panels)

    caption = N_("Cross-table of the ratings. Percentages are shares of each row.")
    return {"agreement": FigureKind(HEADING.key, caption, build, 0)} if _found(report) else {}


def _understood(report: Report) -> dict[str, list[str]]:
    if not (found := _found(report)):
        return {}
    names = dict.fromkeys(report.renamed(name) for each in found for name in each.names)
    sign = " < " if report.options.of(AgreementOptions).kappa_weights else ", "
    scales = dict.fromkeys(sign.join(map(label, each.categories)) for each in found)
    return {_("Agreement"): [str(Listing(names, most=None))], _("Categories"): list(scales)}


CHAPTER = Chapter(
    sections={HEADING: _section},
    figures=_figures,
    methods={Topic.AGREEMENT: lambda report: agreement_methods(report, _found(report))},
    about_study={Topic.AGREEMENT: _results},
    understood=_understood,
)
