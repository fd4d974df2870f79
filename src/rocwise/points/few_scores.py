"""The caution for a score with very few distinct values."""

from rocwise.ranking.source import Need, Source
from rocwise.results.caution import Caution

FEW_SCORES = 5


def few_scores(source: Source) -> tuple[Caution, ...]:
    if sum(source.map(len)) >= FEW_SCORES:
        return ()
    distinct = sum(source.map(len, Need(every=True)))
    if distinct == 1:
        return (Caution("constant-score", "Every row has the same score, so it separates nobody."),)
    if distinct == 2:
        why = Caution(
            "two-scores",
            "The score has only two distinct values, so its AUC is the balanced accuracy of one "
            "cut-off. If these are predicted classes, use the scores behind them.",
        )
    else:
        why = Caution(
            "few-scores",
            "The score has only {n} distinct values, so the curve is a few straight pieces and "
            "may understate a finer measurement.",
            n=distinct,
        )
    return (why,) if distinct < FEW_SCORES else ()
