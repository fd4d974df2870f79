"""Saying why a selection kept predictors that the regression table shows as not significant."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from rocwise.document import cells
from rocwise.document.prose import bracketed, series
from rocwise.i18n import N_, _

if TYPE_CHECKING:
    from rocwise.analyses.models.terms import Term
    from rocwise.analyses.selection.result import Selection

_BY_LASSO = N_("The LASSO kept {names}, since it selects by prediction error and not by p values.")
_REASONS = {
    "lasso": _BY_LASSO,
    "lasso-1se": _BY_LASSO,
    "univariable": N_(
        "Screening kept {names}, since it tests each candidate alone and keeps those with "
        "p < {p:g}."
    ),
    "backward": N_(
        "Backward elimination kept {names}, since its rule was p < {p:g} by the likelihood-ratio "
        "test, which can differ from the p in the table."
    ),
    "backward-aic": N_(
        "Backward elimination kept {names}, since it selects by Akaike's criterion and not by "
        "p values."
    ),
}


def why_kept(selection: "Selection", terms: Mapping[str, "Term"], *, pooled: bool) -> Iterator[str]:
    """Give the rule of the last step. ``terms`` has a term of each such predictor, by its name.

    A ``pooled`` model was selected on its stacked imputations, so its own tests did not decide.
    """
    last, alpha = selection.steps[-1], selection.alpha
    if last.forced:
        yield _("It was kept only because the model needs a predictor.")
        return

    def named(name: str, term: "Term") -> str:
        p = term.linear_test.p_value
        if last.method != "backward" or pooled or p is None or p >= alpha:
            return name
        return bracketed(name, cells.p_phrase(p, alpha))

    yield _(_REASONS[last.method], names=series(named(*each) for each in terms.items()), p=alpha)
