"""Opening a study's table, with a row for each subject whichever way its groups are laid out."""

from collections.abc import Sequence
from typing import Any

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.files import Column, Table, open_table
from rocwise.io.files.groups import shared_columns, stack_columns, stack_sheets
from rocwise.study.options import Options, Own
from rocwise.study.reading import conventions, needed_columns

# The names of the columns that stacking makes, unless ``truth`` and ``scores`` give others.
GROUP, VALUE = "group", "value"
MOST_GROUPS = 6  # that are offered unasked


def with_stacked_names(options: Own) -> Own:
    """Name the outcome that groups make, and the score of a column per group."""
    if options.group_column and len(options.scores) > 1:
        raise InputError(
            "The columns of {option} hold one measurement, so {scores} can only give it a name.",
            option=Option("group_column"),
            scores=Option("scores"),
            about="scores",
        )
    if options.group_column:
        options = options.replace(scores=options.scores or (VALUE,))
    if options.group_column or options.group_sheet:
        options = options.replace(truth=options.truth or GROUP)
    return options


def open_rows(data: Any, options: Options) -> Table:
    """Open the table that the options mean."""
    options = with_stacked_names(options)
    needs, group = needed_columns(options), options.truth or GROUP
    if options.group_sheet:
        sheets = [_open(data, options, sheet, needs) for sheet in options.group_sheet]
        table = stack_sheets(sheets, group)
    else:
        table = _open(data, options, options.sheet, needs)
    if options.group_column:
        table = stack_columns(table, options.group_column, group, options.scores[0])
    return table.following(conventions(table, options))


def free_name(name: str, table: Table) -> str:
    """Give a name for a new column that none of the table's has."""
    return free_name(f"{name}_", table) if name in table.columns else name


def group_columns(columns: Sequence[Column], height: int) -> list[str]:
    """List the columns of one kind of number, if a table holds nothing else but IDs.

    A grade beside a measurement is more likely its outcome.
    """
    filled = [column for column in columns if column.kind not in ("id", "empty")]
    are_grades = {each.distinct <= min(10, (height - each.missing) / 3) for each in filled}
    is_alike = len(are_grades) == 1 and all(each.kind == "number" for each in filled)
    return [each.name for each in filled] if is_alike and 2 <= len(filled) <= MOST_GROUPS else []


def group_sheets(data: Any, options: Options, table: Table) -> list[str]:
    """List the sheets that have most of the columns of one, if it has such fellows."""

    def is_alike(sheet: str) -> bool:
        try:
            other = _open(data, options, sheet, ())
        except InputError:
            return False
        return 2 * len(shared_columns([table, other])) > len(table.columns)

    origin = table.origin
    sheets = origin.sheets if len(origin.sheets) <= MOST_GROUPS else ()
    alike = [sheet for sheet in sheets if sheet == origin.sheet or is_alike(sheet)]
    return alike if len(alike) > 1 else []


def _open(data: Any, options: Options, sheet: str | int | None, needs: Sequence[str]) -> Table:
    return open_table(
        data,
        sheet=sheet,
        header_row=options.header_row,
        rows=options.rows,
        encoding=options.encoding,
        needs=needs,
    )
