"""A ROC curve that is adjusted for covariates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Literal, get_args

import numpy as np

from rocwise.analyses.adjusted.compute import Area
from rocwise.analyses.adjusted.methods import Point, Strata, describe
from rocwise.analyses.adjusted.models import LinearModel, OrdinalModel
from rocwise.analyses.adjusted.references import JANES_2009, TOSTESON_1988
from rocwise.analyses.adjusted.scales import MOST_CHANGE, Choice, Doubt
from rocwise.charts.plottable import Charts, Plottable
from rocwise.curve import Curve
from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.i18n import N_, Listing, Option, _
from rocwise.inference.influence import row_standard_error
from rocwise.io.frames import make_table
from rocwise.measures.areas.auc import INTERVALS, delong_interval
from rocwise.measures.choices import DelongInterval
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate, Interval
from rocwise.results.mean_curve import MeanCurve
from rocwise.results.method import Method
from rocwise.validation.binary import require_both_classes
from rocwise.validation.options import check_choice, check_proportion

Errors = Literal["empirical", "normal"]
FEW_NEGATIVES = 10  # in a stratum
DESCRIBED = (
    "covariates",
    "method",
    "scale",
    "doubt",
    "specific_scale",
    "coefficients",
    "residual_sd",
)
_ON_SCALE = {
    "log": N_("{method}; log scale"),
    "ranks": N_("{method}; ordinal regression"),
}
_LABELS = {
    "delong": N_("influence function"),
    "logit": N_("influence function, logit scale"),
    "hybrid": N_("influence function, hybrid"),
}


@dataclass(frozen=True, eq=False, repr=False)
class AdjustedRoc(Plottable[Literal["roc", "by-covariate"]]):
    """How well a score separates subjects with the same covariates. Make it with `adjusted_roc`.

    Attributes
    ----------
    crude : Curve
        The ordinary curve of the same rows.
    covariates : tuple of str
    method : {"strata", "linear"}
    scale : {"raw", "log", "ranks"} or None
        What was regressed for the adjusted curve and its AUC; ``None`` with strata.
    doubt : {"ties", "skew", "pattern"} or None
        What speaks against a line for the raw score among the negatives: many share the lowest or
        highest score, or the residuals are very skewed, or they still depend on the covariates.
    specific_scale : {"raw", "log", "ranks"} or None
        What was regressed for the AUC and the cut-off at given covariates, which need a good fit
        in both classes. Cut-offs keep the score's own units.
    coefficients : dict
        The line among the negatives, by term, on its ``scale``; empty with strata or ranks.
    residual_sd : float or None
    """

    crude: Curve
    choice: Strata | Choice
    most_change: ClassVar[float] = MOST_CHANGE  # of the AUC, for a line in doubt to be kept

    @property
    def _adjustment(self) -> Strata | LinearModel | OrdinalModel:
        return self.choice if isinstance(self.choice, Strata) else self.choice.overall

    @property
    def name(self) -> str:
        """The name of the score."""
        return self.crude.name

    @property
    def n(self) -> int:
        """The number of subjects used."""
        return self.crude.n

    @property
    def covariates(self) -> tuple[str, ...]:
        return self._adjustment.names

    @property
    def method(self) -> Literal["strata", "linear"]:
        return "strata" if isinstance(self._adjustment, Strata) else "linear"

    @property
    def scale(self) -> str | None:
        return None if isinstance(self.choice, Strata) else self.choice.overall.scale

    @property
    def doubt(self) -> Doubt | None:
        return None if isinstance(self.choice, Strata) else self.choice.doubt

    @property
    def specific_scale(self) -> str | None:
        return None if isinstance(self.choice, Strata) else self.choice.specific.scale

    @property
    def coefficients(self) -> dict[str, float]:
        return self._adjustment.coefficients if isinstance(self._adjustment, LinearModel) else {}

    @property
    def residual_sd(self) -> float | None:
        return self._adjustment.negative.sd if isinstance(self._adjustment, LinearModel) else None

    @property
    def residuals(self) -> Floats:
        """Each row's score less that of a negative with its covariates, on the ``scale``."""
        return self._regression("residuals").overall.residuals * (-1 if self.crude.lower else 1)

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:
        found, own = self.choice, self.crude.reading.cautions
        if isinstance(found, Choice):
            poor = Caution(
                "poor-linear-fit",
                "The linear model that was asked for fits the negative subjects badly, and another "
                "scale gives a different adjusted AUC. By default the scale is chosen to fit.",
            )
            return (*own, poor) if found.misleads else own
        if found.negatives.min() >= FEW_NEGATIVES:
            return own
        why = Caution(
            "small-stratum",
            "Only {n} negative subjects have {point}, so the AUC and the cut-off of that stratum "
            "are imprecise.",
            n=int(found.negatives.min()),
            point=describe(found.points[int(found.negatives.argmin())]),
        )
        return (*own, why)

    def auc(
        self,
        at: Any = None,
        *,
        errors: Errors = "empirical",
        ci: DelongInterval = "hybrid",
        level: float = 0.95,
    ) -> Estimate:
        """Give the adjusted AUC, or the AUC ``at`` some values of the covariates.

        The first is the chance that a positive outscores a negative with the same covariates.

        Parameters
        ----------
        at
            A value of the one covariate, or a dictionary with a value of each. With a linear model,
            one is then fitted in each class.
        errors
            Whether a line's residuals are taken as they are, or as normal. Ranks have no choice.
        ci
            As in `Curve.auc`, from a standard error that allows for the estimated model.

        Returns
        -------
        Estimate

        References
        ----------
        Janes and Pepe (2009). Biometrika 96, 371-382.
        Faraggi (2003). Journal of the Royal Statistical Society D 52, 179-192.
        """
        check_choice("errors", errors, get_args(Errors))
        check_choice("ci", ci, INTERVALS)
        check_proportion("level", level)
        if isinstance(self.choice, Strata) and errors == "empirical":
            if at is not None:
                return self.stratum(at).auc(ci=ci, level=level)
            area, scale = self.choice.adjusted(), None
        else:
            choice, normal = self._regression(Option("errors", errors)), errors == "normal"
            model = choice.overall if at is None else choice.specific
            area = model.adjusted(normal) if at is None else model.specific(self._point(at), normal)
            scale = model.scale
        if min(area.value, 1 - area.value) < 1e-9:  # the classes do not overlap
            area = Area(float(round(area.value)), partial(np.zeros, len(self._adjustment.rows)))
        name = N_("Adjusted AUC") if at is None else N_("AUC")
        return Estimate(name, area.value, partial(self._interval, area, scale, ci, level), level)

    def cutoff(self, at: Any, *, specificity: float = 0.9) -> float:
        """Give the score that this share of the negatives with these covariates do not pass.

        Returns
        -------
        float
            A score above it is positive, or below it if lower means positive.
        """
        check_proportion("specificity", specificity)
        model = self.choice if isinstance(self.choice, Strata) else self.choice.specific
        return model.cutoff(self._point(at), specificity)

    def stratum(self, at: Any) -> Curve:
        """Give the ordinary curve of one stratum.

        Returns
        -------
        Curve
        """
        if not isinstance(self._adjustment, Strata):
            raise UnsupportedError("A linear model has no strata.")
        rows = self._adjustment.rows.take(self._adjustment.members(self._point(at)))
        require_both_classes(rows)
        return self._curve(rows, self.crude.lower)

    def curve(self) -> MeanCurve:
        """Give the adjusted curve: the sensitivity if each subject has its own covariates' cut-off.

        Returns
        -------
        MeanCurve
        """
        return self._adjustment.curve()

    def by_covariate(
        self,
        at: Sequence[Any] | None = None,
        *,
        specificity: float = 0.9,
        ci: DelongInterval = "hybrid",
        level: float = 0.95,
    ) -> list[tuple[dict[str, Any], Estimate | None, float]]:
        """Give the AUC and the cut-off in each stratum, or at five centiles of each covariate.

        Returns
        -------
        list of tuple
            The covariates, the AUC (``None`` if the positives are too few) and the cut-off.
        """
        found = []
        for point in self._adjustment.points if at is None else map(self._point, at):
            try:
                auc = self.auc(point, ci=ci, level=level)
            except UndefinedError:
                auc = None
            found.append((dict(point), auc, self.cutoff(point, specificity=specificity)))
        return found

    def table(
        self, at: Sequence[Any] | None = None, *, specificity: float = 0.9, level: float = 0.95
    ) -> Any:
        """Tabulate `by_covariate`.

        Returns
        -------
        DataFrame
            The covariates, ``auc``, ``low``, ``high`` and ``cutoff``.
        """
        found = self.by_covariate(at, specificity=specificity, level=level)
        columns = {name: [point[name] for point, _auc, _cut in found] for name in self.covariates}
        for name, key in (("auc", "value"), ("low", "low"), ("high", "high")):
            columns[name] = [getattr(auc, key, None) for _point, auc, _cut in found]
        return make_table(columns | {"cutoff": [row[2] for row in found]}, self.crude.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, with the adjusted ``auc`` and the ``crude_auc``.
        """
        areas = {"auc": self.auc().to_dict(), "crude_auc": self.crude.auc().to_dict()}
        return {name: getattr(self, name) for name in ("name", "n", *DESCRIBED)} | areas

    def __repr__(self) -> str:
        text = _(
            "{name}, adjusted for {covariates}: {adjusted}\nWithout adjustment: {crude}",
            name=self.name,
            covariates=Listing(self.covariates),
            adjusted=self.auc(),
            crude=self.crude.auc(),
        )
        return with_cautions(text, self.cautions)

    def _interval(self, area: Area, scale: str | None, ci: str, level: float) -> Interval:
        rows, influence = self._adjustment.rows, area.influence()
        error = row_standard_error(rows, influence, influence)
        found = delong_interval(area.value, error, rows.sizes, level, ci)
        method = Method(_LABELS[ci], cites=[JANES_2009])
        if scale in _ON_SCALE:
            cites = [TOSTESON_1988] if scale == "ranks" else []
            method = Method(_ON_SCALE[scale], cites=cites, method=method)
        return replace(found, method=method) if error.se else found

    def _point(self, at: Any) -> Point:
        point = at if isinstance(at, Mapping) else {self.covariates[0]: at}
        if set(point) != set(self.covariates):
            raise InputError(
                "{option} needs a dictionary with a value for each of {names}.",
                option=Option("at"),
                names=Listing(self.covariates, quoted=True),
                about="at",
            )
        return point

    def _regression(self, wanted: object) -> Choice:
        if not isinstance(self.choice, Choice):
            raise UnsupportedError(
                "{wanted} needs {option}.", wanted=wanted, option=Option("method", "linear")
            )
        return self.choice

    def _curve(self, rows: Rows, lower: bool) -> Curve:
        reading = self.crude.reading._replace(cautions=())
        return Curve(ArraySource(rows, lower), reading, self.crude.frame_kind)

    def _charts(self) -> Charts:
        from rocwise.analyses.adjusted.charts import ADJUSTED

        return ADJUSTED
