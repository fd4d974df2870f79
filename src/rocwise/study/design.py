"""A kind of study: how its outcome and predictors are read, and how its rows are grouped.

The help imports every design, so what reads tables, and with it Polars, is imported on first use.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import N_, Message, Option
from rocwise.study.cohort import Cohort, Predictor
from rocwise.study.findings import Group
from rocwise.study.options import Options
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.outcome import list_counts, one_or_several, split_values

if TYPE_CHECKING:
    from rocwise.io.files import Column, Table


class Reading:
    """The columns that every design reads alike. Each is read when first asked for."""

    def __init__(self, table: Table, options: Options) -> None:
        self.options, self._table = options, table

    @cached_property
    def table(self) -> Table:
        """The table. With a count per class, it has one row for each of its rows and each class."""
        if self.options.truth is not None or not self.options.count:
            return self._table
        return self._table.take(np.tile(np.arange(self._table.height), len(self.options.count)))

    @cached_property
    def truth(self) -> Any:
        from rocwise.study.reading import read_truth

        if self.options.truth is None:
            return self._stacked[0]
        return read_truth(self.table, self.options)

    @cached_property
    def roles(self) -> dict[str, Any]:
        from rocwise.study.reading import read_roles

        stacked = {"count": self._stacked[1]} if len(self.options.count) > 1 else {}
        return stacked | read_roles(self.table, self.options)

    @cached_property
    def _stacked(self) -> tuple[Labels, Numbers]:
        from rocwise.study.reading import stack_counts

        return stack_counts(self._table, self.options.count)

    def cohort(self, design: Design) -> Cohort:
        """Read the outcome, the roles, the covariates and the predictors of a design."""
        from rocwise.study.predictors import read_covariates, read_predicted

        table, options, truth = self.table, self.options, self.truth
        taken = {truth.name, *(column.name for column in self.roles.values())}
        taken |= {table.find(name) for name in options.count}
        predicted = read_predicted(table, options, taken, () if options.soft else truth.values)
        taken |= {each.name for each in predicted}
        covariates = read_covariates(table, options, options.covariate, taken, "covariate")
        described = [each.name for each in covariates]
        roles, adjusting = dict(self.roles), set()
        for role, patterns in options.covariate_roles.items():
            columns = read_covariates(table, options, patterns, [truth.name], role)
            roles |= {f"{role} {place}": column for place, column in enumerate(columns, 1)}
            adjusting |= {column.name for column in columns}
        predictors = design.read_scores(self, {*taken, *described, *adjusting}) + predicted
        modelled = options.model_columns(table.columns, described)
        at_hand = [*described, *(each.name for each in predictors if each.kind != "labels")]
        further = [name for name in modelled if name not in at_hand]
        covariates += read_covariates(table, options, further, taken, "model")
        return Cohort(
            design,
            truth,
            predictors,
            roles,
            covariates=covariates,
            modelled=modelled,
            roles_with_gaps=options.roles_with_gaps,
        )


class Design:
    """Scores against an outcome of two classes. Other designs override what differs.

    Attributes
    ----------
    key
        Its name in the JSON.
    subject
        The key of the `Subject` that one score becomes.
    title, performance, sample, sides, third
        Texts of the catalogue: the title of the report and of its main table, the sentence that
        counts the subjects, and what the two classes and any further one mean.
    clustered_sample
        That sentence for rows in clusters, where a subject may have several.
    rows_are_subjects
        Whether a row is a subject, so that subgroups are separate samples.
    subject_role
        The role that names the subject of each row, if subjects are counted by it.
    """

    key = "binary"
    subject = "curve"
    title = N_("ROC analysis")
    performance = N_("Diagnostic performance")
    sample = N_("We analysed {n} subjects ({positives:,} positive and {negatives:,} negative).")
    clustered_sample = N_(
        "We analysed {n} observations ({positives:,} positive and {negatives:,} negative)."
    )
    sides = N_("positive is {positive}; negative is {negative}")
    third = ""
    rows_are_subjects = True
    subject_role = ""

    @property
    def checks_ids(self) -> bool:
        """Whether a column of IDs that repeats must be explained by an option."""
        return self.rows_are_subjects

    def applies(self, reading: Reading) -> bool:
        return True

    def suggest(self, table: Table, columns: Sequence[Column]) -> dict[str, dict[str, Any]]:
        """Recognise a table by its columns: give keywords, under when they are right."""
        return {}

    def read(self, reading: Reading) -> Cohort:
        cohort = reading.cohort(self)
        return cohort if reading.options.soft else self._with_outcome(cohort, reading.options)

    def read_scores(self, reading: Reading, taken: Collection[str]) -> tuple[Predictor, ...]:
        from rocwise.study.predictors import read_scores

        return read_scores(reading.table, reading.options, taken)

    def read_classes(self, truth: Labels, options: Options) -> tuple[Any, ...]:
        """Give the positive class, the negative one and any others. A class may be a tuple."""
        named = options.positive or None, options.negative or None
        return tuple(map(one_or_several, split_values(truth.name, truth.counts(), *named)))

    def groups(self, cohort: Cohort, options: Options) -> list[tuple[Group, Cohort]]:
        """Give the groups of rows that get results, in the order of the report."""
        from rocwise.study.grouping import make_groups

        return make_groups(cohort, options)

    def explain_repeats(self, table: Table, subject: Labels) -> Message | None:
        """Name this design's options, if they would explain why a column of IDs repeats."""
        return None

    def subject_of(self, kind: str) -> str:
        """Give the key of the `Subject` that a kind of predictor becomes."""
        return self.subject if kind in ("score", "category") else kind

    def _with_outcome(self, cohort: Cohort, options: Options) -> Cohort:
        """Settle the two classes once, so that every group of rows reads them alike."""
        truth = cohort.truth
        if not truth.values:
            raise InputError("The outcome {name} is empty.", name=truth.name, about="truth")
        if len(truth.values) == 1 and truth.missing is not None and self.rows_are_subjects:
            raise InputError(
                "The outcome {name} holds only {found}; the other rows are blank or marked as "
                "missing, and are never taken as negative. Fill them in, or name their mark, as "
                "in {option}.",
                name=truth.name,
                found=list_counts(truth.counts()),
                option=Option("negative", "-"),
                about="truth",
            )
        classes = self.read_classes(truth, options)
        merged = [side for side in classes if isinstance(side, tuple)]
        if merged and isinstance(truth, Labels):
            predictors = tuple(_merge_predicted(each, merged) for each in cohort.predictors)
            cohort = replace(cohort, truth=_merge(truth, merged), predictors=predictors)
        return replace(cohort, positive=classes[0], negative=classes[1], classes=classes)


def read_cohort(table: Table, options: Options) -> Cohort:
    """Read a table by the last design that applies to it."""
    reading = Reading(table, options)
    designs = (spec.design for spec in reversed(options.analyses) if spec.design)
    cohort = next(design for design in designs if design.applies(reading)).read(reading)
    return replace(cohort, cautions=(*table.cautions, *cohort.cautions))


def _merge_predicted(predictor: Predictor, merged: list[tuple[Any, ...]]) -> Predictor:
    if predictor.kind != "labels":
        return predictor
    return replace(predictor, columns=(_merge(predictor.columns[0], merged),))


def _merge(labels: Labels, merged: list[tuple[Any, ...]]) -> Labels:
    """Make one class of each set of values."""
    becomes = [next((side for side in merged if value in side), value) for value in labels.values]
    values = tuple(dict.fromkeys(becomes))
    codes = np.array([*map(values.index, becomes), -1])
    return Labels(labels.name, codes[labels.codes], values)
