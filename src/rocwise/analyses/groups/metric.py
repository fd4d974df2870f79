"""The metric by which folds, groups, slices and periods are judged."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from rocwise.analyses.multiclass.result import Multiclass
from rocwise.curve import Curve
from rocwise.errors import InputError
from rocwise.i18n import Message, Option
from rocwise.results.estimate import Estimate
from rocwise.results.rates import ERROR_RATES, Synonym, own_name, with_own_names
from rocwise.validation.options import check_choice, check_metric_options, only_one

GroupMetric = Literal[
    "auc",
    "pr_auc",
    "partial_auc",
    "gini",
    "ks",
    "equal_error_rate",
    "sensitivity",
    "specificity",
    "fpr",
    "ppv",
    "npv",
    "accuracy",
    Synonym,
]

# The options of each metric.
METRICS: dict[str, tuple[str, ...]] = {
    "auc": (),
    "pr_auc": ("method", "prevalence"),
    "partial_auc": ("fpr", "sensitivity", "specificity", "scale"),
    "gini": (),
    "ks": (),
    "equal_error_rate": (),
    "sensitivity": ("fpr", "specificity", "threshold"),
    "specificity": ("sensitivity", "threshold"),
    "fpr": ("threshold",),
    "ppv": ("threshold",),
    "npv": ("threshold",),
    "accuracy": ("threshold",),
}
_OPTIONS = {option for options in METRICS.values() for option in options}


@dataclass(frozen=True)
class Metric:
    """A method of a Curve, or a rate at a threshold, with its options."""

    name: str = "auc"
    options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_choice("metric", self.name, METRICS)
        known = METRICS[self.name]
        check_metric_options(self.name, self.options, known)
        if "threshold" in known:
            only_one({option: self.options.get(option) for option in known})

    @classmethod
    def taken_from(cls, name: str, keywords: dict[str, Any]) -> "Metric":
        """Make a metric, removing its options from keywords that hold others too."""
        names = [option for option in keywords if own_name(option) in _OPTIONS]
        given = with_own_names({option: keywords.pop(option) for option in names})
        return cls(
            own_name(name), {option: value for option, value in given.items() if value is not None}
        )

    @property
    def sign(self) -> int:
        """1 if more is better, and -1 for an error rate."""
        return -1 if self.name in ERROR_RATES else 1

    def is_possible(self, positives: Any, negatives: Any) -> Any:
        """Tell whether rows with these weights of the classes can have it; arrays give an array.

        A rate at a threshold needs only the rows that it is a share of.
        """
        if "threshold" not in self.options or self.name in ("ppv", "npv"):
            return (positives > 0) & (negatives > 0)
        among = {"sensitivity": positives, "accuracy": positives + negatives}
        return among.get(self.name, negatives) > 0

    def of(
        self, result: Curve | Multiclass, level: float = 0.95, average: Any = None, **how: Any
    ) -> Estimate:
        """Estimate it. One that is 0/0 raises `UndefinedError`."""
        if isinstance(result, Multiclass):
            check_choice("metric", self.name, ("auc", "pr_auc"))
            if self.options:
                raise InputError(
                    "{option} needs an outcome with two classes.",
                    option=Option(next(iter(self.options))),
                    about="metric",
                )
            return getattr(result, self.name)(*filter(None, [average]), level=level)
        if "threshold" in self.options:
            return getattr(result.cutoff(**self.options, level=level, **how), self.name)
        method = "interpolate" if "threshold" in METRICS[self.name] else self.name
        return getattr(result, method)(**self.options, level=level, **how)

    def information(self, curve: Curve) -> float:
        """Give the number of subjects to which the metric's variance is about inversely related."""
        sizes = curve.source.sizes
        m, n = sizes.effective_positive, sizes.effective_negative
        if "threshold" not in self.options:
            return 1 / (1 / m + 1 / n)
        if self.name not in ("ppv", "npv"):
            return {"sensitivity": m, "accuracy": m + n}.get(self.name, n)
        tp, fp, tn, fn = curve.cutoff(**self.options, ci=None).cells
        called = m * tp / (tp + fn) + n * fp / (fp + tn)
        return called if self.name == "ppv" else m + n - called

    @property
    def setting(self) -> Message | None:
        """Where on the curve it is taken, in words."""
        if (threshold := self.options.get("threshold")) is not None:
            return Message("cut-off {cutoff}", cutoff=getattr(threshold, "text", threshold))
        rates = {
            "fpr": Message("FPR"),
            "sensitivity": Message("sensitivity"),
            "specificity": Message("specificity"),
        }
        for option in rates.keys() & self.options.keys():
            given = self.options[option]
            ends = given if isinstance(given, list | tuple) else [given]
            value = "–".join(f"{end:.10g}" for end in ends)
            return Message("{rate} {value}", rate=rates[option], value=value)
        return None

    def title(self, found: Estimate) -> Message:
        """Name one of its estimates, with its setting."""
        name, setting = Message(found.name), self.setting
        return name if setting is None else Message("{name} at {where}", name=name, where=setting)

    def to_dict(self) -> dict[str, Any]:
        options = {name: getattr(value, "threshold", value) for name, value in self.options.items()}
        return {"metric": self.name, "metric_options": options}


AUC = Metric()
