"""Comparing two curves."""

from rocwise.api.curve import Curve
from rocwise.api.pairing import on_common_rows
from rocwise.i18n import Message
from rocwise.inputs.options import check_choice, check_flag
from rocwise.ranking.arrays import rank_with_rows
from rocwise.results.comparison import Comparison
from rocwise.stats import influence
from rocwise.stats.auc import AUC
from rocwise.stats.difference import unpaired_spread, wald_comparison


def compare(
    a: Curve,
    b: Curve,
    *,
    paired: bool,
    metric: str = "auc",
    alternative: str = "two-sided",
    level: float = 0.95,
) -> Comparison:
    """Test whether two curves differ in a metric. The difference is ``a`` minus ``b``."""
    check_flag("paired", paired)
    check_choice("metric", metric, ("auc",))
    check_choice("alternative", alternative, ("two-sided", "greater", "less"))
    cautions: tuple = ()
    if paired:
        (a, b), cautions = on_common_rows([a, b])
        rank_with_rows([a.source, b.source])
    first, second = a.auc(level=level), b.auc(level=level)
    one, other = AUC.influence(a.source, first.value), AUC.influence(b.source, second.value)
    if paired:
        spread = influence.paired_spread(a.source, one, b.source, other)
        test, n = Message("DeLong's paired test"), a.n
    else:
        spread = unpaired_spread(
            influence.spread(a.source, one),
            a.source.sizes,
            influence.spread(b.source, other),
            b.source.sizes,
        )
        test, n = Message("DeLong's unpaired test"), a.n + b.n
    return wald_comparison(
        first, second, spread, test, n=n, paired=paired, alternative=alternative, cautions=cautions
    )
