"""The decision curve."""

from collections.abc import Sequence

from rocwise.charts.items import Builder, PlotItem
from rocwise.charts.roc import band_name
from rocwise.i18n import Message
from rocwise.results.chart import UNIT, Axis, Band, Lines, Series, guide


def decision(items: Sequence[PlotItem]) -> Lines:
    """Net benefit against the threshold, beside treating all and none. One curve has a band."""
    series, references = [], {}
    for item in items:
        c = item.subject
        band = Band(c.thresholds, c.low, c.high, band_name(c.level)) if len(items) == 1 else None
        series.append(
            Series(c.thresholds, c.value, item.name or Message("Model"), item.group, band=band)
        )
        references[c.prevalence] = c
    for c in references.values():
        name = Message("Treat all")
        if len(references) > 1:
            name = Message("Treat all, prevalence {share:.3g}", share=c.prevalence)
        series.append(Series(c.thresholds, c.treat_all, name, look="outline"))
    last = max(item.subject.thresholds.max() for item in items)
    span = UNIT if last > 0.9 else (0, last)
    top = 1.2 * max(references)
    return Lines(
        Axis(Message("Threshold probability"), span),
        Axis(Message("Net benefit"), (-0.15 * top, top)),
        (*series, guide(span, (0, 0), Message("Treat none"))),
        corner="upper right",
        square=False,
    )


NET_BENEFIT: dict[str, Builder] = {"decision": decision}
