"""The table of the scores by outcome."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from rocwise.document import cells
from rocwise.document.outline import Block, Cell, Column, Detail
from rocwise.document.prose import bracketed, sentences
from rocwise.i18n import N_, _
from rocwise.measures.distributions.result import Distribution
from rocwise.measures.distributions.spec import DISTRIBUTIONS
from rocwise.study.chapter import Chapter, Heading
from rocwise.study.findings import with_part
from rocwise.study.wording import Report, Row, label, table


def _section(report: Report) -> Iterator[Block]:
    found = with_part(report.overall, DISTRIBUTIONS)
    rows = [
        (report.stub(result) | {Column(_("Outcome")): label(d.label)}, _summary(d, _decimals(both)))
        for result, both in found
        for d in both
    ]
    note = _("IQR, interquartile range; SD, standard deviation.")
    if any(each.mean is None for _result, both in found for each in both):
        note = sentences([note, _("Ratings and values beyond a detection limit have no mean.")])
    yield table(_("Distributions"), _("The scores by outcome"), rows, [note])


def _decimals(distributions: Sequence[Distribution]) -> int:
    """Give the decimals that show two digits of the quartiles, and of their distance apart."""
    sizes = [9.0]
    for found in distributions:
        quartiles = [q for q in (found.q1, found.median, found.q3) if not isinstance(q, str)]
        sizes += [max(map(abs, quartiles)), quartiles[-1] - quartiles[0]] if quartiles else []
    return 1 - math.floor(math.log10(min(size for size in sizes if size > 0)))


def _summary(found: Distribution, decimals: int) -> Row:
    def shown(value: float | str | None) -> Cell:
        return value if isinstance(value, str) else cells.measure(value, decimals=decimals)

    median, q1, q3 = found.median, found.q1, found.q3
    if isinstance(median, str) or isinstance(q1, str) or isinstance(q3, str):
        middle: Cell = bracketed(shown(median), cells.span(shown(q1), shown(q3)))
    else:
        middle = cells.measure(median, "", q1, q3, decimals)
    others: dict[str, Any] = {_("Minimum"): found.low, _("Maximum"): found.high}
    others |= {} if found.mean is None else {_("Mean"): found.mean, _("SD"): found.sd}
    row = {Column("n"): cells.count(found.n), Column(_("Median"), _("IQR")): middle}
    return row | {Column(name): shown(value) for name, value in others.items()}


CHAPTER = Chapter(
    sections={Heading("distributions", N_("Distributions"), Detail.DOCUMENT): _section}
)
