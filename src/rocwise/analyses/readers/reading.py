"""Making a ReaderStudy from columns."""

from dataclasses import replace
from typing import Any

import numpy as np

from rocwise.analyses.readers.layout import Layout, arrange
from rocwise.analyses.readers.panels import Panels
from rocwise.analyses.readers.result import ReaderStudy
from rocwise.forks import may_need_polars
from rocwise.io.frames import Columns, frame_kind
from rocwise.io.several import names_in, several
from rocwise.validation.convert import as_labels, as_numbers, check_aligned
from rocwise.validation.options import check_flag
from rocwise.validation.outcome import listed
from rocwise.validation.sample import Missing, check_lengths, sample
from rocwise.validation.spelling import listed_in


@may_need_polars
def readers(
    truth: Any,
    rating: Any,
    *,
    reader: Any = None,
    case: Any = None,
    modality: Any = None,
    modalities: Any = None,
    algorithm: Any = None,
    positive: Any = None,
    negative: Any = None,
    lower: bool = False,
    data: Any = None,
    missing: Missing = "raise",
) -> ReaderStudy:
    """Analyse a study in which several readers rate the same cases (multi-reader, multi-case).

    Parameters
    ----------
    rating
        In a long table, one column. In a wide one, a list, pattern, dictionary or matrix of
        columns: one for each modality if there is a ``reader`` column, and else for each reader.
        An empty cell of a wide table is a case that the reader did not see.
    reader, case, modality
        The columns that say who rated what, and how. With a row per case, none is needed.
    modalities
        Their order. With a row per case, each column's name begins or ends with one of them, as in
        ``R1_aided``; ``"none"`` says that the names hold no modality.
    algorithm
        The reader who is an algorithm, and so is compared with the mean of the others.
    truth, positive, negative, lower, data, missing
        As in `roc`.

    Returns
    -------
    ReaderStudy

    Examples
    --------
    >>> ratings = {"Ann": [1, 2, 4, 3, 5, 5], "Bo": [2, 1, 2, 4, 3, 5], "Cy": [3, 1, 4, 2, 5, 4]}
    >>> study = readers([0, 0, 0, 1, 1, 1], ratings)
    >>> study.readers, round(study.auc(), 3)
    (('Ann', 'Bo', 'Cy'), 0.87)
    """
    check_flag("lower", lower)
    columns = Columns(data, truth, reader, case, modality, *names_in(rating))
    wide = several(rating, columns, "rating")
    given = {name: columns.numbers(each, "score") for name, each in (wide or {"": rating}).items()}
    outcome = columns.labels(truth, "truth", positive, negative)
    roles = {"reader": reader, "case": case, "modality": modality}
    named = {role: columns.labels(each, role) for role, each in roles.items() if each is not None}
    check_aligned(outcome, *given.values(), *named.values())
    ratings = [as_numbers(each, "rating") for each in given.values()]
    if wide:
        names = (name if isinstance(name, str) else str(name + 1) for name in wide)
        ratings = [replace(each, name=name) for each, name in zip(ratings, names, strict=True)]
    labels = {
        role: as_labels(each, role, as_written=role == "case") for role, each in named.items()
    }
    outcome = as_labels(outcome, "truth")
    check_lengths([(outcome.name, len(outcome)), *((each.name, len(each)) for each in ratings)])
    used = sample([outcome, *labels.values(), *([] if wide else ratings)], missing=missing)
    table = columns.table
    layout = Layout(
        truth=outcome,
        ratings=ratings,
        lower=[bool(lower)] * len(ratings),
        reader=labels.get("reader"),
        case=labels.get("case"),
        modality=labels.get("modality"),
        modalities=listed_in(modalities) if isinstance(modalities, str) else listed(modalities),
        algorithm=algorithm,
        row_numbers=np.arange(1, len(outcome) + 1) if table is None else table.row_numbers,
    )
    panels = Panels(arrange(layout, positive, negative), algorithm)
    cautions = (*(caution for each in ratings for caution in each.cautions), *used.cautions)
    return ReaderStudy(panels, cautions, frame_kind(data, rating, truth))
