"""Results as one flat dictionary of numbers, which experiment trackers log as it is."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any

from rocwise.analyses.comparison.several import Comparisons
from rocwise.analyses.comparison.spec import COMPARISONS
from rocwise.curve import Curve
from rocwise.errors import InputError
from rocwise.results.comparison import Comparison, shown_difference, shown_p
from rocwise.results.estimate import Estimate
from rocwise.study.findings import Findings, Group, Result
from rocwise.validation.convert import library_of

Entries = Iterator[tuple[str, Any]]

_LONGEST_WORD = 40  # so that a whole name stays within MLflow's 250 characters
# Entries of a result's dictionary that are settings, or repeat others.
_NOT_METRICS = {
    *("alpha", "beta", "level", "margin", "tolerance", "min_size", "metric_options", "label"),
    *("fixed", "corrected", "delivered", "threshold_interval", "observed", "category", "positive"),
}


def flat_metrics(result: Any, *, prefix: str = "") -> dict[str, float]:
    """Give a result's numbers under flat names, ready for ``mlflow.log_metrics`` and the like.

    An estimate gives ``auc``, ``auc_low`` and ``auc_high``, and a verdict 1 or 0. What is undefined
    or infinite is left out. Names hold only letters, digits, underscores and dots.

    Parameters
    ----------
    result
        Any result, an `Analysis`, or a dictionary of results by name.
    prefix
        Goes before every name, with a dot.

    Returns
    -------
    dict of str to float

    Examples
    --------
    >>> import rocwise as rw
    >>> flat = flat_metrics(rw.roc([0, 0, 1, 1], [1, 3, 2, 4]), prefix="test")
    >>> flat["test.auc"], sorted(flat)[:3]
    (0.75, ['test.auc', 'test.auc_high', 'test.auc_low'])
    """
    found = finite(_entries(result, ".".join(map(word, prefix.split("."))) if prefix else ""))
    if not found and not hasattr(result, "to_dict"):
        raise InputError(
            "A {kind} has no metrics. Give a result such as that of rw.roc(), or a dictionary of "
            "them.",
            kind=type(result).__name__,
        )
    return found


def finite(entries: Iterable[tuple[str, Any]]) -> dict[str, float]:
    """Keep the entries that are finite numbers."""
    return {k: float(v) for k, v in entries if isinstance(v, Real) and math.isfinite(v)}


def word(name: Any) -> str:
    """Make one part of a flat name.

    >>> word("PCT (ng/mL)"), word("降钙素原"), word("+")
    ('PCT_ng_mL', '降钙素原', '_')
    """
    return re.sub(r"\W+", "_", str(name)).strip("_")[:_LONGEST_WORD] or "_"


def words(names: Iterable[Any]) -> dict[Any, str]:
    """Make a different word of each name, numbering those that would be spelt alike."""
    found: dict[Any, str] = {}
    taken = set()
    for name in dict.fromkeys(names):
        spelling, copy = word(name), 1
        while spelling.lower() in taken:
            copy += 1
            spelling = f"{word(name)}_{copy}"
        taken.add(spelling.lower())
        found[name] = spelling
    return found


class StudyNames:
    """The flat names of a study's results: set, subgroup, horizon and score, where they apply."""

    def __init__(self, findings: Findings) -> None:
        results = findings.results
        self.scores = words(str(result.name) for result in results)
        self._sets = words(result.group.split for result in results)
        self._subgroups = words(result.group.by for result in results)

    def of_group(self, group: Group) -> str:
        split = None if group.split is None else self._sets[group.split]
        by = None if group.by is None else self._subgroups[group.by]
        return joined(split, by, None if group.at is None else word(f"at {group.at:g}"))

    def of(self, result: Result) -> str:
        return joined(self.of_group(result.group), self.scores[str(result.name)])

    def of_pair(self, first: Result, second: Result) -> str:
        pair = "_vs_".join(self.scores[str(result.name)] for result in (first, second))
        return joined(self.of_group(first.group), pair)


def joined(*parts: str | None) -> str:
    return ".".join(filter(None, parts))


def study_entries(findings: Findings, prefix: str = "") -> Entries:
    """Give the numbers of every result, and of every comparison between scores."""
    names = StudyNames(findings)
    for result in findings.results:
        own = joined(prefix, names.of(result))
        yield joined(own, "n"), result.n
        yield from _entries(result.measures, own)
        for place, operating in enumerate(result.cutoffs):
            cutoff = operating.cutoff
            found = {"threshold": cutoff.threshold, **operating.rates, **operating.reported}
            found |= dict.fromkeys(operating.rates.undefined)
            found |= dict(zip(("tp", "fp", "tn", "fn"), cutoff.cells, strict=True))
            yield from _entries(found, joined(own, f"cutoff_{place + 1}") if place else own)
        for part in result.parts:
            if not (part.private or part.record) and hasattr(kept := result.get(part), "to_dict"):
                yield from _entries(kept, joined(own, part.key))
    for contrast in findings.get(COMPARISONS) or ():
        if contrast.between == "scores":
            pair = names.of_pair(contrast.first, contrast.second)
            yield from _entries(contrast.comparison, joined(prefix, pair, word(contrast.metric)))


def _entries(value: Any, name: str) -> Entries:
    if isinstance(value, Estimate):
        name = name or word(value.name.lower())
        value = value.to_dict()
    elif isinstance(value, Comparison):
        value = _of_comparison(value)
    elif isinstance(value, Comparisons):
        names = words(each for pair in value.pairs for each in pair.names)
        for pair in value.pairs:
            yield from _entries(pair, joined(name, "_vs_".join(names[each] for each in pair.names)))
        value = {"omnibus": value.omnibus}
    elif isinstance(getattr(type(value), "findings", None), property):
        yield from study_entries(value.findings, name)
        return
    elif isinstance(value, Curve):  # it has no dictionary of its own
        value = {"auc": value.auc(), "pr_auc": value.pr_auc(), "n": value.n}
    elif hasattr(type(value), "to_dict") and library_of(value) == "rocwise":
        value = {k: v for k, v in value.to_dict().items() if k not in _NOT_METRICS}
    if not isinstance(value, Mapping):
        yield name, value
    elif value.keys() >= {"value", "low", "high"}:
        yield name, value["value"]
        yield from ((f"{name}_{end}", value[end]) for end in ("low", "high"))
    else:
        for key, spelling in words(value).items():
            yield from _entries(value[key], joined(name, spelling))


def _of_comparison(found: Comparison) -> dict[str, Any]:
    """Give the one interval and the one p-value on which the verdict rests."""
    return {
        "first": found.first.value,
        "second": found.second.value,
        "difference": shown_difference(found),
        "p_value": shown_p(found),
        "significant": found.significant,
        "passed": found.passed,
    }
