"""What every section needs to speak of a study: its names and measures, and its tables."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import Any

from rocwise.document import cells
from rocwise.document.bibliography import Bibliography
from rocwise.document.outline import Cell, Column, Detail, Number, Table
from rocwise.document.prose import (
    bracketed,
    clauses,
    heading,
    inline,
    percent,
    sentences,
    series,
    statements,
)
from rocwise.i18n import N_, Listing, Message, _
from rocwise.results.caution import Caution
from rocwise.results.chart import Text
from rocwise.results.estimate import Estimate
from rocwise.study.chapter import Chapter, MeasureWords, SubjectWords
from rocwise.study.findings import Findings, Group, Result
from rocwise.study.notes import Note
from rocwise.study.scope import scope_of, with_scope
from rocwise.study.settings import SIGN, sides

Row = Mapping[Column, Cell]
MOST_TOLD = 8  # results or comparisons put into words; the tables have the rest
_MOST_NAMED = 6
_SIGNS = {">=": "≥", "<=": "≤", "!=": "≠", "==": "="}
_UNIT = re.compile(r"(?<=\S)\s*[(（]([^()（）]*/(?:[mdμµu]?[lL]|min|h|kg)|%|mmHg)[)）]$")


class Report:
    """The findings, and the words in which a report refers to them."""

    def __init__(self, findings: Findings, detail: Detail) -> None:
        self.findings, self.options, self.detail = findings, findings.options, detail
        self.is_brief = detail == Detail.TERMINAL and not self.options.full
        self.level = percent(self.options.level)
        self.ci = f"{self.level} CI"
        results = sorted(findings.results, key=lambda result: not result.group.training)
        self.overall = [result for result in results if result.group.by is None]
        self.subgroups = [result for result in results if result.group.by is not None]
        # A row may stand for several subjects. With soft labels there are no classes to add up.
        self.n = sum(findings.rows.classes.values()) or findings.rows.used
        self.n_dropped = sum(findings.rows.dropped_by_class.values()) or findings.rows.dropped
        self._names = dict(map(sides, self.options.names))
        self.outcome = self.renamed(findings.columns.get("truth", ""))
        # The leading results that the user's scores and models gave, and so have a curve.
        self.scored = [r for r in findings.leading if r.kind != "labels" and not r.fitted]
        self.chapters: list[Chapter] = [
            import_module(f"{spec.package}.report").CHAPTER for spec in self.options.analyses
        ]
        self.bibliography = Bibliography()
        self.cite, self.named = self.bibliography.cite, self.bibliography.named
        self.labels: dict[str, str] = {}
        self.seen: list[str] = []
        self.paper_figures: list[str] = []
        # The sets and horizons in the order in which they are told.
        self.sets = sorted(findings.sets, key=lambda group: not group.training)

    @property
    def event(self) -> str:
        """The outcome with its positive class, such as "status = dead"."""
        positive = self.findings.positive
        return self.outcome if positive is None else f"{self.outcome} = {label(positive)}"

    def scope(self, group: Group) -> Message | None:
        """Say for which set, subgroup and horizon something holds, unless it is for everybody."""
        return scope_of(group, self.renamed(self.findings.columns.get("by", "")))

    def scoped(self, group: Group, sentence: str) -> str:
        """Begin a sentence with the set, subgroup and horizon for which it holds."""
        return with_scope(self.scope(group), sentence, self._users_names)

    @cached_property
    def _users_names(self) -> list[str]:
        """The names of the scores, models and covariates, as a sentence may have them."""
        columns = [*self.options.covariate, *(c for r in self.findings.leading for c in r.columns)]
        return [*map(self.spoken, self.findings.leading), *map(self.renamed, columns)]

    def see(self, *names: str) -> str:
        """Give the numbers of the tables with these names, or of the figures of these kinds.

        Those that the document lacks are left out. Only the text and the checklist can ask.
        """
        self.seen += names
        return series(self.labels[name] for name in names if name in self.labels)

    def citing(self, sentence: str, *names: str) -> str:
        """End a sentence by referring to some tables or figures; see `see`."""
        if not (sentence and (labels := self.see(*names))):
            return sentence
        # The brackets that end a name hold its unit, which is no place for a table's number.
        named = tuple(name for name in self._users_names if name.endswith((")", "）")))
        if sentence[-2] in ")）" and not sentence[:-1].endswith(named):
            return clauses([sentence[:-2], labels]) + sentence[-2:]
        return bracketed(sentence[:-1], labels) + sentence[-1]

    def words(self, result: Result) -> SubjectWords:
        """Give the words for a result's kind of subject."""
        return self._subjects[self.findings.design.subject_of(result.kind)]

    @cached_property
    def _subjects(self) -> dict[str, SubjectWords]:
        return {k: words for each in self.chapters for k, words in each.subjects(self).items()}

    def measure_words(self, key: str) -> MeasureWords:
        return self._measures.get(key, MeasureWords())

    @cached_property
    def _measures(self) -> dict[str, MeasureWords]:
        return {k: words for each in self.chapters for k, words in each.measures(self).items()}

    def measure(self, key: str, found: Estimate) -> str:
        """Name a measure as it stands inside a sentence, with any setting that it has."""
        return self.measure_words(key).name(inline(_(found.name)))

    def score_names(self) -> str:
        """Name the scores in a sentence, or count them if they are many."""
        names = list(map(self.spoken, self.scored))
        return series(names) if len(names) <= _MOST_NAMED else _("{n} scores", n=len(names))

    def intervals(self, estimates: Iterable[Estimate | None]) -> str:
        """Name and cite the methods of some intervals."""
        used = (found.interval.method for found in estimates if found is not None)
        return self.all_named(filter(None, used))

    def all_named(self, methods: Iterable[Message]) -> str:
        """Name and cite some methods, each once."""
        return series(map(self.named, dict.fromkeys(methods)))

    def shown_as(self, name: Text) -> Text:
        """Give a name as the user wants it, for a figure, which is put into words later."""
        return self._names.get(str(name), name)

    def name(self, result: Result) -> str:
        return self.renamed(result.name)

    def spoken(self, result: Result) -> str:
        """Name a result inside a sentence."""
        spoken = self.words(result).spoken
        if spoken and ("{name}" in spoken or str(result.name) not in self._names):
            return _(spoken, name=self.name(result))
        return self.without_unit(self.name(result))

    def without_unit(self, name: str) -> str:
        """Shorten the name of a score for a sentence, unless only its unit tells it apart."""
        return self._without_units.get(name, name)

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

    def condition(self, where: str) -> str:
        """Write a condition on the rows as a sentence has it, such as "age ≥ 40"."""
        name, sign, value = (part.strip() for part in re.split(f"({SIGN})", where, maxsplit=1))
        return f"{self.renamed(name)} {_SIGNS.get(sign, sign)} {value}"

    def reworded(self, text: Any) -> Any:
        """Give a message, or a field of one, with the names that the user chose for the columns."""
        if isinstance(text, Message):
            if text.template in self._names:
                return self._names[text.template]
            return Message(text.template, **{k: self.reworded(v) for k, v in text.fields.items()})
        if isinstance(text, Listing):
            listing = Listing(map(self.reworded, text.items), most=None)
            listing.more = text.more
            return listing
        if isinstance(text, Group) and text.by is not None and "by" in self.findings.columns:
            return replace(text, by=f"{self.renamed(self.findings.columns['by'])} = {text.by}")
        if isinstance(text, Note | Caution):
            return self.reworded(text.message)
        return self._names.get(text, text) if isinstance(text, str) else text

    def stub(self, result: Result) -> dict[Column, Cell]:
        """Give the cells that name a result in a table."""
        return self.group_stub(result) | {Column(self._kind): self.name(result)}

    @cached_property
    def _kind(self) -> str:
        kinds = {self.words(result).heading for result in self.findings.leading}
        return _(kinds.pop() if len(kinds) == 1 else N_("Score"))

    def group_stub(self, result: Result) -> dict[Column, Cell]:
        group = result.group
        at = None if group.at is None else group.horizon if group.time_unit else f"{group.at:g}"
        parts = {_("Data set"): group.split, _("Subgroup"): group.by, _("Time"): at}
        return {Column(name): str(part) for name, part in parts.items() if part is not None}

    def estimates(self, found: Mapping[str, Estimate | None]) -> dict[Column, Cell]:
        """Give a column and a cell for each estimate that is defined."""
        row: dict[Column, Cell] = {}
        for key, each in found.items():
            if each is not None:
                detail = Detail.DOCUMENT if self.measure_words(key).lesser else Detail.TERMINAL
                column = Column(heading(self.measure(key, each)), self.ci, detail, key)
                row[column] = cells.estimate(each, key)
        return row

    def methods_note(self, shown: Iterable[Mapping[str, Estimate | None]]) -> str:
        """Write the note that names the method of every interval in a table's rows."""
        methods = self.interval_methods(shown)
        return _("Intervals: {methods}.", methods=methods) if methods else ""

    def interval_methods(self, shown: Iterable[Mapping[str, Estimate | None]]) -> str:
        items = (item for row in shown for item in row.items())
        return methods_of((self.measure(key, e), e) for key, e in items if e is not None)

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
    *,
    paper: bool = False,
    asked: bool = False,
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
    return Table(
        name, caption, stub + body, grid, below, len(stub), detail, paper=paper, asked=asked
    )


def label(value: Any) -> str:
    """Write an outcome value, or the several that make one class."""
    if value is None:
        return _("No outcome")
    return str(Listing(value)) if isinstance(value, tuple) else str(value)


def best(members: Sequence[Result]) -> list[Result]:
    """Give the results worth a sentence: all of a few, or the leaders of many."""
    defined = [result for result in members if result.measures]
    if len(defined) <= MOST_TOLD:
        return defined
    return sorted(defined, key=lambda r: -next(iter(r.measures.values())).value)[:3]


def measured(
    report: Report, name: str, found: Mapping[str, Estimate], baselines: Mapping[str, float]
) -> str:
    """Give some estimates of one score in a sentence."""
    facts: list[str] = []
    for key, each in found.items():
        baseline = cells.measure(baselines.get(key), decimals=each.decimals)
        more = [_("baseline {value}", value=baseline)] if key in baselines else []
        facts.append(
            _was(report.measure(key, each), report.phrase(each, key, *more), first=not facts)
        )
    return _("For {name}, {facts}.", name=name, facts=statements(facts))


def each_value(report: Report, results: Sequence[Result], key: str) -> str:
    """Give one measure of several scores, as in "0.81 (95% CI ...) for a and 0.73 (...) for b"."""
    alike = len({result.n for result in results}) == 1 or not report.findings.rows.left_out

    def phrase(result: Result) -> str:
        found, more = result.measures[key], [] if alike else [f"n = {result.n:,}"]
        if key in result.baselines:
            baseline = cells.measure(result.baselines[key], decimals=found.decimals)
            more.append(_("baseline {value}", value=baseline))
        return report.phrase(found, key, *more)

    return statements(
        _("{value} for {name}", value=phrase(result), name=report.spoken(result))
        for result in results
    )


def interval_sentences(
    report: Report, shown: Iterable[Mapping[str, Estimate | None]]
) -> Iterator[str]:
    """Name and cite, for the Methods, the method of every interval in some rows of estimates."""
    methods: dict[Message, dict[str, None]] = {}
    for key, found in (item for row in shown for item in row.items()):
        if found is not None and found.interval.method is not None:
            methods.setdefault(found.interval.method, {})[report.measure(key, found)] = None
    if named := [bracketed(report.named(m), str(Listing(names))) for m, names in methods.items()]:
        yield _("Methods for the intervals: {methods}.", methods=clauses(named))


def _was(measure: str, value: object, first: bool) -> str:
    if first:
        return _("the {measure} was {value}", measure=measure, value=value)
    return _("{measure} {value}", measure=measure, value=value)


def estimates_of(found: Any, keys: tuple[str, ...]) -> dict[str, Estimate]:
    return {key: e for key in keys if (e := getattr(found, key)) is not None}


def methods_of(
    named: Iterable[tuple[str, Estimate]], join: Callable[[Iterable[str]], object] = Listing
) -> str:
    """Name the method of some estimates' intervals; if they differ, say whose each one is."""
    users: dict[str, dict[str, None]] = {}
    for name, found in named:
        if found.interval.method is not None:
            users.setdefault(str(found.interval.method), {})[name] = None
    each = [bracketed(method, str(join(names))) for method, names in users.items()]
    return clauses(each if len(each) > 1 else users)
