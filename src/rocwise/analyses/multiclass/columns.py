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
from rocwise.results.arrays import Array
from rocwise.validation import multiclass as validation
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.convert import as_labels, as_numbers, check_aligned, from_tensor
from rocwise.validation.multilabel import known_cells, label_columns, label_flags
from rocwise.validation.options import check_choice
from rocwise.validation.sample import MISSING, Sample, check_lengths, sample


def read_classes(
    truth: Any,
    scores: Any,
    classes: Any,
    data: Any,
    missing: str,
    ignore_index: Any = None,
    by_label: bool = False,
    **amounts: Any,
) -> tuple[Rows, validation.ClassReading]:
    """Check the arguments of `multiclass` or, ``by_label``, of `multilabel`.

    ``amounts`` are their count, weight and cluster.
    """
    check_choice("missing", missing, MISSING)
    truth, scores = from_tensor(truth), from_tensor(scores)
    truth = transposed(truth).T if _is_plain_matrix(truth, "biuf") else truth
    columns = Columns(data, *([] if data is None else names_in(truth, scores, *amounts.values())))
    block = transposed(scores) if _is_plain_matrix(scores) else None
    scores = scores if block is None else block.T
    truths, offered = several(truth, columns, "truth"), several(scores, columns, "scores")
    kind = "multilabel" if truths else "classes" if offered else "ordered"
    if by_label and not truths:
        raise InputError(
            "The outcome needs a column for each of two or more labels. For one label use roc(), "
            "and for one class per row multiclass().",
            about="truth",
        )
    outcomes = [columns.labels(t, "truth", classes) for t in (truths or {0: truth}).values()]
    labels = [as_labels(outcome, "truth") for outcome in outcomes]
    if not truths:
        sample(labels, missing=missing)  # there must be some outcome to name the columns after
    if truths:
        keys = label_columns(list(truths), list(offered or [0]), classes)
        labels = [replace(column, name=str(key)) for column, key in zip(labels, keys, strict=True)]
    elif offered:
        keys = validation.assign_columns(list(offered), list(labels[0].counts()), classes)
    else:
        keys = dict.fromkeys(classes or _order(outcomes[0], labels[0]), 0)
    offered = offered or {0: scores}
    given = {key: columns.numbers(offered[key], "scores") for key in dict.fromkeys(keys.values())}
    extras = columns.amounts(**amounts)
    index = check_aligned(*outcomes, *given.values(), *extras)
    numbers = _named_numbers(given, keys, kind)
    if truths:
        every: list[Labels | Numbers] = [*labels, *numbers]
        check_lengths([(column.name, len(column)) for column in every])
        codes = label_flags(labels, numbers, missing, ignore_index)
        used = _labelled_rows(codes, extras, missing, index)
    else:
        used = sample([*labels, *numbers], *extras, missing, index)
        codes = validation.class_codes(labels[0], list(keys))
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


def _labelled_rows(truth: Array, extras: Sequence[Any], missing: str, index: Any) -> Sample:
    """Choose the rows with some known label. One whose labels are all ignored is no fault."""
    known = known_cells(truth)
    unlabelled: Any = None if known is None or known.any(axis=1).all() else ~known.any(axis=1)
    count, weight, cluster = extras
    if missing == "raise" and unlabelled is not None:
        sample([Numbers("truth", truth)], count, weight, cluster)
        missing = "drop"
    return sample([Numbers("truth", truth, unlabelled)], count, weight, cluster, missing, index)


def _is_plain_matrix(scores: Any, kinds: str = "iuf") -> bool:
    """Tell whether one copy of the scores can serve as all of their columns."""
    is_matrix = type(scores) is np.ndarray and scores.ndim == 2 and scores.size > 0
    return is_matrix and scores.dtype.kind in kinds and scores.dtype.isnative


def _named_numbers(given: Mapping[Any, Any], keys: Mapping[Any, Any], kind: str) -> list[Numbers]:
    """Convert the columns; one that has only a position is named after its class."""
    if kind == "ordered":
        return [as_numbers(given[0], "score")]
    numbers = []
    for label, key in keys.items():
        column = as_numbers(given[key], str(key))
        numbers.append(column if isinstance(key, str) else replace(column, name=str(label)))
    return numbers


def _order(outcome: Any, labels: Labels) -> Sequence[Any]:
    """Give the classes that occur, in the order of an ordered categorical or of their numbers."""
    with suppress(InputError):
        if not isinstance(outcome, Labels) and (ranks := as_numbers(outcome, "truth")).words:
            return [ranks.words[rank] for rank in np.unique(ranks.values).tolist() if rank >= 0]
    return validation.natural_order(labels)
