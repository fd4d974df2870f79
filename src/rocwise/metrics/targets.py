"""Validation of the arguments. Labels are compared exactly, as in scikit-learn."""

from typing import Any, NamedTuple

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import N_, Listing
from rocwise.ranking.threads import PIECE, each, spans
from rocwise.results.arrays import Array, Ints
from rocwise.validation.convert import as_labels, as_numbers, from_tensor
from rocwise.validation.factorize import factorize_objects
from rocwise.validation.sample import check_lengths


class WrongTypeError(InputError, TypeError):
    """An argument of a kind that scikit-learn refuses with a TypeError."""


class Target(NamedTuple):
    """Rows of positions in the sorted ``classes`` or, if multilabel, of a flag for each label."""

    codes: Array
    classes: tuple[Any, ...]

    @property
    def multilabel(self) -> bool:
        return self.codes.ndim == 2

    def is_class(self, label: Any) -> Array:
        if label not in self.classes:
            return np.zeros(len(self.codes), bool)
        return self.codes == self.classes.index(label)

    def among(self, classes: tuple[Any, ...]) -> Ints:
        """Give each row's position in other classes, or their number if it has none there."""
        if classes[: len(self.classes)] == self.classes:
            return self.codes
        position = {label: i for i, label in enumerate(classes)}
        positions = [position.get(label, len(classes)) for label in self.classes]
        return np.array(positions, np.min_scalar_type(-len(classes) - 1)).take(self.codes)


def read_target(values: Any, name: str) -> Target:
    array = _array(values, name, sparse=True)
    if array.ndim == 2 and array.shape[1] > 1:
        found = as_labels(array.ravel(), name) if array.dtype.kind in "biuf" else None
        if (
            found is None
            or found.missing is not None
            or not set(found.values) <= {-1, 0, 1}
            or len(found.values) > 2
        ):
            raise InputError(
                "{name} has several columns, so it must hold only 0 and 1: a column per label.",
                name=name,
            )
        return Target(array == 1, tuple(range(array.shape[1])))
    if hasattr(values, "tocsr"):
        raise WrongTypeError(N_("{name} cannot be a sparse matrix here."), name=name)
    array = one_column(array, name)
    if array.dtype.kind in "biuf":
        labels = as_labels(array, name)
        classes = labels.values if len(labels.values) > 2 else tuple(labels.counts())
        if labels.missing is None and all(isinstance(label, int) for label in classes):
            return Target(Target(labels.codes, labels.values).among(classes), classes)
    elif array.dtype.kind == "S":
        raise WrongTypeError(N_("{name} holds bytes. Decode them to text."), name=name)
    else:
        codes, texts = factorize_objects(array, name)
        if all(isinstance(text, str) for text in texts):
            classes = tuple(sorted(texts))
            return Target(Target(codes, tuple(texts)).among(classes), classes)
    raise InputError(
        "{name} must hold class labels, all whole numbers or all text, with no NaN, infinity or "
        "continuous value among them.",
        name=name,
    )


def read_pair(y_true: Any, y_pred: Any, sample_weight: Any) -> tuple[Target, Target, Array | None]:
    """Read true and predicted labels onto the classes of both."""
    true, predicted = read_target(y_true, "y_true"), read_target(y_pred, "y_pred")
    weight = read_weight(sample_weight)
    same_lengths(y_true=true.codes, y_pred=predicted.codes, sample_weight=weight)
    texts = {isinstance(target.classes[0], str) for target in (true, predicted)}
    if true.codes.shape != predicted.codes.shape or len(texts) > 1:
        raise InputError(
            "y_true and y_pred must be of one kind: both numbers, both text, or both 0/1 matrices "
            "with the same columns."
        )
    if true.multilabel:
        return true, predicted, weight
    classes = tuple(sorted({*true.classes, *predicted.classes}))
    return Target(true.among(classes), classes), Target(predicted.among(classes), classes), weight


def read_scores(values: Any, name: str = "y_score") -> Array:
    """Read one or several columns of finite numbers."""
    array = _array(values, name, sparse=False)
    if array.dtype.kind not in "iuf" or not array.dtype.isnative:
        numbers, shape = as_numbers(array.ravel(), name), array.shape
        array = numbers.values if numbers.missing is None else np.full(array.size, np.nan)
        array = array.reshape(shape)
    flat = array.ravel("K")
    pieces = spans(len(flat), PIECE) if array.dtype.kind == "f" else []
    if not all(each(lambda piece: np.isfinite(flat[piece]).all(), pieces)):
        raise InputError("{name} holds NaN or infinity. Remove those rows.", name=name)
    return array[:, 0] if array.ndim == 2 and array.shape[1] == 1 else array


def read_weight(values: Any) -> Array | None:
    if values is None:
        return None
    weight = one_column(read_scores(values, "sample_weight"), "sample_weight")
    if len(weight) and not weight.any():
        raise InputError("Every sample_weight is zero, so no row counts.")
    return weight.astype(float if weight.dtype.kind == "f" else np.int64, copy=False)


def read_labels(labels: Any) -> list[Any]:
    return np.ravel(from_tensor(labels)).tolist()


def same_lengths(**arrays: Array | None) -> None:
    check_lengths({name: len(array) for name, array in arrays.items() if array is not None}.items())


def check_positive_label(pos_label: Any, classes: tuple[Any, ...]) -> None:
    if len(classes) > 1 and pos_label not in classes:
        raise InputError(
            "pos_label={label!r} is not one of the labels {found}.",
            label=pos_label,
            found=Listing(classes, quoted=True),
        )


def _array(values: Any, name: str, *, sparse: bool) -> Array:
    if hasattr(values, "tocsr"):
        if not sparse:
            raise WrongTypeError(N_("{name} cannot be a sparse matrix here."), name=name)
        values = values.toarray()
    array = np.asarray(from_tensor(values))
    if array.dtype.kind == "O" and hasattr(values, "iloc"):  # pandas' nullable numbers
        array = np.array(array.tolist()) if not isinstance(next(array.flat, ""), str) else array
    if array.ndim not in (1, 2) or array.dtype.kind == "c":
        raise InputError("{name} must be a column or a matrix of real values.", name=name)
    return array


def one_column(array: Array, name: str) -> Array:
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        raise InputError("{name} must be one column of values.", name=name)
    return array
