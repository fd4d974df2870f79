"""Testing one AUC against a fixed value, by the method of its interval."""

import math
from functools import partial

import numpy as np

from rocwise.inference import intervals
from rocwise.inference.bootstrap import Bootstrap, resample
from rocwise.inference.influence import StandardError, too_few
from rocwise.inference.references import EFRON_1993
from rocwise.measures.areas.auc import AUC, hybrid_margins, score_variance
from rocwise.measures.areas.references import DELONG_1988, NEWCOMBE_2006
from rocwise.ranking.source import Sizes, Source
from rocwise.results.caution import Caution
from rocwise.results.comparison import Test
from rocwise.results.estimate import Alternative
from rocwise.results.method import Method

_NO_VARIANCE = Caution("zero-variance", "The variance is zero, so this test is undefined.")


def against(
    auc: float, null: float, error: StandardError, sizes: Sizes, alternative: Alternative, ci: str
) -> Test:
    """Give the test that rejects ``null`` exactly when the interval ``ci`` leaves it out."""
    name = {
        "hybrid": Method(
            "DeLong-Newcombe test against {null:g}", cites=[DELONG_1988, NEWCOMBE_2006], null=null
        ),
        "logit": Method(
            "DeLong's test against {null:g}, logit scale", cites=[DELONG_1988], null=null
        ),
        "delong": Method("DeLong's test against {null:g}", cites=[DELONG_1988], null=null),
    }[ci]
    if error.se is None or (ci == "delong" and not error.se):
        return Test(test=name, alternative=alternative, cautions=error.cautions or (_NO_VARIANCE,))
    df = error.df
    if not error.se:
        name = Method("Newcombe's score test against {null:g}", cites=[NEWCOMBE_2006], null=null)
        variance = score_variance(null, sizes.effective_positive, sizes.effective_negative)
        statistic, df = (auc - null) / math.sqrt(variance), math.inf
    elif ci == "delong":
        statistic = (auc - null) / error.se
    else:
        log_odds_ratio = math.log(auc * (1 - null) / (null * (1 - auc)))
        statistic = log_odds_ratio * auc * (1 - auc) / error.se
        if ci == "hybrid":
            margins = partial(hybrid_margins, auc, error.se, sizes)
            statistic = intervals.inverted(margins, auc - null, statistic)
    return Test(
        test=name,
        statistic=statistic,
        df=None if math.isinf(df) else df,
        p_value=intervals.p_value(statistic, alternative, df),
        alternative=alternative,
    )


def resampled(source: Source, null: float, bootstrap: Bootstrap, alternative: Alternative) -> Test:
    """Give the test that rejects ``null`` exactly when the percentile interval leaves it out."""
    n = bootstrap.replicates
    name = Method(
        "bootstrap test against {null:g}, {n:,} replicates", cites=[EFRON_1993], null=null, n=n
    )
    if undefined := too_few(source.sizes):
        return Test(test=name, alternative=alternative, cautions=undefined.cautions)
    values = np.sort(resample([source], AUC.part, bootstrap, stratified=AUC.stratified))
    if values[-1] - values[0] <= 1e-12:
        return Test(test=name, alternative=alternative, cautions=(_NO_VARIANCE,))
    # This inverts NumPy's quantile. No tail can be shown to be smaller than one replicate.
    probabilities = np.linspace(0, 1, n)
    below, above = (
        np.interp(null, values, probabilities),
        np.interp(-null, -values[::-1], probabilities),
    )
    tail = {"greater": below, "less": above, "two-sided": min(below, above)}[alternative]
    p_value = max(float(tail), 1 / (n + 1)) * (2 if alternative == "two-sided" else 1)
    return Test(test=name, p_value=min(1.0, p_value), alternative=alternative)
