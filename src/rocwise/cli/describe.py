"""``rocwise analyze FILE`` alone: the columns, and a command to paste."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from rocwise.cli.printing import as_terminal_text, print_json
from rocwise.document import outline
from rocwise.document.prose import bracketed
from rocwise.errors import InputError
from rocwise.i18n import N_, Listing, Message, Option, _
from rocwise.io.files import Column, Table
from rocwise.study.closing import command_blocks
from rocwise.study.conditions import filter_rows
from rocwise.study.layouts import GROUP, free_name, group_columns, group_sheets, open_rows
from rocwise.study.options import Options
from rocwise.study.record import SCHEMA, plain
from rocwise.study.repeat import command_line
from rocwise.study.suggest import (
    by_outcome,
    count_table,
    likely_positives,
    outcomes,
    suggest,
    usable_captions,
)
from rocwise.validation.outcome import list_counts

MOST_LISTED = 200

Keywords = dict[str, Any]

_MOST_DESCRIBED, _AT_EACH_END = 500, 12
_KINDS = {
    "number": N_("numbers"),
    "ordered": N_("ratings"),
    "labels": N_("categories"),
    "text": N_("text"),
    "date": N_("dates"),
    "id": N_("ID"),
    "fold": N_("folds"),
    "empty": N_("empty"),
}


def describe(file: str, options: Options, as_json: bool) -> None:
    """Print what each column holds, and a command for each column that could be the outcome."""
    table, options = _open(file, options)
    table = filter_rows(table, options.where)
    is_wide = len(table.columns) > _MOST_DESCRIBED
    ends = [*table.columns[:_AT_EACH_END], *table.columns[-_AT_EACH_END:]]
    columns = table.describe(ends if is_wide else None)
    kept = options.given()
    commands = {
        lead: command_line(
            file, options.replace(**_fitting(keywords, is_wide) | kept), "report.html"
        )
        for lead, keywords in _readings(table, columns, options).items()
    }
    if as_json:
        record = {"rows": table.height, "columns": list(map(asdict, columns))}
        print_json(plain({"schema": SCHEMA, **record, "commands": list(commands.values())}))
        return
    advice: list[outline.Block] = []
    for lead, line in commands.items():
        advice += [outline.Paragraph(lead), *command_blocks(line)]
    hint = _(
        "Keep only the scores that you want, and name with {lower} any whose low values mean "
        "positive.",
        lower=Option("lower"),
    )
    if is_wide:
        hint = _(
            "Of the {n:,} columns, only the first and last are shown. If each column is a sample, "
            "name the table of their outcomes in {samples}.",
            n=len(table.columns),
            samples=Option("samples"),
        )
    sections: dict[str, list[outline.Block]] = {
        _("What was understood"): [_facts(table)],
        _("Columns"): [_listing(columns, table.captions)],
        _("Next"): [*advice, outline.Paragraph(hint)],
    }
    print(as_terminal_text(sections))


def _fitting(keywords: Keywords, is_wide: bool) -> Keywords:
    """Make a command a screen of all the columns, if only a few of them were looked at."""
    if not is_wide:
        return keywords
    return {key: keywords[key] for key in ("truth", "positive") if key in keywords} | {
        "screen": True
    }


def _open(file: str, options: Options) -> tuple[Table, Options]:
    """Open the table, and add its sheet to the options; or its sheets, if each is a group."""
    try:
        table = open_rows(file, options)
    except InputError as error:
        first: Any = error.message.fields.get("option")
        if options.sheet is not None or error.about != "sheet" or first is None:
            raise
        table = open_rows(file, options.replace(sheet=first.value))
        if not (sheets := group_sheets(file, options, table)):
            raise
        if outcomes(table.describe()) and likely_positives(sheets) == sheets:
            raise InputError(
                "{error} If each sheet holds one group, give {option} and a score.",
                error=error.message,
                option=Option("group_sheet", sheets),
                about="sheet",
            ) from None
        options = options.replace(group_sheet=tuple(sheets), truth=free_name(GROUP, table))
        return open_rows(file, options), options
    is_choice = len(table.origin.sheets) > 1
    return table, options.replace(sheet=table.origin.sheet) if is_choice else options


def _readings(table: Table, columns: Sequence[Column], options: Options) -> dict[str, Keywords]:
    """Give the keywords of commands, each after the sentence that says when it is the right one."""
    if sheets := options.group_sheet:
        keywords = suggest(columns[1:])
        if len(sheets) > 2:
            return {
                _("If each sheet holds one group, the mildest first:"): keywords
                | {"classes": sheets}
            }
        lead = N_("If each sheet holds one group, and {name} has the condition:")
        return _for_each_positive(lead, sheets, keywords)
    for spec in options.analyses:
        if spec.design and (own := spec.design.suggest(table, columns)):
            return own
    if found := by_outcome(columns, outcomes(columns), usable_captions(table)):
        return found
    if counts := count_table(columns, table.height):
        lead = N_("If the column {name} counts those with the condition:")
        found |= _for_each_positive(lead, counts["count"], counts)
    if len(groups := group_columns(columns, table.height)) == 2:
        lead = N_("If each column holds one group's measurements, and {name} has the condition:")
        found |= _for_each_positive(lead, groups, {"group_column": groups})
    elif groups:
        lead = _("If each column holds one group's measurements, the mildest first:")
        found[lead] = {"group_column": groups, "classes": groups}
    if not found or likely_positives(groups) == groups != []:
        lead = _(
            "No column looks like an outcome. If there is one, put its name in place of OUTCOME. "
            "For a grade or a measurement, add a comparison such as {positive}:",
            positive=Option("positive", ">=3"),
        )
        found[lead] = suggest(columns) | {"truth": "OUTCOME"}
    return found


def _for_each_positive(lead: str, groups: Sequence[str], keywords: Keywords) -> dict[str, Keywords]:
    return {_(lead, name=name): keywords | {"positive": name} for name in likely_positives(groups)}


def _facts(table: Table) -> outline.Facts:
    origin = table.origin
    facts = {
        _("File"): origin.name,
        _("Sheet"): origin.sheet,
        _("Header row"): origin.header_row,
        _("Encoding"): origin.encoding,
        _("Rows"): f"{table.height:,}",
    }
    return outline.Facts([(label, str(fact)) for label, fact in facts.items() if fact is not None])


def _listing(columns: Sequence[Column], captions: Mapping[str, str]) -> outline.Table:
    headings = (_("Column"), _("Kind"), _("Missing"), _("Values"))
    names = {name: bracketed(name, text) for name, text in captions.items() if text != name}
    rows: list[list[outline.Cell]] = [
        [
            names.get(c.name, c.name),
            _(_KINDS[c.kind]),
            outline.Number(c.missing, f"{c.missing:,}"),
            _values(c),
        ]
        for c in columns[:MOST_LISTED]
    ]
    caption = _("{shown:,} of {n:,} columns", shown=len(rows), n=len(columns))
    shown = caption if len(rows) < len(columns) else ""
    return outline.Table("", shown, list(map(outline.Column, headings)), rows)


def _values(column: Column) -> str:
    if column.problems:
        cells = (Message("row {row}: {cell!r}", row=r, cell=cell) for r, cell in column.problems)
        return _("not all numbers: {cells}", cells=Listing(cells, most=3))
    if column.kind == "ordered":
        return " < ".join(map(str, column.levels))
    if column.kind == "labels":
        return str(list_counts(dict(column.counts)))
    if column.low is None or column.high is None:
        return _("{n:,} different", n=column.distinct) if column.distinct else ""
    spec = "d" if isinstance(column.low, int) else ".6g"
    span = _("{low} to {high}", low=format(column.low, spec), high=format(column.high, spec))
    if column.limits:
        return _("{span}, and {n:,} beyond a limit", span=span, n=column.limits)
    return span
