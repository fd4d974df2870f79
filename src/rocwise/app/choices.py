"""What the form holds, read against its table: what to offer, and the options that it means."""

import hashlib
import re
from functools import cached_property
from typing import Any

from werkzeug.datastructures import MultiDict

from rocwise.app.fields import FIELDS, is_category
from rocwise.app.opened import Opened, Profile, Values
from rocwise.errors import InputError
from rocwise.i18n import N_, Option, _
from rocwise.io.files import Column
from rocwise.io.files.describe import is_id_name
from rocwise.measures.cutoffs.spec import THRESHOLD
from rocwise.registry import AnalyzeOptions
from rocwise.study.conditions import Condition, comparison
from rocwise.study.options import Options
from rocwise.study.settings import as_number
from rocwise.study.suggest import (
    class_order,
    levels_of,
    likely_positives,
    needs_positive,
    outcomes,
    suggest,
)
from rocwise.validation.outcome import split_values
from rocwise.validation.spelling import label_key

# The controls that belong to one outcome, and start afresh with another.
_OF_OUTCOME = ("positive", "side:", "design", "rule-", "classes", "scores", "predicted")
_NOT_RANKED = {
    "labels": N_("categories in no known order"),
    "text": N_("mostly text, not numbers"),
    "date": N_("dates"),
    "fold": N_("folds"),
    "empty": N_("empty"),
}


class Choices:
    """A form, with suggestions filled in if its columns or its outcome are new.

    Two outcome values need one named ``positive``. More are either kept as ``classes``, or each
    put on a side (``side:VALUE``), or cut by a ``rule`` if they are numbers. The outcome and a
    marker's direction are never guessed.
    """

    def __init__(self, opened: Opened, form: MultiDict[str, str]) -> None:
        self.layouts = opened.layouts
        if (layout := form.get("layout")) in self.layouts:
            opened = opened.stacked(layout)
            form = form.copy()
            form["truth"] = opened.table.columns[0]
        self.opened, self.form = opened, form
        truth = opened.columns.get(form.get("truth", ""))
        self.truth = truth if truth and (len(truth.counts) > 1 or _can_be_cut(truth)) else None
        self.others = [column for column in opened.columns.values() if column is not self.truth]
        self.values = {str(value): value for value in class_order(self.truth)} if self.truth else {}
        named = repr((list(opened.columns), form.get("truth")))
        self.signature = hashlib.sha256(named.encode()).hexdigest()
        if self.truth and form.get("signature") != self.signature:
            self.form = self._suggested_form(self.truth)

    @cached_property
    def outcomes(self) -> tuple[list[Column], list[Column], list[Column]]:
        """The likely outcomes, the other columns of a few values, and the measurements."""
        columns = list(self.opened.columns.values())
        if self.opened.stacking:
            return columns[:1], [], []
        likely = outcomes(columns)
        others = [each for each in columns if each not in likely]
        measurements = [each for each in others if _can_be_cut(each) and not is_category(each)]
        return likely, list(filter(is_category, others)), measurements

    @property
    def can_cut(self) -> bool:
        return self.truth is not None and _can_be_cut(self.truth)

    @property
    def by_rule(self) -> bool:
        is_chosen = self.form.get("design") == "rule" and not self.timed
        return self.can_cut and (is_chosen or not self.values)

    @property
    def rule(self) -> Condition | None:
        """The comparison that makes an outcome positive, once its number is typed."""
        number = self.form.get("rule-number", "").strip()
        is_typed = self.by_rule and as_number(number) is not None
        return comparison(self.form.get("rule-sign", ">=") + number) if is_typed else None

    @property
    def multiclass(self) -> bool:
        return len(self.values) > 2 and self.form.get("design") == "classes" and not self.timed

    @property
    def timed(self) -> bool:
        """Whether there is follow-up, so that each of several values is an event or censoring."""
        return bool(self.form.get("time"))

    @cached_property
    def classes(self) -> tuple[Values, ...]:
        """The values of each class, the positive first; none until the form settles them."""
        if self.by_rule:
            return ((str(self.rule),), (str(self.rule.opposite),)) if self.rule else ()
        if self.multiclass:
            given = [self.values.get(text) for text in self.form.getlist("classes")]
            is_whole = len(given) == len(self.values) and set(given) == set(self.values.values())
            return tuple((value,) for value in (given if is_whole else self.values.values()))
        sides = self._side("positive"), self._side("negative")
        if self.timed and len(self.values) > 2:
            sides = sides[0], self._side("censored") + self._side("competing")
        return sides if all(sides) else ()

    @cached_property
    def models(self) -> dict[str, list[str]]:
        """The columns of each model that has one per class."""
        scores = self._suggestions.get("scores", ()) if self.multiclass else ()
        patterns = () if "classes" in self._suggestions else scores
        return {pattern: self.opened.table.match(pattern) for pattern in patterns}

    @cached_property
    def markers(self) -> list[Column]:
        """The other columns that could be ranked."""
        in_models = {name for names in self.models.values() for name in names}
        return [each for each in self.others if each.name not in in_models and self._ranks(each)]

    @cached_property
    def unlisted(self) -> dict[str, str]:
        """Why each column that is neither a marker nor an ID cannot be ranked."""
        listed = {marker.name for marker in self.markers}.union(*self.models.values())
        columns = (each for each in self.others if each.name not in listed and each.kind != "id")
        return {column.name: _(_NOT_RANKED[column.kind]) for column in columns}

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        if not (self.truth and self.classes):
            return {}
        names = [marker.name for marker in self.markers]
        rule = self.rule and str(self.rule)
        return self.opened.profiles(names, self.truth.name, self.classes, self._levels, rule)

    def options(self) -> Options:
        """Give the options of the analysis, all but its title, names and language."""
        if self.truth is None:
            raise InputError("Choose the column that holds the true outcome.", about="truth")
        scores = self.form.getlist("scores")
        markers = [marker for marker in self.markers if marker.name in scores]
        keywords = self._further()
        further = AnalyzeOptions(**keywords)
        if not (scores or further.predicted or further.covariate or further.further_names):
            raise InputError("Tick at least one marker.", about="scores")
        if levels := levels_of(markers):
            keywords.setdefault("levels", levels)
        if self.by_rule:
            if self.rule is None:
                raise InputError("Type the number at which to cut the outcome.", about="positive")
            keywords["positive"] = str(self.rule)
        elif not self.multiclass:
            keywords |= self._sides(self.truth, keywords.get("where", []))
        elif markers:
            keywords["classes"] = [self.values.get(c, c) for c in self.form.getlist("classes")]
        return AnalyzeOptions(
            truth=self.truth.name,
            scores=tuple(scores),
            lower=tuple(name for name in scores if self.form.get(f"direction:{name}") == "low"),
            **self.opened.reading,
            **keywords,
        )

    @cached_property
    def _suggestions(self) -> dict[str, Any]:
        return suggest(list(self.opened.columns.values()), self.truth)

    @cached_property
    def _levels(self) -> Values:
        typed = self.form.get("levels", "").strip()
        return AnalyzeOptions(levels=(typed,)).levels if typed else ()

    def _suggested_form(self, truth: Column) -> MultiDict[str, str]:
        kept = (pair for pair in self.form.items(multi=True) if not pair[0].startswith(_OF_OUTCOME))
        form = MultiDict(kept)
        for name in self._suggestions.keys() & {"scores", "predicted", "classes", "split"}:
            value = self._suggestions[name]
            form.setlist(name, [value] if isinstance(value, str) else map(str, value))
        if groups := next(iter(self.opened.stacking.values()), ()):
            form["positive"] = likely[0] if len(likely := likely_positives(groups)) == 1 else ""
        if form.get("split") == truth.name:
            del form["split"]
        if len(self.values) == 2 and not needs_positive(truth):
            form["positive"] = str(split_values(truth.name, dict(truth.counts))[0][0])
        # Without a model to vouch for them, further values may be slips of the pen.
        form["design"] = "sides" if "classes" in self._suggestions else "classes"
        return form

    def _ranks(self, column: Column) -> bool:
        if column.kind in ("number", "ordered") or column.levels:
            return True
        if column.low is not None:
            return column.kind != "fold" and not is_id_name(column.name)
        keys = set(map(label_key, column.counts))
        return bool(keys) and keys <= set(map(label_key, self._levels))

    def _side(self, side: str) -> Values:
        if len(self.values) > 2:
            return tuple(
                v for text, v in self.values.items() if self.form.get(f"side:{text}") == side
            )
        if (positive := self.form.get("positive")) not in self.values:
            return ()
        return tuple(
            v for text, v in self.values.items() if (text == positive) == (side == "positive")
        )

    def _sides(self, truth: Column, where: list[str]) -> dict[str, Any]:
        left_out = self._side("out") if len(self.values) > 2 else ()
        unmarked = sum(map(len, (*self.classes, left_out))) < len(self.values)
        if unmarked and self.timed and len(self.values) > 2:
            raise InputError(
                "Mark each value of {name} as the event, censoring or a competing event.",
                name=truth.name,
                about="positive",
            )
        if not self.classes or unmarked:
            raise InputError(
                "Mark which values of {name} are positive (have the condition) and which are not.",
                name=truth.name,
                about="positive",
            )
        positive, negative = self.classes
        if len(self.values) == 2:
            return {"positive": positive}
        kept = [f"{truth.name}={value}" for value in positive + negative if left_out]
        competing = self._side("competing") if self.timed else ()
        return {
            "positive": positive,
            "negative": tuple(value for value in negative if value not in competing),
            "competing": competing,
            "where": [*where, *kept],
        }

    def _further(self) -> dict[str, Any]:
        given: dict[str, Any] = {}
        for name, field in FIELDS.items():
            if values := [value for value in self.form.getlist(name) if value.strip()]:
                given[name] = {"switch": True, "boxes": values}.get(str(field.kind), values[0])
        for name, field in FIELDS.items():
            if field.required_by in given and name not in given:
                raise InputError("Choose {option} as well.", option=Option(name), about=name)
        for name in given:
            if ";" in FIELDS[name].example:  # a box that lists several values
                given[name] = [each for each in re.split("[;；]", given[name]) if each.strip()]
        if given.get("cutoff", "").endswith("="):
            typed = as_number(self.form.get("cutoff-number"))
            if typed is None:
                raise InputError("Type the number for this rule, such as 0.9.", about="cutoff")
            given["cutoff"] = typed if given["cutoff"] == THRESHOLD else f"{given['cutoff']}{typed}"
        return given


def _can_be_cut(column: Column) -> bool:
    return column.kind == "number" and column.low is not None and column.distinct > 2
