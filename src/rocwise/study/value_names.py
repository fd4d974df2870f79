"""New names for the values of the outcome and for the subgroups, such as "Died" for 1."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.study.cohort import Cohort, Predictor
from rocwise.validation.class_names import namings
from rocwise.validation.column import Labels
from rocwise.validation.outcome import listed, one_or_several
from rocwise.validation.spelling import label_key


def with_value_names(cohort: Cohort, entries: Sequence[str]) -> Cohort:
    """Rename values as the entries ``COL:OLD=NEW`` say, once every option has found its own."""
    if not entries:
        return cohort
    columns = [each for each in (cohort.truth, cohort.roles.get("by")) if isinstance(each, Labels)]
    names = _read(entries, columns)
    if (by := cohort.roles.get("by")) and names[by.name]:
        cohort = replace(cohort, roles={**cohort.roles, "by": _distinct(by, names[by.name])})
    if (new := names.get(cohort.truth.name)) is None:
        return cohort
    return replace(
        cohort,
        truth=_distinct(cohort.truth, new),
        predictors=tuple(_following(each, cohort, new) for each in cohort.predictors),
        positive=_renamed(cohort.positive, new),
        negative=_renamed(cohort.negative, new),
        classes=tuple(_renamed(each, new) for each in cohort.classes),
    )


def _following(predictor: Predictor, cohort: Cohort, names: Mapping[Any, str]) -> Predictor:
    """Rename predicted classes too, and put a column per class in the order of the classes."""
    if predictor.kind == "labels":
        return replace(predictor, columns=(_distinct(predictor.columns[0], names),))
    columns = {column.name: column for column in predictor.columns}
    for naming in namings(list(columns), cohort.classes) if len(columns) > 1 else ():
        return replace(predictor, columns=tuple(columns[naming[each]] for each in cohort.classes))
    return predictor


def _read(entries: Sequence[str], columns: Sequence[Labels]) -> dict[str, dict[Any, str]]:
    """Give each column's new names. Its name and its values may hold colons and equals signs."""
    known = {f"{c.name}:{v}": (c.name, v) for c in columns for e in c.values for v in listed(e)}
    by_key = {label_key(text): meant for text, meant in known.items()}
    names: dict[str, dict[Any, str]] = {column.name: {} for column in columns}
    for entry in entries:
        ends = (at for at, sign in enumerate(entry) if sign == "=" and entry[at + 1 :].strip())
        end = next((at for at in ends if label_key(entry[:at]) in by_key), None)
        if end is None:
            raise InputError(
                "{option} cannot use {entry!r}. It renames the values of the outcome and of the "
                "subgroups, which here are {known}; put an equals sign and the new name after one.",
                option=Option("value_names"),
                entry=entry,
                known=Listing(known, quoted=True),
                about="value_names",
            )
        column, value = by_key[label_key(entry[:end])]
        names[column][value] = entry[end + 1 :].strip()
    return names


def _renamed(value: Any, names: Mapping[Any, str]) -> Any:
    """Rename a value, or the several that make one class and so may share a name."""
    if isinstance(value, tuple):
        return one_or_several(list(dict.fromkeys(names.get(each, each) for each in value)))
    return names.get(value, value)


def _distinct(column: Labels, names: Mapping[Any, str]) -> Labels:
    values = tuple(_renamed(value, names) for value in column.values)
    members = [member for value in values for member in listed(value)]
    keys = list(map(label_key, members))
    for member, key in zip(members, keys, strict=True):
        if keys.count(key) > 1:
            raise InputError(
                "Two values of {name} would both be called {new!r}. Give each its own name.",
                name=column.name,
                new=member,
                about="value_names",
            )
    return replace(column, values=values)
