"""A logistic model apart from the rows that it was fitted to, as `rocwise.load` gives it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import expit

from rocwise.analyses.models.cautions import auc_cautions
from rocwise.analyses.models.fitted import FittedModel
from rocwise.analyses.nomogram.result import RiskScale
from rocwise.binary import roc
from rocwise.curve import Curve
from rocwise.errors import InputError
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, Option, _
from rocwise.inference.regression.model_source import ModelSource
from rocwise.io.frames import Columns, frame_kind
from rocwise.io.several import names_in
from rocwise.results.arrays import Floats
from rocwise.results.caution import with_cautions
from rocwise.results.estimate import Estimate
from rocwise.validation.column import Numbers
from rocwise.validation.sample import Missing

_PLAIN = ("positive", "negative", "n_positive", "n_negative", "penalised")
_ESTIMATES = ("intercept", "auc", "apparent_auc")


def model_auc(curve: Curve, plain: Estimate) -> Estimate:
    """Give the AUC of a fitted model, with no advice to change its direction."""
    return Estimate(
        plain.name,
        plain.value,
        lambda: plain.interval,
        plain.level,
        lambda: curve.cautions + auc_cautions(plain.value),
    )


class CombinedCurve(Curve):
    """The Curve of a fitted model, whose direction is no choice of the user's."""

    __slots__ = ()

    def auc(self, **options: Any) -> Estimate:
        return model_auc(self, super().auc(**options))


class LogisticModel(FittedModel):
    """A logistic regression that can be applied to new rows. See also `FittedModel`.

    Attributes
    ----------
    positive, negative
        The outcome whose probability it gives, and the other.
    n_positive, n_negative : int
        The subjects that it was fitted to.
    intercept : Estimate
        The log-odds when every term is 0.
    auc, apparent_auc : Estimate
        On those subjects: cross-validated, and not.
    penalised : bool
        Whether separation called for Firth's penalised likelihood.

    Examples
    --------
    >>> import rocwise as rw
    >>> markers = {"a": [0, 0, 0, 1, 1, 1] * 2, "b": [0] * 6 + [1] * 6}
    >>> model = rw.combine([0, 0, 1, 0, 1, 1] * 2, markers)
    >>> model.predict({"a": [0, 1], "b": [0, 0]}).round(3).tolist()  # 2 and 4 of 6 were ill
    [0.333, 0.667]
    """

    positive: Any
    negative: Any
    n_positive: float
    n_negative: float
    intercept: Estimate
    auc: Estimate
    apparent_auc: Estimate
    penalised: bool

    _STORED = (*_PLAIN, *_ESTIMATES)
    _TITLE, _LINEAR = N_("Combination"), "logit(p)"

    @property
    def equation(self) -> str:
        """The model, with enough digits to give every log-odds to within 0.005."""
        return self._equation(str)

    def predict(self, scores: Any = None, *, data: Any = None) -> Floats:
        """Apply the model to new rows.

        ``scores`` takes the forms that `combine` does. With ``data`` it may be left out.

        Returns
        -------
        ndarray
            The probability of being positive; NaN where a marker is missing.
        """
        return expit(self.linear_predictor(scores, data=data))

    @may_need_polars
    def evaluate(
        self,
        truth: Any,
        scores: Any = None,
        *,
        data: Any = None,
        count: Any = None,
        weight: Any = None,
        cluster: Any = None,
        missing: Missing = "raise",
    ) -> Curve:
        """Judge the fitted model on other rows. The arguments are those of `combine`.

        Returns
        -------
        Curve
            Of its predicted probabilities.
        """
        scores = self.markers if scores is None else scores
        columns = Columns(data, *names_in(truth, scores, count, weight, cluster))
        truth = columns.labels(truth, "truth", self.positive, self.negative)
        count, weight, cluster = columns.amounts(count, weight, cluster)
        log_odds = self._read_linear(scores, columns, truth)
        gaps = np.isnan(log_odds)
        curve = roc(
            truth,
            Numbers(self.name, log_odds, gaps if gaps.any() else None),
            positive=self.positive,
            negative=self.negative,
            count=count,
            weight=weight,
            cluster=cluster,
            missing=missing,
        )
        rows = curve.source.rows
        assert rows is not None
        return CombinedCurve(
            ModelSource(rows, rows.score), curve.reading, frame_kind(data, scores, truth)
        )

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The equation, the AUCs, the test and the terms.
        """
        estimates = {name: getattr(self, name).to_dict() for name in _ESTIMATES}
        return {"equation": self.equation} | estimates | super().to_dict()

    def __repr__(self) -> str:
        lines = [f"{self.auc}", f"{self.apparent_auc}", self.equation, *map(repr, self.terms)]
        return with_cautions(
            "\n".join(lines), self.cautions + self.auc.cautions + self.test.cautions
        )

    def _risks(self, data: Any, at: Sequence[Any]) -> dict[str, Floats]:
        _refuse_horizon(at or None)
        return {_("Risk"): self.predict(data=data)}

    def _risk_scales(self, at: Any) -> list[RiskScale]:
        _refuse_horizon(at)
        return [RiskScale()]


def _refuse_horizon(at: Any) -> None:
    if at is not None:
        raise InputError(
            "A logistic model has no follow-up. Leave out {option}.",
            option=Option("at"),
            about="at",
        )
