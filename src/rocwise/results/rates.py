"""The rates of a 2x2 table, by name."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from rocwise.errors import UndefinedError
from rocwise.i18n import Message
from rocwise.results.caution import with_cautions
from rocwise.results.estimate import Estimate

Synonym = Literal["recall", "tpr", "tnr", "precision", "average_precision", "roc_auc"]
SYNONYMS = {"recall": "sensitivity", "tpr": "sensitivity", "tnr": "specificity", "precision": "ppv"}
_METRIC_SYNONYMS = SYNONYMS | {"average_precision": "pr_auc", "roc_auc": "auc"}
ERROR_RATES = ("fpr", "equal_error_rate")  # the metrics of which less is better


def own_name(metric: Any, among: Collection[Any] | None = None) -> Any:
    """Give rocwise's name for a metric that machine learning calls otherwise.

    With the known names, ``among``, one of them stays as it is, and so does one that is unknown.

    >>> own_name("recall"), own_name("average_precision"), own_name("precision", ["auc"])
    ('sensitivity', 'pr_auc', 'precision')
    """
    own = _METRIC_SYNONYMS.get(metric, metric) if isinstance(metric, str) else metric
    return own if among is None or (own in tuple(among) and metric not in tuple(among)) else metric


def with_own_names(options: Mapping[str, Any]) -> dict[str, Any]:
    """Rename options such as ``recall=0.9``, unless their own name is given too."""
    return {k if own_name(k) in options else own_name(k): v for k, v in options.items()}


class NamedRates:
    """The rates of a 2x2 table as attributes. One that is 0/0 raises `UndefinedError`.

    Subclasses look them up in a ``__getattr__`` that type checkers do not see, so that those
    catch a misspelt name.
    """

    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate
    accuracy: Estimate
    balanced_accuracy: Estimate
    youden: Estimate
    f_score: Estimate
    g_score: Estimate
    mcc: Estimate
    kappa: Estimate
    lr_positive: Estimate
    lr_negative: Estimate
    odds_ratio: Estimate
    fpr: Estimate
    fnr: Estimate
    positive_rate: Estimate
    lift: Estimate
    recall: Estimate
    tpr: Estimate
    tnr: Estimate
    precision: Estimate


@dataclass(frozen=True, eq=False, repr=False)
class Rates(NamedRates, Mapping[str, Estimate]):
    """Estimates by key or as attributes. A rate that is 0/0 has no key, and its attribute raises.

    Attributes
    ----------
    undefined : mapping
        The label of each rate that is 0/0, by its name.
    """

    defined: Mapping[str, Estimate]
    undefined: Mapping[str, str]

    def __getitem__(self, name: str) -> Estimate:
        return self.defined[SYNONYMS.get(name, name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.defined)

    def __len__(self) -> int:
        return len(self.defined)

    def _rate(self, name: str) -> Estimate:
        name = SYNONYMS.get(name, name)
        if name in vars(self).get("defined", ()):
            return self.defined[name]
        if name in vars(self).get("undefined", ()):
            raise UndefinedError(
                "{rate} is 0/0 here, because a row or column of the 2x2 table is empty. "
                "Choose a cut-off that lies among the scores.",
                rate=Message(self.undefined[name]),
            )
        raise AttributeError(f"there is no rate {name!r}")

    if not TYPE_CHECKING:
        __getattr__ = _rate

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.defined]

    def to_dict(self) -> dict[str, Any]:
        """Give the rates as plain values.

        Returns
        -------
        dict
            By name, with ``None`` for an undefined one.
        """
        defined = {name: found.to_dict() for name, found in self.items()}
        return defined | dict.fromkeys(self.undefined)

    def __repr__(self) -> str:
        cautions = [caution for found in self.values() for caution in found.cautions]
        return with_cautions("\n".join(map(format, self.values())), cautions)
