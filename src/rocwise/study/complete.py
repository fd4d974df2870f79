"""Choosing the complete rows, and accounting for the others."""

from dataclasses import replace

import numpy as np

from rocwise.io.files import Table
from rocwise.results.arrays import Bools
from rocwise.results.caution import Caution
from rocwise.study.cohort import Cohort
from rocwise.study.findings import LeftOut, RowCounts
from rocwise.validation.sample import missing_values

LISTED_ROWS = 1000


def find_gaps(cohort: Cohort, missing: str) -> tuple[dict[str, Bools], Bools | None]:
    """Mark the missing values of each column, and the rows to leave out if there are gaps.

    With ``"each"``, a row needs only one of the predictors.
    """
    gaps = {c.name: gap for c in cohort.columns if (gap := c.missing) is not None}
    if not gaps or missing != "each":
        return gaps, np.any(list(gaps.values()), axis=0) if gaps else None
    shared = [cohort.truth, *cohort.required_roles]
    lacking = np.ones(len(cohort.truth), bool)
    covariates = [(column,) for column in cohort.covariates if column.name in cohort.modelled]
    for columns in [each.columns for each in cohort.predictors] + covariates or [()]:
        own = [gaps[c.name] for c in (*shared, *columns) if c.name in gaps]
        lacking &= np.any(own, axis=0)
    return gaps, lacking


def complete_rows(
    cohort: Cohort, table: Table, read: int, missing: str
) -> tuple[Cohort, RowCounts]:
    """Leave out the rows that lack a value.

    ``table`` holds the rows of the cohort, and ``read`` is its height before any filter.
    """
    height = table.height
    gaps, lacking = find_gaps(cohort, missing)
    if lacking is None:
        return cohort, RowCounts(
            read=read, filtered=read - height, used=height, classes=cohort.subjects()
        )

    def account(name: str, gap: Bools) -> LeftOut:
        # A table with a count per class is repeated in the cohort, so count its first copy.
        numbers = table.row_numbers[gap[:height]]
        listed = tuple(numbers[:LISTED_ROWS].tolist())
        by_class, by_set = cohort.subjects(gap), cohort.by_set(gap)
        return LeftOut(column=name, n=len(numbers), by_class=by_class, rows=listed, by_set=by_set)

    dropped, complete = account("", lacking), cohort.take(~lacking)
    incomplete = {
        role: column.take(lacking)
        for role, column in cohort.roles.items()
        if role == "split" or role in cohort.roles_with_gaps
    }
    return replace(complete, incomplete=incomplete), RowCounts(
        read=read,
        filtered=read - height,
        used=height - dropped.n,
        classes=complete.subjects(),
        dropped=dropped.n,
        dropped_rows=dropped.rows,
        dropped_by_class=dropped.by_class,
        left_out=tuple(account(name, gap) for name, gap in gaps.items()),
    )


def check_gaps(rows: RowCounts, missing: str) -> tuple[Caution, ...]:
    """Refuse the rows that were left out if so asked, or if they are all; or else say so."""
    if not rows.dropped:
        return ()
    by_column = [(each.column, each.n) for each in rows.left_out]
    return (missing_values(by_column, rows.dropped, rows.dropped + rows.used, missing),)
