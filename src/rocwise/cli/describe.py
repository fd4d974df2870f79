"""``rocwise analyze FILE`` alone: the columns, and a command to paste."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from rocwise.cli.printing import as_terminal_text, print_json
from rocwise.files import Column, Table, open_table
from rocwise.i18n import N_, Listing, Message, Option, _
from rocwise.inputs.outcome import list_counts
from rocwise.report import outline
from rocwise.report.prose import bracketed
from rocwise.study.options import Options
from rocwise.study.reading import filter_rows, needed_columns
from rocwise.study.record import SCHEMA, plain
from rocwise.study.repeat import command_line
from rocwise.study.suggest import count_table, needs_positive, outcomes, suggest

MOST_LISTED = 200
MOST_OUTCOMES = 4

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
    needs = needed_columns(options)
    table = open_table(file, sheet=options.sheet, encoding=options.encoding, needs=needs)
    table = filter_rows(table, options.where)
    columns = table.describe()
    if len(table.origin.sheets) > 1:
        options = replace(options, sheet=table.origin.sheet)
    commands = _commands(file, columns, table.height, options)
    if as_json:
        record = {"rows": table.height, "columns": list(map(asdict, columns))}
        print_json(plain({"schema": SCHEMA, **record, "commands": list(commands.values())}))
        return
    advice: list[outline.Block] = []
    for lead, line in commands.items():
        advice += [outline.Paragraph(lead), outline.Paragraph(line, "command")]
    hint = _(
        "Keep only the scores that you want, and name with {lower} any whose low values mean "
        "positive.",
        lower=Option("lower"),
    )
    sections: dict[str, list[outline.Block]] = {
        _("What was understood"): [_facts(table)],
        _("Columns"): [_listing(columns, table.captions)],
        _("Next"): [*advice, outline.Paragraph(hint)],
    }
    print(as_terminal_text(sections))


def _commands(
    file: str, columns: Sequence[Column], height: int, options: Options
) -> dict[str, str]:
    """Give commands, each after the sentence that says when it is the right one."""
    found = {}
    for truth in outcomes(columns)[:MOST_OUTCOMES]:
        keywords = suggest(columns, truth)
        if not needs_positive(truth):
            found[_("If {column} is the outcome:", column=truth.name)] = keywords
            continue
        for value in truth.counts:
            lead = _(
                "If {column} is the outcome and {value!r} means 'has the condition':",
                column=truth.name,
                value=value,
            )
            found[lead] = keywords | {"positive": value}
    if not found and (counts := count_table(columns, height)):
        for name in counts["count"]:
            lead = _("If the column {column} counts those with the condition:", column=name)
            found[lead] = counts | {"positive": name}
    if not found:
        lead = _(
            "No column looks like an outcome. The table needs a row for each subject and a column "
            "that gives their group, not a column for each group. Put its name in place of OUTCOME:"
        )
        found[lead] = suggest(columns) | {"truth": "OUTCOME"}
    kept = options.given()
    return {
        lead: f"{command_line(file, replace(options, **keywords | kept))} -o report.html"
        for lead, keywords in found.items()
    }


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
    if column.levels:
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
