"""A planned study."""

import math
from dataclasses import dataclass, fields
from typing import Any

from rocwise.analyses.power import sentences
from rocwise.i18n import Message
from rocwise.results.caution import Caution, with_cautions

MIN_PER_CLASS = 15  # per class, for the normal approximation
MIN_ERRORS = 5


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Power:
    """A planned study. Make it with `power`.

    Attributes
    ----------
    n_positive, n_negative : float
        The class sizes as calculated; `positives` and `negatives` are rounded up.
    auc, null, versus, correlation : float or None
        ``auc`` is tested against ``null``, or against a second AUC, ``versus``.
    sensitivity, specificity : float or None
        In place of ``auc``, the rates that are expected.
    n_for_sensitivity, n_for_specificity : float or None
        The subjects that each rate needs, unrounded: of both classes, given their proportions.
    prevalence, dropout : float or None
        The shares expected to have the condition, and to be lost.
    power, width : float or None
        The power at level ``alpha``, or the full width of the interval.
    """

    n_positive: float
    n_negative: float
    auc: float | None
    null: float | None
    versus: float | None
    correlation: float | None
    width: float | None
    power: float | None
    alpha: float
    alternative: str
    variance: Message
    sensitivity: float | None = None
    specificity: float | None = None
    n_for_sensitivity: float | None = None
    n_for_specificity: float | None = None
    prevalence: float | None = None
    dropout: float = 0.0

    def __setstate__(self, state: list[Any]) -> None:
        # A plan that an earlier release pickled lacks the fields that have defaults.
        for place, each in enumerate(fields(self)):
            object.__setattr__(
                self, each.name, state[place] if place < len(state) else each.default
            )

    @property
    def total(self) -> int:
        """The subjects needed. In a series with a ``prevalence``, only their sum is rounded up."""
        if self.prevalence is None:
            return self.positives + self.negatives
        return math.ceil(self.n_positive + self.n_negative - 1e-9)

    @property
    def enrolled(self) -> int:
        """The subjects to enrol, so that `total` remain after the ``dropout``."""
        return math.ceil(self.total / (1 - self.dropout) - 1e-9)

    @property
    def paragraph(self) -> str:
        """The justification of the size for an ethics committee, in the language in force."""
        return sentences.paragraph(self)

    @property
    def positives(self) -> int:
        return math.ceil(self.n_positive - 1e-9)

    @property
    def negatives(self) -> int:
        return math.ceil(self.n_negative - 1e-9)

    @property
    def method(self) -> str:
        """The English name of the variance that the calculation rests on."""
        return self.variance.english

    @property
    def cautions(self) -> tuple[Caution, ...]:
        why = Caution(
            "small-plan",
            "With fewer than {n} subjects in a class the normal approximation is rough. "
            "Plan for more.",
            n=MIN_PER_CLASS,
        )
        sizes = ((self.sensitivity, self.positives), (self.specificity, self.negatives))
        needed = [(rate, n) for rate, n in sizes if rate or self.auc]
        if min(n for _rate, n in needed) < MIN_PER_CLASS:
            return (why,)
        why = Caution(
            "few-errors",
            "Fewer than {n} wrong results are expected in a class, so the normal approximation is "
            "rough, and the interval will reach further below the rate than planned. "
            "Plan for more.",
            n=MIN_ERRORS,
        )
        return (why,) * any(rate and n * (1 - rate) < MIN_ERRORS for rate, n in needed)

    @property
    def summary(self) -> Message:
        """A sentence for a protocol."""
        sizes = {"positives": self.positives, "negatives": self.negatives}
        aim = sentences.target(self)
        if self.power is None:
            return Message(
                "{positives:,} positive and {negatives:,} negative subjects estimate {target} with "
                "a {level:g}% interval of width {width:g} ({variance}).",
                **sizes,
                target=aim,
                level=100 * (1 - self.alpha),
                width=self.width,
                variance=self.variance,
            )
        return Message(
            "{positives:,} positive and {negatives:,} negative subjects give {power:.1%} power to "
            "detect {target}, at a {sides} level of {alpha:.3g} ({variance}).",
            **sizes,
            target=aim,
            power=min(self.power, 0.999),
            sides=sentences.sides(self),
            alpha=self.alpha,
            variance=self.variance,
        )

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, with ``positives``, ``negatives`` and ``method``.
        """
        sizes = ("positives", "negatives", "n_positive", "n_negative")
        aim = ("auc", "null", "versus", "correlation", "width", "power", "alpha", "alternative")
        rates = ("sensitivity", "specificity", "n_for_sensitivity", "n_for_specificity")
        enrolment = ("prevalence", "dropout", "total", "enrolled", "paragraph")
        return {name: getattr(self, name) for name in (*sizes, *aim, "method", *rates, *enrolment)}

    def __repr__(self) -> str:
        # In a series, the sum of the two classes rounded up may be one more than the total.
        is_plain = self.auc is not None and self.prevalence is None and not self.dropout
        return with_cautions(str(self.summary) if is_plain else self.paragraph, self.cautions)

    def __str__(self) -> str:
        return with_cautions(self.paragraph, self.cautions)
