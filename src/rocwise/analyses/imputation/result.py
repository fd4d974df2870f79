"""What multiple imputation did for a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.analyses.imputation.settings import MOST_IMPUTATIONS, USUAL_IMPUTATIONS
from rocwise.i18n import Listing, _
from rocwise.io.frames import make_table
from rocwise.results.arrays import Bools
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.estimate import Estimate
from rocwise.validation.options import check_whole

if TYPE_CHECKING:
    from rocwise.analyses.imputation.pooling import Pooled
    from rocwise.analyses.models.predictors import Predictors

_MOSTLY_MISSING = 0.4


def check_imputations(impute: int | None) -> int:
    """Give the number of imputations that the keyword asks for, or 0."""
    if impute is None or isinstance(impute, bool):
        return USUAL_IMPUTATIONS if impute else 0
    check_whole("impute", impute, 2, MOST_IMPUTATIONS)
    return int(impute)


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Imputation:
    """The multiple imputation of a model's predictors. See ``impute`` in `combine`.

    Attributes
    ----------
    imputations : int
        The number of completed data sets.
    n, n_incomplete : int
        The subjects, and those who lack some predictor.
    missing : dict of str to int
        The number of subjects who lack each candidate predictor.
    missing_variance : dict of str to float
        Of each term of the model, the proportion of its variance that is due to missing values.
    auc : Estimate
        The apparent AUC, or Harrell's C, of the completed data sets, pooled on the logit scale. It
        estimates what the model would show on these subjects if nothing were missing.

    References
    ----------
    Van Buuren (2018). Flexible Imputation of Missing Data, 2nd edition.
    """

    imputations: int
    n: int
    n_incomplete: int
    missing: Mapping[str, int]
    missing_variance: Mapping[str, float]
    auc: Estimate
    _kind: str = "polars"

    @classmethod
    def _of(
        cls,
        candidates: Sequence[str],
        gaps: Bools,
        predictors: "Predictors",
        pooled: "Pooled",
        auc: Estimate,
        kind: str,
    ) -> "Imputation":
        names = predictors.term_names
        lost = map(pooled.lost, np.eye(len(pooled.mean))[-len(names) :])
        return cls(
            imputations=pooled.imputations,
            n=gaps.shape[1],
            n_incomplete=int(gaps.any(axis=0).sum()),
            missing=dict(zip(candidates, gaps.sum(axis=1).tolist(), strict=True)),
            missing_variance=dict(zip(names, lost, strict=True)),
            auc=auc,
            _kind=kind,
        )

    @property
    def cautions(self) -> tuple[Caution, ...]:
        found = []
        if names := [name for name, n in self.missing.items() if n > _MOSTLY_MISSING * self.n]:
            why = Caution(
                "mostly-missing",
                "Over 40% of the values of {names} are missing. Results for them rest heavily on "
                "the assumption that they are missing at random.",
                names=Listing(names),
            )
            found.append(why)
        # White, Royston and Wood (2011), Statistics in Medicine 30, 377-399, section 7.3.
        if self.imputations < (enough := round(100 * max(self.missing_variance.values()))) / 2:
            why = Caution(
                "few-imputations",
                "With only {n} imputations, another seed could give noticeably different results. "
                "About {enough} would be enough.",
                n=self.imputations,
                enough=enough,
            )
            found.append(why)
        return tuple(found)

    def table(self) -> Any:
        """List the candidate predictors.

        Returns
        -------
        DataFrame
            A row for each, with the number and the proportion of its values that were imputed.
        """
        counts = np.array(list(self.missing.values()))
        columns = {"marker": list(self.missing), "missing": counts, "proportion": counts / self.n}
        return make_table(columns, self._kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        counts = {name: getattr(self, name) for name in ("imputations", "n", "n_incomplete")}
        by_name = {name: dict(getattr(self, name)) for name in ("missing", "missing_variance")}
        return counts | by_name | {"auc": self.auc.to_dict()}

    def __repr__(self) -> str:
        first = _(
            "{m} imputations for {incomplete:,} of {n:,} subjects: {missing}",
            m=self.imputations,
            incomplete=self.n_incomplete,
            n=self.n,
            missing=Listing(f"{name} {n:,}" for name, n in self.missing.items() if n),
        )
        return with_cautions(f"{first}\n{self.auc}", self.cautions)
