"""The ways to select predictors, and a user's choice of them."""

from typing import Any, Literal, NamedTuple, get_args

from rocwise.errors import InputError
from rocwise.i18n import N_, Option
from rocwise.validation.options import check_choice, check_proportion
from rocwise.validation.outcome import listed

Select = Literal["lasso", "lasso-1se", "univariable", "backward", "backward-aic"]
METHODS: tuple[str, ...] = get_args(Select)
USUAL_P = 0.05
FOLDS = 10  # of the cross-validation that chooses the penalty of the LASSO
NAMES = {
    "lasso": N_("LASSO"),
    "lasso-1se": N_("LASSO"),
    "univariable": N_("Univariable screening"),
    "backward": N_("Backward elimination"),
    "backward-aic": N_("Backward elimination"),
}


class Plan(NamedTuple):
    """The steps of selection in order, and the p-value under which a test keeps a predictor."""

    methods: tuple[str, ...] = ()
    alpha: float = USUAL_P


def read_plan(select: Any, select_p: float) -> Plan:
    """Check the keywords ``select`` and ``select_p``."""
    methods = tuple(dict.fromkeys(() if select is None else listed(select)))
    for method in methods:
        check_choice("select", method, METHODS)
    check_proportion("select_p", select_p)
    if select_p != USUAL_P and not {"univariable", "backward"}.intersection(methods):
        raise InputError(
            "{option} is the threshold of {univariable} and {backward}. Leave it out.",
            option=Option("select_p"),
            univariable=Option("select", "univariable"),
            backward=Option("select", "backward"),
            about="select_p",
        )
    return Plan(methods, float(select_p))
