"""`table_one`, and the `TableOne` that it returns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

import numpy as np

from rocwise.analyses.table_one.characteristic import (
    Characteristic,
    Rules,
    Summary,
    characteristic,
)
from rocwise.analyses.table_one.columns import read_columns
from rocwise.analyses.table_one.layout import as_table
from rocwise.charts.items import PlotItem
from rocwise.charts.plottable import Charts, Plottable
from rocwise.document.outline import Table
from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.forks import may_need_polars
from rocwise.i18n import N_, Listing, Message, Option, _
from rocwise.io.frames import frame_kind, make_table
from rocwise.results.caution import Caution, with_cautions
from rocwise.results.chart import Axis, Forest, Row
from rocwise.results.estimate import Estimate
from rocwise.study.cohort import MOST_SUBGROUPS
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.options import check_choice, check_flag, check_whole
from rocwise.validation.outcome import list_counts, listed
from rocwise.validation.sample import Missing, sample
from rocwise.validation.spelling import label_key

MOST_COUNTED = 20_000_000  # subjects that a column of counts may stand for
NEGLIGIBLE_SMD = 0.1


@dataclass(frozen=True, kw_only=True, repr=False)
class TableOne(Plottable[Literal["forest"]]):
    """The characteristics of the subjects, by group. ``result["age"]`` gives one by name.

    Attributes
    ----------
    by : str or None
        The name of the column that makes the groups.
    n : int
        The subjects described.
    sizes : dict
        The subjects of each group, in the order of the table.
    characteristics : tuple of Characteristic
    cautions : tuple of Caution
    """

    by: str | None
    n: int
    sizes: Mapping[Any, int]
    characteristics: tuple[Characteristic, ...]
    cautions: tuple[Caution, ...] = ()
    rules: Rules = field(default_factory=Rules)
    frame: str = "polars"

    def __getitem__(self, name: str) -> Characteristic:
        return {each.name: each for each in self.characteristics}[name]

    def __iter__(self) -> Iterator[Characteristic]:
        return iter(self.characteristics)

    def table(self) -> Any:
        """Give the table as it is printed. `to_dict` has the numbers.

        Returns
        -------
        DataFrame
            Of text, with a row for each number and for each level of a category.
        """
        return make_table(self._printed().texts(), self.frame)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The groups and the characteristics.
        """
        return {
            "by": self.by,
            "n": self.n,
            "groups": [{"group": value, "n": n} for value, n in self.sizes.items()],
            "characteristics": [each.to_dict() for each in self.characteristics],
        }

    def __repr__(self) -> str:
        from rocwise.document.terminal import table_text

        return with_cautions(table_text(self._printed()), self.cautions)

    def _printed(self) -> Table:
        return as_table(self, _("Baseline"), _("Baseline characteristics"))

    def _charts(self) -> Charts:
        return {"forest": _differences}


def _differences(items: Sequence[PlotItem]) -> Forest:
    """The size of each standardised difference, against the customary limit of 0.1."""
    rows = [
        Row(each.name, Estimate(N_("SMD"), abs(each.smd)), group=place)
        for place, item in enumerate(items)
        for each in item.subject.characteristics
        if each.smd is not None
    ]
    if not rows:
        raise UndefinedError("There are no groups to compare, so there is nothing to draw.")
    axis = Axis(Message("Absolute standardised mean difference"))
    return Forest(axis, tuple(rows), reference=NEGLIGIBLE_SMD)


@may_need_polars
def table_one(
    data: Any,
    by: str | None = None,
    variables: str | Sequence[str] | None = None,
    *,
    groups: Sequence[Any] = (),
    categorical: str | Sequence[str] = (),
    summary: Summary = "auto",
    quartiles: Literal[6, 7] = 7,
    equal_variances: bool = False,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: Missing = "raise",
    seed: int = 0,
) -> TableOne:
    """Describe the subjects in each group, with the test that suits each characteristic.

    Parameters
    ----------
    data
        The path of a table, a data frame or a dictionary of columns.
    by
        The column that makes the groups, such as the outcome. Without it nothing is compared.
    variables
        Names or patterns; by default every other column but IDs, dates and free text.
    groups
        Values of ``by`` to stand first, in this order.
    categorical
        The variables whose numbers are only codes. Text and numbers of two values are recognised.
    summary
        ``"mean"`` gives mean, SD and a t test; ``"median"`` gives quartiles and a rank test.
        ``"auto"`` takes the first for a variable that passes the Shapiro-Wilk test in each group.
    quartiles, equal_variances
        Quartiles of type 7 are those of R and NumPy, and type 6 those of SPSS. Equal variances
        give Student's test in place of Welch's.
    count, weight, cluster
        As in `roc`. The tests assume a simple random sample, so with weights or clusters the rows
        are described as they stand, and not tested.
    missing
        What to do with a row that has no group. Other missing values are counted in the table.
    seed
        For Fisher's test of a table too large to enumerate.

    Returns
    -------
    TableOne

    References
    ----------
    Austin (2009). Statistics in Medicine 28, 3083-3107, for standardised differences.

    Examples
    --------
    >>> data = {"ill": [1, 1, 1, 0, 0, 0], "age": [70, 61, 66, 52, 58, 49]}
    >>> age = table_one(data, by="ill")["age"]
    >>> age.groups[0].mean, age.test.method
    (53.0, "Welch's t test")
    """
    check_choice("summary", summary, get_args(Summary))
    check_choice("quartiles", quartiles, (6, 7))
    check_flag("equal_variances", equal_variances)
    check_whole("seed", seed, 0)
    grouping, columns, (count, weight, cluster) = read_columns(
        data, by, variables, categorical, (count, weight, cluster)
    )
    rules = Rules(summary, quartiles, equal_variances, seed)
    found = describe(columns, grouping, listed(groups), rules, count, weight, cluster, missing)
    return replace(found, frame=frame_kind(data))


def describe(
    columns: Sequence[Labels | Numbers],
    by: Labels | None,
    first: Sequence[Any],
    rules: Rules,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    missing: str = "raise",
) -> TableOne:
    """Make the table of checked columns. The groups in ``first`` lead."""
    everybody = Labels("", np.zeros(len(columns[0]), np.intp), (None,))
    used = sample([by or everybody], count, weight, cluster, missing)
    rows = used.cut(np.arange(len(everybody)))
    if used.count is not None:
        if used.count.sum() > MOST_COUNTED:
            raise UnsupportedError(
                "A baseline table describes at most {most:,} counted subjects.", most=MOST_COUNTED
            )
        rows = rows.repeat(used.count)
    members = {}
    if by is not None:
        for value in _in_order(by.take(rows), first):
            members[value] = rows[by.codes[rows] == by.values.index(value)]
    is_simple = weight is None and cluster is None
    rules = rules._replace(tests=rules.tests and is_simple)
    found = tuple(characteristic(column, members, rows, rules) for column in columns)
    cautions = [why for column in columns for why in getattr(column, "cautions", ())]
    if members and not is_simple:
        why = Caution(
            "baseline-untested",
            "The baseline table describes the rows as they stand, unweighted. It has no tests, "
            "since these would ignore the weights or clusters.",
        )
        cautions.append(why)
    return TableOne(
        by=None if by is None else by.name,
        n=len(rows),
        sizes={value: len(own) for value, own in members.items()},
        characteristics=found,
        cautions=(*used.cautions, *cautions),
        rules=rules,
    )


def _in_order(by: Labels, first: Sequence[Any]) -> list[Any]:
    counts = by.counts()
    if not 2 <= len(counts) <= MOST_SUBGROUPS:
        raise InputError(
            "A baseline table compares from 2 to {most} groups, but {name} has the values {found}.",
            most=MOST_SUBGROUPS,
            name=by.name,
            found=list_counts(counts),
            about="by",
        )
    spelt = {label_key(value): value for value in counts}
    if unknown := [v for v in first if v not in counts and label_key(v) not in spelt]:
        raise InputError(
            "{option} names {unknown}, but {name} has the values {found}.",
            option=Option("groups"),
            unknown=Listing(unknown, quoted=True),
            name=by.name,
            found=list_counts(counts),
            about="groups",
        )
    return list(dict.fromkeys([*(spelt[label_key(value)] for value in first), *counts]))
