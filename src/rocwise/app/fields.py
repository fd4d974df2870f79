"""The kinds of study and their fields, as the analyses declare them."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from rocwise.i18n import Option, _, interface
from rocwise.io.files import Column
from rocwise.registry import ANALYSES, AnalyzeOptions
from rocwise.study.kinds import StudyKind
from rocwise.study.settings import LOOK, Form, Setting
from rocwise.study.spec import Subcommand


def is_category(column: Column) -> bool:
    """Tell whether a column holds a few values, of which none is a fraction."""
    return len(column.counts) > 1 and not any(isinstance(v, float) and v % 1 for v in column.counts)


def _categories(columns: Collection[Column]) -> list[str]:
    return [column.name for column in columns if is_category(column)]


def _numbers(columns: Collection[Column]) -> list[str]:
    return [c.name for c in columns if c.low is not None and c.kind not in ("id", "fold")]


def _all(columns: Collection[Column]) -> list[str]:
    return [column.name for column in columns]


def _values(columns: Collection[Column]) -> list[str]:
    labels = (column for column in columns if column.kind in ("labels", "ordered"))
    return [f"{column.name}={value}" for column in labels for value in column.counts]


def _levels(columns: Collection[Column]) -> list[str]:
    return [f"{c.name}={value}" for c in columns if is_category(c) for value in c.counts]


# What a field may offer from the table.
_OFFERS: dict[str, Callable[[Collection[Column]], list[str]]] = {
    "columns": _all,
    "numbers": _numbers,
    "categories": _categories,
    "levels": _levels,
    "values": _values,
}
_SETTINGS = AnalyzeOptions.settings()
_DECLARED = sorted(
    ((kind, spec) for spec in ANALYSES for kind in spec.kinds), key=lambda pair: pair[0].place
)


class Field(NamedTuple):
    """The control of the option ``name``. ``key`` names it in the form."""

    name: str
    key: str
    setting: Setting
    form: Form

    def offered(self, columns: Collection[Column]) -> list[str]:
        if self.form.kind == "boxes":  # an ID or a date is no characteristic
            columns = [column for column in columns if column.kind not in ("id", "date", "empty")]
        return _OFFERS[self.form.offer](columns) if self.form.offer else []

    @property
    def takes_columns(self) -> bool:
        """Whether it gives columns a part in the study, so that they are no markers."""
        return bool(self.setting.role or self.form.takes_columns)


def _fields(settings: Mapping[str, Setting], prefix: str = "") -> dict[str, Field]:
    return {
        name: Field(name, prefix + name, setting, setting.form)
        for name, setting in settings.items()
        if setting.form and setting.form.kind
    }


FIELDS = {name: each for name, each in _fields(_SETTINGS).items() if each.setting.topic != LOOK}
LOOK_FIELDS = {name: each for name, each in _fields(_SETTINGS).items() if name not in FIELDS}


class Kind:
    """A kind of study with its ``fields``."""

    def __init__(self, declared: StudyKind, commands: Collection[Subcommand]) -> None:
        self.declared, self.key, self.outcome = declared, declared.key, declared.outcome
        self.command = next((each for each in commands if each.name == declared.command), None)
        self.settings = self.command.settings if self.command else _SETTINGS
        self.takes_table = self.command is None or bool(self.command.table)
        self.has_figures = self.command is None or self.command.reports

    @cached_property
    def fields(self) -> dict[str, Field]:
        if self.command:  # its options may be named like those of a study, and mean another thing
            own_fields = _fields(self.settings, f"{self.command.name}-")
            return {name: each for name, each in own_fields.items() if name not in LOOK_FIELDS}
        own = self.declared
        named = {*own.design, *own.analysis, *own.also, own.outcome_file} - {""}
        foreign = {n for kind, _spec in _DECLARED for n in (*kind.defined_by, kind.outcome_file)}
        found = named | {n for n in FIELDS.keys() - foreign - set(own.omits) if self._suits(n)}
        laid_out = {"truth", "scores", *self.outcome.sides} if self.outcome else set()
        while unmet := {n for n in found - named if _is_unmet(_SETTINGS[n], found | laid_out)}:
            found -= unmet
        return {name: each for name, each in FIELDS.items() if name in found}

    @cached_property
    def further(self) -> dict[str, list[Field]]:
        """The fields that are folded away, by topic."""
        main = {*self.declared.design, *self.declared.analysis, self.declared.outcome_file}
        rest = (each for each in self.fields.values() if each.name not in main)
        return {topic: list(each) for topic, each in groupby(rest, lambda f: f.setting.topic)}

    def _suits(self, name: str) -> bool:
        setting, own = _SETTINGS[name], self.declared
        is_at_odds = any(
            other in setting.excludes or name in _SETTINGS[other].excludes
            for other in own.defined_by
        )
        applies = not setting.applies or not set(setting.applies).isdisjoint(own.subjects)
        return applies and not is_at_odds and (not own.only or name in own.only)


def _is_unmet(setting: Setting, names: set[str]) -> bool:
    return bool(setting.needs) and names.isdisjoint(setting.needs)


KINDS = {kind.key: Kind(kind, spec.commands) for kind, spec in _DECLARED}
SCREENING = next(kind for kind in KINDS.values() if kind.declared.ranks_all)


def kind_of(key: str | None) -> Kind:
    """Give the kind with this key, or else the first."""
    return KINDS.get(key or "") or next(iter(KINDS.values()))


def spell(option: Option, kind: Kind | None = None) -> str:
    """Name an option by its label on the page, or else as a flag of the command.

    One that this ``kind`` of study lacks is named with a kind that has it.

    >>> spell(Option("missing", "each"))
    "“Missing values: Each marker's own rows”"
    >>> spell(Option("memory"))
    '--memory (in the command)'
    """
    kind = kind or kind_of(None)
    setting = kind.settings.get(option.name) or _SETTINGS.get(option.name)
    if setting is None or setting.form is None:
        with interface("command"):
            return _("{flag} (in the command)", flag=option)
    label, choices, value = _(setting.form.label), setting.form.choices, str(option.value)
    if option.value is None or option.value is True:
        text = f"“{label}”"
    else:
        shown = _(choices[value]) if value in choices else value
        text = _("“{label}: {value}”", label=label, value=shown)
    others = (each for each in KINDS.values() if option.name in each.fields and not each.command)
    if option.name in kind.fields or (other := next(others, None)) is None:
        return text
    return _("{option} (in the kind of study “{kind}”)", option=text, kind=_(other.declared.title))
