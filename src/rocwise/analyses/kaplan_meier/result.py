"""The `KaplanMeier` result: a curve for each group, and their comparison."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from rocwise.analyses.kaplan_meier.curve import SurvivalCurve
from rocwise.analyses.kaplan_meier.incidence import Incidence
from rocwise.analyses.kaplan_meier.layout import as_table
from rocwise.analyses.survival.follow_up import FollowUp
from rocwise.charts.plottable import Charts, Plottable
from rocwise.errors import UndefinedError
from rocwise.i18n import _
from rocwise.io.frames import make_table
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.comparison import Test
from rocwise.results.estimate import Estimate


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class KaplanMeier(Plottable[Literal["survival", "incidence"]]):
    """Survival curves, or cumulative incidences if events compete. `kaplan_meier` makes it.

    ``result["male"]`` gives one group's curve. With a cut-off the groups are ``"negative"`` and
    ``"positive"``, and with no groups there is only ``"all"``.

    Attributes
    ----------
    name : str
        The column that makes the groups.
    groups : dict of SurvivalCurve
        The first is the reference of the hazard ratios.
    test : Test or None
        The log-rank test or Gray's. It allows for the choice of a cut-off on these rows.
    unadjusted_test : Test or None
        The same without that allowance, if one was made.
    hazard_ratio : Estimate or None
        Of the second group against the first, if there are two.
    median_follow_up : float or None
        By the reverse Kaplan-Meier method.
    at : tuple of float
        The times at which `table` gives the curves.
    competes : bool
        Whether any event competes.
    time_unit : str or None
    cautions : tuple of Caution
    """

    name: Any
    groups: Mapping[Any, SurvivalCurve]
    follow_up: FollowUp
    test: Test | None = None
    unadjusted_test: Test | None = None
    at: tuple[float, ...] = ()
    level: float = 0.95
    cautions: tuple[Caution, ...] = ()
    frame: str = "polars"

    def __getitem__(self, group: Any) -> SurvivalCurve:
        return self.groups[group]

    def __iter__(self) -> Iterator[SurvivalCurve]:
        return iter(self.groups.values())

    @property
    def competes(self) -> bool:
        return bool(self.follow_up.competing.any())

    @property
    def time_unit(self) -> str | None:
        return self.follow_up.unit

    @property
    def hazard_ratio(self) -> Estimate | None:
        return list(self)[1].hazard_ratio if len(self.groups) == 2 else None

    @cached_property
    def median_follow_up(self) -> float | None:
        """Schemper and Smith (1996), Controlled Clinical Trials 17, 343-346."""
        own = self.follow_up
        lost = replace(own.subjects, truth=own.censored)
        curve = Incidence(FollowUp(lost, own.time, np.zeros_like(own.censored)))
        return curve.median(curve.risk)

    def estimates(self, curve: SurvivalCurve) -> dict[float, Estimate | None]:
        """Give what a paper reports of a group: survival, or the incidence if events compete.

        Returns
        -------
        dict
            By each of the times ``at``; ``None`` where nobody was followed so long.
        """
        found: dict[float, Estimate | None] = dict.fromkeys(self.at)
        for at in self.at:
            with suppress(UndefinedError):
                found[at] = curve.risk(at) if self.competes else curve.survival(at)
        return found

    def table(self) -> Any:
        """Give the table as it is printed. `to_dict` has the numbers.

        Returns
        -------
        DataFrame
            Of text, with a row for each group.
        """
        return make_table(as_table([({}, self)], "", "").texts(), self.frame)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The groups, each with its estimates at the times ``at``, and the tests.
        """
        measure = "risk" if self.competes else "survival"
        groups = [
            {
                "group": key,
                "name": str(curve.name),
                **{name: getattr(curve, name) for name in ("n", "n_events", "n_competing")},
                "median": _plain(curve.median),
                "hazard_ratio": _plain(curve.hazard_ratio),
                "at": [
                    {"time": at, "at_risk": curve.at_risk(at), measure: _plain(found)}
                    for at, found in self.estimates(curve).items()
                ],
            }
            for key, curve in self.groups.items()
        ]
        return {
            "name": str(self.name),
            "time_unit": self.time_unit,
            "median_follow_up": self.median_follow_up,
            "groups": groups,
            "test": _plain(self.test),
            "unadjusted_test": _plain(self.unadjusted_test),
        }

    def __repr__(self) -> str:
        from rocwise.document.terminal import table_text

        title = _("Cumulative incidence") if self.competes else _("Kaplan-Meier estimates")
        return with_cautions(table_text(as_table([({}, self)], "", title)), self.cautions)

    def _charts(self) -> Charts:
        from rocwise.analyses.kaplan_meier.charts import INCIDENCE, SURVIVAL

        return INCIDENCE if self.competes else SURVIVAL


def _plain(found: Estimate | Test | None) -> dict[str, Any] | None:
    return None if found is None else found.to_dict()
