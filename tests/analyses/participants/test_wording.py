"""Rows in clusters are not called subjects, since a subject may have several."""

import rocwise as rw
from tests.contract import ONE, cohort


def test_clustered_rows_are_observations_in_the_table_the_figure_and_the_methods():
    data = cohort()
    data["x1"][:4] = float("nan")
    page = rw.analyze(data, cluster="ward", **ONE).to_bytes("html").decode()
    for phrase in ("Observations analysed", "Flow of observations", "Observations with a missing"):
        assert phrase in page
    for phrase in ("Subjects analysed", "Flow of participants.", "Subjects with a missing"):
        assert phrase not in page
