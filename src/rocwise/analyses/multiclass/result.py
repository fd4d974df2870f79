"""The Multiclass, and the function that makes one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, Self

from rocwise.analyses.multiclass import compute as areas
from rocwise.analyses.multiclass.areas import PAIR_AVERAGES, AucAverage, ClassAreas
from rocwise.analyses.multiclass.columns import read_classes
from rocwise.analyses.multiclass.out_of_core import large_curves, paired_outside_memory
from rocwise.analyses.multiclass.pairing import on_shared_cells
from rocwise.charts.plottable import Charts, Plottable
from rocwise.curve import Curve
from rocwise.errors import InputError, UnsupportedError
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, Listing, _
from rocwise.inference.comparable import Comparable
from rocwise.io.frames import frame_kind, make_table
from rocwise.io.large import large_table
from rocwise.io.several import names_in
from rocwise.measures.choices import Binning
from rocwise.points import mean_curves
from rocwise.points.table_columns import estimate_columns, plain_labels
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.ranking.source import Source
from rocwise.results.arrays import Array
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.mean_curve import MeanCurve
from rocwise.validation.binary import Reading
from rocwise.validation.class_names import given_classes, place_of, places_among
from rocwise.validation.multiclass import ABSENT, Absent, ClassReading, present_classes
from rocwise.validation.options import check_choice, check_flag, check_whole
from rocwise.validation.sample import Missing

if TYPE_CHECKING:
    from rocwise.analyses.labels.confusion import Confusion
    from rocwise.measures.calibration.result import MulticlassCalibration

_MOST_PRINTED = 50  # with more classes, printing a result ranks nothing
_Figure = Literal["roc", "pr", "pairs", "confusion", "forest", "calibration"]


class Multiclass(ClassAreas, Comparable, Plottable[_Figure]):
    """One model's scores against an outcome of several classes or labels.

    Make it with `multiclass` or `multilabel`.

    Attributes
    ----------
    classes, skipped : tuple
        The classes or labels that have a curve, in the order of their columns; and the others.
    curves : mapping
        The Curve of each class against the rest.
    n, n_dropped : int
        The subjects used, and the rows left out for a missing value.
    """

    _metrics = {"auc": ("average",), "pr_auc": ("average",)}  # noqa: RUF012
    _takes_ci = True

    @classmethod
    def _from_rows(cls, rows: Rows, reading: ClassReading, lower: bool, kind: str) -> Self:
        """Rank checked rows; ``kind`` is the library that tables are returned in."""
        sources = {i: areas.class_source(rows, i, lower) for i in present_classes(rows, reading)}
        return cls._from_sources(sources, reading, kind, rows)

    @classmethod
    def _from_sources(
        cls, sources: Mapping[int, Source], reading: ClassReading, kind: str, rows: Rows | None
    ) -> Self:
        """Gather the rankings of the classes, which are keyed by their columns' positions."""
        classes, curves = tuple(reading.columns), {}
        for i, source in sources.items():
            label, rest = classes[i], classes[:i] + classes[i + 1 :]
            name, words = reading.columns[label], reading.words.get(label, {})
            of_class = Reading(name, label, rest, words, reading.dropped, reading.cautions)
            curves[label] = Curve(source, of_class, kind)
        return cls(reading, curves, rows)

    @property
    def name(self) -> str:
        """The name of the model: the common part of its columns' names."""
        return self.reading.name

    @property
    def columns(self) -> Mapping[Any, str]:
        """The name of the score of each class."""
        return self.reading.columns

    @property
    def n_dropped(self) -> int:
        """The number of rows left out for a missing value."""
        return self.reading.dropped

    @property
    def frame_kind(self) -> str:
        return next(iter(self.rankings.values())).frame_kind

    @property
    def curves(self) -> Mapping[Any, Curve]:
        """The Curve of each class against the rest. An ordered marker has only pairs."""
        return {} if self.kind == "ordered" else self.rankings

    def pair(self, positive: Any, negative: Any) -> Curve:
        """Rank one class against another.

        Returns
        -------
        Curve
            On the rows of the two classes, and the score of ``positive``.
        """
        self._checked("ovo")
        i, j = (
            place_of(positive, self.classes, "positive"),
            place_of(negative, self.classes, "negative"),
        )
        check_choice("negative", self.classes[j], self.classes[:i] + self.classes[i + 1 :])
        codes, whole = self._codes, self.rankings[self.classes[i]]
        rows = self._sources[i].rows.take((codes == i) | (codes == j))
        reading = whole.reading._replace(negative=self.classes[j])
        return Curve(ArraySource(rows, self.lower), reading, whole.frame_kind)

    def mean_curve(
        self, average: AucAverage | None = None, *, most: int | None = None
    ) -> MeanCurve:
        """Give the ROC curve whose area is ``auc(average)``.

        The micro curve ranks all cells together. The others average the curves' sensitivities
        at each false positive rate, exactly: on no grid, and with both ends of vertical runs.
        With ``most``, a longer curve is thinned to at most that many exact points.

        Returns
        -------
        MeanCurve
            The points as arrays.
        """
        if most is not None:
            check_whole("most", most, 20)
        return mean_curves.exact_mean(self._mixture(average), most)

    def _mixture(self, average: AucAverage | None = None) -> mean_curves.Mixture:
        """Give the rankings behind an average, each with its weight."""
        chosen = self._checked(average)
        if chosen == "micro":
            return [(1.0, self._cells)]
        if chosen not in PAIR_AVERAGES:
            weights = areas.class_weights(self._sources, chosen == "weighted")
            return list(zip(weights, self._sources, strict=True))
        weights, classes = self._pair_weights(chosen), self.classes
        pairs = zip(*weights.nonzero(), strict=True)
        return [(weights[i, j], self.pair(classes[i], classes[j]).source) for i, j in pairs]

    def points(self, average: AucAverage | None = None, *, most: int | None = None) -> Any:
        """Give `mean_curve` as a table.

        Returns
        -------
        DataFrame
            A row per point.
        """
        return make_table(self.mean_curve(average, most=most).columns(), self.frame_kind)

    def table(self, *, level: float = 0.95) -> Any:
        """List the areas with their intervals.

        Returns
        -------
        DataFrame
            A row per class or, for an ordered marker, per pair. ``n`` counts those who have the
            class or label, and ``labelled`` those of whom a label is known.
        """
        if self.kind == "ordered":
            pairs = self.pairs(level=level)
            earlier, later = zip(*pairs, strict=True)
            sides = {"negative": plain_labels(earlier), "positive": plain_labels(later)}
            return make_table(sides | estimate_columns("auc", pairs.values()), self.frame_kind)
        curves = self.curves.values()
        columns = {"class": plain_labels(self.classes), "n": list(self.class_sizes.values())}
        if self.kind == "multilabel":
            columns["labelled"] = [curve.n for curve in curves]
        columns |= estimate_columns("auc", [curve.auc(level=level) for curve in curves])
        columns |= estimate_columns("pr_auc", [curve.pr_auc(level=level) for curve in curves])
        return make_table(columns, self.frame_kind)

    def confusion(self, *, level: float = 0.95) -> "Confusion":
        """Classify each subject by its best score; ties go to the first class.

        Returns
        -------
        Confusion
            Those predictions against the truth.
        """
        from rocwise.analyses.labels.confusion import Confusion

        scores = self._class_scores()
        best = scores.argmin(axis=1) if self.lower else scores.argmax(axis=1)
        reading = Reading(self.name, None, None, {}, self.n_dropped, self.reading.cautions)
        rows = replace(self._rows, score=best)
        return Confusion(rows, tuple(self.columns), reading, level, self.frame_kind)

    def calibration(
        self, *, bins: int = 10, binning: Binning = "quantile", level: float = 0.95
    ) -> "MulticlassCalibration":
        """Judge the scores as probabilities.

        Returns
        -------
        MulticlassCalibration
            `Curve.calibration` of each class, and the Brier score and log loss over all.
        """
        from rocwise.measures.calibration.result import MulticlassCalibration

        self._class_scores()
        if self.skipped:
            raise UnsupportedError(
                "Calibration over all classes needs rows of each. Take it from the curves of "
                "those that have some."
            )
        return MulticlassCalibration(self.curves, bins, binning, level)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The classes, and every average of the AUC.
        """
        return {
            "name": self.name,
            "kind": self.kind,
            "n": self.n,
            "classes": [{"class": label, "n": n} for label, n in self.class_sizes.items()],
            **({"skipped": list(self.skipped)} if self.skipped else {}),
            "auc": {average: self.auc(average).to_dict() for average in self.averages},
            "no_skill": self.no_skill if "micro" in self.averages else None,
        }

    def __repr__(self) -> str:
        k, listing = len(self.classes), Listing(self.classes, quoted=True)
        form = N_("{name}: {n:,} subjects in the classes {classes}")
        if self.kind == "multilabel":
            form = N_("{name}: {n:,} subjects with the labels {classes}")
        title = _(form, name=self.name, n=self.n, classes=listing)
        if k > _MOST_PRINTED:
            hint = _("auc() gives the mean of the {k:,} areas, and table() lists them.", k=k)
            return with_cautions(f"{title}\n{hint}", self._input_cautions)
        leading = self.auc()
        lines = [title, f"{leading}"]
        if "micro" in self.averages:
            micro = self.auc("micro")
            lines.append(_("{micro}; no skill {value:.3f}", micro=micro, value=self.no_skill))
        return with_cautions("\n".join(lines), leading.cautions)

    def _class_scores(self) -> Array:
        if self.kind != "classes":
            raise UnsupportedError("This needs one class per subject and one score per class.")
        return self._rows.score

    def _with_rows(self, rows: Rows) -> Self:
        if rows is self.rows:
            return self
        return self._from_rows(rows, self.reading, self.lower, self.frame_kind)

    def _paired(self, others: Sequence[Self]) -> tuple[Sequence[Self], tuple[Caution, ...]]:
        for other in others:
            positions = places_among(other.columns, tuple(self.columns))
            arranged = positions if self.kind == "ordered" else sorted(positions)
            if other.kind != self.kind or arranged != list(range(len(self.columns))):
                raise InputError(
                    "Paired results must both be models or both be ordered markers, of the same "
                    "classes. These have {first} and {second}.",
                    first=Listing(self.classes, quoted=True),
                    second=Listing(other.classes, quoted=True),
                    about="paired",
                )
        models = [self, *others]
        if any(model.rows is None for model in models):
            return paired_outside_memory(models)
        every, classes = [m._rows for m in models], [tuple(m.columns) for m in models]
        shared, cautions = on_shared_cells(every, classes)
        return [m._with_rows(rows) for m, rows in zip(models, shared, strict=True)], cautions

    def _charts(self) -> Charts:
        from rocwise.analyses.multiclass.charts import MULTICLASS

        return MULTICLASS


@may_need_polars
def multiclass(
    truth: Any,
    scores: Any,
    *,
    classes: Any = None,
    lower: bool = False,
    name: str | None = None,
    absent: Absent = "raise",
    data: Any = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
    memory: int | str | None = None,
) -> Multiclass:
    """Rank a model's scores against an outcome of several classes. Scores are never rescaled.

    Parameters
    ----------
    truth
        The class of each subject; or a column per label, which is read as by `multilabel`.
    scores
        A column per class: a frame, a dictionary, a matrix or, with ``data``, a pattern such as
        ``"lr_*"`` or a list of names. Columns are matched to classes by name. One column alone
        is a marker that should rise from class to class.
    classes
        The class of each column, when their names do not say; for one marker, the classes from
        lowest to highest. The columns of a matrix are otherwise the classes 0, 1, 2 and so on.
    lower
        Lower scores mean the class; one marker falls from class to class.
    name
        What to call the model.
    absent
        A class without rows has no curve, and is refused. ``"skip"`` averages over the others,
        and says how many they are. The micro average and `Multiclass.confusion` keep its column.
    data, count, weight, cluster, missing, memory
        As in `roc`. A table outside memory has the macro and weighted averages and the
        curve of each class.

    Returns
    -------
    Multiclass
        The curve of each class, and their averages.

    Examples
    --------
    >>> scores = {"p_b": [1, 2, 7, 5, 6, 3], "p_a": [8, 6, 2, 4, 1, 3], "p_c": [1, 2, 1, 1, 3, 4]}
    >>> model = multiclass(["a", "a", "b", "b", "c", "c"], scores)
    >>> round(model.curves["b"].auc(), 3), round(model.auc(), 3)
    (0.875, 0.958)
    """
    check_flag("lower", lower)
    check_choice("absent", absent, ABSENT)
    classes = None if classes is None else given_classes(classes)
    amounts = {"count": count, "weight": weight, "cluster": cluster}
    names = [] if data is None else names_in(truth, scores, *amounts.values())
    if names and (dataset := large_table(data, memory, *names)):
        options = {"lower": lower, "missing": missing, **amounts}
        model = Multiclass(*large_curves(dataset, truth, scores, classes, absent, **options))
    else:
        rows, reading = read_classes(truth, scores, classes, data, missing, **amounts)
        reading = reading._replace(absent=absent)
        model = Multiclass._from_rows(rows, reading, bool(lower), frame_kind(data, scores, truth))
    return model if name is None else replace(model, reading=model.reading._replace(name=name))
