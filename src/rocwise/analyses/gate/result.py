"""Checking requirements against the flat metrics of a study."""

import operator
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from rocwise.analyses.comparison.spec import COMPARISONS
from rocwise.analyses.gate.flat import StudyNames, finite, joined, study_entries, word
from rocwise.analyses.gate.requirement import NON_INFERIOR, Requirement
from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.results.comparison import shown_difference
from rocwise.results.rates import own_name
from rocwise.study.findings import Findings, Result
from rocwise.study.job import NOT_COMPUTED

_MOST_LACKING = 0.05  # the share of rows by which the first score may lack more than another
_HOLDS = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}


@dataclass(frozen=True, slots=True)
class Check:
    """One requirement on one metric. An undefined ``value`` is ``None``, and fails."""

    requirement: str
    metric: str
    value: float | None
    passed: bool


@dataclass(frozen=True, slots=True)
class Gate:
    """The checks of all the requirements."""

    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def to_dict(self) -> dict[str, Any]:
        return {"passed": self.passed, "checks": list(map(asdict, self.checks))}


def gate(findings: Findings, requirements: Sequence[str]) -> Gate:
    """Check each requirement, for every score of the leading set unless it names one."""
    entries = dict(study_entries(findings))
    values, checks = finite(entries.items()), []
    for written in requirements:
        if written == NON_INFERIOR:
            checks += _non_inferiority(findings)
            continue
        wanted = Requirement.read(written)
        for name in _meant(wanted.metric, findings, entries):
            value = values.get(name)
            passed = value is not None and _HOLDS[wanted.sign](value, wanted.limit)
            checks.append(Check(written, name, value, passed))
    return Gate(tuple(checks))


def _non_inferiority(findings: Findings) -> list[Check]:
    """Set the first score against each other one, by the limit that the verdict rests on."""
    _check_scores_present(findings)
    names, checks = StudyNames(findings), []
    for contrast in findings.get(COMPARISONS) or ():
        test = contrast.comparison
        first, second = contrast.about
        holds_first = second.fitted and first.name in second.columns  # as a combination does
        if contrast.between == "scores" and first is findings.leading[0] and not holds_first:
            end = "high" if test.alternative == "less" else "low"
            found = shown_difference(test)
            pair = names.of_pair(first, second)
            name = joined(pair, word(contrast.metric), f"difference_{end}")
            checks.append(Check(NON_INFERIOR, name, getattr(found, end), bool(test.passed)))
    return checks or [Check(NON_INFERIOR, "difference_low", None, False)]


def _check_scores_present(findings: Findings) -> None:
    """Refuse to pass a score on the rows that it chose to answer, unless that was asked for."""
    if findings.options.missing != "drop":
        return
    first, *others = findings.leading
    own, *theirs = (_n_unscored(findings, result) for result in (first, *others))
    total = first.n + own
    if own - min(theirs, default=own) > _MOST_LACKING * total:
        raise InputError(
            "{name} is missing in {n:,} of {rows:,} rows, far more than the score that it should "
            "match, so it would be judged on the rest alone. Fill them in, or accept that with "
            "{option}.",
            name=first.name,
            n=own,
            rows=total,
            option=Option("missing", "each"),
            about="missing",
        )


def _n_unscored(findings: Findings, result: Result) -> int:
    """Count the rows of a result's set that have an outcome, but lack its score."""
    counts = [0]
    for lacking in (each for each in findings.rows.left_out if each.column in result.columns):
        if result.group.split is not None:
            counts.append(lacking.by_set.get(result.group.split, 0))
        else:
            known = sum(n for value, n in lacking.by_class.items() if value is not None)
            counts.append(known if lacking.by_class else lacking.n)
    return max(counts)


def _meant(metric: str, findings: Findings, entries: Mapping[str, Any]) -> list[str]:
    """Give the full names that a name stands for."""
    names, leading = StudyNames(findings), findings.leading
    metric = ".".join(map(word, metric.split(".")))
    renamed = re.sub(
        r"([^.]+?)(_low|_high)?(?=\.|$)", lambda m: own_name(m[1]) + (m[2] or ""), metric
    )
    for name in (metric, renamed):
        for whole in (name, *(joined(names.of_group(first.group), name) for first in leading[:1])):
            if whole in entries:
                return [whole]
        each = [joined(names.of(result), name) for result in leading]
        if any(whole in entries for whole in each):
            return each
    cautions = [*findings.general, *(why for each in findings.results for why in each.cautions)]
    if any(why.code == NOT_COMPUTED for why in cautions):
        return [metric]  # it may belong to the part that has no answer, whose caution says why
    from difflib import get_close_matches

    own = [joined(names.of(result), "x")[:-1] for result in leading]
    short = [
        name.removeprefix(start) for start in own for name in entries if name.startswith(start)
    ]
    raise InputError(
        "This analysis gave no metric {name!r} for {option}. The nearest are {nearest}.",
        name=metric,
        option=Option("require"),
        nearest=Listing(get_close_matches(metric, dict.fromkeys([*short, *entries]), 5, 0)),
        about="require",
    )
