"""The Band, and the limits that it shares with an interpolated rate."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.i18n import N_, Message, Option, _
from rocwise.inference import intervals
from rocwise.inference.backlog import holding
from rocwise.inference.bootstrap import Bootstrap, resample
from rocwise.inference.influence import too_few
from rocwise.inference.references import ZOU_2008
from rocwise.io.frames import make_table
from rocwise.measures.bands.compute import AtRate, Heights, score_limits, simultaneous_critical
from rocwise.measures.choices import BandInterval
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import NO_INTERVAL, Estimate, Interval
from rocwise.results.method import Method
from rocwise.validation.convert import as_numbers
from rocwise.validation.options import check_choice, check_flag, check_proportion, only_one

if TYPE_CHECKING:
    from rocwise.curve import Curve

MOST_RATES = 2001

_COLUMNS = ("fpr", "sensitivity", "low", "high")
_SCORE = Method(
    "hybrid score interval",
    cites=[ZOU_2008],
    prose=N_("our hybrid score method, which combines Jeffreys's limits for the two classes"),
)
_EQUAL_PRECISION = Method(
    "hybrid score band of equal precision",
    prose=N_("{test}, at the critical value of a band of equal precision"),
    test=_SCORE,
)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Band:
    """A confidence band for the ROC curve of the score ``name``. `Curve.band` makes it.

    Attributes
    ----------
    fpr, sensitivity, low, high
        Arrays: the false positive rates, and the interpolated sensitivity with its limits at each.
    level, simultaneous
        The confidence, and whether it holds for the whole curve or for each point.
    """

    name: str
    fpr: Floats
    sensitivity: Floats
    low: Floats
    high: Floats
    level: float
    simultaneous: bool
    description: Message
    cautions: tuple[Caution, ...]
    frame_kind: str

    @property
    def method(self) -> str:
        """The English name of the method."""
        return self.description.english

    def points(self) -> Any:
        """List the band.

        Returns
        -------
        DataFrame
            A row for each false positive rate.
        """
        return make_table({name: getattr(self, name) for name in _COLUMNS}, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        plain = {name: getattr(self, name) for name in ("level", "simultaneous", "method")}
        return plain | {name: getattr(self, name).tolist() for name in _COLUMNS}

    def __repr__(self) -> str:
        if self.simultaneous:
            kind = _("{level:g}% simultaneous band", level=self.level * 100)
        else:
            kind = _("{level:g}% pointwise band", level=self.level * 100)
        text = _(
            "{band} of {name} at {n:,} false positive rates ({method})",
            band=kind,
            name=self.name,
            n=len(self.fpr),
            method=self.description,
        )
        return with_cautions(text, self.cautions)


@dataclass(frozen=True, slots=True)
class Interpolation:
    """A curve, and how the limits of its heights are to be found."""

    curve: "Curve"
    ci: BandInterval | None
    level: float
    bootstrap: Bootstrap

    def estimate(self, statistic: AtRate) -> Estimate:
        check_choice("ci", self.ci, (*get_args(BandInterval), None))
        check_proportion("level", self.level)
        source, level = self.curve.source, self.level
        values = statistic.heights.of(source)

        def interval() -> Interval:
            if self.ci is None:
                return NO_INTERVAL
            if undefined := too_few(source.sizes):
                return Interval(cautions=undefined.cautions)
            if self.ci == "bootstrap":
                replicates = resample([source], statistic.part, self.bootstrap)
                return intervals.percentile(replicates, level)
            z = intervals.critical(level)
            low, high = (
                x.item() for x in score_limits(source, statistic.heights, values, level, z)
            )
            return Interval(low, high, (high - low) / (2 * z), _SCORE)

        rate = Estimate(statistic.name, values.item(), interval, level, lambda: self.curve.cautions)
        return holding(rate, source)

    def band(self, grid: Floats, simultaneous: bool) -> Band:
        check_flag("simultaneous", simultaneous)
        check_choice("ci", self.ci, get_args(BandInterval))
        check_proportion("level", self.level)
        curve, heights, level = self.curve, Heights(grid), self.level
        if undefined := too_few(curve.source.sizes):
            raise UndefinedError("There is no band. {reason}", reason=undefined.cautions[0].message)
        values = heights.of(curve.source)
        if self.ci == "bootstrap":
            low, high, method = self._resampled(heights, simultaneous)
        elif simultaneous:
            z = simultaneous_critical(grid, curve.source.sizes.smaller, level)
            low, high = score_limits(curve.source, heights, values, level, z, simultaneous=True)
            # A curve that lies within the limits everywhere also rises within them.
            low, high = np.maximum.accumulate(low), np.minimum.accumulate(high[::-1])[::-1]
            method = _EQUAL_PRECISION
        else:
            z, method = intervals.critical(level), _SCORE
            low, high = score_limits(curve.source, heights, values, level, z)
        limits = grid, values, low, high, level, simultaneous
        return Band(curve.name, *limits, method, curve.cautions, curve.frame_kind)

    def _resampled(self, heights: Heights, simultaneous: bool) -> tuple[Floats, Floats, Message]:
        if simultaneous:
            raise UnsupportedError(
                "The bootstrap band is pointwise. For a simultaneous one leave out {option}.",
                option=Option("ci"),
                about="ci",
            )
        replicates = resample([self.curve.source], heights.part, self.bootstrap)
        return intervals.percentile_limits(replicates, self.level)


def fixed_rate(**rates: Any) -> AtRate:
    """Give the statistic at the one rate that is given."""
    name, rate = only_one(rates)
    check_proportion(name, rate, ends=True)
    return AtRate("specificity", 1 - float(rate)) if name == "fpr" else AtRate(name, float(rate))


def fpr_grid(fpr: Any) -> Floats:
    """Check the false positive rates of a band, and put them in order."""
    if fpr is None:
        return np.arange(101) / 100
    rates = as_numbers(fpr, "fpr")
    grid = np.unique(rates.values.astype(float))
    complete = rates.missing is None and 0 < len(grid) <= MOST_RATES
    if not (complete and 0 <= grid[0] <= grid[-1] <= 1):
        raise InputError(
            "{option} must list from 1 to {most:,} false positive rates, each from 0 to 1.",
            option=Option("fpr"),
            most=MOST_RATES,
            about="fpr",
        )
    return grid
