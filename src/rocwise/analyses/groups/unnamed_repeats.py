"""Refusing the repeats of a cross-validation where they would be taken for one run."""

import re
from typing import TYPE_CHECKING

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
# These number the repeats only if each value has the same subjects.
_MAY_NUMBER_REPEATS = re.compile(
    r"((cv|random)[\W_]?)?(run|seed|iter(ation)?|trial|round|replicate|state)([\W_]?(id|no\.?|idx))?"
    r"|重复(次数)?|轮次",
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
    is_sure, is_possible = _REPEAT.fullmatch(name), _MAY_NUMBER_REPEATS.fullmatch(name)
    if not (is_sure or is_possible or name == "id") or table.columns.count(name) > 1:
        return False
    if not is_readable(table.cells(name)):
        return False
    runs = table.labels(name).without_unused()
    if (n_runs := len(runs.values)) < 2:
        return False
    if is_sure or are_repeats(runs.values):
        return True
    truth, folds = cohort.truth, cohort.roles["fold"]
    if not is_possible or not isinstance(truth, Labels):
        return False
    for code in range(len(truth.values)):
        sizes = np.bincount(runs.codes[(truth.codes == code) & (runs.codes >= 0)], minlength=n_runs)
        if sizes.min() != sizes.max():
            return False
    pairs = runs.codes.astype(np.int64) * (len(folds.values) + 1) + folds.codes
    return count_distinct(pairs) >= 2 * n_runs  # a seed for each fold is no repeat
