"""The outcome that a form chooses, and what each of its values means."""

from functools import cached_property
from typing import Any

from rocwise.app.entries import Entries
from rocwise.app.opened import Values
from rocwise.errors import InputError
from rocwise.io.files import Column
from rocwise.study.conditions import Condition, comparison
from rocwise.study.kinds import Outcome
from rocwise.study.settings import as_number
from rocwise.study.suggest import class_order, needs_positive
from rocwise.validation.outcome import split_values

# The controls that belong to one outcome, and start afresh with another.
CONTROLS = ("positive", "side:", "design", "rule-", "classes")


def can_be_cut(column: Column) -> bool:
    return column.kind == "number" and column.low is not None and column.distinct > 2


class ChosenOutcome:
    """A column and the form's word on its values.

    Two values need one named ``positive``. More are either kept as ``classes``, or each put on a
    side (``side:VALUE``), or cut by a ``rule`` if they are numbers.
    """

    def __init__(self, column: Column, asked: Outcome, form: Entries) -> None:
        self.column, self.asked, self.form = column, asked, form
        self.values = {str(value): value for value in class_order(column)}
        self.can_cut = asked.can_cut and can_be_cut(column)
        self.design = form.get("design") or ("apart" if asked.can_stay_apart else "sides")
        stay_apart = not asked.sides or (asked.can_stay_apart and self.design == "apart")
        self.multiclass = len(self.values) > 2 and stay_apart
        self._carry_over()

    @property
    def by_rule(self) -> bool:
        return self.can_cut and (self.design == "rule" or not self.values)

    @property
    def rule(self) -> Condition | None:
        """The comparison that makes an outcome positive, once its number is typed."""
        number = self.form.get("rule-number", "").strip()
        is_typed = self.by_rule and as_number(number) is not None
        return comparison(self.form.get("rule-sign", ">=") + number) if is_typed else None

    @cached_property
    def classes(self) -> tuple[Values, ...]:
        """The values of each class, the positive first; none until the form settles them."""
        if self.by_rule:
            return ((str(self.rule),), (str(self.rule.opposite),)) if self.rule else ()
        if self.multiclass:
            given = self.form.getlist("classes")
            order = given if sorted(given) == sorted(self.values) else self.values
            return tuple((self.values[text],) for text in order)
        positive, *others = self._sides.values()
        negative = tuple(value for side in others for value in side)
        return (positive, negative) if positive and negative else ()

    def keywords(self, where: list[str], *, ordered: bool) -> dict[str, Any]:
        """Give the options that say so. Classes are listed only if they are ``ordered``."""
        name = self.column.name
        if self.by_rule:
            if self.rule is None:
                raise InputError("Type the number at which to cut the outcome.", about="positive")
            return {"positive": str(self.rule)}
        if self.multiclass:
            order = [self.values.get(text, text) for text in self.form.getlist("classes")]
            return {"classes": order} if ordered else {}
        left_out = self._marked("out") if len(self.values) > 2 else ()
        if not self.classes or sum(map(len, (*self.classes, left_out))) < len(self.values):
            raise InputError(self.asked.unmarked, name=name, about="positive")
        if len(self.values) == 2:
            return {"positive": self.classes[0]}
        kept = [f"{name}={value}" for side in self.classes for value in side if left_out]
        return self._sides | {"where": [*where, *kept]}

    @cached_property
    def _sides(self) -> dict[str, Values]:
        if len(self.values) > 2:
            return {side: self._marked(side) for side in self.asked.sides}
        chosen = self.form.get("positive")
        positive = tuple(value for text, value in self.values.items() if text == chosen)
        negative = tuple(value for text, value in self.values.items() if text != chosen)
        return {"positive": positive, "negative": negative}

    def _marked(self, side: str) -> Values:
        return tuple(v for text, v in self.values.items() if self.form.get(f"side:{text}") == side)

    def _carry_over(self) -> None:
        """Keep the positive value when a correction changes the number of values."""
        form, chosen = self.form, self.form.get("positive")
        if len(self.values) == 2 and chosen not in self.values:
            if len(marked := self._marked("positive")) == 1:
                form["positive"] = str(marked[0])
            elif not needs_positive(self.column):
                evident = split_values(self.column.name, dict(self.column.counts))
                form["positive"] = str(evident[0][0])
        elif len(self.values) > 2 and chosen in self.values and not self._marked("positive"):
            form[f"side:{chosen}"] = "positive"
        if self.multiclass and not self.values.keys() >= set(form.getlist("classes")):
            form.setlist("classes", [c for c in form.getlist("classes") if c in self.values])
        if self.multiclass and len(given := form.getlist("classes")) != len(self.values):
            form.setlist("classes", list(dict.fromkeys([*given, *self.values])))
