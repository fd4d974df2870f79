"""Two logistic models of the same rows: the gain in AUC and, if they are nested, in fit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.analyses.models import cross_validation
from rocwise.analyses.models.added_value import added_value_test
from rocwise.analyses.models.logistic import Regression, independent
from rocwise.errors import UndefinedError
from rocwise.i18n import N_, Message, _
from rocwise.inference import intervals
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.comparison import Test
from rocwise.results.estimate import Estimate, Interval

if TYPE_CHECKING:
    from rocwise.analyses.models.result import Combination


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class ModelComparison:
    """One model against another, on the rows that both were fitted to.

    Attributes
    ----------
    names : (str, str)
    n : int
    first, second : float
        Their AUCs, cross-validated on the same folds.
    difference : Estimate
        First minus second. Its interval allows for the fitting, and holds for nested models too.
    test, linear_test : Test or None
        If one model holds the other, the test that the larger fits better: allowing for any
        non-linearity found in the smaller, and without that. It is no test of the AUCs.
    larger : str or None
        The name of the model that holds the other.
    """

    names: tuple[str, str]
    n: int
    first: float
    second: float
    difference: Estimate
    test: Test | None = None
    linear_test: Test | None = None
    larger: str | None = None

    @property
    def cautions(self) -> tuple[Caution, ...]:
        return (*self.difference.cautions, *(self.test.cautions if self.test else ()))

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        plain = {name: getattr(self, name) for name in ("n", "first", "second", "larger")}
        parts = {name: getattr(self, name) for name in ("difference", "test", "linear_test")}
        dicts = {name: None if part is None else part.to_dict() for name, part in parts.items()}
        return {"names": list(self.names)} | plain | dicts

    def __repr__(self) -> str:
        pair = _("{first} vs {second}", first=self.names[0], second=self.names[1])
        lines = [f"{pair}: {self.difference}", *([self.test._line()] if self.test else [])]
        return with_cautions("\n".join(lines), self.cautions)


def compare_models(first: "Combination", second: "Combination") -> ModelComparison:
    check_same_rows(first, second, _held)
    own, other = first._validation, second._validated_like(first)
    error = cross_validation.difference_error((first._subjects, own), (second._subjects, other))
    gain, interval = own.auc - other.auc, Interval(cautions=error.cautions)
    if error.se:
        method = Message("paired DeLong, allowing for refitting")
        interval = intervals.symmetric(gain, error, first.level, method)
    fit = _nested(first, second) or _nested(second, first)
    return ModelComparison(
        names=(first.name, second.name),
        n=first.n,
        first=own.auc,
        second=other.auc,
        difference=Estimate(N_("Difference in cross-validated AUC"), gain, interval, first.level),
        **fit,
    )


def check_same_rows(first: Any, second: Any, held: Callable[[Any], list[Any]]) -> None:
    """Refuse two models unless the arrays that ``held`` gives of each are equal."""
    if not all(map(np.array_equal, held(first), held(second))):
        raise UndefinedError(
            "The models {first} (n = {n:,}) and {second} (n = {m:,}) were not fitted to the same "
            "rows and outcome, so they cannot be compared. Use the rows complete for both.",
            first=first.name,
            n=first.n,
            second=second.name,
            m=second.n,
        )


def nested_design(few: Floats, many: Floats, larger: object, smaller: object) -> Floats | None:
    """Give the smaller design and then what the larger adds, if the one lies within the other."""
    both = np.vstack([few, many[1:]])
    if len(kept := independent(both)) > len(many):
        return None
    if len(kept) == len(few):
        raise UndefinedError(
            "The models {first} and {second} are the same. Give them different predictors.",
            first=larger,
            second=smaller,
            about="model",
        )
    return both[kept]


def _nested(larger: "Combination", smaller: "Combination") -> dict[str, Any]:
    """Test the terms that ``larger`` adds, if it can give every model that ``smaller`` can."""
    if any(model.selection or model.imputation for model in (larger, smaller)):
        return nested_learnt(larger, smaller, first_term=1)
    few, many = smaller._model.design, larger._model.design
    if (design := nested_design(few, many, larger.name, smaller.name)) is None:
        return {}
    model, added = Regression(design, larger._model.rows), range(len(few), len(design))
    test = added_value_test(model, added, list(smaller._splines.values()))
    return {"larger": larger.name, "test": test, "linear_test": model.test(added)}


def nested_learnt(larger: Any, smaller: Any, first_term: int) -> dict[str, Any]:
    """Test the predictors that ``larger`` adds, on its imputations. No test holds after selection.

    ``first_term`` is the place of its first term among those that it tests.
    """
    if (
        larger.selection
        or smaller.selection
        or not set(smaller.predictors) < set(larger.predictors)
    ):
        return {}
    places = larger.predictors.places
    added = [at for name in places if name not in smaller.markers for at in places[name]]
    test = larger._model.test([first_term + at for at in added])
    return {"larger": larger.name, "test": test, "linear_test": test}


def _held(model: "Combination") -> list[Any]:
    rows = model._model.rows
    return [rows.truth, rows.kept, rows.count, rows.weight, rows.cluster]
