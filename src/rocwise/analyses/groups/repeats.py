"""The runs of a repeated cross-validation, and what their disagreement adds to a variance."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import N_, Listing, Message, Option
from rocwise.inference.influence import StandardError
from rocwise.ranking.crosstab import count_distinct
from rocwise.results.arrays import Floats, Ints
from rocwise.results.caution import Caution

WIDENED = N_("{test}, widened for unstable fits")
_KEPT = 2 / 3  # of the published variance; set by simulation
_WHOLE = 0.8  # a run holds this share of the clusters at least, as a random split does not
_FEWEST_RUNS_OF_HALVES = 3  # with fewer, the 5% test rejected in up to 14% of simulations
_TWO_FOLDS = Caution(
    "two-folds",
    "Two folds err together, so they give no interval or test. Use more folds, or at least three "
    "repeats.",
)


@dataclass(frozen=True)
class Repeats:
    """A metric in each run of ``folds`` folds: the mean of its folds, and that of its pooled rows.

    ``pooled`` is called only if it is needed, and gives NaN where it is unknown.
    """

    folds: float
    means: Floats
    pooled: Callable[[], Floats]

    def __sub__(self, other: "Repeats") -> "Repeats":
        return Repeats(self.folds, self.means - other.means, lambda: self.pooled() - other.pooled())

    def widened(self, error: StandardError) -> StandardError:
        """Raise Nadeau and Bengio's standard error if the runs disagree too much for it.

        A subject in the training rows moves the score of one held out, and the reverse when they
        change places. These two effects are correlated, which the spread of the folds cannot
        show (Bengio and Grandvalet 2004, JMLR 5, 1089-1105), and for an unstable fit they double
        the variance. A run leaves out the pairs that share a fold, one in k, so the variance
        between runs is about 1/k of what all pairs contribute.

        Both measures of a run hold other noise too: the mean that of small folds, and the pooled
        value that of fits whose scales differ. So the smaller variance is used.
        """
        if error.se and round(self.folds) == 2 and len(self.means) < _FEWEST_RUNS_OF_HALVES:
            return StandardError(None, cautions=(_TWO_FOLDS,))
        if not error.se or len(self.means) < 2:
            return error
        published = error.se**2
        between = float(self.means.var(ddof=1))
        if _KEPT * published + self.folds * between > published:
            between = float(np.fmin(between, self.pooled().var(ddof=1)))
        variance = _KEPT * published + self.folds * between
        return replace(error, se=math.sqrt(variance)) if variance > published else error

    def label(self, test: Message) -> Message:
        """Name a test or an interval that was widened."""
        return Message(WIDENED, test=test)


def repeats_named(folds: Sequence[Any]) -> tuple[int, ...]:
    """Give the repeat that each fold's label names, if all of them name one.

    >>> repeats_named(["Fold1.Rep1", "Repeat02_Fold1"]), repeats_named(["Fold1", "Fold2"])
    ((1, 2), ())
    """
    found = [re.search(r"(?<![a-z])rep(?:eat)?[\W_]?(\d+)", str(f).lower()) for f in folds]
    names_fold = all("fold" in str(fold).lower() for fold in folds)
    return tuple(int(each[1]) for each in found if each) if all(found) and names_fold else ()


def are_repeats(labels: Sequence[Any]) -> bool:
    """Tell whether labels name whole repeats, as Repeat1 does."""
    named = (re.fullmatch(r"rep(eat)?[\W_]?\d+", str(label), re.IGNORECASE) for label in labels)
    return bool(labels) and all(named)


def check_not_repeats(name: str, folds: Sequence[Any]) -> None:
    """Refuse folds that are whole repeats, as in the column ``id`` of tidymodels."""
    if are_repeats(folds):
        raise InputError(
            "{name} holds the repeats ({labels}), which all have the same subjects. Give it as "
            "{repeat}, and the folds within a repeat, which tidymodels calls id2, as {fold}.",
            name=name,
            labels=Listing(folds),
            repeat=Option("repeat"),
            fold=Option("fold"),
            about="fold",
        )


def repeats_of_clusters(cluster: Ints, fold: Ints, n_folds: int) -> tuple[int, ...]:
    """Give each fold's repeat, if the clusters return run after run in the folds or in the rows.

    >>> cluster, fold = np.array([0, 1, 2, 0, 1, 2]), np.array([0, 0, 1, 2, 3, 3])
    >>> repeats_of_clusters(cluster, fold, 4)
    (0, 0, 1, 1)
    """
    pairs, first_row = np.unique(cluster.astype(np.int64) * n_folds + fold, return_index=True)
    cluster, fold = np.divmod(pairs, n_folds)
    visit = np.arange(len(pairs)) - cluster.searchsorted(cluster)
    if not visit.any():
        return ()
    for in_turn in (fold, fold[np.lexsort((first_row, cluster))]):
        # A cluster that is missing from a run comes early in the later ones, but never late.
        repeat = np.zeros(n_folds, np.int64)
        np.maximum.at(repeat, in_turn, visit)
        are_whole = len(pairs) >= _WHOLE * (repeat.max() + 1) * count_distinct(cluster)
        if are_whole and count_distinct(cluster * n_folds + repeat[fold]) == len(pairs):
            return tuple(repeat.tolist())
    return ()
