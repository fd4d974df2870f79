"""`fairness`, and its result."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rocwise.analyses.fairness.compute import across, gaps
from rocwise.analyses.groups.groupby import curve_and_columns, group_rows, members_of, some_rows
from rocwise.analyses.groups.keys import crossed, key_columns, spelt
from rocwise.analyses.groups.metric import Metric
from rocwise.charts.plottable import Charts, Plottable
from rocwise.curve import Curve
from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, Listing, Option, _
from rocwise.io.frames import make_table
from rocwise.points.table_columns import estimate_columns
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.comparison import Comparison, shown_difference, shown_p
from rocwise.results.estimate import Estimate
from rocwise.results.rates import own_name
from rocwise.validation.options import check_choice, check_proportion
from rocwise.validation.spelling import label_key

MOST_GROUPS = 100
RATES = {"sensitivity": N_("Sensitivity"), "fpr": N_("False positive rate"), "ppv": N_("PPV")}
AREAS = {"auc": N_("Subgroup AUC"), "bpsn": N_("BPSN AUC"), "bnsp": N_("BNSP AUC")}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fairness(Plottable[Literal["forest"]]):
    """How one score and one threshold treat each group. Make it with `fairness`.

    Attributes
    ----------
    estimates : mapping
        By measure, the Estimate of each group that has one. The measures are ``"sensitivity"``,
        ``"fpr"``, ``"ppv"``, ``"auc"``, ``"bpsn"`` and ``"bnsp"``.
    gaps : mapping
        By rate, the Comparison of each group with the ``reference``, Holm-adjusted over the groups.
    sizes : mapping
        The number of subjects in each group.
    name, column, cutoff
        The score, the column of the groups, and the threshold as text or ``None``.
    """

    name: str
    column: str
    reference: Any
    cutoff: str | None
    sizes: Mapping[Any, int]
    estimates: Mapping[str, Mapping[Any, Estimate]]
    gaps: Mapping[str, Mapping[Any, Comparison]]
    cautions: tuple[Caution, ...]
    frame_kind: str

    def largest_gap(self, rate: str) -> Comparison | None:
        """Find the group that is farthest from the reference in a rate.

        Returns
        -------
        Comparison or None
        """
        check_choice("rate", rate := own_name(rate, RATES), RATES)
        found = self.gaps.get(rate, {}).values()
        return max(found, key=lambda gap: abs(gap.difference.value), default=None)

    def table(self) -> Any:
        """List each group's measures, and its gaps with their adjusted p-values.

        Returns
        -------
        DataFrame
        """
        labels = list(self.sizes)
        columns: dict[str, Any] = {"group": list(map(spelt, labels)), "n": [*self.sizes.values()]}
        for name, found in self.estimates.items():
            columns |= estimate_columns(name, map(found.get, labels))
        for name, tests in self.gaps.items():
            each = [tests.get(label) for label in labels]
            shown = (None if test is None else shown_difference(test) for test in each)
            columns |= estimate_columns(f"{name}_gap", shown)
            columns[f"{name}_gap_p"] = [t and shown_p(t) for t in each]
        return make_table(columns, self.frame_kind)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The ``groups``; the size of each rate's largest gap, as in ``fpr_gap``; and each AUC's
            least value, as in ``least_bpsn``.
        """
        groups = [
            {"group": label, "n": n}
            | {k: e[label].to_dict() for k, e in self.estimates.items() if label in e}
            | {f"{k}_gap": gap[label].to_dict() for k, gap in self.gaps.items() if label in gap}
            for label, n in self.sizes.items()
        ]
        largest = {rate: self.largest_gap(rate) for rate in self.gaps}
        sizes = {f"{rate}_gap": gap and abs(gap.difference.value) for rate, gap in largest.items()}
        least = {
            f"least_{name}": min(map(float, self.estimates[name].values()), default=None)
            for name in AREAS
        }
        settings = {
            "column": self.column,
            "reference": spelt(self.reference),
            "cutoff": self.cutoff,
        }
        return settings | sizes | least | {"groups": groups}

    def __repr__(self) -> str:
        lines = [
            _(
                "{name} in {n:,} groups of {column}, against {reference}",
                name=self.name,
                n=len(self.sizes),
                column=self.column,
                reference=spelt(self.reference),
            )
        ]
        for gap in filter(None, map(self.largest_gap, self.gaps)):
            lines.append(_("Largest gap, {group}: {found}", group=gap.names[0], found=gap._line()))
        for name in AREAS:
            if found := self.estimates[name]:
                label = min(found, key=found.__getitem__)
                lines.append(_("Lowest, {group}: {found}", group=spelt(label), found=found[label]))
        return with_cautions("\n".join(lines), self.cautions)

    def _charts(self) -> Charts:
        from rocwise.analyses.fairness.charts import FAIRNESS

        return FAIRNESS


@may_need_polars
def fairness(
    truth: Any,
    score: Any,
    by: Any,
    *,
    threshold: Any = None,
    reference: Any = None,
    level: float = 0.95,
    **options: Any,
) -> Fairness:
    """Measure the gaps between groups in sensitivity, FPR and PPV, and how they are ranked.

    The BPSN AUC ranks the other groups' positives against a group's negatives, and is low if that
    group's scores are too high. The BNSP AUC ranks its positives against the others' negatives, and
    is low if they are too low.

    Parameters
    ----------
    by
        The group of each row; or several columns, whose values together make a group.
    threshold
        A score or a Cutoff, the same for all groups. Without it, only the AUCs are given.
    reference
        The group that the others are set against; by default the largest.
    options
        Those of `roc`.

    Returns
    -------
    Fairness

    References
    ----------
    Borkan, Dixon, Sorensen, Thain and Vasserman (2019). WWW Companion, 491-500.

    Examples
    --------
    >>> truth, group = [0, 0, 1, 1] * 2, ["a"] * 4 + ["b"] * 4
    >>> found = fairness(truth, [1, 2, 3, 4, 3.5, 5, 6, 7], group, threshold=3)
    >>> found.gaps["fpr"]["b"].difference.value, found.estimates["bpsn"]["b"].value
    (1.0, 0.25)
    """
    check_proportion("level", level)
    if options.get("soft"):
        raise UnsupportedError("{option} needs an outcome with two classes.", option=Option("by"))
    curve, table = curve_and_columns(truth, score, by, "by", options)
    keys = crossed(key_columns(by, table, "by", truth, score))
    grouped = group_rows(curve, keys, options.get("missing", "raise"))
    assert isinstance(grouped.pooled, Curve)
    curve, present = grouped.pooled, np.flatnonzero(np.bincount(grouped.codes))
    if not 2 <= len(present) <= MOST_GROUPS:
        raise (UndefinedError if len(present) < 2 else InputError)(
            "Gaps need from 2 to {most} groups, and {name} has {n:,}.",
            most=MOST_GROUPS,
            name=grouped.name,
            n=len(present),
        )
    cutoff = None if threshold is None else curve.cutoff(threshold=threshold, ci=None)
    estimates: dict[str, dict[Any, Estimate]] = {name: {} for name in (*RATES, *AREAS)}
    sizes, df = {}, np.inf
    for code, members in zip(present.tolist(), members_of(grouped.codes, present), strict=True):
        label, inside = grouped.labels[code], grouped.codes == code
        rows = some_rows(grouped.rows, members)
        sizes[label], df = rows.sizes.n, min(df, rows.sizes.df)
        if cutoff is not None:
            rates = grouped.curve(code).cutoff(threshold=cutoff, level=level).rates
            classes = rows.sizes.n_positive, rows.sizes.n_negative
            for name in RATES:
                if name in rates and Metric(name, {"threshold": cutoff}).is_possible(*classes):
                    estimates[name][label] = _named(rates[name], RATES[name])
        sides = {"auc": (inside, inside), "bpsn": (~inside, inside), "bnsp": (inside, ~inside)}
        for name, (positives, negatives) in sides.items():
            if (area := across(curve, positives, negatives, level)) is not None:
                estimates[name][label] = _named(area, AREAS[name])
    reference = _reference(sizes, reference, grouped.name)
    rated = () if cutoff is None else RATES
    lacking = [spelt(label) for label in sizes if label not in estimates["auc"]]
    empty = [spelt(label) for label in grouped.labels if label not in sizes]
    return Fairness(
        name=curve.name,
        column=grouped.name,
        reference=reference,
        cutoff=None if cutoff is None else cutoff.text,
        sizes=sizes,
        estimates={name: estimates[name] for name in (*rated, *AREAS)},
        gaps={rate: gaps(estimates[rate], sizes, reference, max(df, 1)) for rate in rated},
        cautions=curve.reading.cautions + _lacking(lacking) + _empty(empty),
        frame_kind=curve.frame_kind,
    )


def _named(found: Estimate, name: str) -> Estimate:
    return Estimate(name, found.value, found.interval, found.level)


def _reference(sizes: Mapping[Any, int], given: Any, name: str) -> Any:
    if given is None:
        return max(sizes, key=sizes.__getitem__)
    for label in sizes:
        if label == given or label_key(spelt(label)) == label_key(spelt(given)):
            return label
    raise InputError(
        "The reference {value!r} is not among the groups of {name}: {groups}.",
        value=given,
        name=name,
        groups=Listing(map(spelt, sizes), quoted=True),
        about="fairness_reference",
    )


def _lacking(labels: list[str]) -> tuple[Caution, ...]:
    why = Caution(
        "one-class-groups",
        "These groups have only one class, so they have only its rate and one AUC: {groups}.",
        groups=Listing(labels),
    )
    return (why,) if labels else ()


def _empty(labels: list[str]) -> tuple[Caution, ...]:
    why = Caution(
        "empty-groups",
        "These groups have no complete row, so they are in no gap: {groups}.",
        groups=Listing(labels),
    )
    return (why,) if labels else ()
