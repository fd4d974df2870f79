"""Which predictors a selection kept, and why."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import compress
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from scipy.special import chdtrc

from rocwise.analyses.selection.methods import NAMES, Plan
from rocwise.charts.plottable import Charts, Plottable
from rocwise.i18n import Listing, _
from rocwise.io.frames import make_table
from rocwise.results.arrays import Floats
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.lists import as_lists

if TYPE_CHECKING:
    from rocwise.analyses.models.coding import Coding
    from rocwise.analyses.selection.candidates import Choice, Path


@dataclass(frozen=True, slots=True, eq=False)
class LassoPath:
    """The LASSO from the largest penalty to the smallest that was tried.

    Attributes
    ----------
    terms, markers : tuple of str
        The candidate terms, and the predictor of each.
    penalty, deviance, se : ndarray
        λ as glmnet scales it, the cross-validated deviance per subject, and its standard error.
    coefficients : ndarray
        Per standard deviation, with a row for each penalty and a column for each term.
    least, sparsest : int
        The places of λ.min and λ.1se.
    """

    terms: tuple[str, ...]
    markers: tuple[str, ...]
    penalty: Floats
    coefficients: Floats
    deviance: Floats
    se: Floats
    least: int
    sparsest: int

    @classmethod
    def _of(cls, path: "Path", codings: Sequence["Coding"], offered: Sequence[str]) -> "LassoPath":
        markers = [coding.name for coding in codings for _term in range(coding.size)]
        names = [name for coding in codings for name in coding.term_names()]
        tried, own = np.isfinite(path.deviance[0]), np.isin(markers, offered)
        return cls(
            tuple(compress(names, own)),
            tuple(compress(markers, own)),
            path.penalty[0, tried],
            path.coefficients[0][tried][:, own],
            path.deviance[0, tried],
            path.se[0, tried],
            int(path.least[0]),
            int(path.sparsest[0]),
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class SelectionStep:
    """One method, applied to what the step before it kept.

    Attributes
    ----------
    method : str
    candidates, selected : tuple of str
    p_values : dict of str to float
        By the likelihood ratio: of each candidate alone, or of each at its removal, in that order.
    path : LassoPath or None
    forced : bool
        Whether no candidate met the criterion, so that the strongest was kept.
    """

    method: str
    candidates: tuple[str, ...]
    selected: tuple[str, ...]
    p_values: dict[str, float]
    path: LassoPath | None
    forced: bool

    @property
    def chosen(self) -> int:
        """Of the LASSO, the place on its path of the penalty that was used."""
        assert self.path is not None
        return self.path.sparsest if self.method == "lasso-1se" else self.path.least


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Selection(Plottable[Literal["lasso"]]):
    """The selection of a model's predictors. See ``select`` in `combine`.

    ``plot()`` draws the path and the cross-validation of the LASSO.

    Attributes
    ----------
    steps : tuple of SelectionStep
    alpha : float
        The p-value under which a test keeps a predictor.
    parameters : int
        The number of terms of all the candidates.

    References
    ----------
    Tibshirani (1996). Journal of the Royal Statistical Society B 58, 267-288.
    Heinze, Wallisch and Dunkler (2018). Biometrical Journal 60, 431-449.
    """

    steps: tuple[SelectionStep, ...]
    alpha: float
    parameters: int

    @classmethod
    def _of(
        cls, codings: Sequence["Coding"], plan: Plan, choices: Sequence["Choice"]
    ) -> "Selection":
        names = tuple(coding.name for coding in codings)
        sizes, offered, steps = [coding.size for coding in codings], names, []
        for method, choice in zip(plan.methods, choices, strict=True):
            p_values = {}
            if choice.statistic is not None:
                p = chdtrc(sizes, choice.statistic[0])
                order = range(len(p)) if choice.order is None else choice.order[0].argsort()
                p_values = {names[at]: float(p[at]) for at in order if not np.isnan(p[at])}
            step = SelectionStep(
                method=method,
                candidates=offered,
                selected=tuple(compress(names, choice.kept[0])),
                p_values=p_values,
                path=choice.path and LassoPath._of(choice.path, codings, offered),
                forced=bool(choice.forced[0]),
            )
            steps.append(step)
            offered = step.selected
        return cls(steps=tuple(steps), alpha=plan.alpha, parameters=sum(sizes))

    @property
    def candidates(self) -> tuple[str, ...]:
        """The predictors that were offered."""
        return self.steps[0].candidates

    @property
    def selected(self) -> tuple[str, ...]:
        """Those that the model holds."""
        return self.steps[-1].selected

    @property
    def lasso(self) -> SelectionStep | None:
        """The step that used the LASSO, if any did."""
        return next((step for step in self.steps if step.path is not None), None)

    @property
    def cautions(self) -> tuple[Caution, ...]:
        after = Caution(
            "after-selection",
            "The predictors were selected on the rows that fitted the model, so their effects look "
            "larger, and their intervals and p values more certain, than they are.",
        )
        forced = Caution(
            "nothing-selected",
            "No candidate met the criterion of selection, so only the strongest, {name}, was kept. "
            "The model may well predict nothing.",
            name=self.selected[0],
        )
        return (forced, after) if any(step.forced for step in self.steps) else (after,)

    def table(self) -> Any:
        """List what each step made of each of its candidates.

        Returns
        -------
        DataFrame
            With the columns ``method``, ``marker``, ``selected`` and ``p_value``.
        """
        rows = [(step, name) for step in self.steps for name in step.candidates]
        columns = {
            "method": [step.method for step, _name in rows],
            "marker": [name for _step, name in rows],
            "selected": [name in step.selected for step, name in rows],
            "p_value": np.array([step.p_values.get(name, np.nan) for step, name in rows]),
        }
        return make_table(columns, "polars")

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The candidates, those selected, and each step.
        """

        def plain(found: dict[str, Any]) -> dict[str, Any]:
            arrays = {k: v for k, v in found.items() if isinstance(v, np.ndarray)}
            lists = {k: list(v) for k, v in found.items() if isinstance(v, tuple)}
            return found | as_lists(arrays) | lists

        steps = [
            plain(each) | {"path": each["path"] and plain(each["path"])}
            for each in map(asdict, self.steps)
        ]
        own = {name: getattr(self, name) for name in ("candidates", "selected", "parameters")}
        return plain(own) | {"alpha": self.alpha, "steps": steps}

    def __repr__(self) -> str:
        lines = (
            _(
                "{method}: kept {kept} of {n}: {names}",
                method=_(NAMES[step.method]),
                kept=len(step.selected),
                n=len(step.candidates),
                names=Listing(step.selected, most=None),
            )
            for step in self.steps
        )
        return with_cautions("\n".join(lines), self.cautions)

    def _charts(self) -> Charts:
        from rocwise.analyses.selection.charts import CHARTS

        return CHARTS
