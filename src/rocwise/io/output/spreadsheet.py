"""A user's table written out again, with further columns. Its text never becomes a formula."""

import csv
import datetime
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rocwise.errors import InputError
from rocwise.io.output.fingerprint import with_fingerprint

if TYPE_CHECKING:
    from rocwise.io.files import Table

MOST_ROWS = 1_048_575  # of a sheet, under its header
# Text that a number would show again as it is: not 007, nor more digits than Excel keeps.
_PLAIN_NUMBER = re.compile(r"-?(?:(?:0|[1-9][0-9]{0,14})|(?:0|[1-9][0-9]*)\.[0-9]+)")
_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![-+]*$|[0-9.,]+(?:[eE][-+]?[0-9]+)?%?$))")
_DATE_FORMATS = (
    (datetime.datetime, "yyyy-mm-dd hh:mm:ss"),
    (datetime.date, "yyyy-mm-dd"),
    (datetime.time, "hh:mm:ss"),
)


def spreadsheet_format(path: str, height: int) -> str:
    """Give the format that a path asks for, if it can hold so many rows."""
    format = path.rpartition(".")[2].lower()
    if format not in ("xlsx", "csv"):
        raise InputError(
            "Cannot write a table to {path}. End the name with .xlsx or .csv.",
            path=path,
            about="output",
        )
    if format == "xlsx" and height > MOST_ROWS:
        raise InputError(
            "A sheet holds at most {most:,} rows. End the name with .csv.",
            most=MOST_ROWS,
            about="output",
        )
    return format


def as_spreadsheet(table: "Table", added: Mapping[str, Any], format: str) -> bytes:
    """Write every column as its file has it, and then the ``added`` arrays."""
    from rocwise.io.files.describe import is_id_name

    names = [*table.columns, *added]
    columns = [each.to_list() for each in table.all_written()]
    columns += [values.tolist() for values in added.values()]
    if format == "csv":
        return _as_csv([names, *zip(*columns, strict=True)])
    return _as_workbook(names, columns, [is_id_name(name) for name in names])


def _as_csv(rows: Iterable[Sequence[Any]]) -> bytes:
    def shown(cell: Any) -> Any:
        if isinstance(cell, str):
            return f"'{cell}" if _FORMULA.match(cell) else cell
        return "" if cell != cell else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(shown, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark to read UTF-8


def _as_workbook(names: Sequence[str], columns: Sequence[Any], are_ids: Sequence[bool]) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "remove_timezone": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        dates = [(kind, book.add_format({"num_format": form})) for kind, form in _DATE_FORMATS]
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(names) - 1, 18)
        for place, (name, cells, is_id) in enumerate(zip(names, columns, are_ids, strict=True)):
            sheet.write_string(0, place, name, bold)
            for row, cell in enumerate(cells, 1):
                if cell is None or cell != cell:
                    continue
                if isinstance(cell, bool):
                    sheet.write_boolean(row, place, cell)
                elif look := next((look for kind, look in dates if isinstance(cell, kind)), None):
                    sheet.write_datetime(row, place, cell, look)
                elif _is_number(cell, is_id):
                    sheet.write_number(row, place, float(cell))
                else:
                    sheet.write_string(row, place, str(cell))
    return with_fingerprint(file.getvalue(), "xlsx")


def _is_number(cell: Any, is_id: bool) -> bool:
    if isinstance(cell, float):
        return math.isfinite(cell)
    return not (is_id and isinstance(cell, str)) and bool(_PLAIN_NUMBER.fullmatch(str(cell)))
