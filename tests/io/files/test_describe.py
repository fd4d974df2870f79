import datetime

import polars as pl
import pytest

from rocwise.io.files import open_table
from tests.reference import SAMPLES


def described(cells, name="x"):
    return open_table(pl.DataFrame({name: cells})).describe()[0]


def test_the_hospital_sheet():
    columns = open_table(SAMPLES / "sepsis.xlsx").describe()
    kinds = ["id", "labels", "number", "labels", "number", "number", "number"]
    assert [column.kind for column in columns] == kinds
    assert sum(column.missing for column in columns) == 8
    assert columns[5].limits == 1


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        *((name, [5, 3, 9], "id") for name in ("ID", "patient_id", "PatientID", "病案号", "No.")),
        *((name, [5, 3, 9], "number") for name in ("lipid", "uric acid", "COVID", "NO", "信号")),
        ("x", list(range(30, 0, -1)), "id"),
        ("x", [f"P{n}" for n in range(30)], "id"),
        ("cv_fold", [1, 2, 3], "fold"),
        ("skinfold", [1, 2, 3], "number"),
        ("x", [0, 1, 1], "labels"),
        ("x", ["NA", ""], "empty"),
        ("x", [float("nan")], "empty"),
        ("x", ["2024/1/2", "2024年3月4日"], "date"),
        ("x", [datetime.date(2024, 1, 2)], "date"),
        ("x", [datetime.timedelta(1)], "date"),
        ("x", [[1], [2]], "text"),
        ("x", [b"\xff"], "text"),
    ],
)
def test_kinds(name, cells, kind):
    assert described(cells, name).kind == kind


@pytest.mark.parametrize(
    "levels",
    [
        ("-", "±", "+", "++"),
        ("None", "Mild", "Severe"),
        ("<5", "5-9", "10-20", ">20"),
        ("I", "II", "IV"),
    ],
)
def test_well_known_scales_are_put_in_order(levels):
    column = described(sorted(levels, reverse=True))
    assert (column.kind, column.levels) == ("ordered", levels)


def test_problem_cells_are_listed_with_their_rows():
    column = described(["1", "2.5", "溶血", "NA", "<1"])
    assert (column.kind, column.missing, column.problems) == ("number", 1, ((3, "溶血"),))
