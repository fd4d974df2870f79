"""Refusing the repeats of a cross-validation where they would be taken for one run."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.analyses.groups.repeats import are_repeats, check_not_repeats, repeats_named
from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.files.cells import is_readable
from rocwise.ranking.crosstab import count_distinct
from rocwise.validation.column import Labels

if TYPE_CHECKING:
    from rocwise.io.files import Table
    from rocwise.study.cohort import Cohort
    from rocwise.study.options import Options

_REPEAT = re.compile(r"((n|cv)[\W_]?)?rep(eat|etition)?s?([\W_]?(id|no\.?|idx))?", re.IGNORECASE)
_SEED = re.compile(r"((cv|random)[\W_]?)?seed|random[\W_]?state", re.IGNORECASE)
# These may also be runs of an assay or the like, which hold different subjects.
_RUN = re.compile(
    r"(cv[\W_]?)?(run|iter(ation)?|trial|round|replicate)([\W_]?(id|no\.?|idx))?|重复(次数)?|轮次",
    re.IGNORECASE,
)


def check_repeats_named(table: "Table", cohort: "Cohort", options: "Options") -> None:
    """Stop if the folds of a study seem to come from several runs, which no option names."""
    check_not_repeats(cohort.roles["fold"].name, cohort.roles["fold"].values)
    if options.independent or {"cluster", "repeat"} & {*cohort.roles}:
        return
    if repeats_named(cohort.roles["fold"].values):
        return
    used = {column.name for column in (*cohort.columns, *cohort.roles.values())}
    for name in table.columns:
        if name not in used and _numbers_repeats(table, name, cohort):
            raise InputError(
                "The column {column} may number the repeats of the cross-validation, and then "
                "each subject would count several times. Add {repeat}; or, if it does not, "
                "{independent}.",
                column=name,
                repeat=Option("repeat", name),
                independent=Option("independent", True),
                about="repeat",
            )


def _numbers_repeats(table: "Table", name: str, cohort: "Cohort") -> bool:
    """Tell whether a column's name or values say that it holds several repeats."""
    is_repeat, is_seed, is_run = (each.fullmatch(name) for each in (_REPEAT, _SEED, _RUN))
    if not (is_repeat or is_seed or is_run or name == "id") or table.columns.count(name) > 1:
        return False
    if not is_readable(table.cells(name)):
        return False
    runs, folds = table.labels(name).without_unused(), cohort.roles["fold"]
    if (n_runs := len(runs.values)) < 2:
        return False
    if is_repeat or are_repeats(runs.values):
        return True
    pairs = runs.codes.astype(np.int64) * (len(folds.values) + 1) + folds.codes
    if count_distinct(pairs) < 2 * n_runs:  # a seed for each fold is no repeat
        return False
    return bool(is_seed or (is_run and _hold_the_same_classes(runs, cohort.truth)))


def _hold_the_same_classes(runs: Labels, truth: Any) -> bool:
    """Tell whether most runs have, to within 1%, as many of each class as the largest."""
    if not isinstance(truth, Labels):
        return False
    known, shape = (runs.codes >= 0) & (truth.codes >= 0), (len(runs.values), len(truth.values))
    cells = np.ravel_multi_index((runs.codes[known], truth.codes[known]), shape)
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    largest = counts[counts.sum(axis=1).argmax()]
    return bool(np.isclose(counts, largest, rtol=0.01).all(axis=1).mean() > 0.5)
