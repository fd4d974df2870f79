"""The areas of a Multiclass: averages over classes, pairs and cells."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations
from typing import Any, Literal, get_args

import numpy as np

from rocwise.analyses.multiclass import compute as areas
from rocwise.curve import Curve
from rocwise.errors import UnsupportedError
from rocwise.i18n import N_, Listing, Message, Option
from rocwise.inference import influence, intervals
from rocwise.inference.backlog import holding
from rocwise.inference.comparable import Measure, macro_df
from rocwise.inference.widening import widened
from rocwise.measures.areas import bounded
from rocwise.measures.areas.auc import AUC, delong_interval
from rocwise.measures.areas.average_precision import AVERAGE_PRECISION
from rocwise.measures.choices import DelongInterval
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import Sizes
from rocwise.results.arrays import Floats, Ints
from rocwise.results.caution import Caution
from rocwise.results.estimate import NO_INTERVAL, Estimate, Interval
from rocwise.validation.multiclass import ClassReading
from rocwise.validation.options import check_choice, check_proportion

PrAverage = Literal["macro", "weighted", "micro"]
PairAverage = Literal["ovo", "ovo-weighted"]
AucAverage = Literal[PrAverage, PairAverage]

SMALL_CLASS = 30
PAIR_AVERAGES = get_args(PairAverage)

_NAMES = {
    "auc": {
        "macro": N_("Macro AUC"),
        "weighted": N_("Weighted AUC"),
        "micro": N_("Micro AUC"),
        "ovo": N_("Hand-Till AUC"),
        "ovo-weighted": N_("Weighted one-vs-one AUC"),
    },
    "pr_auc": {
        "macro": N_("Macro average precision"),
        "weighted": N_("Weighted average precision"),
        "micro": N_("Micro average precision"),
    },
}
_AVERAGES = {
    "classes": get_args(AucAverage),
    "multilabel": get_args(PrAverage),
    "ordered": PAIR_AVERAGES,
}


@dataclass(frozen=True, eq=False, repr=False)
class ClassAreas:
    """Each class ranked against the rest, with the rows if they are in memory."""

    reading: ClassReading
    rankings: Mapping[Any, Curve]
    rows: Rows | None = None

    @property
    def kind(self) -> str:
        """``"classes"``, ``"multilabel"``, or ``"ordered"`` for one marker."""
        return self.reading.kind

    @property
    def classes(self) -> tuple[Any, ...]:
        return tuple(self.rankings)

    @property
    def skipped(self) -> tuple[Any, ...]:
        """The classes or labels that ``absent="skip"`` left out of the averages."""
        return tuple(label for label in self.reading.columns if label not in self.rankings)

    @property
    def n(self) -> int:
        """The number of subjects used."""
        if self.rows is None:
            return self.reading.subjects or self._sources[0].sizes.n
        return len(self.rows) if self.rows.count is None else int(self.rows.count.sum())

    @property
    def class_sizes(self) -> dict[Any, int]:
        """The number of subjects in each class."""
        return {label: int(curve.n_positive) for label, curve in self.rankings.items()}

    @property
    def lower(self) -> bool:
        return self._sources[0].lower

    @property
    def averages(self) -> tuple[AucAverage, ...]:
        """The averages that this kind of input has, the leading one first."""
        return ("macro", "weighted") if self.rows is None else _AVERAGES[self.kind]

    @property
    def no_skill(self) -> float:
        """The micro AUC of a model that knows only how common each class is."""
        places = [i for i, label in enumerate(self.reading.columns) if label not in self.rankings]
        skipped = [areas.class_source(self._rows, place) for place in places]
        return areas.no_skill([*self._sources, *skipped])

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:
        """What to know about the input before trusting any result from it."""
        first, *others = self.rankings.values()
        shared = [*self._input_cautions]
        for why in first.cautions[len(first.reading.cautions) :]:
            shared += [why] if all(why in curve.cautions for curve in others) else []
        sizes = self.class_sizes.items()
        small = Listing(
            Message("{value!r} (n = {n:,})", value=label, n=n)
            for label, n in sizes
            if n < SMALL_CLASS
        )
        why = Caution(
            "small-class",
            "Fewer than {least} subjects are in class {classes}, so the averages rest heavily on "
            "a few and their intervals may be too narrow.",
            least=SMALL_CLASS,
            classes=small,
        )
        return (*shared, why) if small.items else tuple(shared)

    @property
    def _input_cautions(self) -> tuple[Caution, ...]:
        """The cautions that need no ranking."""
        found = self.reading.cautions
        if self.kind == "multilabel":
            sizes = [source.sizes.n for source in self._sources]
            found += (_labels_missing(min(sizes), max(sizes), self.n),) * (min(sizes) < self.n)
        return (*found, _skipped(self.skipped, len(self.classes))) if self.skipped else found

    def auc(
        self,
        average: AucAverage | None = None,
        *,
        ci: DelongInterval | None = "hybrid",
        level: float = 0.95,
    ) -> Estimate:
        """Give an average of the areas under the classes' ROC curves; a tie counts half.

        Parameters
        ----------
        average
            ``"macro"``, the default, is the mean AUC of each class against the rest, and
            ``"weighted"`` weights it by class size. ``"micro"`` ranks all cells together: read
            it beside `no_skill`. ``"ovo"`` is Hand and Till's mean over pairs of classes, the
            default for an ordered marker, and ``"ovo-weighted"`` weights each pair by its size.
        ci
            The variance is DeLong's, extended by summing each subject's influence over the
            classes. ``"hybrid"``, ``"logit"`` and ``"delong"`` use it as `Curve.auc` does.

        Returns
        -------
        Estimate
            The average, with its interval.

        References
        ----------
        Hand and Till (2001). Machine Learning 45, 171-186.

        Examples
        --------
        >>> import rocwise as rw
        >>> model = rw.multiclass([0, 0, 1, 1, 2, 2], [1, 3, 2, 5, 4, 6])
        >>> round(model.auc("ovo"), 3)
        0.833
        """
        check_choice("ci", ci, (*get_args(DelongInterval), None))
        return self._measure("auc", level, average=average, ci=ci).estimate

    def pr_auc(self, average: PrAverage = "macro", *, level: float = 0.95) -> Estimate:
        """Give the ``"macro"``, ``"weighted"`` or ``"micro"`` mean of average precision.

        Returns
        -------
        Estimate
            With an interval on the logit scale.
        """
        return self._measure("pr_auc", level, average=average).estimate

    def pairs(self, *, level: float = 0.95) -> dict[tuple[Any, Any], Estimate]:
        """Give each pair of classes its AUC: the mean of both directions, as Hand and Till's.

        For an ordered marker it is the AUC of the later class against the earlier.

        Returns
        -------
        dict of Estimate
            Keyed by the two classes, in their order.
        """
        self._checked("ovo")
        check_proportion("level", level)
        classes, found = self.classes, {}
        for i, j in combinations(range(len(classes)), 2):
            weights = np.zeros((len(classes), len(classes)))
            weights[j, i], weights[i, j] = (1, 0) if self.kind == "ordered" else (0.5, 0.5)
            mean = self._pair_areas.average(weights)
            interval = _interval(mean, partial(self._sizes, (i, j)), level, "hybrid")
            found[classes[i], classes[j]] = Estimate(AUC.name, mean.value, interval, level)
        return found

    @cached_property
    def _sources(self) -> list[Any]:
        return [curve.source for curve in self.rankings.values()]

    @property
    def _rows(self) -> Rows:
        if self.rows is None:
            raise UnsupportedError(
                "Micro and one-vs-one averages, calibration and the confusion matrix need all "
                "classes' scores in memory. Load a sample, or for files raise {option}.",
                option=Option("memory"),
                about="memory",
            )
        return self.rows

    @cached_property
    def _cells(self) -> ArraySource:
        return areas.cell_source(self._rows, self.lower)

    @cached_property
    def _pair_areas(self) -> areas.PairAreas:
        return areas.PairAreas(replace(self._rows, truth=self._codes), self._sources)

    @cached_property
    def _codes(self) -> Ints:
        """Each row's position among the classes that were not skipped."""
        if not self.skipped:
            return self._rows.truth
        has_curve = [label in self.rankings for label in self.reading.columns]
        return (np.cumsum(has_curve) - 1)[self._rows.truth]

    def _sizes(self, positions: Sequence[int] | None = None) -> Sizes:
        """Give the sizes of the smallest class and its rest, which limit what can be inferred."""
        sources = self._sources if positions is None else [self._sources[i] for i in positions]
        smallest = min((source.sizes for source in sources), key=lambda sizes: sizes.smaller)
        return replace(smallest, n=self.n)

    def _checked(self, average: str | None, metric: str = "auc") -> str:
        choices = [name for name in _AVERAGES[self.kind] if name in _NAMES[metric]]
        if not choices:
            raise UnsupportedError(
                "Average precision needs a score for each class. For one ordered marker, "
                "take it from the curve of a pair of classes."
            )
        check_choice("average", choices[0] if average is None else average, choices)
        return average or choices[0]

    def _pair_weights(self, average: str) -> Floats:
        sizes, ordered = areas.class_totals(self._sources)[0], self.kind == "ordered"
        return areas.pair_weights(sizes, weighted=average != "ovo", ordered=ordered)

    def _measure(self, metric: str, level: float, **options: Any) -> Measure:
        check_proportion("level", level)
        average = self._checked(options.get("average"), metric)
        statistic = AUC if metric == "auc" else AVERAGE_PRECISION
        if average == "micro":
            mean = areas.over_cells(statistic, self._cells, self._rows, self._sizes())
        elif average in PAIR_AVERAGES:
            mean = self._pair_areas.average(self._pair_weights(average), average != "ovo")
        else:
            mean = areas.over_classes(statistic, self._sources, average == "weighted")
        interval: Interval | Callable[[], Interval] = NO_INTERVAL
        if (ci := options.get("ci", "hybrid" if metric == "auc" else "logit")) is not None:
            interval = _interval(
                mean, self._sizes, level, ci, metric == "auc", max(2, len(self.classes))
            )
        most_df = math.inf
        if (metric, average) == ("pr_auc", "macro"):
            most_df = macro_df(self._sizes().n_positive, self._sizes())
            interval = partial(
                _macro_precision, mean, self._sizes(), len(self.classes), most_df, level
            )

        def cautions() -> tuple[Caution, ...]:
            below = metric == "auc" and mean.value < 0.5
            return self.cautions + ((_below_chance(),) if below else ())

        estimate = Estimate(_NAMES[metric][average], mean.value, interval, level, cautions)
        return Measure(
            holding(estimate, self._sources[0]), self._sizes(), mean.units, most_df=most_df
        )


def _interval(
    mean: areas.Average,
    smallest: Callable[[], Sizes],
    level: float,
    ci: str,
    is_auc: bool = True,
    classes: int = 2,
) -> Callable[[], Interval]:
    def interval() -> Interval:
        sizes = smallest()
        error = influence.from_units(sizes, mean.units)
        if is_auc and error.se == 0:
            return delong_interval(mean.value, error, sizes, level, ci)
        if ci == "hybrid":
            # A mean over k classes rests on k / 2 times the subjects of a single AUC.
            m, n = sizes.effective_positive, sizes.effective_negative
            if sizes.clusters:
                m, n = sizes.n_positive, sizes.n_negative
            more = replace(
                sizes, effective_positive=m * classes / 2, effective_negative=n * classes / 2
            )
            return delong_interval(mean.value, intervals.inside(mean.value, error), more, level, ci)
        if ci == "logit":
            return bounded.analytic(mean.value, error, sizes.smaller, level)
        return intervals.symmetric(mean.value, error, level, Message("influence function"), (0, 1))

    return interval


def _macro_precision(
    mean: areas.Average, smallest: Sizes, classes: int, most_df: float, level: float
) -> Interval:
    error = influence.from_units(smallest, mean.units)
    error = replace(error, df=min(error.df, most_df))
    found = bounded.analytic(mean.value, error, smallest.smaller, level)
    return widened(found, mean.value, 1 / (classes * (smallest.n_positive + 1)))


def _skipped(skipped: Sequence[Any], present: int) -> Caution:
    return Caution(
        "classes-skipped",
        "Averages over classes take {present:,} of the {n:,}. Without positive or without negative "
        "rows, these have no curve: {classes}.",
        present=present,
        n=present + len(skipped),
        classes=Listing(skipped, quoted=True),
    )


def _labels_missing(fewest: int, most: int, n: int) -> Caution:
    return Caution(
        "labels-missing",
        "Each label is judged on the rows that have it: from {fewest:,} to {most:,} of {n:,}. "
        "If hard cases are more often unlabelled, the areas are too high.",
        fewest=fewest,
        most=most,
        n=n,
    )


def _below_chance() -> Caution:
    return Caution(
        "below-chance",
        "The AUC is below 0.5. Check the direction ({lower}) and the order of the classes "
        "({classes}); neither is ever changed to fit the data.",
        lower=Option("lower"),
        classes=Option("classes"),
    )
