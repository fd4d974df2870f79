"""Several labels per subject."""

from typing import Any

from rocwise.analyses.multiclass.columns import read_classes
from rocwise.analyses.multiclass.result import Multiclass
from rocwise.forks import may_need_polars
from rocwise.io.frames import frame_kind
from rocwise.validation.class_names import given_classes
from rocwise.validation.multiclass import ABSENT, Absent
from rocwise.validation.options import check_choice, check_flag
from rocwise.validation.sample import Missing


@may_need_polars
def multilabel(
    truth: Any,
    scores: Any,
    *,
    labels: Any = None,
    lower: bool = False,
    name: str | None = None,
    absent: Absent = "raise",
    ignore_index: Any = None,
    data: Any = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
) -> Multiclass:
    """Rank a score per label against a 0/1 column per label. A subject may have any number.

    Parameters
    ----------
    truth, scores
        Frames, dictionaries, matrices or tensors; with ``data``, patterns such as ``"has_*"`` or
        lists of names. Named columns are matched by what is left after the words that they share.
    labels
        The name of each column of ``truth``, in order.
    absent
        A label without positive or without negative rows has no curve, and is refused.
        ``"skip"`` averages over the others, and says how many they are.
    ignore_index
        A value of ``truth``, such as -1, that means unknown. Only that cell is left out.
    missing
        ``"drop"`` leaves out each missing label or score, and keeps the rest of its row.
    lower, name, data, count, weight, cluster
        As in `multiclass`.

    Returns
    -------
    Multiclass
        The curve of each label, and their macro, weighted and micro averages. An interval allows
        for the labels' sharing their subjects.

    Examples
    --------
    >>> truth = {"cough": [1, 1, 0, 0, None], "fever": [None, 0, 1, 0, 1]}
    >>> scores = {"p_fever": [5, 2, 9, 4, 3], "p_cough": [7, 6, 1, 2, 9]}
    >>> model = multilabel(truth, scores, missing="drop")
    >>> model.n, model.curves["fever"].n, model.auc().value
    (5, 4, 0.875)
    """
    check_flag("lower", lower)
    check_choice("absent", absent, ABSENT)
    labels = None if labels is None else given_classes(labels, "labels")
    amounts = {"count": count, "weight": weight, "cluster": cluster}
    rows, reading = read_classes(
        truth, scores, labels, data, missing, ignore_index, by_label=True, **amounts
    )
    reading = reading._replace(absent=absent, name=reading.name if name is None else name)
    return Multiclass._from_rows(rows, reading, bool(lower), frame_kind(data, scores, truth))
