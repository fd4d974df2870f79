"""A planned study."""

import math
from dataclasses import dataclass
from typing import Any

from rocwise.i18n import Message
from rocwise.results.caution import Caution, with_cautions

MIN_PER_CLASS = 15  # per class, for the normal approximation


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Power:
    """A planned study. Make it with `power`.

    Attributes
    ----------
    n_positive, n_negative : float
        The class sizes as calculated; `positives` and `negatives` are rounded up.
    auc, null, versus, correlation : float or None
        ``auc`` is tested against ``null``, or against a second AUC, ``versus``.
    power, width : float or None
        The power at level ``alpha``, or the full width of the interval.
    """

    n_positive: float
    n_negative: float
    auc: float
    null: float | None
    versus: float | None
    correlation: float | None
    width: float | None
    power: float | None
    alpha: float
    alternative: str
    variance: Message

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
        return (why,) if min(self.positives, self.negatives) < MIN_PER_CLASS else ()

    @property
    def summary(self) -> Message:
        """A sentence for a protocol."""
        if self.versus is None:
            target = Message("an AUC of {auc:.3g}", auc=self.auc)
        else:
            target = Message(
                "the difference between AUCs of {auc:.3g} and {versus:.3g} (correlation {r:.2g})",
                auc=self.auc,
                versus=self.versus,
                r=self.correlation,
            )
        fields = {"positives": self.positives, "negatives": self.negatives, "target": target}
        if self.power is None:
            return Message(
                "{positives:,} positive and {negatives:,} negative subjects estimate {target} with "
                "a {level:g}% interval of width {width:g} ({variance}).",
                **fields,
                level=100 * (1 - self.alpha),
                width=self.width,
                variance=self.variance,
            )
        if self.null is not None:
            fields["target"] = Message("{target} against {null:g}", target=target, null=self.null)
        return Message(
            "{positives:,} positive and {negatives:,} negative subjects give {power:.1%} power to "
            "detect {target}, at a {sides} level of {alpha:.3g} ({variance}).",
            **fields,
            power=min(self.power, 0.999),
            sides=Message("two-sided") if self.alternative == "two-sided" else Message("one-sided"),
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
        return {name: getattr(self, name) for name in (*sizes, *aim, "method")}

    def __repr__(self) -> str:
        return with_cautions(str(self.summary), self.cautions)
