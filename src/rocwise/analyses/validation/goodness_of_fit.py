"""The Hosmer-Lemeshow test."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import chdtrc

from rocwise.analyses.validation.references import HOSMER_1980
from rocwise.curve import Curve
from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.i18n import N_
from rocwise.inference.regression.model_source import ModelSource
from rocwise.io.frames import make_table
from rocwise.measures.calibration.risks import require_probabilities
from rocwise.results.arrays import Array
from rocwise.results.caution import Caution
from rocwise.results.comparison import Test
from rocwise.results.lists import as_lists
from rocwise.results.method import Method
from rocwise.validation.options import check_flag, check_whole

_TEST = Method("Hosmer-Lemeshow test", cites=[HOSMER_1980], prose=N_("the Hosmer-Lemeshow test"))
_FEWEST_GROUPS, _MOST_GROUPS, _MOST_SUBJECTS = 3, 100, 20_000_000
_GROUPS = ("n", "observed", "expected")


@dataclass(frozen=True, slots=True, kw_only=True, repr=False, eq=False)
class HosmerLemeshow(Test):
    """A `Test` of predicted risks against outcomes, with its groups. See `hosmer_lemeshow`.

    Attributes
    ----------
    n, observed, expected : ndarray
        The subjects of each group, by rising risk, and its observed and expected positives.
    """

    n: Array
    observed: Array
    expected: Array

    def table(self) -> Any:
        """List the groups.

        Returns
        -------
        DataFrame
            A row for each.
        """
        return make_table({name: getattr(self, name) for name in _GROUPS}, "polars")

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The test and its groups.
        """
        return Test.to_dict(self) | as_lists({name: getattr(self, name) for name in _GROUPS})


def hosmer_lemeshow(
    curve: Curve, groups: int = 10, *, fitted_here: bool | None = None
) -> HosmerLemeshow:
    """Test predicted risks against the outcomes, in groups cut at the quantiles of the risks.

    Parameters
    ----------
    curve
        Of predicted probabilities, such as a model's ``curve`` or the result of its ``evaluate``.
    groups
        Tied risks stay together, and may leave fewer. On rows that did not fit the model, a group
        that expects under one subject of a class joins its neighbour.
    fitted_here
        Whether a logistic model was fitted to these rows, which costs two degrees of freedom. It
        is known for rocwise's own models, and otherwise taken to be false.

    Returns
    -------
    HosmerLemeshow

    References
    ----------
    Hosmer and Lemeshow (1980). Communications in Statistics 9, 1043-1069.
    """
    check_whole("groups", groups, _FEWEST_GROUPS, _MOST_GROUPS)
    if not isinstance(curve, Curve):
        raise InputError("Give the Curve of some predicted risks, such as a model's curve.")
    require_probabilities(curve)
    source, rows = curve.source, curve.source.rows
    if fitted_here is None:
        fitted_here = isinstance(source, ModelSource) and source.subjects is not None
    check_flag("fitted_here", fitted_here)
    is_plain = rows is not None and rows.weight is None and rows.cluster is None
    if rows is None or not is_plain or rows.truth.dtype != bool or curve.n > _MOST_SUBJECTS:
        raise UnsupportedError(
            "The Hosmer-Lemeshow test needs independent subjects in memory, without weights or "
            "censoring. Use the calibration slope and intercept instead."
        )
    risk, count = rows.score.astype(float), 1 if rows.count is None else rows.count
    cuts = np.quantile(risk.repeat(count), np.linspace(0, 1, groups + 1)[1:-1])
    group = np.unique(cuts.searchsorted(risk), return_inverse=True)[1]
    n, observed, expected = (
        np.bincount(group, each * count) for each in (np.ones(len(risk)), rows.truth, risk)
    )
    if not fitted_here:
        n, observed, expected = _merged(np.array([n, observed, expected]))
    variance, df = expected * (1 - expected / n), len(n) - 2 * fitted_here
    if df < 1 or not variance.all():
        raise UndefinedError(
            "The Hosmer-Lemeshow test needs three or more groups of different risks, in none of "
            "which every risk is 0 or 1."
        )
    statistic = float(((observed - expected) ** 2 / variance).sum())
    sparse = Caution(
        "sparse-groups",
        "A group of the Hosmer-Lemeshow test expects under one subject of a class, so its p value "
        "is only approximate.",
    )
    return HosmerLemeshow(
        test=_TEST,
        statistic=statistic,
        df=df,
        p_value=float(chdtrc(df, statistic)),
        cautions=(sparse,) if np.minimum(expected, n - expected).min() < 1 else (),
        n=n,
        observed=observed,
        expected=expected,
    )


def _merged(groups: Array) -> Array:
    """Merge the groups at either end until each expects a subject of its rarer class.

    One event where a tenth is expected would alone make the test significant. A model that was
    fitted to these rows adapts to such an event, but risks from elsewhere cannot.
    """
    while groups.shape[1] > _FEWEST_GROUPS and groups[2, 0] < 1 - 1e-9:
        groups = np.column_stack([groups[:, :2].sum(axis=1), groups[:, 2:]])
    while groups.shape[1] > _FEWEST_GROUPS and groups[0, -1] - groups[2, -1] < 1 - 1e-9:
        groups = np.column_stack([groups[:, :-2], groups[:, -2:].sum(axis=1)])
    return groups
