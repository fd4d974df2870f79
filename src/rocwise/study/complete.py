"""Choosing the complete rows, and accounting for the others."""

import numpy as np

from rocwise.files import Table
from rocwise.inputs.sample import missing_values
from rocwise.results.arrays import Bools
from rocwise.results.caution import Caution
from rocwise.study.cohort import Cohort
from rocwise.study.findings import LeftOut, RowCounts

LISTED_ROWS = 1000


def complete_rows(
    cohort: Cohort, table: Table, read: int, missing: str
) -> tuple[Cohort, RowCounts, tuple[Caution, ...]]:
    """Leave out the rows that lack a value. With ``"each"``, a row needs only one of the scores.

    ``table`` holds the rows of the cohort, and ``read`` is its height before any filter.
    """
    height = table.height
    columns = [cohort.truth, *(c for each in cohort.predictors for c in each.columns)]
    gaps = {
        c.name: gap for c in (*columns, *cohort.roles.values()) if (gap := c.missing) is not None
    }
    if not gaps:
        rows = RowCounts(read=read, filtered=read - height, used=height, classes=cohort.subjects())
        return cohort, rows, ()

    def account(name: str, gap: Bools) -> LeftOut:
        # A table with a count per class is repeated in the cohort, so count its first copy.
        numbers = table.row_numbers[gap[:height]]
        listed = tuple(numbers[:LISTED_ROWS].tolist())
        return LeftOut(column=name, n=len(numbers), by_class=cohort.subjects(gap), rows=listed)

    left_out = tuple(account(name, gap) for name, gap in gaps.items())
    lacking = _unusable(cohort, gaps) if missing == "each" else np.any(list(gaps.values()), axis=0)
    dropped = account("", lacking)
    by_column = [(each.column, each.n) for each in left_out]
    cautions = (missing_values(by_column, dropped.n, height, missing),) if dropped.n else ()
    cohort = cohort.take(~lacking)
    rows = RowCounts(
        read=read,
        filtered=read - height,
        used=height - dropped.n,
        classes=cohort.subjects(),
        dropped=dropped.n,
        dropped_rows=dropped.rows,
        dropped_by_class=dropped.by_class,
        left_out=left_out,
    )
    return cohort, rows, cautions


def _unusable(cohort: Cohort, gaps: dict[str, Bools]) -> Bools:
    """Mark the rows that no predictor can use."""
    shared = [cohort.truth, *cohort.roles.values()]
    lacking = np.ones(len(cohort), bool)
    for predictor in cohort.predictors:
        own = [gaps[c.name] for c in (*shared, *predictor.columns) if c.name in gaps]
        lacking &= np.any(own, axis=0)
    return lacking
