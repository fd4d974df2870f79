"""The steps of selection, one after another."""

import numpy as np

from rocwise.analyses.selection.candidates import Candidates, Choice
from rocwise.analyses.selection.lasso import lasso
from rocwise.analyses.selection.methods import Plan
from rocwise.analyses.selection.stepwise import eliminate, screen
from rocwise.results.arrays import Floats


def choose(candidates: Candidates, weights: Floats, plan: Plan) -> list[Choice]:
    """Select under each row of weights. Each step chooses among those that the last one kept."""
    kept, choices = np.ones((len(weights), len(candidates.df)), bool), []
    for method in plan.methods:
        if method == "univariable":
            choice = screen(candidates, weights, kept, plan.alpha)
        elif method in ("backward", "backward-aic"):
            alpha = plan.alpha if method == "backward" else None
            choice = eliminate(candidates, weights, kept, alpha)
        else:
            choice = lasso(candidates, weights, kept, sparsest=method == "lasso-1se")
        kept = choice.kept
        choices.append(choice)
    return choices
