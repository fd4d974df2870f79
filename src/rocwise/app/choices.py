"""What the form holds, read against its table: what to offer, and the options that it means."""

import re
from functools import cached_property
from typing import Any

from werkzeug.datastructures import MultiDict

from rocwise.analyses.survival.time_unit import unit_in_name
from rocwise.app.entries import Entries, Files, entered, keywords, own_cutoff
from rocwise.app.fields import SCREENING, Field, is_category, kind_of
from rocwise.app.opened import MOST_COLUMNS, Opened, Profile, Values
from rocwise.app.outcome import CONTROLS, ChosenOutcome, can_be_cut
from rocwise.errors import InputError, RocwiseError, UnsupportedError
from rocwise.i18n import N_, Option, _
from rocwise.io.files import Column
from rocwise.io.files.describe import is_id_name
from rocwise.registry import AnalyzeOptions
from rocwise.study.kinds import TWO_CLASSES
from rocwise.study.options import Options
from rocwise.study.suggest import levels_of, likely_positives, outcomes, suggest
from rocwise.validation.names import name_key
from rocwise.validation.outcome import listed
from rocwise.validation.spelling import label_key

_NOT_RANKED = {
    "labels": N_("categories in no known order"),
    "text": N_("mostly text, not numbers"),
    "date": N_("dates"),
    "fold": N_("folds"),
    "empty": N_("empty"),
}


class Choices:
    """A form, with suggestions filled in if its kind of study or its outcome is new.

    The form says in ``seen-kind`` and ``seen-truth`` which ones it was last filled in for, and
    in ``seen-time`` whose heading last gave the unit of follow-up. The outcome and a marker's
    direction are never guessed.
    """

    def __init__(self, opened: Opened, form: Entries, files: Files) -> None:
        self.kind, self.form, self.files = kind_of(form.get("kind")), form.copy(), files
        self.too_wide = None if self.kind.declared.ranks_all else _too_wide(opened)
        asked = None if self.too_wide else self.kind.outcome
        self.layouts = self._layouts(opened) if asked else {}
        if (layout := form.get("layout")) in self.layouts:
            opened = opened.stacked(layout)
            self.form["truth"] = opened.table.columns[0]
        self.reading = opened.reading
        self.unreadable: RocwiseError | None = None
        self.opened = opened = self._with_outcome(opened)
        self.truth, self.outcome = None, None
        truth = opened.columns.get(self.form.get("truth", ""))
        if asked and truth and (len(truth.counts) > 1 or (asked.can_cut and can_be_cut(truth))):
            self.truth = truth
        self.others = [column for column in opened.columns.values() if column is not self.truth]
        self.is_ready = not self.too_wide and (self.truth is not None or asked is None)
        if asked and self.truth:
            self._forget_other_outcome(self.truth)
            self.outcome = ChosenOutcome(self.truth, asked, self.form)
        self.lost = [] if self.too_wide else self._lost(form)
        if self.is_ready:
            self._suggest()

    @property
    def awaits_file(self) -> bool:
        """Whether a second table could hold the outcome, and none is chosen."""
        key = self.kind.declared.outcome_file
        return bool(key) and not self.form.get(key)

    @cached_property
    def outcomes(self) -> tuple[list[Column], list[Column], list[Column]]:
        """The likely outcomes, the other columns of a few values, and the measurements."""
        columns = list(self.opened.columns.values())
        if self.opened.stacking:
            return columns[:1], [], []
        likely = outcomes(columns)
        others = [each for each in columns if each not in likely]
        can_cut = self.kind.outcome and self.kind.outcome.can_cut
        can_cut = can_cut and not (self.awaits_file and not any(map(is_category, columns)))
        measured = [each for each in others if can_cut and can_be_cut(each)]
        return (
            likely,
            list(filter(is_category, others)),
            [m for m in measured if not is_category(m)],
        )

    @cached_property
    def models(self) -> dict[str, list[str]]:
        """The columns of each model that has one per class."""
        is_wanted = self.outcome and self.outcome.multiclass and self.kind.declared.markers
        scores = self._suggestions.get("scores", ()) if is_wanted else ()
        patterns = () if "classes" in self._suggestions else scores
        return {pattern: self.opened.table.match(pattern) for pattern in patterns}

    @cached_property
    def taken(self) -> dict[str, Field]:
        """The columns that have another part in the study, each with the field that gives it."""
        fields = (each for each in self.kind.fields.values() if each.takes_columns)
        return {name: each for each in fields for name in entered(each, self.form, self.others)}

    @cached_property
    def markers(self) -> list[Column]:
        """The other columns that could be ranked."""
        used = set(self.taken).union(*self.models.values())
        columns = self.others if self.kind.declared.markers else []
        return [each for each in columns if each.name not in used and self._ranks(each)]

    @property
    def scores(self) -> list[str]:
        """The models and markers that are ticked."""
        offered = {*self.models, *(marker.name for marker in self.markers)}
        return [name for name in self.form.getlist("scores") if name in offered]

    @cached_property
    def unlisted(self) -> dict[str, str]:
        """Why each column that has no part, and is not an ID, cannot be ranked."""
        used = {marker.name for marker in self.markers}.union(self.taken, *self.models.values())
        columns = (each for each in self.others if each.name not in used and each.kind != "id")
        return {column.name: _(_NOT_RANKED[column.kind]) for column in columns}

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        if not (self.outcome and self.outcome.classes):
            return {}
        names, chosen = [marker.name for marker in self.markers], self.outcome
        rule = chosen.rule and str(chosen.rule)
        return self.opened.profiles(names, chosen.column.name, chosen.classes, self._levels, rule)

    @cached_property
    def values_to_name(self) -> dict[str, list[Any]]:
        """The values of the outcome and of the subgroups, by column."""
        found = {}
        if self.outcome:
            classes = self.outcome.classes
            found[self.outcome.column.name] = [value for each in classes for value in each]
        by = (self.opened.columns[name] for name, f in self.taken.items() if f.name == "by")
        return found | {column.name: list(column.counts) for column in by}

    def options(self) -> Options:
        """Give the options of the analysis, all but its look."""
        if refusal := self.too_wide or self.unreadable:
            raise refusal
        if self.awaits_file and not any(self.outcomes):
            key = self.kind.declared.outcome_file
            raise InputError("Choose {option}.", option=Option(key), about=key)
        if not self.is_ready:
            raise InputError("Choose the column that holds the true outcome.", about="truth")
        given = keywords(self.kind.fields.values(), self.form, self.others, self.files)
        given |= self.kind.declared.implies
        if (defining := self.kind.declared.defined_by) and given.keys().isdisjoint(defining):
            is_typed = self.kind.fields[defining[0]].form.kind == "text"
            text = N_("Fill in {option}.") if is_typed else N_("Choose {option}.")
            raise InputError(text, option=Option(defining[0]), about=defining[0])
        scores = self.scores
        if self.kind.declared.ranks_all:
            patterns = re.split("[;；,，、]", self.form.get("patterns", "").replace("＊", "*"))
            scores = [each.strip() for each in patterns if each.strip()]
        markers = [marker for marker in self.markers if marker.name in scores]
        if levels := levels_of(markers):
            given.setdefault("levels", levels)
        for field in (each for each in self.kind.fields.values() if each.form.each):
            typed = {m.name: self.form.get(f"{field.key}:{m.name}", "").strip() for m in markers}
            if own := [
                own_cutoff(m, typed[m.name], self._is_low(m.name), has_levels=bool(self._levels))
                for m in markers
                if typed[m.name]
            ]:
                given[field.name] = [*listed(given.get(field.name, ())), *own]
        values = (f"{name}:{v}" for name, each in self.values_to_name.items() for v in each)
        given["value_names"] = self._typed({value: f"value:{value}" for value in values})
        if self.outcome:
            given |= self.outcome.keywords(given.get("where", []), ordered=bool(markers))
        is_counted = "count" in self.reading  # its columns then stand for the outcome
        options = AnalyzeOptions(
            truth=self.truth.name if self.truth and not is_counted else None,
            scores=tuple(scores),
            lower=tuple(filter(self._is_low, self.scores)),
            **given | self.reading,
        )
        try:
            options.check_columns_named()
        except InputError as error:
            if error.about != "scores":
                raise
            raise InputError("Tick at least one marker.", about="scores") from None
        return options

    def typed_beside(self, field: Field) -> list[str]:
        """Give the values that a field has for single markers."""
        return self._typed({name: f"{field.key}:{name}" for name in self.scores})

    def _is_low(self, name: str) -> bool:
        return self.form.get(f"direction:{name}") == "low"

    def _layouts(self, opened: Opened) -> dict[str, list[str]]:
        if self.kind.declared.markers:
            counts = self.kind.outcome is TWO_CLASSES and "cutoff" in self.kind.fields
            return {k: v for k, v in opened.layouts.items() if k != "count" or counts}
        may_stack = self.kind.declared.ranks_all and self.awaits_file
        return {k: v for k, v in opened.layouts.items() if k == "group_sheet"} if may_stack else {}

    def _with_outcome(self, opened: Opened) -> Opened:
        """Give the second table, if one is chosen to hold the outcome."""
        key = self.kind.declared.outcome_file
        try:
            held = self.files.get(key, {}).get(self.form.get(key, ""))
            return opened if held is None else opened.beside(held)
        except RocwiseError as error:
            self.unreadable = error
            return opened

    def _typed(self, keys: dict[str, str]) -> list[str]:
        """Give ``NAME=TEXT`` for each name whose box is filled in."""
        texts = {name: self.form.get(key, "").strip() for name, key in keys.items()}
        return [f"{name}={text}" for name, text in texts.items() if text]

    @cached_property
    def _suggestions(self) -> dict[str, Any]:
        if "count" in self.reading:
            return {"scores": [column.name for column in self.others]}
        return suggest(list(self.opened.columns.values()), self.truth)

    @cached_property
    def _levels(self) -> Values:
        typed = self.form.get("levels", "").strip()
        return AnalyzeOptions(levels=(typed,)).levels if typed else ()

    def _lost(self, form: Entries) -> list[str]:
        """List the chosen columns that this table lacks."""
        fields = (each for each in self.kind.fields.values() if each.takes_columns)
        keys = ["truth"] * bool(self.kind.outcome) + [each.key for each in fields]
        names = [name for key in keys for name in form.getlist(key)]
        names += [name for name in form.getlist("scores") if self.truth and "*" not in name]
        is_stacked = self.opened.stacking or form.get("seen-layout")
        return [] if is_stacked else [n for n in names if n and n not in self.opened.columns]

    def _forget_other_outcome(self, truth: Column) -> None:
        """Ask afresh for another column, and for sides that mean something else in this kind."""
        form = self.form
        stale: tuple[str, ...] = ()
        if form.get("seen-truth") != truth.name:
            stale = CONTROLS
        elif kind_of(form.get("seen-kind")).outcome != self.kind.outcome:
            stale = ("side:", "design")
        self.form = MultiDict(p for p in form.items(multi=True) if not p[0].startswith(stale))
        if stale == CONTROLS and (groups := next(iter(self.opened.stacking.values()), ())):
            self.form["positive"] = found[0] if len(found := likely_positives(groups)) == 1 else ""

    def _suggest(self) -> None:
        form, kind = self.form, self.kind
        truth = self.truth.name if self.truth else form.get("seen-truth", "")
        is_new = (form.get("seen-kind"), form.get("seen-truth", "")) != (kind.key, truth)
        if is_new:
            main = {*kind.declared.design, *kind.declared.analysis}
            for field in kind.fields.values():
                if not entered(field, form, self.others):
                    form.setlist(
                        field.key, self._starting_values(field, is_main=field.name in main)
                    )
        if kind.declared.markers and not self.scores and (is_new or self.lost):
            form.setlist("scores", self._suggestions.get("scores", []))
        if (time := form.get("time", "")) != form.get("seen-time", ""):
            form["seen-time"], form["time_unit"] = (
                time,
                unit_in_name(time) or form.get("time_unit", ""),
            )
        form["seen-kind"], form["seen-truth"] = kind.key, truth

    def _starting_values(self, field: Field, *, is_main: bool) -> list[str]:
        """Give a field its preset, what the table suggests, or the column that has its name."""
        if field.name in self.kind.declared.preset:
            return [self.kind.declared.preset[field.name]]
        if field.name in ("predicted", "split"):
            return list(listed(self._suggestions.get(field.name, ())))
        offered = field.offered(self.others) if is_main and field.form.kind == "menu" else ()
        known = field.name, name_key(_(field.form.label))
        return [name for name in offered if name_key(name) in known][:1]

    def _ranks(self, column: Column) -> bool:
        if column.kind in ("number", "ordered") or column.levels:
            return True
        if column.low is not None:
            return column.kind != "fold" and not is_id_name(column.name)
        keys = set(map(label_key, column.counts))
        return bool(keys) and keys <= set(map(label_key, self._levels))


def _too_wide(opened: Opened) -> UnsupportedError | None:
    if opened.width <= MOST_COLUMNS:
        return None
    return UnsupportedError(
        "{name} has {n:,} columns, and this kind of study takes {most:,}. To rank them all, "
        "choose the kind of study “{kind}”. Or delete those that you do not need.",
        name=opened.upload.name,
        n=opened.width,
        most=MOST_COLUMNS,
        kind=_(SCREENING.declared.title),
    )
