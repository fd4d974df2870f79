"""Comparing two scores on the same subjects, each at its own cut-off."""

from dataclasses import replace
from typing import Any

from rocwise.curve import Curve
from rocwise.errors import UnsupportedError
from rocwise.inference.mcnemar import mcnemar, pairs
from rocwise.measures.cutoffs.result import Cutoff
from rocwise.points.thresholds import calls
from rocwise.results.caution import Caution
from rocwise.results.comparison import Comparison
from rocwise.results.estimate import Alternative


def compare_cutoffs(
    a: Curve,
    b: Curve,
    *,
    cutoffs: tuple[Any, ...],
    rate: str,
    alternative: Alternative,
    level: float,
    margin: float | None = None,
) -> Comparison:
    """Test a sensitivity, specificity or accuracy of curves that share their rows."""
    rows, other_rows = a.source.rows, b.source.rows
    if rows is None or other_rows is None:
        raise UnsupportedError(
            "McNemar's test needs the rows of both curves in memory. "
            "Load the columns and pass them as arrays.",
            about="paired",
        )
    first, second = (
        c.cutoff(threshold=t, level=level) for c, t in zip((a, b), cutoffs, strict=True)
    )
    discordance = calls(rows.score, first.boundary, first.rule).astype(float)
    discordance -= calls(other_rows.score, second.boundary, second.rule)
    positive, negative = rows.split(None)
    positive, negative = (
        positive * float(rate != "specificity"),
        negative * float(rate != "sensitivity"),
    )
    found = pairs(rows, discordance * (positive - negative), positive + negative)
    estimates = first.rates[rate], second.rates[rate]
    result = mcnemar(found, *estimates, n=a.n, alternative=alternative, level=level, margin=margin)
    if not any(isinstance(cutoff, Cutoff) and cutoff.chosen for cutoff in cutoffs):
        return result
    why = Caution(
        "cutoffs-taken-as-fixed",
        "McNemar's test takes the cut-offs as fixed. If they were chosen on these rows, its "
        "p-value does not allow for that choice.",
    )
    return replace(result, cautions=(*result.cautions, why))
