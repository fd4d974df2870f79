"""The further options that the page offers, and its own names for options in messages."""

from collections.abc import Callable, Collection, Mapping
from typing import Literal, NamedTuple

from rocwise.i18n import N_, Option, _, interface
from rocwise.io.files import Column

Offer = Callable[[Collection[Column]], list[str]]


class Field(NamedTuple):
    """A control for the option of the same name. A menu lists ``choices``, or what ``offer`` finds
    in the table. Its first choice, like an empty box, leaves the option at its default. A text box
    suggests what ``offer`` finds.
    """

    label: str
    kind: Literal["switch", "menu", "boxes", "text"]
    choices: Mapping[str, str] = {"": N_("None")}
    offer: Offer | None = None
    example: str = ""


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


# A rule that ends in "=" is completed by the number typed beside it.
THRESHOLD = "="
_RULES = {
    "": N_("Highest Youden index"),
    "top-left": N_("Closest to the top-left corner"),
    "specificity=": N_("Specificity of at least…"),
    "sensitivity=": N_("Sensitivity of at least…"),
    THRESHOLD: N_("A cut-off that I give…"),
    "grey-zone": N_("Rule-out and rule-in cut-offs"),
    "none": N_("No cut-off"),
}
_MISSING = {"": N_("Only complete rows"), "each": N_("Each marker's own rows")}
_INTERVALS = {
    "": N_("DeLong-Newcombe hybrid"),
    "logit": N_("DeLong, logit scale"),
    "delong": N_("DeLong, symmetric"),
    "bootstrap": N_("Bootstrap"),
}
_DECIMALS = {"": N_("Automatic"), "point": N_("Point (1.5)"), "comma": N_("Comma (1,5)")}
_BANDS = {"": N_("None"), "pointwise": N_("Pointwise"), "simultaneous": N_("Simultaneous")}
_CONTROLS = {"": N_("All without the event"), "event-free": N_("Only those free of any event")}
_CENSORING = {
    "": N_("Chosen from the data"),
    "kaplan-meier": N_("Kaplan-Meier"),
    "cox": N_("Cox model on the markers"),
}

TOPICS = {
    N_("Combining and cut-offs"): {
        "combine": Field(N_("Combine the markers by logistic regression"), "switch"),
        "categorical": Field(N_("Categories to combine with them"), "boxes", offer=_categories),
        "reference": Field(N_("Reference level"), "menu", {"": N_("The commonest")}, _levels),
        "cutoff": Field(N_("Cut-off rule"), "menu", _RULES, example="0.9"),
        "prevalence": Field(N_("Prevalence, for predictive values"), "text", example="0.05"),
    },
    N_("Groups"): {
        "split": Field(N_("Training and test sets"), "menu", offer=_categories),
        "train": Field(N_("Value of the training rows"), "text"),
        "by": Field(N_("Subgroups"), "menu", offer=_categories),
        "where": Field(N_("Only rows with"), "text", offer=_values, example="age>=40; sex=F"),
        "cluster": Field(N_("Patient, if rows repeat"), "menu", offer=_all),
        "independent": Field(N_("Each row is a different subject"), "switch"),
        "count": Field(N_("Subjects per row"), "menu", offer=_numbers),
    },
    N_("Intervals and missing values"): {
        "ci": Field(N_("Interval of the AUC"), "menu", _INTERVALS),
        "band": Field(N_("Confidence band"), "menu", _BANDS),
        "missing": Field(N_("Missing values"), "menu", _MISSING),
        "missing_code": Field(N_("Codes for missing values"), "text", example="999; CRP=-9"),
        "decimal": Field(N_("Decimal mark"), "menu", _DECIMALS),
    },
    N_("Other kinds of data"): {
        "calibration": Field(N_("Calibration of predicted risks"), "switch"),
        "decision": Field(N_("Decision curves of predicted risks"), "switch"),
        "levels": Field(N_("Text ratings, lowest first"), "text", example="-, +, ++"),
        "time": Field(N_("Follow-up time"), "menu", offer=_numbers),
        "at": Field(N_("Time points"), "text", example="12, 36"),
        "controls": Field(N_("Controls, if events compete"), "menu", _CONTROLS),
        "censoring": Field(N_("Censoring weights"), "menu", _CENSORING),
        "predicted": Field(N_("Predicted classes"), "boxes", offer=_categories),
    },
}
FIELDS = {name: field for fields in TOPICS.values() for name, field in fields.items()}

_LABELS = {name: field.label for name, field in FIELDS.items()} | {
    "sheet": N_("Sheet"),
    "header_row": N_("Header row"),
    "rows": N_("Hidden rows"),
    "encoding": N_("Encoding"),
    "group_column": N_("A column for each group"),
    "group_sheet": N_("A sheet for each group"),
    "truth": N_("Outcome"),
    "positive": N_("Positive"),
    "negative": N_("Negative"),
    "competing": N_("Competing event"),
    "classes": N_("Order of the classes"),
    "scores": N_("Markers"),
    "lower": N_("Low"),
    "title": N_("Title"),
    "names": N_("Curve names"),
}
_CHOICES = {"rows": {"visible": N_("Leave them out"), "all": N_("Include them")}}


def spell(option: Option) -> str:
    """Name an option by its label on the page, or else as a flag of the command.

    >>> spell(Option("missing", "each"))
    "“Missing values: Each marker's own rows”"
    >>> spell(Option("fold"))
    '--fold (in the command)'
    """
    if option.name not in _LABELS:
        with interface("command"):
            return _("{flag} (in the command)", flag=option)
    label = _(_LABELS[option.name])
    if option.value is None or option.value is True:
        return f"“{label}”"
    choices = (
        FIELDS[option.name].choices if option.name in FIELDS else _CHOICES.get(option.name, {})
    )
    value = str(option.value)
    return _(
        "“{label}: {value}”", label=label, value=_(choices[value]) if value in choices else value
    )
