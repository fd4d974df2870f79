"""A pair of cut-offs, to rule a condition out and to rule it in."""

from dataclasses import dataclass
from typing import Any

from rocwise.i18n import _
from rocwise.measures.cutoffs.result import Cutoff
from rocwise.results.caution import Caution, with_cautions


@dataclass(frozen=True, slots=True, repr=False)
class GreyZone:
    """Subjects negative by ``rule_out`` are ruled out, and those positive by ``rule_in`` ruled in.

    Attributes
    ----------
    rule_out, rule_in : Cutoff
    positives, negatives : float
        The subjects of each class who lie between the two cut-offs.
    share : float
        The proportion of all subjects who lie there.

    References
    ----------
    Coste and Pouchot (2003). International Journal of Epidemiology 32, 304-313.
    """

    rule_out: Cutoff
    rule_in: Cutoff

    @property
    def positives(self) -> float:
        return max(0, self.rule_out.tp - self.rule_in.tp)

    @property
    def negatives(self) -> float:
        return max(0, self.rule_out.fp - self.rule_in.fp)

    @property
    def share(self) -> float:
        return (self.positives + self.negatives) / sum(self.rule_in.cells)

    @property
    def cautions(self) -> tuple[Caution, ...]:
        found = tuple(dict.fromkeys(self.rule_out.cautions + self.rule_in.cautions))
        if self.share:
            return found
        why = Caution(
            "no-grey-zone",
            "There is no grey zone: either cut-off, and any between them, meets both targets.",
        )
        return (*found, why)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        cutoffs = {"rule_out": self.rule_out.to_dict(), "rule_in": self.rule_in.to_dict()}
        return cutoffs | {name: getattr(self, name) for name in ("positives", "negatives", "share")}

    def __repr__(self) -> str:
        text = _(
            "Rule out unless {name} {rule_out}: {sensitivity}\n"
            "Rule in if {name} {rule_in}: {specificity}\n"
            "{share:.1%} of the subjects lie between the two",
            name=self.rule_in.name,
            rule_out=self.rule_out.text,
            sensitivity=self.rule_out.fixed.sensitivity,
            rule_in=self.rule_in.text,
            specificity=self.rule_in.fixed.specificity,
            share=self.share,
        )
        return with_cautions(text, self.cautions)
