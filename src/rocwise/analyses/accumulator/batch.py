"""Reading one batch of any shape into checked rows."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.frames import Columns
from rocwise.io.several import several
from rocwise.results.arrays import Array, Bools
from rocwise.validation.batches import as_flags
from rocwise.validation.column import Labels
from rocwise.validation.convert import as_labels, as_numbers, check_aligned, from_tensor
from rocwise.validation.multiclass import UNKNOWN, Absent, assign_columns, class_codes
from rocwise.validation.multilabel import label_columns, not_0_or_1
from rocwise.validation.sample import check_amounts, check_lengths, require_complete
from rocwise.validation.spelling import written_key

Shape = tuple[int, ...]
Piece = dict[str, Array]  # the columns of some rows, named as in `Rows`
_PADDING = (-100, 255, -1)


class Settings(NamedTuple):
    """The options of an Accumulator on which its rows depend."""

    positive: Any = None
    negative: Any = None
    lower: bool = False
    classes: tuple[Any, ...] | None = None
    labels: tuple[Any, ...] | None = None
    ignore_index: Any = None
    absent: Absent = "raise"

    @property
    def columns(self) -> tuple[Any, ...]:
        """The class or label of each column of scores; empty for one score."""
        return self.classes or self.labels or ()


class Batch(NamedTuple):
    """Rows, with the counts of a two-class outcome's values and the `Numbers.words` of its score.

    The column ``cluster`` holds positions in ``clusters``, where ``None`` is one without a name.
    If no clusters were named, ``shape`` is that of the truth as it came.
    """

    piece: Piece
    counts: dict[Any, int]
    words: Mapping[Any, str] = {}
    clusters: tuple[Any, ...] = ()
    shape: Shape = ()


def read_batch(
    settings: Settings, truth: Any, score: Any, weight: Any, mask: Any, cluster: Any, nested: bool
) -> Batch | None:
    """Give the rows that count, if any do. ``nested`` says that earlier ones had clusters."""
    check_aligned(truth, score, weight, mask, cluster)
    truth, score = _with_batch_axis(settings, truth, score)
    if settings.labels and (truths := _named_columns(truth, "truth")):
        offered = several(from_tensor(score), Columns(None), "score") or {0: score}
        keys = label_columns(list(truths), list(offered), settings.labels)
        truth_of = dict(zip(keys, truths.values(), strict=True))
        truth = _stacked([truth_of[label] for label in settings.labels])
        score = _stacked([offered[keys[label]] for label in settings.labels])
    truth, score = _as_array(truth, "truth"), _as_array(score, "score", settings.columns)
    if not isinstance(truth, np.ndarray) or not truth.ndim:
        truth = as_labels(truth, "truth") if settings.ignore_index is None else np.asarray(truth)
    score = score if isinstance(score, np.ndarray) else as_numbers(score, "score")
    if _shape(truth)[:1] == _shape(score)[:1] == (0,):
        return None
    shape = _row_shape(settings, _shape(truth), _shape(score))
    has_inner_axes = len(shape) > 1 or (nested and len(_shape(truth)) > 1 + bool(settings.labels))
    counted, as_given = _counted(settings, truth, mask, shape), _shape(truth)
    kept: Any = counted.any(axis=1) if counted is not None and settings.labels else counted
    if 0 in shape or (kept is not None and not kept.any()):
        return None
    truth, score = _flat(truth, bool(settings.labels)), _flat(score, bool(settings.columns))
    if settings.labels:
        batch = _of_labels(truth, score, counted, kept)
    else:
        batch = _of_classes(settings, _column(truth, kept, as_labels, "truth"), score, kept)
    if cluster is not None:
        names = _per_row(cluster, shape, kept, _as_identifiers, "cluster")
        batch.piece["cluster"] = names.codes.astype(np.intp)
        batch = batch._replace(clusters=tuple(map(written_key, names.values)))
    elif has_inner_axes:
        items = np.arange(shape[0]).repeat(np.prod(shape[1:], dtype=int))
        batch.piece["cluster"] = items if kept is None else items[kept]
        batch = batch._replace(clusters=(None,) * shape[0], shape=as_given)
    else:
        batch = batch._replace(shape=as_given)
    return batch if weight is None else _weighed(batch, weight, shape, kept)


def check_same_axes(earlier: Shape, shape: Shape) -> None:
    """Refuse a batch that lost or gained an axis, since its first one would be taken for items."""
    differ = len(earlier) != len(shape) and len(_squeezed(earlier)) != len(_squeezed(shape))
    if earlier and shape and differ:
        raise InputError(
            "This batch has the shape {shape}, and an earlier one {earlier}. Keep the first axis, "
            "which counts independent items, even for a batch of one: squeeze() removes it.",
            shape=shape,
            earlier=earlier,
            about="truth",
        )


@contextmanager
def naming_padding(values: Collection[Any]) -> Iterator[None]:
    """Put a refusal of the truth's values down to a usual code for padding, if they hold one."""
    try:
        yield
    except InputError as error:
        if len(values) < 3 or not (codes := [code for code in _PADDING if code in values]):
            raise
        raise InputError(
            "{reason} If {code} marks rows that do not count, give {option}.",
            reason=error.message,
            code=codes[0],
            option=Option("ignore_index", codes[0]),
            about="ignore_index",
        ) from None


def _with_batch_axis(settings: Settings, truth: Any, score: Any) -> tuple[Any, Any]:
    """Give back the axis that ``squeeze()`` takes from a batch of one row."""
    truth, score = (np.asarray(each) if np.isscalar(each) else each for each in (truth, score))
    if isinstance(truth, list) and len(truth) == 1 and getattr(score, "shape", None) == ():
        truth = np.asarray(truth)
    labels, columns = ((len(each),) if each else () for each in (settings.labels, settings.columns))
    if getattr(truth, "shape", None) == labels:
        return _with_batch_axis(settings, np.asarray(truth)[None], score)
    if getattr(truth, "shape", None) in ((1, *labels), (1, 1, *labels)):
        is_row = isinstance(score, list | tuple) and all(map(np.isscalar, score))
        if ((len(score),) if is_row else getattr(score, "shape", None)) == columns:
            return truth, np.asarray(score)[None]
    return truth, score


def _as_array(values: Any, name: str, columns: tuple[Any, ...] | None = None) -> Any:
    """Give whatever has several axes as an array. A list or series is left as it is."""
    values = from_tensor(values)
    if columns and (offered := _named_columns(values, name)):
        keys = assign_columns(list(offered), columns, columns).values()
        return _stacked([offered[key] for key in keys])
    if hasattr(values, "columns"):
        return values
    is_nested = isinstance(values, list | tuple) and values and np.ndim(values[0]) > 0
    if not is_nested and getattr(values, "ndim", 1) < 2:
        return values
    try:
        return np.asanyarray(values.toarray() if hasattr(values, "toarray") else values)
    except ValueError:
        raise InputError(
            "The rows of {name} differ in length. Pad them, and mark the padding with {option}.",
            name=name,
            option=Option("mask"),
            about=name,
        ) from None


def _named_columns(values: Any, name: str) -> dict[Any, Any] | None:
    is_table = hasattr(values, "columns") or isinstance(values, Mapping)
    return several(values, Columns(None), name) if is_table else None


def _stacked(columns: list[Any]) -> Array:
    arrays = [np.asarray(from_tensor(column)) for column in columns]
    check_lengths([(str(place), len(array)) for place, array in enumerate(arrays)])
    return np.column_stack(arrays)


def _shape(values: Any) -> Shape:
    return values.shape if isinstance(values, np.ndarray) else (len(values),)


def _squeezed(shape: Shape) -> Shape:
    """Drop the axes of length 1, such as a single channel, but never the batch's own."""
    return shape[:1] + tuple(length for length in shape[1:] if length != 1)


def _row_shape(settings: Settings, truth: Shape, score: Shape) -> Shape:
    """Give the shape of the rows: that of the scores without their axis of classes."""
    k = len(settings.columns)
    rows = _squeezed(score[:1] + score[2:] if k else score)
    if k:
        fits = truth == score if settings.labels else _squeezed(truth) == rows
        if fits and score[1:2] == (k,):
            return rows
        raise InputError(
            "truth has the shape {truth} and score {score}. Scores must have the shape "
            "(batch, {k}, ...). The truth has that too for labels, and (batch, ...) for classes.",
            truth=truth,
            score=score,
            k=k,
            about="score",
        )
    if len(truth) == len(score) == 1:
        check_lengths([("truth", truth[0]), ("score", score[0])])
    if not rows or _squeezed(truth) != rows:
        raise InputError(
            "truth has the shape {truth} and score {score}, but they must match. For a score per "
            "class, make the Accumulator with {option}.",
            truth=truth,
            score=score,
            option=Option("classes"),
            about="score",
        )
    return rows


def _flat(values: Any, by_column: bool) -> Any:
    """Give a value per row or, ``by_column``, a row of them from the second axis."""
    if not isinstance(values, np.ndarray):
        return values
    if by_column:
        return np.moveaxis(values, 1, -1).reshape(-1, values.shape[1])
    return values.reshape(-1)


def _counted(settings: Settings, truth: Any, mask: Any, shape: Shape) -> Bools | None:
    """Mark the rows, or for labels the cells, that are neither masked nor ignored."""
    by_cell, counted = bool(settings.labels), None
    if (ignored := settings.ignore_index) is not None:
        flat = np.asarray(_flat(truth, by_cell))
        counted = flat != ignored if ignored == ignored else flat == flat
    if mask is None:
        return counted
    mask = np.asarray(_as_array(mask, "mask", settings.labels))
    if mask.dtype != bool and not (mask.dtype.kind in "iuf" and ((mask == 0) | (mask == 1)).all()):
        raise InputError(
            "{option} must hold true or 1 where a value counts, and false or 0 elsewhere.",
            option=Option("mask"),
            about="mask",
        )
    if by_cell and truth.shape in (mask.shape, (1, *mask.shape)):
        mask = _flat(mask.reshape(truth.shape) != 0, by_cell)
    else:
        if len(shape) > 1 and _squeezed(mask.shape) == (1, *shape[1:]):  # the same for every item
            mask = np.broadcast_to(mask.reshape(shape[1:]), shape)
        mask = (mask != 0).reshape(-1).repeat(_repeats(mask.shape, shape, "mask"))
        mask = mask[:, None].repeat(truth.shape[1], axis=1) if by_cell else mask
    return mask if counted is None else mask & counted


def _repeats(given: Shape, rows: Shape, name: str) -> int:
    """Give how many rows each value stands for. It must cover the leading axes of the rows."""
    leading = _squeezed(given)
    if 1 < len(leading) < len(rows) and leading == rows[: len(leading)] == rows[-len(leading) :]:
        raise InputError(
            "{option} has the shape {given}, which fits both the first and the last axes of "
            "{rows}. Give a value for each row.",
            option=Option(name),
            given=given,
            rows=rows,
            about=name,
        )
    if leading == rows[: len(leading)]:
        return int(np.prod(rows[len(leading) :]))
    raise InputError(
        "{option} has the shape {given}, but the rows have {rows}. Give a value for each row, "
        "for each item of the batch, or one for all.",
        option=Option(name),
        given=given,
        rows=rows,
        about=name,
    )


def _column(values: Any, kept: Bools | None, convert: Callable[..., Any], name: str) -> Any:
    """Check the rows that count. Those that do not may hold anything."""
    if kept is not None:
        values = values[kept] if isinstance(values, np.ndarray) else values.take(kept)
    require_complete(column := convert(values, name))
    return column


def _per_row(
    values: Any, shape: Shape, kept: Bools | None, convert: Callable[..., Any], name: str
) -> Any:
    values = _as_array(values, name)
    values = np.array(values) if np.isscalar(values) else values
    column = convert(_flat(values, False), name)
    repeats = _repeats(
        values.shape if isinstance(values, np.ndarray) else (len(column),), shape, name
    )
    column = column if repeats == 1 else column.take(np.arange(len(column)).repeat(repeats))
    return _column(column, kept, convert, name)


def _as_identifiers(values: Any, name: str) -> Labels:
    return as_labels(values, name, as_written=True)


def _of_classes(settings: Settings, labels: Labels, score: Any, kept: Bools | None) -> Batch:
    if settings.classes:
        cells = None if kept is None else kept.repeat(score.shape[1])
        values = _column(score.reshape(-1), cells, as_numbers, "score").values
        with naming_padding({*labels.values, *settings.classes}):
            codes = class_codes(labels, settings.classes).astype(np.int32)
        return Batch({"truth": codes, "score": values.reshape(len(codes), -1)}, {})
    scores = _column(score, kept, as_numbers, "score")
    flags = as_flags(labels, settings.positive, settings.negative).codes == 1
    return Batch({"truth": flags, "score": scores.values}, labels.counts(), scores.words)


def _of_labels(truth: Array, score: Array, known: Bools | None, kept: Bools | None) -> Batch:
    cells = None if known is None else known.reshape(-1)
    labels = _column(truth.reshape(-1), cells, as_labels, "truth")
    if not set(labels.counts()) <= {0, 1}:
        raise not_0_or_1(labels)
    found = {
        "truth": as_flags(labels, 1, None).codes.astype(np.int8),
        "score": _column(score.reshape(-1), cells, as_numbers, "score").values,
    }
    if known is None:
        return Batch({name: values.reshape(truth.shape) for name, values in found.items()}, {})
    known, piece = known[kept], {}
    for (name, values), blank in zip(found.items(), (UNKNOWN, 0), strict=True):
        piece[name] = np.full(known.shape, blank, values.dtype)
        piece[name][known] = values
    return Batch(piece, {})


def _weighed(batch: Batch, weight: Any, shape: Shape, kept: Bools | None) -> Batch:
    """Add the weights. A row of weight zero stands for nobody."""
    weights = _per_row(weight, shape, kept, as_numbers, "weight")
    piece = batch.piece | {"weight": weights.values.astype(float, copy=False)}
    if check_amounts(weights, whole=False) == 0:
        piece = {name: column[weights.values > 0] for name, column in piece.items()}
    return batch._replace(piece=piece)
