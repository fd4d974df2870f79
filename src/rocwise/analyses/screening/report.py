"""The tables, figures and sentences of a screen. Only the workbook lists every score."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from rocwise.analyses.screening.references import MANN_1947
from rocwise.analyses.screening.spec import SCREEN
from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail, Number, Paragraph, Table
from rocwise.document.prose import about, clauses, sentences
from rocwise.i18n import N_, Listing, Message, Option, _
from rocwise.inference.references import BENJAMINI_1995
from rocwise.results.estimate import Estimate
from rocwise.study.chapter import Chapter, FigureKind, Heading, Item, Topic
from rocwise.study.wording import Report, label

if TYPE_CHECKING:
    from rocwise.analyses.screening.result import Screen

SCREENING = Heading("screen", N_("Screening"), topic=Topic.AREAS)
_MOST_TOLD = 10  # classes that get a sentence each


def _found(report: Report) -> "Screen | None":
    found = report.findings.get(SCREEN)
    if found is None or not report.options.names:
        return found
    return replace(found, names=tuple(map(report.renamed, found.names)))


def _section(report: Report) -> Iterator[Block]:
    if (found := _found(report)) is None:
        return
    yield _counts(report, found)
    yield _ranking(report, found)
    if report.detail == Detail.TERMINAL and found.rows_shown < len(found.names):
        advice = _(
            "For every score, add {output}. For curves and cut-offs, name the chosen few in "
            "{scores}.",
            output="-o screen.xlsx",
            scores=Option("scores"),
        )
        yield Paragraph(advice, asked=True)


def _counts(report: Report, found: "Screen") -> Table:
    headings = _("Class"), _("Scores tested"), _("Higher in the class"), _("Lower in the class")
    rows: list[list[Cell]] = [
        [label(value), *map(cells.count, counts)]
        for value, counts in zip(found.classes, found.discoveries(), strict=True)
    ]
    caption = _("Scores that differed from the other subjects' at q < {q:g}", q=found.fdr)
    columns = [*map(Column, headings)]
    return Table(_("Discoveries"), sentences([caption]), columns, rows, asked=True)


def _ranking(report: Report, found: "Screen") -> Table:
    """List the leading scores of each class; a workbook has all of them."""
    width, several = len(found.names), len(found.classes) > 1
    most = width if report.detail == Detail.WORKBOOK else min(width, found.rows_shown)
    keys = "order", "auc", "low", "high", "p_value", "q_value", "n_positive", "n_negative"
    order, *arrays = (np.atleast_2d(getattr(found, key)) for key in keys)
    rows: list[list[Cell]] = []
    for row, value in enumerate(found.classes):
        places = order[row, :most]
        numbers = ([v if v == v else None for v in each[row, places].tolist()] for each in arrays)
        for at, auc, low, high, p, q, m, n in zip(places.tolist(), *numbers, strict=True):
            rows.append(
                [
                    *[label(value)] * several,
                    str(found.names[at]),
                    cells.measure(auc, "auc", low, high),
                    _probability(p),
                    _probability(q),
                    cells.count(m),
                    cells.count(n),
                ]
            )
    columns = [*[Column(_("Class"))] * several, Column(_("Score")), Column(_("AUC"), report.ci)]
    sizes = Detail.DOCUMENT if several else Detail.TERMINAL
    columns += [Column(_("p")), Column("q")]
    columns += [Column(_("n positive"), detail=sizes), Column(_("n negative"), detail=sizes)]
    caption = N_("The {width:,} scores, ranked by p value")
    if most < width:
        caption = N_("The {most:,} of {width:,} scores with the smallest p values")
    if most < width and several:
        caption = N_("For each class, the {most:,} of {width:,} scores with the smallest p values")
    caption = _(caption, most=most, width=width)
    notes = [
        _("Each class is set against the rest.") if several else "",
        _direction(found),
        _("p, rank-sum test; q, Benjamini-Hochberg false-discovery rate."),
        report.methods_note({"auc": auc} for auc in _shown(found)),
        _("The intervals are not adjusted for the number of scores."),
    ]
    below = [sentences(filter(None, notes))]
    return Table(_("Ranking"), sentences([caption]), columns, rows, below, 1 + several, paper=True)


def _probability(p: float | None) -> Cell:
    """Write a small p or q value out, since "< 0.001" would say the same of every leading score."""
    return Number(p, f"{p:.1e}", "0.0E+00") if p and p < 0.001 else cells.p_value(p)


def _shown(found: "Screen") -> list[Estimate]:
    rows = range(len(found.classes))
    return [auc for row in rows for _at, auc in found._leading(row, found.rows_shown)]


def _direction(found: "Screen") -> str:
    if not found.lower.any():
        return _("An AUC below 0.5 means lower values in the positive class.")
    names = Listing([found.names[at] for at in np.flatnonzero(found.lower).tolist()])
    turned = _("For {names}, lower values indicated a positive result.", names=names)
    others = _("For the others, an AUC below 0.5 means lower values in the positive class.")
    return turned if found.lower.all() else sentences([turned, others])


def _methods(report: Report) -> Iterator[str]:
    if (found := _found(report)) is None:
        return
    yield _(
        "Each of {width:,} scores was judged by its area under the receiver operating "
        "characteristic curve (AUC), in a direction that was not chosen from the data.",
        width=len(found.names),
    )
    if len(found.classes) > 1:
        yield _("Each class was set against all other subjects, as a separate family of tests.")
    if found.lower.any():
        yield _direction(found)
    if method := report.intervals(_shown(found)):
        yield _(
            "The {level} confidence intervals (CI) used {method}, with no adjustment for the "
            "number of scores.",
            level=report.level,
            method=method,
        )
    yield _(
        "Two-sided p values came from the Wilcoxon rank-sum test (normal approximation, corrected "
        "for ties and continuity) {test}, and were adjusted for the false-discovery rate by the "
        "method of Benjamini and Hochberg (q values) {rate}.",
        test=report.cite(MANN_1947),
        rate=report.cite(BENJAMINI_1995),
    )
    if any(why.code == "scores-missing" for why in found.cautions):
        yield _("Each score was analysed in the subjects for whom it was available.")


def _results(report: Report) -> Iterator[str]:
    if (found := _found(report)) is None:
        return
    q_values, told = np.atleast_2d(found.q_value), found.discoveries()[:_MOST_TOLD]
    for row, (tested, higher, lower) in enumerate(told):
        value = found.classes[row]
        side = f"{report.outcome} = {value}" if isinstance(value, int | float) else label(value)
        text = N_(
            "Of {tested:,} scores, {higher:,} were higher and {lower:,} lower in the class {side} "
            "(n = {n:,}) than in the other subjects, at a false-discovery rate of {rate:.0%}."
        )
        if not higher + lower:
            text = N_(
                "Of {tested:,} scores, none differed between the class {side} (n = {n:,}) and the "
                "other subjects at a false-discovery rate of {rate:.0%}."
            )
        n = report.findings.rows.classes.get(value) or int(found.sums.size[row].max())
        text = _(text, tested=tested, higher=higher, lower=lower, side=side, n=n, rate=found.fdr)
        yield text if row else report.citing(text, _("Ranking"), "ranking", "volcano")
        named = [
            _(
                "{name}, with an AUC of {auc}",
                name=found.names[at],
                auc=report.phrase(auc, "auc", "q" + cells.p_phrase(q_values[row, at])[1:]),
            )
            for at, auc in found._leading(row, 1)
        ]
        if named:
            yield _("The score with the smallest p value was {score}.", score=named[0])
    if found.rows_shown < len(found.names):
        yield _(
            "The leading scores were chosen on these same subjects, so their AUCs overstate how "
            "well they would separate new ones."
        )


def _understood(report: Report) -> dict[str, list[str]]:
    if (found := _found(report)) is None:
        return {}
    lower = Listing([found.names[at] for at in np.flatnonzero(found.lower).tolist()], most=5)
    reading = [about(lower, _("lower means positive"))] if lower.items else []
    if len(lower.items) + lower.more < len(found.names):
        rest = Listing([found.names[at] for at in np.flatnonzero(~found.lower).tolist()], most=5)
        reading.insert(0, about(rest, _("higher means positive")))
    samples = getattr(report.options, "samples", None)
    lines = {_("Scores"): [clauses([_("{n:,} screened", n=len(found.names)), *reading])]}
    return lines | ({_("Samples"): [samples]} if samples else {})


def _figures(report: Report) -> dict[str, FigureKind]:
    if (found := _found(report)) is None:
        return {}
    from rocwise.analyses.screening import charts

    ranking = N_(
        "The AUCs of the scores with the smallest p values, with confidence intervals that are "
        "not adjusted for their selection."
    )
    volcano = N_(
        "The rank-sum p value of every score against its AUC. The legend counts the scores on "
        "each side of the false-discovery rate q."
    )
    notes = [
        Message("Scores screened: {width:,}; subjects: {n:,}.", width=len(found.names), n=found.n)
    ]
    kinds = {"ranking": (ranking, charts.ranked), "volcano": (volcano, charts.volcano)}
    return {
        kind: FigureKind(
            SCREENING.key, caption, partial(build, found), rank, notes=notes, paper=True
        )
        for rank, (kind, (caption, build)) in enumerate(kinds.items())
    }


def _checklist(report: Report) -> dict[Item, str]:
    if report.findings.get(SCREEN) is None:
        return {}
    return {Item.ANALYSIS: _("Methods"), Item.ACCURACY: report.see(_("Ranking"))}


CHAPTER = Chapter(
    sections={SCREENING: _section},
    figures=_figures,
    methods={Topic.AREAS: _methods},
    about_study={Topic.AREAS: _results},
    understood=_understood,
    checklist=_checklist,
)
