"""A cut-off as a study reports it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from rocwise.i18n import Message
    from rocwise.measures.cutoffs.result import Cutoff, RatesName
    from rocwise.results.caution import Caution
    from rocwise.results.estimate import Estimate
    from rocwise.results.rates import Rates
    from rocwise.study.findings import Group

REPORTED = ("sensitivity", "specificity", "ppv", "npv", "youden")


@dataclass(frozen=True, slots=True, kw_only=True)
class ReportedCutoff:
    """A `Cutoff` of a study's `Result`, and where it came from.

    Attributes
    ----------
    cutoff : Cutoff
    origin, learnt_on
        It was ``"chosen"`` on these rows, ``"given"`` by the user, or ``"learnt"`` on the group
        ``learnt_on``. A ``"two-valued"`` score has only one.
    criterion
        What first chose it.
    prevalence, restated
        Any prevalence that was given, and the rates at it.
    use
        Tells apart the two ends of a grey zone.
    standard
        Whether its intervals are those of the textbook.
    """

    cutoff: Cutoff
    origin: Literal["chosen", "given", "learnt", "two-valued"]
    criterion: Message
    learnt_on: Group | None = None
    prevalence: float | None = None
    use: Literal["rule-out", "rule-in"] | None = None
    standard: bool = False

    @property
    def restated(self) -> Rates | None:
        if self.prevalence is None:
            return None
        return self.cutoff.at_prevalence(
            self.prevalence, like="fixed" if self.standard else "rates"
        )

    @property
    def rates(self) -> Rates:
        """The rates in these rows, with the intervals that a report prints."""
        if not self.standard:
            return self.cutoff.delivered
        # Textbooks put Woolf's odds ratio beside exact proportions. No prevalence changes it.
        rates, woolf = self.cutoff.fixed, self.cutoff.at_prevalence(0.5, like="fixed")
        ratio = {key: woolf[key] for key in ["odds_ratio"] if key in woolf}
        return replace(rates, defined={**rates, **ratio})

    @property
    def reported(self) -> dict[str, Estimate]:
        """The rates of the paper, whose predictive values are at any given prevalence."""
        rates = dict(self.rates)
        if self.prevalence is not None:
            like: RatesName = "fixed" if self.standard else "delivered"
            restated = self.cutoff.at_prevalence(self.prevalence, like=like)
            rates |= {key: restated[key] for key in ("ppv", "npv") if key in restated}
        return {key: rates[key] for key in REPORTED if key in rates}

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return self.cutoff.cautions

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            What `Cutoff.to_dict` does, its origin and the reported rates.
        """
        record = self.cutoff.to_dict() | {"origin": self.origin, "criterion": self.criterion}
        record |= self.rates.to_dict() if self.standard else {}
        record |= {"use": self.use, "reported": self.reported}
        return record if self.prevalence is None else record | {"at_prevalence": self.restated}
