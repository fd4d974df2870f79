"""One characteristic of the subjects, summarised in each group and compared between them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from rocwise.analyses.table_one import compute
from rocwise.analyses.table_one.compute import BaselineTest
from rocwise.errors import InputError
from rocwise.io.files.ratings import known_order
from rocwise.results.arrays import Floats, Ints
from rocwise.validation.column import Labels, Numbers

MOST_LEVELS = 50
Summary = Literal["auto", "mean", "median"]


class Rules(NamedTuple):
    """The keywords of `table_one` that choose the summaries and the tests."""

    summary: Summary = "auto"
    quartiles: int = 7
    equal_variances: bool = False
    seed: int = 0
    tests: bool = True


@dataclass(frozen=True, slots=True, kw_only=True)
class Description:
    """One characteristic in one group of subjects. What does not apply is ``None``.

    Attributes
    ----------
    n, missing : int
        The subjects with a value, and those without.
    counts : dict
        The subjects at each level of a category or rating.
    mean, sd : float or None
        Ratings and values beyond a detection limit have none.
    q1, median, q3 : float, str or None
        One that falls on a detection limit is its text, such as ``"<0.01"``.
    normality : float or None
        The p-value of the Shapiro-Wilk test.
    """

    n: int
    missing: int
    counts: Mapping[Any, int] = field(default_factory=dict)
    mean: float | None = None
    sd: float | None = None
    q1: float | str | None = None
    median: float | str | None = None
    q3: float | str | None = None
    normality: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Characteristic:
    """One variable of a baseline table.

    Attributes
    ----------
    name : str
    summary : {"mean", "median", "count"}
        What the table shows of it.
    overall : Description
    groups : dict
        The `Description` of each group.
    test : BaselineTest or None
        ``None`` if the variable is constant, or fewer than two groups have values.
    smd : float or None
        The standardised mean difference: for numbers in two groups, the first minus the second;
        otherwise its size, averaged over the pairs of groups.
    """

    name: str
    summary: Literal["mean", "median", "count"]
    overall: Description
    groups: Mapping[Any, Description]
    test: BaselineTest | None = None
    smd: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name. Each of the ``groups`` holds its label as ``group``.
        """
        return {
            "name": self.name,
            "summary": self.summary,
            "overall": asdict(self.overall),
            "groups": [{"group": label} | asdict(each) for label, each in self.groups.items()],
            "test": self.test and self.test.to_dict(),
            "smd": self.smd,
        }


def characteristic(
    column: Labels | Numbers, members: Mapping[Any, Ints], everybody: Ints, rules: Rules
) -> Characteristic:
    """Describe a column in the rows of each group. Numbers of two values count as a category."""
    rows = [everybody, *members.values()]
    gap = np.zeros(len(column), bool) if column.missing is None else column.missing
    present = [each[~gap[each]] for each in rows]
    missing = [len(each) - len(kept) for each, kept in zip(rows, present, strict=True)]
    if isinstance(column, Labels):
        found = _counted(column, present, missing, rules, ordered=False)
    else:
        _check_finite(column)
        distinct = np.unique(column.values[present[0]]).tolist()
        if len(distinct) <= 2 or all(value in column.words for value in distinct):
            levels = tuple(column.words.get(value, _whole(value)) for value in distinct)
            ratings = Labels(column.name, np.searchsorted(distinct, column.values), levels)
            found = _counted(ratings, present, missing, rules, ordered=len(levels) > 2)
        else:
            found = _measured(column, present, missing, rules)
    summary, (overall, *groups), test, smd = found
    return Characteristic(
        name=column.name,
        summary=summary,
        overall=overall,
        groups=dict(zip(members, groups, strict=True)),
        test=test,
        smd=smd,
    )


_Found = tuple[Any, list[Description], BaselineTest | None, float | None]


def _counted(
    column: Labels, present: Sequence[Ints], missing: Sequence[int], rules: Rules, ordered: bool
) -> _Found:
    counts = np.array([np.bincount(column.codes[r], minlength=len(column.values)) for r in present])
    levels = [level for level, n in zip(column.values, counts[0], strict=True) if n]
    if len(levels) > MOST_LEVELS:
        raise InputError(
            "{name} has {n:,} different values, and a baseline table lists at most {most}. "
            "Merge them, or leave the column out.",
            name=column.name,
            n=len(levels),
            most=MOST_LEVELS,
            about="categorical",
        )
    levels = levels if ordered or len(levels) < 3 else list(known_order(levels) or levels)
    counts = counts[:, [column.values.index(level) for level in levels]]
    described = [
        Description(n=sum(row), missing=n, counts=dict(zip(levels, row, strict=True)))
        for row, n in zip(counts.tolist(), missing, strict=True)
    ]
    counts = counts[1:][counts[1:].any(axis=1)]
    if min(counts.shape) < 2:
        return "count", described, None, None
    test = None
    if rules.tests and ordered:
        test = compute.compare_ranks([column.codes[r].astype(float) for r in present[1:] if len(r)])
    elif rules.tests:
        test = compute.compare_counts(counts, rules.seed)
    return "count", described, test, compute.smd_of_counts(counts)


def _measured(
    column: Numbers, present: Sequence[Ints], missing: Sequence[int], rules: Rules
) -> _Found:
    values = [column.values[rows].astype(float) for rows in present]
    limits = {value: text for value, text in column.words.items() if value in values[0]}
    described = [_describe(v, n, limits, rules) for v, n in zip(values, missing, strict=True)]
    groups = [each for each in values[1:] if len(each)]
    by_mean = rules.summary == "mean"
    if rules.summary == "auto":
        by_mean = all(map(compute.seems_normal, groups or values[:1]))
    by_mean = by_mean and not limits
    test = smd = None
    if len(groups) > 1:
        smd = None if limits else compute.smd_of_numbers(groups)
        if rules.tests and by_mean:
            test = compute.compare_means(groups, rules.equal_variances)
        elif rules.tests:
            test = compute.compare_ranks(groups)
    return "mean" if by_mean else "median", described, test, smd


def _describe(values: Floats, missing: int, limits: Mapping[Any, str], rules: Rules) -> Description:
    """Quartiles are type 7 or 6 of Hyndman and Fan (1996), American Statistician 50, 361-365."""
    if not (n := len(values)):
        return Description(n=0, missing=missing)
    ordered, proportions = np.sort(values), np.array([0.25, 0.5, 0.75])
    places = (proportions * (n - 1) if rules.quartiles == 7 else proportions * (n + 1) - 1).clip(
        0, n - 1
    )
    quartiles: dict[str, Any] = {}
    for name, place in zip(("q1", "median", "q3"), places.tolist(), strict=True):
        below, above = ordered[[int(np.floor(place)), int(np.ceil(place))]].tolist()
        quartiles[name] = limits.get(below) or limits.get(above)
        quartiles[name] = quartiles[name] or below + place % 1 * (above - below)
    if limits:
        return Description(n=n, missing=missing, **quartiles)
    return Description(
        n=n,
        missing=missing,
        mean=float(values.mean()),
        sd=float(values.std(ddof=1)) if n > 1 else None,
        normality=compute.normality_p_value(values),
        **quartiles,
    )


def _whole(value: float) -> float:
    return int(value) if value % 1 == 0 and abs(value) < 1e15 else value


def _check_finite(column: Numbers) -> None:
    if cell := column.first(abs(column.values.astype(float)) > 1e100):
        raise InputError(
            "{name} holds {value:g} in row {row:,} of the data, which cannot be summarised. "
            "Correct it, or leave the cell empty.",
            **cell,
        )
