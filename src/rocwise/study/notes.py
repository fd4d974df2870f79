"""The cautions of a study: those that its results carry, and those that only a study can see."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from rocwise.curve import Curve
from rocwise.i18n import Listing, Message, Option
from rocwise.results.caution import Caution
from rocwise.study.findings import EVERYBODY, Findings, Name, Note, Result

FEW_EVENTS = 30
RARE = 0.05
OVERFIT = 0.1
MOST_ALIKE = 3

# These are said once for the study, in its own words.
_SUPERSEDED = ("rows-dropped",)


def gather_notes(findings: Findings) -> tuple[Note, ...]:
    """Give each distinct caution once, with the results that it is about."""
    raised: dict[Caution, list[Result]] = {}
    for result in findings.results:
        for caution in dict.fromkeys([*_carried(result), *_noticed(result, findings)]):
            if caution.code not in _SUPERSEDED:
                raised.setdefault(caution, []).append(result)
    notes = [Note(caution) for caution in findings.general]
    notes += (Note(caution, _about(results, findings)) for caution, results in raised.items())
    for first, second, part in _pairs(findings):
        names = tuple(_name(result, findings) for result in (first, second))
        fresh = (c for c in part.cautions if c not in raised and c.code not in _SUPERSEDED)
        notes += (Note(caution, names) for caution in fresh)
    notes += (Note(c) for each in findings.overall for c in each.test.cautions if c not in raised)
    return tuple(_shortened(_merged([*notes, *_crossings(findings)])))


def _carried(result: Result) -> Iterator[Caution]:
    yield from result.cautions
    parts = (
        result.subject,
        *result.measures.values(),
        *(each.cutoff for each in result.cutoffs),
        *(result.grey_zone, result.hull, result.smooth, result.band, result.over_time),
        *(result.folds, result.by_group, result.combination),
        *(result.calibration, result.net_benefit),
    )
    for part in parts:
        yield from () if part is None else part.cautions


def _noticed(result: Result, findings: Findings) -> Iterator[Caution]:
    if result.reason is not None:
        yield Caution("undefined", "Not computed: {reason}", reason=result.reason)
    if isinstance(result.subject, Curve):
        yield from _about_class_sizes(result, result.subject)
    if any(each.origin == "chosen" for each in result.cutoffs) and not result.group.training:
        yield Caution(
            "cutoff-chosen",
            "The cut-off was chosen on these rows, so its rates are optimistic. Expect the "
            "corrected ones in new subjects, and confirm it on other data.",
        )
    if result.cutoffs and findings.options.prevalence is None:
        yield Caution(
            "sample-prevalence",
            "Predictive values and accuracy hold only where the condition is as common as in "
            "these rows. To restate them for another population, use {option}.",
            option=Option("prevalence"),
        )
    if result.group.held_out and result.group.by is None:
        yield from _overfit(result, findings.results)


def _about_class_sizes(result: Result, curve: Curve) -> Iterator[Caution]:
    positives, negatives = curve.n_positive, curve.n_negative
    if min(positives, negatives) < FEW_EVENTS:
        yield Caution(
            "few-events",
            "With {positives:,.0f} positive and {negatives:,.0f} negative subjects, the "
            "intervals are wide and a few subjects can move a cut-off.",
            positives=positives,
            negatives=negatives,
        )
    if (share := result.baselines.get("pr_auc", 1)) < RARE:
        yield Caution(
            "rare-positives",
            "Only {percent:.2g}% are positive, so a high AUC can hide many false alarms. "
            "Look at the precision-recall curve and the positive predictive value.",
            percent=100 * share,
        )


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


def _pairs(findings: Findings) -> Iterator[tuple[Result, Result, Any]]:
    yield from ((each.first, each.second, each.comparison) for each in findings.comparisons)
    yield from findings.reclassifications


def _crossings(findings: Findings) -> Iterator[Note]:
    """Notice the pairs of curves whose crossing an interval supports."""
    for each in findings.comparisons:
        first, second = each.first, each.second
        if first.group.is_main and each.dominance is not None and each.dominance.between:
            why = Caution(
                "curves-cross",
                "The curves of {first} and {second} cross, so which is better depends on the "
                "specificity that you need. Compare them there, as with {option}.",
                first=_name(first, findings),
                second=_name(second, findings),
                option=Option("compare", "specificity=0.9"),
            )
            yield Note(why, (_name(first, findings), _name(second, findings)))


def _about(results: Sequence[Result], findings: Findings) -> tuple[Name, ...]:
    """Name results as briefly as possible: not at all, by group, by score, or one by one."""
    if len(results) == len(findings.results):
        return ()
    for key in (lambda r: r.name, lambda r: r.group):
        shared = dict.fromkeys(map(key, results))
        if sum(key(r) in shared for r in findings.results) == len(results):
            return tuple(shared)
    return tuple(_name(result, findings) for result in results)


def _name(result: Result, findings: Findings) -> Name:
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
                dict.fromkeys(name for note in others for name in note.about or [EVERYBODY])
            ),
        )
        yield Note(why)
