"""A metric chosen by name, for the libraries that want one number of which more is better."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from rocwise.analyses.multiclass.areas import AucAverage
from rocwise.analyses.multiclass.result import Multiclass, multiclass
from rocwise.binary import roc
from rocwise.curve import Curve
from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.results.rates import Synonym, own_name, with_own_names
from rocwise.validation.options import check_choice

MetricName = (
    Literal["auc", "pr_auc", "partial_auc", "gini", "ks", "sensitivity", "specificity"] | Synonym
)

# The method of a Curve that gives each metric, and the options that it takes.
_METHODS: dict[MetricName, tuple[str, tuple[str, ...]]] = {
    "auc": ("auc", ("average",)),
    "pr_auc": ("pr_auc", ("method", "prevalence", "average")),
    "partial_auc": ("partial_auc", ("fpr", "sensitivity", "specificity", "scale")),
    "gini": ("gini", ()),
    "ks": ("ks", ()),
    "sensitivity": ("interpolate", ("fpr", "specificity")),
    "specificity": ("interpolate", ("sensitivity",)),
}


@dataclass(frozen=True)
class NamedMetric:
    """A metric and its options, checked at once: a search would turn a later error into NaN."""

    name: MetricName
    options: Mapping[str, Any]
    others: Sequence[str] = ()  # the caller's own options, to be listed beside the metric's

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", own_name(self.name, _METHODS))
        object.__setattr__(self, "options", with_own_names(self.options))
        check_choice("metric", self.name, _METHODS)
        known = _METHODS[self.name][1]
        if unknown := [option for option in self.options if option not in known]:
            raise InputError(
                "The metric {metric!r} has no option {name!r}. Its options are: {known}.",
                metric=self.name,
                name=unknown[0],
                known=Listing([*known, *self.others], most=20),
                about=unknown[0],
            )
        if "average" in self.options:
            check_choice("average", self.options["average"], get_args(AucAverage))
            self.of(multiclass([0, 1], [[1, 0], [0, 1]]))
        else:
            self.of(roc([0, 1], [0, 1]))

    def of(self, result: Curve | Multiclass) -> float:
        """Give the value, with no interval."""
        self.check_for(many=isinstance(result, Multiclass))
        if isinstance(result, Multiclass):
            return getattr(result, self.name)(**self.options).value
        return getattr(result, _METHODS[self.name][0])(**self.options, ci=None).value

    def check_for(self, *, many: bool) -> None:
        """Refuse a metric that is not for one score or, with ``many``, for a score per class."""
        if not many and "average" in self.options:
            raise InputError(
                "{option} is for three or more classes, or several labels. Leave it out.",
                option=Option("average"),
                about="average",
            )
        if many and (self.name not in ("auc", "pr_auc") or set(self.options) - {"average"}):
            raise InputError(
                "Only 'auc' and 'pr_auc' are averaged over classes or labels, with no option but "
                "{option}. {metric} needs two classes.",
                option=Option("average"),
                metric=self.label,
                about="metric",
            )

    @property
    def label(self) -> str:
        """A name for logs, such as ``sensitivity_fpr_0.01``, with no space, colon or dash."""
        words: list[str] = [self.name]
        for option, value in self.options.items():
            values = value if isinstance(value, tuple | list) else [value]
            words += [option, *(v if isinstance(v, str) else _digits(v) for v in values)]
        return "_".join(words).replace("-", "_")


def _digits(number: float) -> str:
    return f"{number:.12f}".rstrip("0").rstrip(".")
