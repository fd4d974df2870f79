"""An outcome of two classes made from a measurement or a grade, as by ``positive=">=3"``."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.io.files import Table
from rocwise.results.arrays import Bools
from rocwise.study.conditions import Condition, comparison
from rocwise.study.options import Options
from rocwise.validation.spelling import label_key


class DerivedOutcome(NamedTuple):
    """Rewrites each cell of the outcome as the option that it meets, such as ``>=3``."""

    name: str
    positive: tuple[Any, ...]
    negative: tuple[Any, ...]

    def is_literal(self, table: Table) -> bool:
        """Tell whether the column holds a comparison as it stands, as age bands do."""
        if table.cells(self.name).dtype.is_numeric() and self.name not in table.value_labels:
            return False
        written = {label_key(each) for each in self.positive + self.negative if comparison(each)}
        return not written.isdisjoint(map(label_key, table.labels(self.name).values))

    def apply(self, table: Table) -> Table:
        given = self.positive + self.negative
        met = [self._met(table, "positive", each) for each in self.positive]
        met += [self._met(table, "negative", each) for each in self.negative]
        texts = list(map(str, given))
        first = next(filter(None, map(comparison, given)))
        present = first.met(table, self.name, "truth") | first.opposite.met(
            table, self.name, "truth"
        )
        if self.positive and self.negative:
            n = len(self.positive)
            self._check_one_side(table, present & (np.any(met[:n], 0) == np.any(met[n:], 0)))
        else:
            texts.append(" & ".join(str(_as_condition(each).opposite) for each in given))
            met.append(present)
        places = np.select(met, list(range(len(met))), len(met))
        return table.with_cells(pl.Series(self.name, [*texts, None]).gather(places))

    def _met(self, table: Table, about: str, given: Any) -> Bools:
        return _as_condition(given).met(table, self.name, about)

    def _check_one_side(self, table: Table, wrong: Bools) -> None:
        if wrong.any():
            row = int(wrong.argmax())
            raise InputError(
                "Row {row} has the outcome {cell!r}, which must be either positive or negative. "
                "Name only the positive side, or leave such rows out with {where}.",
                row=int(table.row_numbers[row]),
                cell=(cell := table.cells(self.name)[row]),
                where=Option("where", f"{self.name}!={cell}"),
                about="negative",
            )


def derived_outcome(table: Any, options: Options) -> DerivedOutcome | None:
    """Give the rule for the outcome, if ``positive`` or ``negative`` looks like a comparison."""
    if options.truth is None or not any(map(comparison, options.positive + options.negative)):
        return None
    return DerivedOutcome(table.find(options.truth, "truth"), options.positive, options.negative)


def derive_outcome(table: Table, options: Options) -> Table:
    """Give the table with the outcome that the options' comparisons make, if they make one."""
    rule = derived_outcome(table, options)
    return table if rule is None or rule.is_literal(table) else rule.apply(table)


def _as_condition(given: Any) -> Condition:
    return comparison(given) or Condition("=", str(given))
