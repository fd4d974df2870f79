"""The fields that the options declare for the page, and the page's names for options."""

from collections.abc import Callable, Collection
from itertools import groupby

from rocwise.i18n import Option, _, interface
from rocwise.io.files import Column
from rocwise.registry import AnalyzeOptions


def is_category(column: Column) -> bool:
    """Tell whether a column holds a few values, of which none is a fraction."""
    return len(column.counts) > 1 and not any(isinstance(v, float) and v % 1 for v in column.counts)


def _categories(columns: Collection[Column]) -> list[str]:
    return [column.name for column in columns if is_category(column)]


def _numbers(columns: Collection[Column]) -> list[str]:
    return [column.name for column in columns if column.kind == "number"]


def _all(columns: Collection[Column]) -> list[str]:
    return [column.name for column in columns]


def _values(columns: Collection[Column]) -> list[str]:
    labels = (column for column in columns if column.kind in ("labels", "ordered"))
    return [f"{column.name}={value}" for column in labels for value in column.counts]


def _levels(columns: Collection[Column]) -> list[str]:
    return [f"{c.name}={value}" for c in columns if is_category(c) for value in c.counts]


# What a field may offer from the table.
OFFERS: dict[str, Callable[[Collection[Column]], list[str]]] = {
    "columns": _all,
    "numbers": _numbers,
    "categories": _categories,
    "levels": _levels,
    "values": _values,
}
_SETTINGS = AnalyzeOptions.settings()
_FORMS = {name: setting.form for name, setting in _SETTINGS.items() if setting.form}
FIELDS = {name: form for name, form in _FORMS.items() if form.kind}
TOPICS = {
    topic: {name: FIELDS[name] for name in names}
    for topic, names in groupby(FIELDS, lambda name: _SETTINGS[name].topic)
}


def spell(option: Option) -> str:
    """Name an option by its label on the page, or else as a flag of the command.

    >>> spell(Option("missing", "each"))
    "“Missing values: Each marker's own rows”"
    >>> spell(Option("fold"))
    '--fold (in the command)'
    """
    if option.name not in _FORMS:
        with interface("command"):
            return _("{flag} (in the command)", flag=option)
    label = _(_FORMS[option.name].label)
    if option.value is None or option.value is True:
        return f"“{label}”"
    choices = _FORMS[option.name].choices
    value = str(option.value)
    return _(
        "“{label}: {value}”", label=label, value=_(choices[value]) if value in choices else value
    )
