"""Noticing identifiers: an ID that is taken for a score, and a cluster in several groups."""

from collections.abc import Iterator

import numpy as np

from rocwise.results.caution import Caution
from rocwise.study.cohort import Cohort


def id_cautions(cohort: Cohort) -> Iterator[Caution]:
    """Notice the scores that are named like an ID."""
    from rocwise.io.files.describe import is_id_name

    scores = [c.name for each in cohort.predictors if each.kind != "labels" for c in each.columns]
    for name in filter(is_id_name, scores):
        yield Caution(
            "id-as-score",
            "{name} looks like an ID or a row number. Its AUC shows only the order in which the "
            "rows were entered.",
            name=name,
        )


def shares_clusters(cohort: Cohort, role: str) -> bool:
    """Tell whether some cluster has rows in several groups of the column with this role."""
    cluster, column = cohort.roles.get("cluster"), cohort.roles.get(role)
    if cluster is None or column is None:
        return False
    last = np.zeros(len(cluster.values), column.codes.dtype)
    last[cluster.codes] = column.codes
    return bool((last[cluster.codes] != column.codes).any())


def cluster_cautions(cohort: Cohort) -> Iterator[Caution]:
    """Notice clusters that span the groups which a study treats as separate samples."""
    if shares_clusters(cohort, "split"):
        yield Caution(
            "shared-clusters",
            "Some values of {cluster} have rows in more than one group of {column}, so those "
            "groups are not the separate samples that they are taken for.",
            cluster=cohort.roles["cluster"].name,
            column=cohort.roles["split"].name,
        )
    if cohort.design.rows_are_subjects and cohort.predictors and shares_clusters(cohort, "by"):
        yield Caution(
            "shared-clusters",
            "Some values of {cluster} have rows in more than one group of {column}, so no test "
            "compares how well a score does in those groups. For a paired test, give each "
            "group's scores a column of their own.",
            cluster=cohort.roles["cluster"].name,
            column=cohort.roles["by"].name,
        )
