"""What every section needs to speak of a study: its names, its level, and lists in prose."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from rocwise.i18n import N_, Listing, _, current_language
from rocwise.report import cells
from rocwise.report.outline import Cell, Column, Detail, Number, Table
from rocwise.results.estimate import Estimate
from rocwise.study.findings import Findings, Result
from rocwise.study.options import Options

Row = Mapping[Column, Cell]
_NEEDLESS_SPACE = re.compile(
    r"(?<=[一-鿿\]]) (?=[一-鿿])|(?<=[。，；：、（）“”]) | (?=[。，；：、（）“”]|\[\d)"
)
_UNIT = re.compile(r"(?<=\S)\s*[(（]([^()（）]*/(?:[mdμµu]?[lL]|min|h|kg)|%|mmHg)[)）]$")
# The measures for which a terminal has no room.
_LESSER = {"auc_weighted", "auc_ovo_weighted", "g_score", "observed_expected", "log_loss"}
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
        self._names = dict(self.options.style.names)  # type: ignore[arg-type]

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

    def stub(self, result: Result, among: Sequence[Result]) -> dict[Column, Cell]:
        """Give the cells that name a result in a table of those ``among`` it."""
        kinds = {_KINDS.get(other.kind, N_("Score")) for other in among}
        heading = _(kinds.pop() if len(kinds) == 1 else N_("Score"))
        return self.group_stub(result) | {Column(heading): self.name(result)}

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
            return bracketed(name, _partial_range(options))
        if setting == "prevalence":
            return _("{name} at {share} prevalence", name=name, share=percent(options.prevalence))
        if value:
            fixed = _("sensitivity") if rate == "sensitivity" else _("specificity")
            return _("{name} at {share} {rate}", name=name, share=percent(value), rate=fixed)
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


def methods_note(estimates: Iterable[Estimate | None]) -> str:
    """Write the note that names the method of every interval in a table."""
    methods = interval_methods(estimates)
    return _("Intervals: {methods}.", methods=methods) if methods else ""


def interval_methods(estimates: Iterable[Estimate | None]) -> str:
    methods: dict[str, dict[str, None]] = {}
    for found in estimates:
        if found is not None and found.interval.method is not None:
            methods.setdefault(str(found.interval.method), {})[inline(_(found.name))] = None
    named = [bracketed(method, str(Listing(names))) for method, names in methods.items()]
    return clauses(named if len(named) > 1 else methods)


def _partial_range(options: Options) -> str:
    limits = options.partial
    if "sensitivity" in limits:
        return f"{_('sensitivity')} {cells.span(*map(percent, limits['sensitivity']))}"
    ends = (percent(1 - end) for end in reversed(limits["fpr"]))
    return f"{_('specificity')} {cells.span(*ends)}"


def percent(share: Any) -> str:
    """Write a share that the user gave, with the digits given."""
    return f"{float(share) * 100:.10g}%"


def bracketed(text: object, inside: str) -> str:
    return _("{value} ({limits})", value=text, limits=inside) if inside else str(text)


def heading(text: str) -> str:
    return text[:1].upper() + text[1:]


def inline(name: str) -> str:
    """Write a measure's name as it stands inside a sentence.

    >>> [inline(name) for name in ("Average precision", "AUC", "Youden index", "F-score")]
    ['average precision', 'AUC', 'Youden index', 'F-score']
    """
    proper = ("Brier", "Gini", "Hand", "Harrell", "Youden")
    plain = name[1:2].islower() and not name.startswith(proper)
    return name[:1].lower() + name[1:] if plain else name


def series(items: Iterable[object]) -> str:
    """List things in prose.

    >>> series(["a", "b", "c"])
    'a, b and c'
    """
    *others, last = list(map(str, items)) or [""]
    if not others:
        return last
    return _("{others} and {last}", others=Listing(others, most=len(others)), last=last)


def statements(parts: Iterable[str]) -> str:
    """Join statements of equal rank, which in Chinese take no conjunction."""
    return "，".join(parts) if current_language() == "zh" else series(parts)


def clauses(parts: Iterable[str]) -> str:
    return ("；" if current_language() == "zh" else "; ").join(parts)


def sentences(parts: Iterable[str]) -> str:
    """Join sentences. Chinese has spaces around Latin names and numbers, but nowhere else."""
    text = " ".join(filter(None, parts))
    return _NEEDLESS_SPACE.sub("", text) if current_language() == "zh" else text
