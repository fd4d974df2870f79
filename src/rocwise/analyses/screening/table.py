"""The scores of a screen, read from a table."""

from collections.abc import Collection, Sequence

import numpy as np

from rocwise.i18n import Listing
from rocwise.io.files import Table
from rocwise.io.files.describe import is_id_name
from rocwise.io.files.matrix import read_matrix
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution


def score_places(table: Table, patterns: Sequence[str], taken: Collection[str]) -> list[int]:
    """Give the positions of the columns that some names or patterns mean, except for IDs."""
    known, named, matched = set(table.columns), set[str](), set[str]()
    for pattern in patterns:
        names = table.columns if pattern == "*" else [pattern]
        names = names if pattern == "*" or pattern in known else table.match(pattern, "scores")
        (named if len(names) == 1 else matched).update(names)
    named.update(name for name in matched if not is_id_name(name))
    return [at for at, name in enumerate(table.columns) if name in named and name not in taken]


def read_scores(
    table: Table, patterns: Sequence[str], taken: Collection[str]
) -> tuple[Floats, list[str], tuple[Caution, ...]]:
    """Give a matrix with a column per score, their names, and the cautions from reading them."""
    places = score_places(table, patterns, taken)
    values, words, cautions = read_matrix(table, places)
    names = [table.columns[place] for place in places]
    if words.any():
        why = Caution(
            "text-columns",
            "These columns hold no numbers, and were left out: {names}.",
            names=Listing([names[at] for at in np.flatnonzero(words)], quoted=True),
        )
        values, cautions = values[~words], (*cautions, why)
        names = [names[at] for at in np.flatnonzero(~words)]
    return values.T, names, cautions
