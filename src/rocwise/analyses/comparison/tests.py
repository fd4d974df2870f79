"""Tests between the scores of a group, and between the subgroups of a score."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, NamedTuple

from rocwise.analyses.comparison.result import (
    ALSO_PAIRED,
    LESS_IS_BETTER,
    PAIRED_AS,
    Contrast,
    Offer,
    Overall,
)
from rocwise.analyses.labels.spec import MOST_PAIRED
from rocwise.errors import InputError
from rocwise.i18n import N_, Listing, Option
from rocwise.inference.intervals import joint_p_value
from rocwise.measures.areas.spec import METHODS, AreaOptions
from rocwise.measures.cutoffs.spec import CutoffOptions
from rocwise.results.caution import Caution
from rocwise.results.comparison import Test
from rocwise.results.method import Method
from rocwise.study.findings import Part, Result, with_part
from rocwise.study.job import attempt
from rocwise.study.options import Options
from rocwise.study.settings import proportion, sides
from rocwise.validation.options import needs_too

MOST_COMPARED = 30
MOST_FOR_CROSSINGS = 100_000  # longer curves that run close cross thousands of times

_AT_CUTOFF = ("sensitivity", "specificity", "accuracy")
_AVERAGES = {
    "auc_micro": "micro",
    "auc_weighted": "weighted",
    "auc_ovo": "ovo",
    "auc_ovo_weighted": "ovo-weighted",
}
# What can be compared for each kind of result; the first is the default.
_METRICS = {
    "score": (
        *("auc", "partial_auc", "pr_auc", "gini", "ks", "eer", "venkatraman", "mcnemar"),
        *("specificity=0.9", "sensitivity=0.9", "fpr=0.1"),
    ),
    "model": ("auc", *_AVERAGES, "pr_auc"),
    "marker": ("auc",),
    "labels": (
        *("accuracy", "sensitivity", "specificity", "ppv", "npv", "mcnemar"),
        *("balanced_accuracy", "f_score", "kappa", "mcc"),
    ),
}


class AtRate(NamedTuple):
    """A rate that is compared where the other is ``fixed`` at a value."""

    key: str
    measured: str
    fixed: str
    value: float

    @classmethod
    def of(cls, metric: Any) -> "AtRate | None":
        """Read a metric such as ``specificity=0.9``; any other gives ``None``."""
        rate, given = sides(str(metric))
        if not given:
            return None
        value = proportion("compare", given)
        if rate == "sensitivity":
            return cls(f"specificity_at_{metric}", "specificity", rate, value)
        value = round(1 - value, 15) if rate == "fpr" else value
        return cls(f"sensitivity_at_{metric}", "sensitivity", "specificity", value)


def check_metrics(options: Options, metrics: Sequence[Any], kinds: Collection[str]) -> None:
    """Refuse a metric that no kind of result in the study has."""
    kinds = [kind for kind in kinds if kind in _METRICS]
    if "partial_auc" in metrics and options.of(AreaOptions).partial_auc is None:
        raise needs_too(Option("compare", "partial_auc"), Option("partial_auc"), "partial_auc")
    for metric in metrics:
        if metric != "none" and not any(_applies(metric, kind) for kind in kinds):
            known = dict.fromkeys(name for kind in sorted(kinds) for name in _METRICS[kind])
            raise InputError(
                "{metric!r} cannot be compared here. {option} takes {choices}.",
                metric=metric,
                option=Option("compare"),
                choices=Listing([*known, "none"], most=30),
                about="compare",
            )


@dataclass(slots=True)
class Tests:
    """The tests of a study, gathered family by family. Holm's adjustment is within a family."""

    options: Options
    metrics: Sequence[Any]
    margin: float | None
    cautions: list[Caution]
    contrasts: list[Contrast] = field(default_factory=list)
    overall: list[Overall] = field(default_factory=list)

    def add(self, results: Sequence[Result], *, paired: bool) -> None:
        """Compare results with the others of their kind."""
        families: dict[str, list[Result]] = {}
        for result in results:
            # On the rows that fitted it, a combination is tested by likelihood ratios instead.
            kind = "score" if result.curve is not None else result.kind
            if result.subject is not None and not result.is_apparent and kind in _METRICS:
                families.setdefault(kind, []).append(result)
        for kind, family in families.items():
            if len(family) > MOST_COMPARED and not self.metrics:
                self.cautions.append(_too_many(len(family)))
            elif len(family) > 1:
                self._add_all(kind, family, paired)

    def _add_all(self, kind: str, family: Sequence[Result], paired: bool) -> None:
        instead, further = (_offers(family, p) if paired else {} for p in (PAIRED_AS, ALSO_PAIRED))
        if instead and not self.metrics:
            self._add_offered(family, instead)
        else:
            subjects = {name: offer.subject for name, offer in instead.items()}
            for metric in self.metrics or self._usual(kind, family, paired):
                for name, keywords in self._keywords(metric, kind, family):
                    self._add_family(family, name, keywords | {"paired": paired}, subjects)
        if further and "none" not in self.metrics:
            self._add_offered(family, further)

    def _add_offered(self, family: Sequence[Result], offers: dict[str, Offer]) -> None:
        metric, _subject, keywords = next(iter(offers.values()))
        subjects = {name: offer.subject for name, offer in offers.items()}
        self._add_family(family, metric, keywords | {"paired": True}, subjects)

    def _usual(self, kind: str, family: Sequence[Result], paired: bool) -> Sequence[str]:
        """Give the first metric; for a few yes/no tests on the same subjects, all their rates."""
        is_plain = self.margin is None and self.options.alternative == "two-sided"
        if not (is_plain and paired and _are_yes_no(family) and len(family) <= MOST_PAIRED):
            return _METRICS[kind][:1]
        keys = {"ppv": "precision", "npv": "npv"}
        return [
            *_METRICS[kind][:3],
            *(m for m in keys if all(keys[m] in r.measures for r in family)),
        ]

    def _keywords(
        self, metric: Any, kind: str, family: Sequence[Result]
    ) -> Iterator[tuple[str, dict[str, Any]]]:
        """Give the name and the keywords of `compare` for each test that a metric stands for."""
        options = self.options.of(AreaOptions)
        if not _applies(metric, kind):
            return
        if metric == "mcnemar":
            how = {} if kind == "labels" else {"thresholds": _leading_cutoffs(family)}
            yield from ((name, {"metric": name} | how) for name in _AT_CUTOFF)
        elif at := AtRate.of(metric):
            yield at.key, {"metric": at.measured, at.fixed: at.value}
        elif metric in _AVERAGES:
            yield metric, {"average": _AVERAGES[metric]}
        elif metric == "partial_auc":
            yield metric, {"metric": metric, "scale": options.partial_scale} | options.partial
        elif metric == "pr_auc" and kind == "score":
            yield metric, {"metric": metric, "method": (*options.pr_area, "step")[0]}
        elif metric == "f_score":
            yield metric, {"metric": metric, "beta": options.of(CutoffOptions).beta or 1}
        else:
            yield metric, {"metric": METHODS.get(metric, metric)}

    def _add_family(
        self,
        family: Sequence[Result],
        metric: str,
        keywords: dict[str, Any],
        subjects: dict[str, Any],
    ) -> None:
        from rocwise.analyses.comparison.compare import compare_all, wrong_side
        from rocwise.analyses.comparison.dominance import dominance

        if self.margin and self.options.alternative == "less" and metric not in LESS_IS_BETTER:
            raise wrong_side("less")
        options, paired = self.options, keywords["paired"]
        keywords |= options.resampling | {"alternative": options.alternative}
        resampled = options.standard and metric == "partial_auc"
        if resampled or (options.ci == "bootstrap" and metric == "auc"):
            keywords["ci"] = "bootstrap"
        elif options.ci in ("logit", "delong"):
            keywords["ci"] = options.ci
        elif options.standard:
            keywords["ci"] = "wald" if "ci" in options.given() else "delong"
        if metric in ("sensitivity", "specificity") and _are_yes_no(family) and not self.margin:
            keywords["exact"] = True
        if subjects:
            keywords["ci"] = "wald" if options.standard else "auto"
        subjects = subjects or {str(r.name if paired else r.group): r.subject for r in family}
        tests = attempt(
            options,
            self.cautions,
            "compare",
            lambda: compare_all(subjects, margin=self.margin, **keywords),
        )
        if tests is None:
            return
        several = len(family) > 2
        is_small = family[0].n <= MOST_FOR_CROSSINGS
        has_shape = paired and metric == "auc" and family[0].kind == "score" and is_small
        self.contrasts += (
            Contrast(
                first=first,
                second=second,
                metric=metric,
                comparison=test,
                p_holm=test.p_adjusted if several else None,
                dominance=dominance(first.subject, second.subject, level=options.level)
                if has_shape
                else None,
            )
            for (first, second), test in zip(combinations(family, 2), tests.pairs, strict=True)
        )
        if several and tests.omnibus is not None:
            test = _by_chi_squared(tests.omnibus) if options.standard else tests.omnibus
            self.overall.append(Overall(results=tuple(family), metric=metric, test=test))


def _offers(family: Sequence[Result], part: Part[Offer]) -> dict[str, Offer]:
    """Give each result's offer by its name, if all of them have one."""
    offers = with_part(family, part)
    return {str(r.name): offer for r, offer in offers} if len(offers) == len(family) else {}


def _by_chi_squared(test: Test) -> Test:
    """Refer the Wald statistic to chi-squared, as DeLong et al. (1988) do."""
    if test.statistic is None or not test.df:
        return test
    name = Method("Wald chi-squared test of equality", prose=N_("a Wald chi-squared test"))
    p_value = joint_p_value(test.statistic, int(test.df), math.inf)
    return replace(test, p_value=p_value, test=name)


def _are_yes_no(family: Sequence[Result]) -> bool:
    return family[0].kind == "labels" and family[0].subject.positive is not None


def _applies(metric: Any, kind: str) -> bool:
    """Tell whether a kind has a metric, whatever the number that follows its equals sign."""
    name, fixed = sides(str(metric))
    return (name, bool(fixed)) in {(sides(known)[0], "=" in known) for known in _METRICS[kind]}


def _leading_cutoffs(family: Sequence[Result]) -> tuple[Any, ...]:
    if lacking := [result.name for result in family if not result.cutoffs]:
        raise InputError(
            "McNemar's test needs a cut-off for every score, and {names} has none. "
            "Give one with {option}.",
            names=Listing(lacking),
            option=Option("cutoff"),
            about="compare",
        )
    return tuple(result.cutoffs[0].cutoff for result in family)


def _too_many(n: int) -> Caution:
    return Caution(
        "many-scores",
        "The {n:,} scores were not tested in pairs; ask for that with {option}. The best of so "
        "many looks better here than it will on new rows.",
        n=n,
        option=Option("compare", "auc"),
    )
