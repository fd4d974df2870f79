"""`screen`, and the `Screen` that it returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, get_args

import numpy as np

from rocwise.analyses.screening import compute
from rocwise.analyses.screening.matrix import no_scores, read_matrix
from rocwise.charts.plottable import Charts, Plottable
from rocwise.errors import InputError
from rocwise.forks import may_need_polars
from rocwise.i18n import Listing, Option, _
from rocwise.inference.discoveries import q_values
from rocwise.inference.influence import StandardError
from rocwise.inference.intervals import critical
from rocwise.io.frames import Columns, frame_kind, make_table
from rocwise.io.several import names_in
from rocwise.measures.areas.auc import AUC, delong_interval
from rocwise.measures.areas.many_aucs import delong_limits
from rocwise.measures.choices import DelongInterval
from rocwise.points.table_columns import plain_labels
from rocwise.ranking.columns import RankSums, rank_sums
from rocwise.ranking.source import Sizes
from rocwise.results.arrays import Array, Bools, Floats, Ints
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate
from rocwise.validation.binary import check_class_sizes
from rocwise.validation.column import Labels
from rocwise.validation.convert import as_labels, check_aligned
from rocwise.validation.options import check_choice, check_proportion, check_whole
from rocwise.validation.outcome import binary_outcome, listed, refuse_measurement
from rocwise.validation.sample import MISSING, Missing, check_lengths, sample

ARRAYS = ("auc", "low", "high", "se", "p_value", "q_value", "n_positive", "n_negative")
_ROWS_SHOWN, _FEW_SUBJECTS, _PRINTED, _MOST_CELLS = 20, 10, 5, 50_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Screen(Plottable[Literal["forest", "volcano"]]):
    """The AUC of every column of a matrix. Make it with `screen`.

    Each array has a value per column, in the columns' order. With more than two classes it has a
    row for each class against the rest. What is undefined is NaN.

    Attributes
    ----------
    auc, low, high, se : ndarray
        The AUC, the limits of its interval, and DeLong's standard error.
    p_value, q_value : ndarray
        The two-sided p value of the rank-sum test, and its Benjamini-Hochberg adjustment over the
        columns, within each class.
    n_positive, n_negative : ndarray
        The rows of each side that have a value in the column.
    names : sequence
        The name of each column, or else its position.
    classes : tuple
        The class of each row of the arrays; with two classes, only the positive one.
    lower : ndarray
        Marks the columns whose low values were said to mean positive.
    n : int
        The rows that have an outcome.
    """

    sums: RankSums
    names: Sequence[Any]
    classes: tuple[Any, ...]
    lower: Bools
    n: int
    ci: DelongInterval = "hybrid"
    level: float = 0.95
    input_cautions: tuple[Caution, ...] = ()
    frame_kind: str = "polars"
    fdr: ClassVar[float] = 0.05  # the false-discovery rate at which a summary counts discoveries

    @cached_property
    def auc(self) -> Floats:
        wins, pairs = self.sums.wins, 2 * self.sums.size * self.sums.rest
        sums = self.sums._replace(wins=np.where(self.lower, pairs - wins, wins))
        return self._shaped(compute.areas(sums))

    @cached_property
    def se(self) -> Floats:
        return self._shaped(compute.standard_errors(self.sums))

    @property
    def low(self) -> Floats:
        return self._limits[0]

    @property
    def high(self) -> Floats:
        return self._limits[1]

    @cached_property
    def p_value(self) -> Floats:
        return self._shaped(compute.p_values(self._z))

    @cached_property
    def q_value(self) -> Floats:
        return self._shaped(np.array([q_values(p) for p in np.atleast_2d(self.p_value)]))

    @property
    def n_positive(self) -> Ints:
        return self._shaped(self.sums.size)

    @property
    def n_negative(self) -> Ints:
        return self._shaped(self.sums.rest)

    @cached_property
    def order(self) -> Ints:
        """The columns' positions, from the smallest p value to the largest, in either direction."""
        return self._shaped(np.argsort(-self._z, kind="stable"))

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:
        return (*self.input_cautions, *self._noticed())

    @property
    def rows_shown(self) -> int:
        """How many leading scores of each class a figure or a paper's table has room for."""
        return max(1, _ROWS_SHOWN // len(self.classes))

    def discoveries(self) -> list[tuple[int, int, int]]:
        """Count the columns with a q value under 0.05.

        Returns
        -------
        list of tuple
            For each class, the columns tested, and those found higher and lower in it.
        """
        q, excess = np.atleast_2d(self.q_value), self.sums.wins - self.sums.size * self.sums.rest
        marks = q == q, (q < self.fdr) & (excess > 0), (q < self.fdr) & (excess < 0)
        return list(zip(*(each.sum(axis=1).tolist() for each in marks), strict=True))

    def table(self, top: int | None = None) -> Any:
        """Rank the columns by their p values, class after class.

        Returns
        -------
        DataFrame
            A row per column, or the ``top`` so many of each class. An undefined cell is empty.
        """
        if top is not None:
            check_whole("top", top, 1)
        order = np.atleast_2d(self.order)[:, :top]
        names, labels = plain_labels(self.names), plain_labels(self.classes)
        columns: dict[str, Any] = {"class": [label for label in labels for _ in order[0]]}
        columns = columns if len(labels) > 1 else {}
        columns["name"] = [names[place] for place in order.ravel().tolist()]
        for key in ARRAYS:
            values = np.take_along_axis(np.atleast_2d(getattr(self, key)), order, 1).ravel()
            has_gaps = np.isnan(values).any() and not np.isnan(values).all()
            columns[key] = _plain(values) if has_gaps else values
        return make_table(columns, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes by name, as lists in the columns' order. NaN becomes ``None``.
        """
        return {
            "n": self.n,
            "classes": list(self.classes),
            "ci": self.ci,
            "level": self.level,
            "names": list(self.names),
            "lower": [self.names[place] for place in np.flatnonzero(self.lower).tolist()],
            **{key: _plain(getattr(self, key)) for key in ARRAYS},
        }

    def __repr__(self) -> str:
        title = _("{scores:,} scores in {n:,} subjects", scores=len(self.names), n=self.n)
        lines, most = [title], _PRINTED if len(self.classes) == 1 else 1
        for row, (_tested, higher, lower) in enumerate(self.discoveries()[: 2 * _PRINTED]):
            label, n = self.classes[row], higher + lower
            lines.append(
                _("{value!r} against the rest: {n:,} with q < {q:g}", value=label, n=n, q=self.fdr)
            )
            lines += (f"  {self.names[at]}: {auc}" for at, auc in self._leading(row, most))
        return with_cautions("\n".join(lines), self.cautions)

    def _leading(self, row: int, most: int) -> Iterator[tuple[int, Estimate]]:
        """Give the position and the AUC of the first columns of one class that have an AUC."""
        auc, se = np.atleast_2d(self.auc)[row], np.atleast_2d(self.se)[row]
        for at in np.atleast_2d(self.order)[row, :most].tolist():
            m, n = int(self.sums.size[row, at]), int(self.sums.rest[row, at])
            if m and n:
                value, sizes = float(auc[at]), Sizes(m + n, m, n, m, n)
                error = StandardError(float(se[at]) if min(m, n) > 1 else None)
                interval = delong_interval(value, error, sizes, self.level, self.ci)
                yield at, Estimate(AUC.name, value, interval, self.level)

    @cached_property
    def _z(self) -> Floats:
        return compute.z_scores(self.sums)

    @cached_property
    def _limits(self) -> tuple[Floats, Floats]:
        sizes = self.n_positive, self.n_negative
        return delong_limits(self.auc, self.se, *sizes, critical(self.level), self.ci)

    def _shaped(self, values: Array) -> Array:
        return values[0] if len(self.classes) == 1 else values

    def _named(self, marked: Any) -> dict[str, Any]:
        places = np.flatnonzero(marked).tolist()
        return {"n": len(places), "names": Listing([self.names[at] for at in places], most=5)}

    def _noticed(self) -> Iterator[Caution]:
        size, rest = self.sums.size, self.sums.rest
        smaller, total = np.minimum(size, rest), size[0] + rest[0]
        if (total < self.n).any():
            yield Caution(
                "scores-missing",
                "Each score is judged on the rows that have it. Scores that lack some values "
                "({n:,}): {names}.",
                **self._named(total < self.n),
            )
        if (undefined := (smaller < 2).any(axis=0)).any():
            yield Caution(
                "too-few-values",
                "An AUC needs one value in each class, and its interval two. Scores that have "
                "fewer ({n:,}): {names}.",
                **self._named(undefined),
            )
        if (constant := compute.is_constant(self.sums) & (total > 1)).any():
            yield Caution(
                "constant-scores",
                "A score that never varies has an AUC of 0.5 and a p value of 1. Such scores "
                "({n:,}): {names}.",
                **self._named(constant),
            )
        if (fewest := int(smaller.max(axis=1).min())) < _FEW_SUBJECTS:
            yield Caution(
                "small-class",
                "The smallest class has n = {n:,}. With so few, the p values are rough, and none "
                "may be small enough to pass the correction for many tests.",
                n=fewest,
            )

    def _charts(self) -> Charts:
        from rocwise.analyses.screening.charts import CHARTS

        return CHARTS


def _plain(values: Array) -> list[Any]:
    gaps = np.isnan(values)
    return (np.where(gaps, None, values) if gaps.any() else values).tolist()  # type: ignore[call-overload]


@may_need_polars
def screen(
    truth: Any,
    scores: Any,
    names: Any = None,
    *,
    positive: Any = None,
    negative: Any = None,
    lower: Any = False,
    ci: DelongInterval = "hybrid",
    level: float = 0.95,
    data: Any = None,
    missing: Missing = "drop",
) -> Screen:
    """Give the AUC of every column, with its interval, p value and false-discovery rate.

    The direction is never changed to fit the data: a score that is lower in the positive class has
    an AUC below 0.5, and ranks as high as its mirror image.

    Parameters
    ----------
    truth
        The class of each row. With more than two, each is set against the rest, unless
        ``positive`` and ``negative`` make two of them.
    scores
        A row per subject and a column per score: an array, a tensor, a frame, a dictionary, or a
        SciPy sparse matrix, which is never made dense. With ``data``, a pattern or a list of names.
    names
        The name of each column, in place of any that it has.
    lower
        ``True`` if low values mean positive in every column, or the names of those where they do.
    ci, level
        The interval is that of `Curve.auc`, for each column alone.
    missing
        ``"drop"`` judges each column on the rows that have a value in it; ``"raise"`` stops.
    positive, negative, data
        As in `roc`.

    Returns
    -------
    Screen

    References
    ----------
    Mann and Whitney (1947). Annals of Mathematical Statistics 18, 50-60.

    Benjamini and Hochberg (1995). Journal of the Royal Statistical Society B 57, 289-300.

    Examples
    --------
    >>> genes = {"up": [1, 2, 4, 3, 5, 6], "down": [9, 8, 7, 1, 2, 3]}
    >>> found = screen([0, 0, 0, 1, 1, 1], genes)
    >>> found.auc.round(3).tolist(), list(found.table()["name"])
    ([0.889, 0.0], ['down', 'up'])
    """
    check_choice("ci", ci, get_args(DelongInterval))
    check_choice("missing", missing, MISSING)
    check_proportion("level", level)
    columns = Columns(data, *([] if data is None else names_in(truth, scores)))
    outcome = columns.labels(truth, "truth", positive, negative)
    check_aligned(outcome, scores)
    labels = as_labels(outcome, "truth")
    matrix, own_names, cautions = read_matrix(scores, columns, truth)
    _check_shape(labels, matrix.shape)
    names = _names(names, own_names, matrix.shape[1])
    used = sample([labels], missing=missing)
    if used.kept is not None:
        labels, matrix = labels.take(used.kept), matrix[used.kept]
    codes, classes = _classes(labels, positive, negative, len(names))
    wanted = slice(1, 2) if len(classes) == 1 else slice(None)
    marked = _lower(lower, names)
    sums = rank_sums(matrix, codes, max(2, len(classes)), wanted)
    if missing == "raise" and (gaps := len(codes) - sums.size[0] - sums.rest[0]).any():
        raise InputError(
            "Values are missing in {names}. To judge each score on the rows that have it, use "
            "{option}.",
            names=Listing([names[place] for place in np.flatnonzero(gaps)]),
            option=Option("missing", "drop"),
            about="missing",
        )
    cautions, kind = (*cautions, *used.cautions), frame_kind(data, scores, truth)
    return Screen(sums, names, classes, marked, len(codes), ci, level, cautions, kind)


def _check_shape(labels: Labels, shape: tuple[int, int]) -> None:
    if shape[0] != len(labels) == shape[1]:
        raise InputError(
            "The outcome has {n:,} values, and the scores have {rows:,} rows and {n:,} columns. "
            "Each row must be a subject, so transpose the scores.",
            n=len(labels),
            rows=shape[0],
            about="scores",
        )
    check_lengths([(labels.name, len(labels)), ("scores", shape[0])])
    if not shape[1]:
        raise no_scores()


def _names(given: Any, own: Sequence[Any] | None, width: int) -> Sequence[Any]:
    if given is None:
        return range(width) if own is None else tuple(own)
    names = listed(given.tolist() if hasattr(given, "tolist") else given)
    if len(names) != width:
        raise InputError(
            "{option} lists {n:,} names for {width:,} columns.",
            option=Option("names"),
            n=len(names),
            width=width,
            about="names",
        )
    return tuple(names)


def _lower(lower: Any, names: Sequence[Any]) -> Bools:
    if isinstance(lower, bool | np.bool_):
        return np.full(len(names), lower)
    chosen = set(listed(lower))
    if unknown := chosen.difference(names) or [n for n in chosen if isinstance(n, bool | np.bool_)]:
        raise InputError(
            "{option} must be True, False or names of columns, not {names}.",
            option=Option("lower"),
            names=Listing(sorted(unknown, key=str), quoted=True),
            about="lower",
        )
    return np.array([name in chosen for name in names])


def _classes(
    labels: Labels, positive: Any, negative: Any, width: int
) -> tuple[Ints, tuple[Any, ...]]:
    """Give each row's code, and the classes that get results. Of two, the positive one is 1."""
    counts = labels.counts()
    if len(counts) <= 2 or positive is not None or negative is not None:
        outcome = binary_outcome(labels, positive, negative)
        positives = int(np.count_nonzero(outcome.is_positive))
        check_class_sizes(positives, len(labels) - positives)
        return outcome.is_positive.astype(np.intp), (outcome.positive,)
    if 2 * len(counts) > len(labels) or any(isinstance(v, float) and v % 1 for v in counts):
        refuse_measurement(labels.name, counts)
    if len(counts) == len(labels) or len(counts) * width > _MOST_CELLS:
        raise InputError(
            "The outcome {name} has {k:,} classes in {n:,} rows, too many to set each against the "
            "rest in {width:,} scores. Check that it is the outcome, or merge some classes.",
            name=labels.name,
            k=len(counts),
            n=len(labels),
            width=width,
            about="truth",
        )
    occurs = np.array([value in counts for value in labels.values])
    return (occurs.cumsum() - 1)[labels.codes], tuple(counts)
