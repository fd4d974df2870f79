"""Noticing identifiers: a subject on several rows, and an ID that is taken for a score."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rocwise.files import Table
from rocwise.files.describe import is_id_name
from rocwise.i18n import Option
from rocwise.inputs.column import Labels
from rocwise.results.caution import Caution
from rocwise.study.cohort import Cohort

# The other columns of a larger table are not read for these checks.
MOST_ROWS = 200_000
MOST_COLUMNS = 100


def id_cautions(cohort: Cohort) -> Iterator[Caution]:
    """Notice the scores that are named like an ID."""
    scores = [c.name for each in cohort.predictors if each.kind != "labels" for c in each.columns]
    for name in filter(is_id_name, scores):
        yield Caution(
            "id-as-score",
            "{name} looks like an ID or a row number. Its AUC shows only the order in which the "
            "rows were entered.",
            name=name,
        )


def repeat_cautions(table: Table, cohort: Cohort) -> Iterator[Caution]:
    """Notice subjects that have several rows in the table that a cohort was read from."""
    yield from _shared_clusters(cohort)
    is_sample = cohort.design != "detections" and not {"count", "cluster"} & cohort.roles.keys()
    if is_sample and table.height <= MOST_ROWS:
        used = {column.name for column in replace(cohort, roles={}).columns}
        free = [
            name for name in table.columns if name not in used and table.columns.count(name) == 1
        ]
        if by := cohort.roles.get("by"):
            free = [name for name in free if name != by.name or not is_id_name(name)]
        yield from _repeated(table, free)


def _repeated(table: Table, free: list[str]) -> Iterator[Caution]:
    identifiers = [table.labels(name) for name in free if is_id_name(name)]
    repeats = [(_repeats(each.codes[each.codes >= 0]), each) for each in identifiers]
    if not repeats:
        return
    # With a patient's ID and a hospital's, the subject is the one that repeats less.
    n, subject = min(repeats, key=lambda pair: pair[0] or table.height)
    if not n:
        return
    others = (table.labels(name) for name in free[:MOST_COLUMNS] if _has_few_values(table, name))
    if copies := next((other for other in others if _tells_apart(subject, other)), None):
        yield Caution(
            "repeated-subjects",
            "Each {subject} appears once for each value of {column}, so subjects are counted "
            "several times and the intervals are too narrow. Keep one value with {where}, or, if "
            "these are repeated measurements, add {cluster}.",
            subject=subject.name,
            column=copies.name,
            where=Option("where", f"{copies.name}={next(iter(copies.counts()))}"),
            cluster=Option("cluster", subject.name),
        )
    else:
        yield Caution(
            "repeated-subjects",
            "The column {subject} repeats an earlier value in {n:,} of {rows:,} rows. If those "
            "rows belong together, the intervals are too narrow: add {cluster}.",
            subject=subject.name,
            n=n,
            rows=table.height,
            cluster=Option("cluster", subject.name),
        )


def _repeats(codes: np.ndarray) -> int:
    return len(codes) - len(np.unique(codes))


def _has_few_values(table: Table, name: str) -> bool:
    cells = table.cells(name)
    return not cells.dtype.is_nested() and 1 < cells.n_unique() <= 50


def _tells_apart(subject: Labels, other: Labels) -> bool:
    """Tell whether every subject has exactly one row for each value of the other column."""
    n_values = len(other.counts())
    pairs = subject.codes.astype(np.int64) * (len(other.values) + 1) + other.codes
    return len(subject) == len(subject.counts()) * n_values and not _repeats(pairs)


def _shared_clusters(cohort: Cohort) -> Iterator[Caution]:
    """Notice clusters that span the groups which a study treats as separate samples."""
    cluster = cohort.roles.get("cluster")
    for role in ("split", "by"):
        if cluster is None or (column := cohort.roles.get(role)) is None:
            continue
        last = np.zeros(len(cluster.values), column.codes.dtype)
        last[cluster.codes] = column.codes
        if (last[cluster.codes] != column.codes).any():
            yield Caution(
                "shared-clusters",
                "Some values of {cluster} have rows in more than one group of {column}, so those "
                "groups are not the separate samples that they are taken for.",
                cluster=cluster.name,
                column=column.name,
            )
