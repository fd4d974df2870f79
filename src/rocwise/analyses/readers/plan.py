"""A planned reader study, and the paragraph that justifies its size."""

from dataclasses import dataclass, field
from typing import Any

from rocwise.analyses.readers.compute import Fixed
from rocwise.document.prose import inline, sentences
from rocwise.i18n import Message, _
from rocwise.results.caution import Caution, with_cautions

_SMALL_PILOT = 5


@dataclass(frozen=True, kw_only=True, repr=False)
class ReaderPlan:
    """A planned reader study. Make it with `ReaderStudy.power`.

    Attributes
    ----------
    n_readers, n_cases : int
        Every reader is to read every case, in each modality.
    n_positive, n_negative : int
        The cases of each class, in the pilot's proportion.
    difference, margin : float or None
        The true difference that is assumed, and the margin of a test of non-inferiority.
    power, alpha : float
        The power that these numbers give, and the level of the test, one-sided with a margin.
    alternatives : dict
        The cases that each number of readers needs for ``wanted_power``; ``None`` if none will do.
    """

    n_readers: int
    n_cases: int
    n_positive: int
    difference: float
    margin: float | None
    power: float
    wanted_power: float
    alpha: float
    measure: str
    fixed: Fixed
    pilot_readers: int
    pilot_cases: int
    alternatives: dict[int, int | None] = field(default_factory=dict)

    @property
    def n_negative(self) -> int:
        return self.n_cases - self.n_positive

    @property
    def cautions(self) -> tuple[Caution, ...]:
        why = Caution(
            "small-pilot",
            "A pilot with {n} readers gives only a rough idea of how much readers differ, so the "
            "planned study may be too small. Allow for more readers.",
            n=self.pilot_readers,
        )
        return (why,) if self.pilot_readers <= _SMALL_PILOT and self.fixed != "readers" else ()

    def paragraph(self, cited: str = "") -> str:
        """Write the justification of the sample size, for a protocol or an ethics committee.

        Returns
        -------
        str
            In the language in force. ``cited`` stands in place of the paper's year.
        """
        basis = _(
            "The sample size of the planned study was calculated by the method of Hillis, "
            "Obuchowski and Berbaum {cited}, from the variances in a pilot study in which "
            "{readers} readers read {cases:,} cases.",
            cited=cited or "(2011)",
            readers=self.pilot_readers,
            cases=self.pilot_cases,
        )
        design = _(
            "With {readers} readers who each read the same {cases:,} cases ({positives:,} positive "
            "and {negatives:,} negative), the study will have {power:.1%} power to {aim}.",
            readers=self.n_readers,
            cases=self.n_cases,
            positives=self.n_positive,
            negatives=self.n_negative,
            power=min(self.power, 0.999),
            aim=self._aim(),
        )
        if self.fixed == "readers":
            effects = _("The calculation treats cases as random and the readers as fixed.")
        else:
            effects = _("The calculation treats both readers and cases as random.")
        loss = _("It makes no allowance for cases that cannot be read or readers who withdraw.")
        return sentences([basis, design, effects, loss])

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        return vars(self) | {"n_negative": self.n_negative}

    def _aim(self) -> Message:
        fields = {"measure": inline(_(self.measure)), "d": self.difference, "alpha": self.alpha}
        if self.margin is None:
            return Message(
                "detect a difference of {d:g} in mean {measure}, at a two-sided level of {alpha:g}",
                **fields,
            )
        return Message(
            "show non-inferiority in mean {measure} by a margin of {margin:g}, at a one-sided "
            "level of {alpha:g}, if the true difference is {d:g}",
            margin=self.margin,
            **fields,
        )

    def __repr__(self) -> str:
        return with_cautions(self.paragraph(), self.cautions)
