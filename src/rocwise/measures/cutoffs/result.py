"""A cut-off with its table, its rates and their uncertainty."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Message, _
from rocwise.io.frames import make_table
from rocwise.io.state import Saveable, State
from rocwise.measures.choices import CutoffInterval
from rocwise.measures.cutoffs.bootstrap import Choices
from rocwise.measures.cutoffs.delivered import delivered_interval
from rocwise.measures.cutoffs.state import FIELDS, evidence_fields, evidence_state
from rocwise.points.operating_points import OperatingPoints
from rocwise.points.point import CELLS, Point, Words, are_ratings, code_of, point_at
from rocwise.points.rate_intervals import estimates, exact_odds_ratio, fixed_interval
from rocwise.points.rates import RATES, rate
from rocwise.points.thresholds import calls
from rocwise.points.two_by_two import Table
from rocwise.results.arrays import Bools
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.lazy import Lazy
from rocwise.results.notebook import ShowsTable
from rocwise.results.rates import SYNONYMS, NamedRates, Rates
from rocwise.validation.column import Labels
from rocwise.validation.convert import as_labels, as_numbers
from rocwise.validation.options import check_choice, check_proportion

RatesName = Literal["rates", "delivered", "fixed"]
_PRINTED = ("sensitivity", "specificity", "ppv", "npv", "accuracy")


class Limits(NamedTuple):
    """The confidence limits of a threshold.

    Attributes
    ----------
    low, high
        Numbers, or the text of ratings.
    text, method
        The two as they are printed, and the label of the method.
    """

    low: Any
    high: Any
    text: Message
    method: Message


@dataclass(frozen=True, slots=True)
class Evidence:
    """What a Cutoff's details are computed from.

    ``choices`` is keyed by whether a rate depends on the prevalence, since the class sizes must
    then vary between replicates. It is empty if nothing is to be resampled.
    """

    optima: OperatingPoints | None
    words: Words
    table: Lazy[Table]
    choices: Mapping[bool, Lazy[Choices]]
    cautions: Lazy[tuple[Caution, ...]]
    ci: CutoffInterval | None
    frame_kind: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Cutoff(Point, NamedRates, Saveable, ShowsTable):
    """A rule such as ``score >= 0.205``, with its 2x2 table and rates. `Curve.cutoff` makes it.

    It has the attributes of a `Point` too. A rate that is 0/0 raises `UndefinedError`.

    Attributes
    ----------
    sensitivity, specificity, ppv, npv, accuracy, balanced_accuracy, youden, f_score : Estimate
    g_score, mcc, kappa, lr_positive, lr_negative, odds_ratio, fpr, fnr, positive_rate : Estimate
    lift : Estimate
    recall, tpr, tnr, precision : Estimate
        Other names for sensitivity, specificity and PPV.
    name, criterion
        The score, and how the cut-off was set.
    """

    __module__ = "rocwise"  # the name in pickles

    name: str
    criterion: Message
    level: float
    beta: float
    _evidence: Evidence = field(compare=False)

    @property
    def chosen(self) -> bool:
        """Whether the cut-off was chosen on these rows, rather than given or the only one."""
        return self._evidence.optima is not None

    @cached_property
    def ties(self) -> tuple[Point, ...]:
        """Every optimum, the most sensitive first. That one is this cut-off."""
        optima = self._evidence.optima
        if optima is None:
            return (Point(**{name: getattr(self, name) for name in Point.__annotations__}),)
        return tuple(self._point(optima, at) for at in range(len(optima)))

    @cached_property
    def rates(self) -> Rates:
        """The rates by name. If the cut-off was chosen here, their intervals allow for that."""
        return self._estimates(self._resampled) if self._evidence.choices else self.fixed

    @cached_property
    def fixed(self) -> Rates:
        """The rates with the intervals that treat the threshold as fixed beforehand."""
        found = self._estimates(self._fixed)
        if self._evidence.ci != "exact" or "odds_ratio" not in found:
            return found
        exact = exact_odds_ratio(self._evidence.table(), self.level)
        return replace(found, defined={**found, "odds_ratio": exact})

    @cached_property
    def delivered(self) -> Rates:
        """The rates with intervals for their true values at this very threshold, as for a paper.

        The intervals of `rates` are for the population's best cut-off instead, and so are wider.
        """
        return self._estimates(self._delivered) if self._evidence.choices else self.fixed

    @cached_property
    def corrected(self) -> Rates | None:
        """The rates to expect in new subjects: the apparent ones less the optimism of choosing.

        It is ``None`` if the threshold was given, or with ``ci=None``.
        """
        if not self._evidence.choices:
            return None
        cells = self._evidence.choices[False]().corrected(self.cells)
        return estimates(cells, None, self.level, self.beta)

    @cached_property
    def threshold_interval(self) -> Limits | None:
        """Where the best threshold may lie; ``None`` if it was given, or with ``ci=None``."""
        if not self._evidence.choices:
            return None
        found = self._evidence.choices[False]()
        ends = (self._point(found.limits, 0), self, self._point(found.limits, 1))
        low, _middle, high = sorted(ends, key=lambda point: point.boundary)
        text = Message("{low} to {high}", low=low.digits, high=high.digits)
        return Limits(low.threshold, high.threshold, text, found.method)

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return self._evidence.cautions()

    def at_prevalence(self, prevalence: float, *, like: RatesName = "rates") -> Rates:
        """Restate the rates, such as the predictive values, for a known prevalence.

        PPV is ``p se / (p se + (1 - p)(1 - sp))``. The intervals are ``like`` those of
        `rates`, `delivered` or `fixed`.

        Returns
        -------
        Rates

        References
        ----------
        Mercaldo, Lau and Zhou (2007). Statistics in Medicine 26, 2170-2183, for the intervals of
        predictive values at a given threshold.

        Examples
        --------
        >>> import rocwise as rw
        >>> curve = rw.roc_from_counts([0, 1], positives=[10, 90], negatives=[95, 5])
        >>> curve.cutoff(threshold=1).at_prevalence(0.01).ppv
        PPV 0.154 (95% CI 0.072 to 0.300, delta method, logit scale)
        """
        check_proportion("prevalence", prevalence)
        intervals = {"rates": self._resampled, "delivered": self._delivered, "fixed": self._fixed}
        check_choice("like", like, tuple(intervals))
        return self._estimates(intervals[like if self._evidence.choices else "fixed"], prevalence)

    def predict(self, scores: Any) -> Bools:
        """Tell which of some new scores the rule calls positive.

        To measure the rule on new data, pass it on: ``other_curve.cutoff(threshold=cutoff)``.

        Returns
        -------
        ndarray of bool
            Or one, for a single score.
        """
        if np.isscalar(scores):
            return self.predict([scores])[0]
        words = self._evidence.words
        column = as_labels(scores, "score") if are_ratings(words) else as_numbers(scores, "score")
        if column.missing is not None:
            raise InputError(
                "{n:,} of the scores are missing or NaN, and can be called neither positive nor "
                "negative. Leave them out.",
                n=int(column.missing.sum()),
            )
        values: Any = column.values
        if isinstance(column, Labels):
            values = np.array([code_of(label, words) for label in values], int)[column.codes]
        return calls(values, self.boundary, self.rule)

    def table(self) -> Any:
        """Give a row for each defined rate.

        Returns
        -------
        DataFrame
            A chosen cut-off also has the fixed-threshold limits and the corrected value.
        """
        names = list(self.rates)
        columns: dict[str, Any] = {"rate": names}
        for part in ("value", "low", "high", "method"):
            columns[part] = [getattr(self.rates[name], part) for name in names]
        if self.corrected is not None:
            for part in ("low", "high", "method"):
                columns[f"fixed_{part}"] = [getattr(self.fixed[name], part) for name in names]
            columns["corrected"] = [float(self.corrected.get(name, np.nan)) for name in names]
        return make_table(columns, self._evidence.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The threshold, table and rates. Some values may be infinite.
        """
        plain = super().to_dict() | {"criterion": self.criterion.english, "beta": self.beta}
        plain |= self.rates.to_dict() | {"ties": [point.to_dict() for point in self.ties]}
        limits, corrected = self.threshold_interval, self.corrected
        if limits is None or corrected is None:
            return plain
        return plain | {
            "threshold_interval": {
                "low": limits.low,
                "high": limits.high,
                "level": self.level,
                "method": limits.method.english,
            },
            "fixed": self.fixed.to_dict(),
            "corrected": {name: found.value for name, found in corrected.items()},
        }

    def _rate(self, name: str) -> Estimate:
        if name not in RATES and name not in SYNONYMS:
            raise AttributeError(f"'Cutoff' object has no attribute {name!r}")
        return getattr(self.rates, name)

    if not TYPE_CHECKING:
        __getattr__ = _rate

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *RATES, *SYNONYMS]

    def __repr__(self) -> str:
        cells = (f"{cell:,.0f}" if cell >= 1e5 else f"{cell:,.6g}" for cell in self.cells)
        rule = {"name": self.name, "text": self.text, "criterion": self.criterion}
        lines = [
            _("Positive if {name} is {text} ({criterion})", **rule)
            if isinstance(self.category, str)
            else _("Positive if {name} {text} ({criterion})", **rule),
            _("TP {tp}, FP {fp}, TN {tn}, FN {fn}", **dict(zip(CELLS, cells, strict=True))),
        ]
        shown = [self.rates[name] for name in _PRINTED if name in self.rates]
        lines += map(format, shown)
        if (limits := self.threshold_interval) is not None and self.corrected is not None:
            lines.append(
                _(
                    "Threshold: {level:g}% CI {limits}\nCorrected for choosing it on these rows: "
                    "sensitivity {sensitivity}, specificity {specificity}",
                    level=self.level * 100,
                    limits=limits.text,
                    sensitivity=_digits(self.corrected.sensitivity),
                    specificity=_digits(self.corrected.specificity),
                )
            )
        cautions = [*self.cautions, *(caution for found in shown for caution in found.cautions)]
        return with_cautions("\n".join(lines), cautions)

    def _state(self) -> State:
        return {name: getattr(self, name) for name in FIELDS} | evidence_state(self._evidence)

    def _restore(self, state: State) -> None:
        evidence = Evidence(**evidence_fields(state))
        vars(self).update({name: state[name] for name in FIELDS}, _evidence=evidence)

    def _point(self, points: OperatingPoints, at: int) -> Point:
        return point_at(points, at, self.rule.startswith("<"), self._evidence.words)

    def _estimates(
        self, interval: Callable[..., Interval], prevalence: float | None = None
    ) -> Rates:
        wanted = partial(interval, prevalence=prevalence) if self._evidence.ci else None
        return estimates(self.cells, wanted, self.level, self.beta, prevalence)

    def _fixed(self, name: str, prevalence: float | None, table: Table | None = None) -> Interval:
        table, exact = table or self._evidence.table(), self._evidence.ci == "exact"
        return fixed_interval(table, name, self.level, exact, self.beta, prevalence)

    def _delivered(self, name: str, prevalence: float | None) -> Interval:
        table, found = self._evidence.table(), self._evidence.choices[False]()
        corrected = table.moved(found.corrected(table.cells))
        return delivered_interval(
            float(rate(name, *self.cells, beta=self.beta, prevalence=prevalence)),
            self._fixed(name, prevalence),
            self._fixed(name, prevalence, corrected),
            is_proportion=RATES[name].bounds == (0, 1),
            refitted=found.refitted,
        )

    def _resampled(self, name: str, prevalence: float | None) -> Interval:
        found = self._evidence.choices[RATES[name].mixed and prevalence is None]()
        table = self._evidence.table()
        fixed = self._fixed(name, prevalence, table.moved(found.corrected(table.cells)))
        formula = partial(rate, name, beta=self.beta, prevalence=prevalence)
        return found.interval(formula, float(formula(*self.cells)), fixed)


def _digits(found: Estimate) -> str:
    return f"{found:.{found.decimals}f}"
