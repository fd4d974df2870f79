"""The cautions of a study: those that its results carry, and those that only a study can see."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from rocwise.i18n import Listing, Message
from rocwise.results.caution import Caution

if TYPE_CHECKING:
    from rocwise.study.findings import Findings, Name, Result

OVERFIT = 0.1
MOST_ALIKE = 3

# These are said once for the study, in its own words.
_SUPERSEDED = ("rows-dropped",)


@dataclass(frozen=True, slots=True)
class Note:
    """A caution as a report gives it.

    Attributes
    ----------
    caution
        Its code and message.
    about
        The names of the scores that it is about; with none, it is about the study.
    """

    caution: Caution
    about: tuple[Name, ...] = ()

    @property
    def message(self) -> Message:
        named = self.caution.message.fields.values()
        if all(name in named for name in self.about):
            return self.caution.message
        return Message("{about}: {caution}", about=Listing(self.about), caution=self.caution)

    def __str__(self) -> str:
        return str(self.message)


def gather_notes(findings: Findings) -> tuple[Note, ...]:
    """Give each distinct caution once, with the results that it is about."""
    raised: dict[Caution, list[Result]] = {}
    for result in findings.results:
        for caution in dict.fromkeys([*_carried(result), *_noticed(result, findings)]):
            if caution.code not in _SUPERSEDED:
                raised.setdefault(caution, []).append(result)
    notes = [Note(caution) for caution in findings.general]
    notes += (Note(caution, _about(results, findings)) for caution, results in raised.items())
    for item in _items(findings.parts.values()):
        names = tuple(name_in(findings, result) for result in getattr(item, "about", ()))
        fresh = (c for c in item.cautions if c not in raised and c.code not in _SUPERSEDED)
        notes += (Note(caution, names) for caution in fresh)
    return tuple(_shortened(_merged(notes)))


def _items(parts: Iterable[Any]) -> Iterator[Any]:
    """Give the parts that carry cautions, and the items of those that are tuples."""
    for part in parts:
        if hasattr(part, "cautions"):
            yield part
        elif isinstance(part, tuple):
            yield from _items(part)


def _carried(result: Result) -> Iterator[Caution]:
    yield from result.cautions
    parts = (result.subject, *result.measures.values(), result.cutoffs, *result.parts.values())
    for item in _items(parts):
        yield from item.cautions


def _noticed(result: Result, findings: Findings) -> Iterator[Caution]:
    if result.reason is not None:
        yield Caution("undefined", "Not computed: {reason}", reason=result.reason)
    for spec in findings.options.analyses:
        yield from spec.cautions(result, findings) if spec.cautions else ()
    if result.group.held_out and result.group.by is None:
        yield from _overfit(result, findings.results)


def _overfit(test: Result, results: Sequence[Result]) -> Iterator[Caution]:
    for train in results:
        same = (train.name, train.group.by, train.group.at) == (test.name, None, test.group.at)
        if same and train.group.training and train.measures and test.measures:
            key = next(iter(test.measures))
            there, here = (
                train.measures.get(f"{key}_apparent", train.measures[key]),
                test.measures[key],
            )
            gap = there.value - here.value
            beyond = here.high is not None and there.value > here.high
            if gap >= OVERFIT or (gap >= OVERFIT / 2 and beyond):
                yield Caution(
                    "train-above-test",
                    "The result is far better on the training rows ({there:.3f}) than here "
                    "({here:.3f}), a sign of overfitting. Report this one.",
                    there=there.value,
                    here=here.value,
                )


def _about(results: Sequence[Result], findings: Findings) -> tuple[Name, ...]:
    """Name results as briefly as possible: not at all, by group, by score, or one by one."""
    if len(results) == len(findings.results):
        return ()
    for key in (lambda r: r.name, lambda r: r.group):
        shared = dict.fromkeys(map(key, results))
        if sum(key(r) in shared for r in findings.results) == len(results):
            return tuple(shared)
    return tuple(name_in(findings, result) for result in results)


def name_in(findings: Findings, result: Result) -> Name:
    """Name a result, with its group if the study has several."""
    if len(findings.groups) == 1:
        return result.name
    return Message("{name} ({group})", name=result.name, group=result.group)


def _merged(notes: Iterable[Note]) -> Iterable[Note]:
    merged: dict[Caution, Note] = {}
    for note in notes:
        earlier = merged.setdefault(note.caution, note)
        if earlier.about and note.about:
            about = tuple(dict.fromkeys(earlier.about + note.about))
            merged[note.caution] = replace(earlier, about=about)
    return merged.values()


def _shortened(notes: Iterable[Note]) -> Iterator[Note]:
    """Give one example of a caution that recurs with other numbers, lest it bury the rest."""
    alike: dict[Any, list[Note]] = {}
    for note in notes:
        caution = note.caution
        key = caution if caution.code == "undefined" else caution.message.template
        alike.setdefault(key, []).append(note)
    for first, *others in alike.values():
        if len(others) < MOST_ALIKE:
            yield from (first, *others)
            continue
        why = Caution(
            first.caution.code,
            "{caution} There are {n:,} more such cases, in {about}.",
            caution=first,
            n=len(others),
            about=Listing(
                dict.fromkeys(name for note in others for name in note.about or [Message("All")])
            ),
        )
        yield Note(why)
