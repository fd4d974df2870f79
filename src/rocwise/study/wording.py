"""What every section needs to speak of a study: its names and measures, and its tables."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from rocwise.document import cells
from rocwise.document.outline import Cell, Column, Detail, Number, Table
from rocwise.document.prose import bracketed, clauses, heading, inline, percent, sentences
from rocwise.i18n import N_, Listing, _
from rocwise.results.estimate import Estimate
from rocwise.study.findings import Findings, Result
from rocwise.study.options import Options
from rocwise.study.settings import as_number, sides

Row = Mapping[Column, Cell]
_UNIT = re.compile(r"(?<=\S)\s*[(（]([^()（）]*/(?:[mdμµu]?[lL]|min|h|kg)|%|mmHg)[)）]$")
# The measures for which a terminal has no room.
_LESSER = {"auc_weighted", "auc_ovo_weighted", "g_score", "observed_expected", "log_loss"}
_RENAMED = {"hull_auc": N_("area under the convex hull"), "venkatraman": N_("the whole ROC curve")}
_KINDS = {"model": N_("Model"), "labels": N_("Classifier")}


class Report:
    """The findings, and the words in which a report refers to them."""

    def __init__(self, findings: Findings, detail: Detail) -> None:
        self.findings, self.options, self.detail = findings, findings.options, detail
        self.level = percent(self.options.level)
        self.ci = f"{self.level} CI"
        self.overall = [result for result in findings.results if result.group.by is None]
        self.subgroups = [result for result in findings.results if result.group.by is not None]
        # A row may stand for several subjects. With soft labels there are no classes to add up.
        self.n = sum(findings.rows.classes.values()) or findings.rows.used
        self.n_dropped = sum(findings.rows.dropped_by_class.values()) or findings.rows.dropped
        self._names = dict(map(sides, self.options.names))
        self.outcome = self.renamed(findings.columns["truth"])

    def name(self, result: Result) -> str:
        return self.renamed(result.name)

    def spoken(self, result: Result) -> str:
        """Name a result inside a sentence."""
        if result.kind == "combination" and str(result.name) not in self._names:
            return _("the combined model")
        return self._without_units.get(self.name(result), self.name(result))

    def unit(self, result: Result) -> str:
        """Give the unit in a score's heading, which a sentence puts after its cut-off instead."""
        found = _UNIT.search(str(result.name))
        return found[1] if found else ""

    @cached_property
    def _without_units(self) -> dict[str, str]:
        short = {name: _UNIT.sub("", name) for name in map(self.name, self.findings.leading)}
        return short if len(set(short.values())) == len(short) else {}

    def renamed(self, name: object) -> str:
        return self._names.get(str(name), str(name))

    def stub(self, result: Result) -> dict[Column, Cell]:
        """Give the cells that name a result in a table."""
        return self.group_stub(result) | {Column(self._kind): self.name(result)}

    @cached_property
    def _kind(self) -> str:
        kinds = {_KINDS.get(result.kind, N_("Score")) for result in self.findings.leading}
        return _(kinds.pop() if len(kinds) == 1 else N_("Score"))

    def group_stub(self, result: Result) -> dict[Column, Cell]:
        group = result.group
        at = None if group.at is None else f"{group.at:g}"
        parts = {_("Data set"): group.split, _("Subgroup"): group.by, _("Time"): at}
        return {Column(name): str(part) for name, part in parts.items() if part is not None}

    def measure(self, key: str, found: Estimate) -> str:
        """Name a measure as it stands inside a sentence, with the setting that its key holds."""
        name, options = inline(_(found.name)), self.options
        setting = key.partition("_at_")[2]
        rate, _sign, value = setting.partition("=")
        if key == "partial_auc":
            return _("{name} over {range}", name=name, range=_partial_range(options))
        if key == "smooth_auc":
            return _("binormal AUC") if options.smooth == "binormal" else _("kernel-smoothed AUC")
        if key in _RENAMED:
            return _(_RENAMED[key])
        if setting == "prevalence":
            return _("{name} at {share} prevalence", name=name, share=percent(options.prevalence))
        if (as_share := as_number(value)) is not None:
            fixed = _("sensitivity") if rate == "sensitivity" else _("specificity")
            share = percent(1 - as_share if rate == "fpr" else as_share)
            return _("{name} at {share} {rate}", name=name, share=share, rate=fixed)
        if setting and options.images:
            return _("{name} at {n} false positives per image", name=name, n=setting)
        return _("{name} at {n} false positives", name=name, n=setting) if setting else name

    def estimates(self, found: Mapping[str, Estimate | None]) -> dict[Column, Cell]:
        """Give a column and a cell for each estimate that is defined."""
        row: dict[Column, Cell] = {}
        for key, each in found.items():
            if each is not None:
                detail = Detail.DOCUMENT if key in _LESSER else Detail.TERMINAL
                column = Column(heading(self.measure(key, each)), self.ci, detail, key)
                row[column] = cells.estimate(each, key)
        return row

    def methods_note(self, shown: Iterable[Mapping[str, Estimate | None]]) -> str:
        """Write the note that names the method of every interval in a table's rows."""
        methods = self.interval_methods(shown)
        return _("Intervals: {methods}.", methods=methods) if methods else ""

    def interval_methods(self, shown: Iterable[Mapping[str, Estimate | None]]) -> str:
        methods: dict[str, dict[str, None]] = {}
        for key, found in (item for row in shown for item in row.items()):
            if found is not None and found.interval.method is not None:
                methods.setdefault(str(found.interval.method), {})[self.measure(key, found)] = None
        named = [bracketed(method, str(Listing(names))) for method, names in methods.items()]
        return clauses(named if len(named) > 1 else methods)

    def phrase(self, found: Estimate, key: str = "", *more: str) -> str:
        """Write an estimate for a sentence, with its interval and ``more`` in brackets."""
        cell = cells.estimate(found, key)
        if not isinstance(cell, Number):
            return cell
        return bracketed(cell.text, clauses([*self.interval(cell), *more]))

    def interval(self, cell: Number) -> list[str]:
        """Write the interval of a number for a sentence, if it has one."""
        sign = "%" * cell.text.endswith("%")
        limits = re.sub("[0-9.]+", rf"\g<0>{sign}", cell.limits)
        return [f"{self.ci} {limits}"] if limits else []


def table(
    name: str,
    caption: str,
    rows: Iterable[tuple[Row, Row]],
    notes: Iterable[str] = (),
    detail: Detail = Detail.TERMINAL,
) -> Table:
    """Make a table of rows, each given as its stub and its other cells, both by column.

    A column stands in the table if any row has it.
    """
    pairs = list(rows)
    stub, body = (list(dict.fromkeys(c for pair in pairs for c in pair[at])) for at in (0, 1))
    numeric = {c for _names, row in pairs for c, cell in row.items() if isinstance(cell, Number)}
    blanks = {column: cells.UNDEFINED * (column in numeric) for column in body}
    grid = [
        [names.get(column, "") for column in stub] + list({**blanks, **row}.values())
        for names, row in pairs
    ]
    caption, *below = (sentences([text]) for text in (caption, *notes) if text)
    return Table(name, caption, stub + body, grid, below, len(stub), detail)


def _partial_range(options: Options) -> str:
    limits = options.partial
    if "sensitivity" in limits:
        return f"{_('sensitivity')} {cells.span(*map(percent, limits['sensitivity']))}"
    ends = (percent(1 - end) for end in reversed(limits["fpr"]))
    return f"{_('specificity')} {cells.span(*ends)}"
