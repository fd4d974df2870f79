"""Testing one AUC against a fixed value."""

import math

from rocwise.i18n import Message
from rocwise.ranking.source import Sizes
from rocwise.results.comparison import Test
from rocwise.stats import intervals
from rocwise.stats.auc import score_variance
from rocwise.stats.influence import Spread


def against(auc: float, null: float, spread: Spread, sizes: Sizes, alternative: str) -> Test:
    """Give the test that rejects ``null`` exactly when the default interval leaves it out."""
    name = Message("DeLong's test against {null:g}, logit scale", null=null)
    if spread.se is None:
        return Test(test=name, alternative=alternative, cautions=spread.cautions)
    if spread.se:
        log_odds_ratio = math.log(auc * (1 - null) / (null * (1 - auc)))
        statistic, df = log_odds_ratio * auc * (1 - auc) / spread.se, spread.df
    else:
        name = Message("Newcombe's score test against {null:g}", null=null)
        variance = score_variance(null, sizes.effective_positive, sizes.effective_negative)
        statistic, df = (auc - null) / math.sqrt(variance), math.inf
    return Test(
        test=name,
        statistic=statistic,
        df=None if math.isinf(df) else df,
        p_value=intervals.p_value(statistic, alternative, df),
        alternative=alternative,
    )
