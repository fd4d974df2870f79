"""Two Cox models of the same rows: the gain in AUC at a horizon and, if nested, in fit."""

from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.analyses.cox.regression import CoxRegression
from rocwise.analyses.models.rivals import (
    ModelComparison,
    check_same_rows,
    nested_design,
    nested_learnt,
)
from rocwise.analyses.survival.censoring import CensoredRows, Controls
from rocwise.analyses.survival.censoring_selection import CensoringMethod
from rocwise.i18n import N_, Message
from rocwise.inference import influence, intervals
from rocwise.measures.areas.auc import AUC
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.tally import dot
from rocwise.results.arrays import Floats
from rocwise.results.estimate import Estimate, Interval

if TYPE_CHECKING:
    from rocwise.analyses.cox.result import Cox


def compare_models(
    first: "Cox", second: "Cox", at: float, controls: Controls, censoring: CensoringMethod
) -> ModelComparison:
    """The variance is that of `rocwise.analyses.models.cross_validation.difference_error`."""
    check_same_rows(first, second, _held)
    fit = _nested(first, second) or _nested(second, first)
    curves = (
        m.validated_curve(at, controls=controls, censoring=censoring) for m in (first, second)
    )
    one, two = CensoredRows.together([curve._rows for curve in curves])
    assert isinstance(one, CensoredRows)
    assert isinstance(two, CensoredRows)
    own, other = first._validation.auc(one), second._validation.auc(two)
    if lacking := influence.too_few(one.sizes):
        interval = Interval(cautions=lacking.cautions)
    else:
        paired = _influence(one, one.own_score) - _influence(two, two.own_score)
        by_fold = zip(*(m._validation.risks_by_fold(at) for m in (first, second)), strict=True)
        refits = np.array([_influence(one, a) - _influence(two, b) for a, b in by_fold])
        refitting = refits.var(axis=0).sum() * (len(refits) - 1)
        error = influence.standard_error_of(dot(paired, paired) + refitting, one.sizes)
        method = Message("{method}, allowing for refitting", method=Message("censoring weights"))
        interval = intervals.symmetric(own - other, error, first.level, method)
    gain = Estimate(N_("Difference in cross-validated AUC"), own - other, interval, first.level)
    names = first.name, second.name
    return ModelComparison(names=names, n=first.n, first=own, second=other, difference=gain, **fit)


def _influence(rows: CensoredRows, score: Floats) -> Floats:
    """Give each unit's influence on the AUC of a score, with the weights of ``rows``."""
    source = ArraySource(rows.of(rows.censoring, score, rows.at, rows.controls, rows.model))
    return influence.units(source, AUC.influence(source, AUC.value(source)))


def _nested(larger: "Cox", smaller: "Cox") -> dict[str, Any]:
    """Test the terms that ``larger`` adds, if it can give every model that ``smaller`` can."""
    if any(model.selection or model.imputation for model in (larger, smaller)):
        return nested_learnt(larger, smaller, first_term=0)
    few, many = smaller._design.standardised, larger._design.standardised
    if (design := nested_design(few, many, larger.name, smaller.name)) is None:
        return {}
    model = CoxRegression(larger._follow_up, design[1:])
    test = model.test(range(len(few) - 1, len(design) - 1))
    return {"larger": larger.name, "test": test, "linear_test": test}


def _held(model: "Cox") -> list[Any]:
    follow_up, rows = model._follow_up, model._follow_up.subjects
    outcome = follow_up.time, follow_up.competing, rows.truth
    return [*outcome, rows.kept, follow_up.total_weight, rows.cluster]
