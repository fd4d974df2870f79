"""A model's performance, corrected for the optimism of judging it on the rows that fitted it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from rocwise.i18n import Message, _
from rocwise.io.frames import make_table
from rocwise.points.table_columns import estimate_columns
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate

Corrector = Literal["auto", "harrell", "632+"]
_PLAIN = ("apparent", "training", "test", "optimism")


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Correction:
    """One measure of a model, as a row of ``rms::validate`` gives it.

    Attributes
    ----------
    apparent : float
        On the rows that fitted the model.
    training, test : float
        The mean of the resamples' models, each on its own resample and on the original rows.
    optimism : float
        Harrell's: ``training`` minus ``test``.
    corrected : Estimate
        What to expect in new subjects. By Harrell's method it is ``apparent`` minus ``optimism``.
    """

    apparent: float
    training: float
    test: float
    optimism: float
    corrected: Estimate

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        plain = {name: getattr(self, name) for name in _PLAIN}
        return plain | {"corrected": self.corrected.to_dict()}

    def __repr__(self) -> str:
        return _(
            "{corrected}; apparent {apparent:.3f}",
            corrected=f"{self.corrected}",
            apparent=self.apparent,
        )


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Optimism:
    """The bootstrap validation of a model. Make it with the model's ``optimism()``.

    Attributes
    ----------
    auc : Correction
        Of a Cox model it is Harrell's C, and also called ``concordance``.
    slope, brier : Correction or None
        The calibration slope, unless the classes are separated, and a logistic model's Brier score.
    replicates : int
    method : str
        The English name of the correction.
    selected : dict of str to float
        After selection, the proportion of the resamples that kept each candidate.

    References
    ----------
    Harrell, Lee and Mark (1996). Statistics in Medicine 15, 361-387.
    Efron and Tibshirani (1997). JASA 92, 548-560.
    """

    auc: Correction
    slope: Correction | None
    brier: Correction | None
    replicates: int
    corrector: Message
    selected: Mapping[str, float]
    _kind: str = "polars"

    @property
    def concordance(self) -> Correction:
        return self.auc

    @property
    def method(self) -> str:
        return self.corrector.english

    @property
    def measures(self) -> dict[str, Correction]:
        """Those that are defined, by name."""
        found = {name: getattr(self, name) for name in ("auc", "slope", "brier")}
        return {name: each for name, each in found.items() if each is not None}

    @property
    def cautions(self) -> tuple[Caution, ...]:
        found = [why for each in self.measures.values() for why in each.corrected.cautions]
        if self.slope is None:
            why = Caution(
                "no-corrected-slope",
                "The model separates the outcomes in most resamples, so it has no corrected "
                "calibration slope.",
            )
            found.append(why)
        return tuple(dict.fromkeys(found))

    def table(self) -> Any:
        """List the measures.

        Returns
        -------
        DataFrame
            A row for each, with the attributes of its `Correction`.
        """
        found = self.measures.values()
        columns: dict[str, Any] = {"measure": list(self.measures)}
        columns |= {name: [getattr(each, name) for each in found] for name in _PLAIN}
        columns |= estimate_columns("corrected", (each.corrected for each in found))
        return make_table(columns, self._kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        own = {
            "method": self.method,
            "replicates": self.replicates,
            "selected": dict(self.selected),
        }
        return own | {name: each.to_dict() for name, each in self.measures.items()}

    def __repr__(self) -> str:
        first = _("{method}, {n:,} replicates", method=self.corrector, n=self.replicates)
        return with_cautions("\n".join([first, *map(repr, self.measures.values())]), self.cautions)
