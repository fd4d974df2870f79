"""A result divided by a column of labels: what groups and folds share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from rocwise.api.curve import Curve, roc
from rocwise.api.frames import Columns, make_table
from rocwise.api.multiclass import Multiclass, multiclass
from rocwise.api.plottable import Plottable
from rocwise.api.several import names_in, plain_labels, several
from rocwise.errors import UndefinedError, UnsupportedError
from rocwise.i18n import Message, Option
from rocwise.inputs.binary import require_both_classes
from rocwise.inputs.column import Labels, Numbers
from rocwise.inputs.convert import as_labels, check_aligned
from rocwise.inputs.options import check_choice
from rocwise.inputs.sample import sample
from rocwise.ranking.arrays import ArraySource
from rocwise.ranking.rows import Rows
from rocwise.results.arrays import Array, Floats, Ints
from rocwise.results.caution import Caution
from rocwise.stats.groups import GroupAreas, group_areas

Part = Curve | Multiclass


@dataclass(frozen=True, eq=False, repr=False)
class Parts(Plottable):
    """The rows of ``pooled``, each with the position of its label among ``candidates``.

    ``average`` is the AUC of a Multiclass that stands for each part.
    """

    pooled: Part
    name: str
    candidates: Sequence[Any]
    codes: Ints
    average: str | None = None

    @classmethod
    def read(cls, truth: Any, score: Any, by: Any, about: str, **options: Any) -> Self:
        """Divide the rows by the argument ``about``; options go to `roc` or `multiclass`."""
        data, average = options.get("data"), options.pop("average", None)
        columns = Columns(data, *names_in(score, by))
        by = columns.labels(by, about)
        check_aligned(truth, score, by)
        pooled: Part
        if "classes" in options or several(score, None if data is None else columns, "scores"):
            pooled = multiclass(truth, score, **options)
            check_choice("average", average, (None, *pooled.averages))
        else:
            pooled = roc(truth, score, **options)
            check_choice("average", average, [None])
        labels = as_labels(by, about)
        pooled, codes = _labelled(pooled, labels, options.get("missing", "raise"))
        return cls(pooled, labels.name, labels.values, codes, average)

    @property
    def n(self) -> int:
        """The number of subjects used."""
        return self.pooled.n

    @cached_property
    def labels(self) -> tuple[Any, ...]:
        """The label of each part that has rows."""
        return tuple(self.candidates[place] for place in self._present.tolist())

    @property
    def values(self) -> Floats:
        """The AUC of each part, which is NaN where it is undefined."""
        return self._areas.values[self._present]

    @property
    def sizes(self) -> Ints:
        """The number of subjects in each part."""
        return self._areas.sizes[self._present]

    @property
    def n_groups(self) -> int:
        return len(self._present)

    @property
    def n_defined(self) -> int:
        """The number of parts that have every class, and so an AUC."""
        return int(np.count_nonzero(self._defined))

    @property
    def parts(self) -> dict[Any, Part]:
        """The Curve or Multiclass of each part that has every class."""
        return {k: part for k, part in self._built.items() if not isinstance(part, Message)}

    @cached_property
    def undefined(self) -> dict[Any, Message]:
        """Why each of the other parts has no AUC."""
        if isinstance(self.pooled, Multiclass):
            return {k: part for k, part in self._built.items() if isinstance(part, Message)}
        reasons = Message("no positive rows"), Message("no negative rows")
        places = self._present[~self._defined[self._present]].tolist()
        return {self.candidates[i]: reasons[bool(self._areas.positives[i])] for i in places}

    @property
    def cautions(self) -> tuple[Caution, ...]:
        why = Caution(
            "undefined-groups",
            "{undefined:,} of the {groups:,} groups of {name} lack a class, so they have no AUC "
            "and are left out of the mean.",
            undefined=self.n_groups - self.n_defined,
            groups=self.n_groups,
            name=self.name,
        )
        return self.pooled.reading.cautions + ((why,) if self.n_defined < self.n_groups else ())

    def table(self) -> Any:
        """Give a row per part. Where the AUC is undefined its cell is empty, with the reason."""
        reasons = {label: str(reason) for label, reason in self.undefined.items()}
        columns = {
            "group": plain_labels(self.labels),
            "n": self.sizes,
            "auc": [None if value != value else value for value in self.values.tolist()],
            "reason": [reasons.get(label) for label in self.labels],
        }
        return make_table(columns, self.pooled.frame_kind)

    @cached_property
    def _present(self) -> Ints:
        return np.flatnonzero(self._areas.sizes)

    @cached_property
    def _defined(self) -> Array:
        return ~np.isnan(self._areas.values)

    def require_defined(self, least: int) -> None:
        """Refuse to go on with too few parts that have every class."""
        if self.n_defined < least:
            raise UndefinedError(
                "Only {defined:,} of the {groups:,} groups of {name} have every class, "
                "and at least {least} must.",
                defined=self.n_defined,
                groups=self.n_groups,
                name=self.name,
                least=least,
            )

    @cached_property
    def _areas(self) -> GroupAreas:
        rows, groups = rows_of(self.pooled), len(self.candidates)
        if isinstance(self.pooled, Curve):
            return group_areas(rows, self.codes, groups, self.pooled.lower)
        found = {label: part.auc(self.average).value for label, part in self.parts.items()}  # type: ignore[call-arg]
        values = np.array([found.get(label, np.nan) for label in self.candidates])
        # Every subject is a positive of one class, and a negative of the others.
        mass = np.bincount(self.codes, rows.mass, groups)
        sizes = np.bincount(self.codes, rows.count, groups).astype(np.int64)
        return GroupAreas(values, sizes, mass, mass)

    @cached_property
    def _built(self) -> dict[Any, Part | Message]:
        rows = rows_of(self.pooled)
        order = self.codes.argsort(kind="stable")
        members = np.split(order, np.bincount(self.codes).cumsum()[:-1])
        built: dict[Any, Part | Message] = {}
        for label, places in zip(self.candidates, members, strict=False):
            try:
                if len(places):
                    built[label] = _on_rows(self.pooled, _pick(rows, places))
            except UndefinedError as error:
                built[label] = error.message
        return built


def rows_of(result: Part) -> Rows:
    """Give the rows of a result, which must be in memory."""
    rows = result.rows if isinstance(result, Multiclass) else result.source.rows
    if rows is None:
        raise UnsupportedError(
            "Dividing the rows with {option} needs them in memory.", option=Option("by")
        )
    return rows


def _pick(rows: Rows, places: Ints) -> Rows:
    """Make a sample of its own from some rows, at a cost that follows their number alone."""
    columns = (rows.truth, rows.score, rows.count, rows.weight, rows.cluster)
    return Rows(*(None if column is None else column[places] for column in columns))  # type: ignore[arg-type]


def _on_rows(result: Part, rows: Rows, reading: Any = None) -> Part:
    reading = reading or result.reading
    if isinstance(result, Multiclass):
        return result.from_rows(rows, reading, result.lower, result.frame_kind)
    require_both_classes(rows)
    return Curve(ArraySource(rows, result.lower), reading, result.frame_kind)


def _labelled(pooled: Part, labels: Labels, missing: str) -> tuple[Part, Ints]:
    """Give the result on the rows that have a label, and the codes of those rows."""
    rows = rows_of(pooled)
    every_row = Numbers(pooled.name, rows.truth if rows.kept is None else rows.kept)
    used = sample([every_row, labels], missing=missing)
    if used.kept is not None:
        fewer = rows.take(used.kept if rows.kept is None else used.kept[rows.kept])
        told = pooled.reading
        dropped, cautions = told.dropped + len(rows) - len(fewer), told.cautions + used.cautions
        pooled = _on_rows(pooled, fewer, told._replace(dropped=dropped, cautions=cautions))
        rows = fewer
    return pooled, labels.codes if rows.kept is None else labels.codes[rows.kept]
