"""Detections: scored candidates, among which a missed object has no row."""

import math
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, Literal, NoReturn

from rocwise.analyses.detections import compute
from rocwise.charts.plottable import Charts, Plottable
from rocwise.curve import Curve
from rocwise.errors import InputError, UndefinedError
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, Option, _
from rocwise.io.frames import Columns, frame_kind, make_table
from rocwise.measures.areas.average_precision import AVERAGE_PRECISION
from rocwise.points.listing import point_columns
from rocwise.points.table_columns import threshold_column
from rocwise.ranking.arrays import ArraySource
from rocwise.results.arrays import Array
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate
from rocwise.validation.binary import binary_rows
from rocwise.validation.options import check_flag, check_proportion, check_whole
from rocwise.validation.sample import Missing


@dataclass(frozen=True, eq=False, repr=False)
class Detections(Plottable[Literal["roc", "colored-roc", "log-roc", "pr", "colored-pr"]]):
    """A detector's hits and false positives, ranked. Make it with `detections`.

    Attributes
    ----------
    total_positives : int
        The number of objects, found or not.
    images : int or None
        The number of images searched.
    n_hits, n_false : int
        The numbers of true and false detections.
    """

    ranking: Curve
    total_positives: int
    images: int | None = None

    @property
    def name(self) -> str:
        """The name of the score."""
        return self.ranking.name

    @property
    def positive(self) -> Any:
        """The value that marks a hit."""
        return self.ranking.positive

    @property
    def n(self) -> int:
        """The number of detections used."""
        return self.ranking.n

    @property
    def n_hits(self) -> int:
        return int(self.ranking.n_positive)

    @property
    def n_false(self) -> int:
        return int(self.ranking.n_negative)

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return self.ranking.reading.cautions

    def ceiling(self, *, level: float = 0.95) -> Estimate:
        """Give the proportion of objects found at any score, where the curve ends.

        Returns
        -------
        Estimate
            With Wilson's interval.
        """
        check_proportion("level", level)
        found = self.n_hits / self.total_positives
        interval = compute.found_interval(self.ranking.source, self.total_positives, found, level)
        return Estimate(N_("Highest detection rate"), found, interval, level, self.cautions)

    def auc(self) -> NoReturn:
        """Refuse: without true negatives there is no false positive rate."""
        raise UndefinedError(
            "Detections have no true negatives, so they have no ROC AUC. "
            "Use the average precision, or the detection rate at a number of false positives."
        )

    def pr_auc(self, *, level: float = 0.95) -> Estimate:
        """Give the mean over all objects of the precision at their score; a miss counts 0.

        Returns
        -------
        Estimate
            The step area under the precision-recall curve, with no interpolation.
        """
        check_proportion("level", level)
        known = self.ranking.source, self.total_positives
        value = compute.average_precision(*known)
        interval = partial(compute.average_precision_interval, *known, self.images, value, level)
        return Estimate(AVERAGE_PRECISION.name, value, interval, level, self.cautions)

    def rate(
        self,
        *,
        false_positives: float | None = None,
        per_image: float | None = None,
        level: float = 0.95,
    ) -> Estimate:
        """Give the best detection rate within so many false positives, in all or per image.

        Returns
        -------
        Estimate
            Its interval allows for the estimated threshold.
        """
        check_proportion("level", level)
        allowed = self._allowed(false_positives, per_image)
        source, objects = self.ranking.source, self.total_positives
        value = float(compute.hits_within(source, allowed)) / objects
        interval = partial(compute.rate_interval, source, objects, self.images, allowed, level)
        return Estimate(N_("Detection rate"), value, interval, level, self.cautions)

    def coordinates(self, most: int | None = None) -> dict[str, Array]:
        """Give the curve as arrays.

        Returns
        -------
        dict
            The columns of `points`.
        """
        found = point_columns(self.ranking, most if self.n_hits and self.n_false else None)
        columns = {"threshold": found["threshold"], "false_positives": found["fp"]}
        if self.images is not None:
            columns["per_image"] = found["fp"] / self.images
        rate = found["tp"] / self.total_positives
        return columns | {"hits": found["tp"], "detection_rate": rate, "precision": found["ppv"]}

    def points(self, *, most: int | None = None) -> Any:
        """List the operating points; ``most`` thins them as for a Curve.

        Returns
        -------
        DataFrame
            A row per threshold, from no detection to all.
        """
        columns = self.coordinates(most)
        threshold = threshold_column(columns["threshold"], self.ranking.reading.words)
        return make_table(columns | {"threshold": threshold}, self.ranking.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The counts, ``ceiling`` and ``pr_auc``.
        """
        plain = ("name", "total_positives", "images", "n_hits", "n_false")
        estimates = {"ceiling": self.ceiling().to_dict(), "pr_auc": self.pr_auc().to_dict()}
        return {name: getattr(self, name) for name in plain} | estimates

    def __repr__(self) -> str:
        text = _(
            "{name} finds {hits:,} of {objects:,} objects, with {false:,} false positives",
            name=self.name,
            hits=self.n_hits,
            objects=self.total_positives,
            false=self.n_false,
        )
        return with_cautions(f"{text}\n{self.pr_auc()}", self.cautions)

    def _allowed(self, false_positives: Any, per_image: Any) -> Any:
        given = false_positives if per_image is None else per_image
        is_one = (false_positives is None) != (per_image is None)
        if not (is_one and isinstance(given, Real) and 0 <= float(given) < math.inf):
            raise InputError(
                "Give either {first} or {second}, as a number from 0 up.",
                first=Option("false_positives"),
                second=Option("per_image"),
            )
        if per_image is None:
            return false_positives
        if self.images is None:
            raise InputError(
                "False positives per image need the number of images, {option}.",
                option=Option("images"),
                about="images",
            )
        return round(per_image * self.images, 6)  # 0.29 * 100 is 28.999... in floats

    def _charts(self) -> Charts:
        from rocwise.analyses.detections.charts import DETECTIONS

        return DETECTIONS


@may_need_polars
def detections(
    hit: Any,
    score: Any,
    *,
    total_positives: int,
    images: int | None = None,
    positive: Any = None,
    negative: Any = None,
    lower: bool = False,
    data: Any = None,
    count: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
) -> Detections:
    """Rank a detector's output, counting the objects that it missed although they have no row.

    Parameters
    ----------
    hit, score
        For each detection, whether it found an object, and its confidence. An object is found
        at most once: mark further detections of it as false.
    total_positives
        The number of objects there were to find.
    images
        The number of images searched, empty ones included, for false positives per image.
    cluster
        The image of each detection, so that the intervals allow for errors that share one.
    positive, negative, lower, data, count, missing
        As in `roc`.

    Returns
    -------
    Detections
        The free-response (FROC) and precision-recall curves.

    Examples
    --------
    >>> found = detections([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.6], total_positives=4)
    >>> round(found.pr_auc(), 3), found.rate(false_positives=0).value, found.ceiling().value
    (0.417, 0.25, 0.5)
    """
    check_flag("lower", lower)
    check_whole("total_positives", total_positives, 1)
    if images is not None:
        check_whole("images", images, 1)
    columns = Columns(data, hit, score, count, cluster)
    count, _weight, cluster = columns.amounts(count, None, cluster)
    rows, reading = binary_rows(
        columns.labels(hit, "truth", positive, negative),
        columns.numbers(score, "score"),
        positive=positive,
        negative=negative,
        count=count,
        cluster=cluster,
        missing=missing,
    )
    if rows.sizes.n_positive > total_positives:
        raise InputError(
            "There are {hits:,} hits, but {option} says that there are only {objects:,} objects. "
            "Keep one detector's rows, and mark a second detection of an object as false.",
            hits=rows.sizes.n_positive,
            objects=total_positives,
            option=Option("total_positives"),
            about="total_positives",
        )
    if images is not None and (rows.sizes.clusters or 0) > images:
        raise InputError(
            "The detections lie in {clusters:,} images, but {option} says that only {images:,} "
            "were searched. Count all images, those with no detection too.",
            clusters=rows.sizes.clusters,
            images=images,
            option=Option("images"),
            about="images",
        )
    ranking = Curve(ArraySource(rows, bool(lower)), reading, frame_kind(data, score, hit))
    return Detections(ranking, int(total_positives), images and int(images))
