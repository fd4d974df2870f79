"""Small tables made in memory."""

import csv
import io

import numpy as np
import xlsxwriter

from rocwise.io.files import Upload, open_table


def text_table(text, encoding="utf-8", **options):
    return open_table(Upload("t.csv", text.encode(encoding)), **options)


def csv_text(rows, separator=",", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, **options).writerows(rows)
    return out.getvalue()


def column(cells, separator=","):
    """Give a CSV table whose column ``x`` holds the cells, from line 2."""
    return text_table(csv_text([("id", "x"), *enumerate(cells)], separator))


def workbook(sheets, hidden=()):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if name in hidden:
                sheet.hide()
    return Upload("t.xlsx", out.getvalue())


def values(checked):
    """List checked numbers or labels, with None for those that are missing."""
    if hasattr(checked, "codes"):
        return [checked.values[code] if code >= 0 else None for code in checked.codes]
    missing = np.zeros(len(checked), bool) if checked.missing is None else checked.missing
    return [None if gone else v for v, gone in zip(checked.values.tolist(), missing, strict=True)]
