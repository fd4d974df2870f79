"""Reading the arguments of `multiclass`: which kind of outcome it is, and whose column is whose."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from rocwise.errors import InputError
from rocwise.io.frames import Columns
from rocwise.io.several import names_in, several
from rocwise.ranking.merging import exactly
from rocwise.ranking.rows import Rows
from rocwise.ranking.transpose import transposed
from rocwise.validation import multiclass as validation
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels, as_numbers, check_aligned
from rocwise.validation.sample import sample


def read_classes(
    truth: Any, scores: Any, classes: Any, data: Any, missing: str, **amounts: Any
) -> tuple[Rows, validation.ClassReading]:
    """Check the arguments of `multiclass`; ``amounts`` are its count, weight and cluster."""
    columns = Columns(data, *([] if data is None else names_in(truth, scores, *amounts.values())))
    block = transposed(scores) if _is_plain_matrix(scores) else None
    scores = scores if block is None else block.T
    truths, offered = several(truth, columns, "truth"), several(scores, columns, "scores")
    kind = "multilabel" if truths else "classes" if offered else "ordered"
    outcomes = [columns.labels(t, "truth", classes) for t in (truths or {0: truth}).values()]
    labels = [as_labels(outcome, "truth") for outcome in outcomes]
    sample(labels, missing=missing)  # there must be some outcome to name the columns after
    if truths:
        keys = _label_columns(list(truths), list(offered or [0]), classes)
    elif offered:
        keys = validation.assign_columns(list(offered), list(labels[0].counts()), classes)
    else:
        keys = dict.fromkeys(classes or _order(outcomes[0], labels[0]), 0)
    offered = offered or {0: scores}
    given = {key: columns.numbers(offered[key], "scores") for key in dict.fromkeys(keys.values())}
    extras = columns.amounts(**amounts)
    index = check_aligned(*outcomes, *given.values(), *extras)
    numbers = _named_numbers(given, keys, kind)
    used = sample([*labels, *numbers], *extras, missing, index)
    codes = (
        validation.memberships(labels) if truths else validation.class_codes(labels[0], list(keys))
    )
    if block is None:
        dtype = np.result_type(*{column.values.dtype for column in numbers})
        block = np.stack([exactly(column.values, dtype) for column in numbers])
    rows = used.rows(codes, block.T)
    cautions = [caution for column in numbers for caution in column.cautions]
    of_class = {label: numbers[i % len(numbers)] for i, label in enumerate(keys)}
    return rows, validation.ClassReading(
        validation.model_name([column.name for column in numbers]),
        kind,
        {label: column.name for label, column in of_class.items()},
        used.dropped,
        (*cautions, *used.cautions, *validation.unused_columns(list(offered), list(given))),
        {label: column.words for label, column in of_class.items()},
    )


def _is_plain_matrix(scores: Any) -> bool:
    """Tell whether one copy of the scores can serve as all of their columns."""
    is_matrix = type(scores) is np.ndarray and scores.ndim == 2 and scores.size > 0
    return is_matrix and scores.dtype.kind in "iuf" and scores.dtype.isnative


def _named_numbers(given: Mapping[Any, Any], keys: Mapping[Any, Any], kind: str) -> list[Numbers]:
    """Convert the columns; one that has only a position is named after its class."""
    if kind == "ordered":
        return [as_numbers(given[0], "score")]
    numbers = []
    for label, key in keys.items():
        column = as_numbers(given[key], str(key))
        numbers.append(column if isinstance(key, str) else replace(column, name=str(label)))
    return numbers


def _label_columns(
    truths: Sequence[Any], scores: Sequence[Any], classes: Sequence[Any] | None
) -> dict[Any, Any]:
    """Give each label of a multilabel truth the key of its score."""
    labels = validation.label_names(truths)
    if classes is not None:
        labels = list(validation.assign_columns(range(len(truths)), (), classes))
    if classes is None and isinstance(truths[0], str) and isinstance(scores[0], str):
        matched = validation.assign_columns(scores, labels, None)
        return {label: matched[label] for label in labels}
    return validation.assign_columns(scores, labels, labels)


def _order(outcome: Any, labels: Labels) -> Sequence[Any]:
    """Give the classes that occur, in the order of an ordered categorical or of their numbers."""
    with suppress(InputError):
        if not isinstance(outcome, Labels) and (ranks := as_numbers(outcome, "truth")).words:
            return [ranks.words[rank] for rank in np.unique(ranks.values).tolist() if rank >= 0]
    return validation.natural_order(labels)
