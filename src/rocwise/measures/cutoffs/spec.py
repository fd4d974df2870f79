"""The cut-offs of a curve: chosen here, given by the user, or learnt on the training rows."""

from collections.abc import Collection
from typing import Any

from rocwise.curve import Curve
from rocwise.errors import InputError
from rocwise.i18n import Listing, Option
from rocwise.measures.cutoffs.criteria import CRITERIA
from rocwise.results.caution import Caution
from rocwise.study.findings import Operating
from rocwise.study.job import Job
from rocwise.study.options import Options
from rocwise.study.settings import as_number, sides
from rocwise.validation.names import named_columns

MOST_SCORES = 100

_FLOORS = ("sensitivity", "specificity", "fpr", "ppv", "npv")
_WITH_COST = ("youden", "top-left", "cost")
_GREY_ZONE = "grey-zone"


def check_rules(options: Options, scores: Collection[str]) -> None:
    """Refuse a rule that is not known, and the options that no rule would use."""
    for rule in options.cutoff:
        if not (rule == "none" or any(_keywords(rule, score, options) for score in scores)):
            raise InputError(
                "{rule!r} is not a cut-off rule. Give one of {criteria}; a floor on one of "
                "{floors}, as in {floor}; or a threshold, as in {given} or {named}.",
                rule=rule,
                criteria=Listing([*CRITERIA, _GREY_ZONE, "none"], most=20),
                floors=Listing(_FLOORS),
                floor=Option("cutoff", "specificity=0.9"),
                given=Option("cutoff", 0.5),
                named=Option("cutoff", f"{next(iter(scores))}=0.5"),
                about="cutoff",
            )
    if options.cost is not None and options.cutoff and set(options.cutoff).isdisjoint(_WITH_COST):
        raise InputError(
            "{option} applies only to the cut-off rules {rules}.",
            option=Option("cost"),
            rules=Listing(_WITH_COST),
            about="cost",
        )


def find_cutoffs(job: Job, curve: Curve) -> dict[str, Any]:
    """Give the ``cutoffs`` and the ``grey_zone`` of a result."""
    options = job.options
    how = options.resampling | {"beta": options.beta or 1}
    if job.group.held_out:
        return {"cutoffs": _frozen(job, curve, how)}
    found: dict[str, Any] = {"cutoffs": ()}
    if not options.cutoff and len(job.cohort.predictors) > MOST_SCORES:
        why = Caution(
            "many-cutoffs",
            "With over {n} scores, cut-offs are chosen only on request, as with {option}.",
            n=MOST_SCORES,
            option=Option("cutoff", "youden"),
        )
        job.cautions.append(why)
        return found
    rules = [_keywords(rule, job.predictor.name, options) for rule in options.cutoff]
    if not any(rules) and "none" not in options.cutoff:  # any thresholds are for other scores
        rules = [_keywords("youden", job.predictor.name, options)]
    for keywords in filter(None, rules):
        cutoffs: list[Any]
        if keywords.get("criterion") == _GREY_ZONE:
            floors = dict.fromkeys(("sensitivity", "specificity"), keywords["floor"])
            zone = job.attempt("cutoff", curve.grey_zone, **floors, **how)
            found["grey_zone"] = zone
            cutoffs = [] if zone is None else [zone.rule_out, zone.rule_in]
        else:
            cutoffs = [job.attempt("cutoff", curve.cutoff, **keywords, **how)]
        found["cutoffs"] += tuple(
            Operating(
                cutoff=cutoff,
                origin=_origin(cutoff, keywords),
                criterion=cutoff.criterion,
                restated=_restated(job, cutoff),
            )
            for cutoff in cutoffs
            if cutoff is not None and not _is_repeat(cutoff, found["cutoffs"])
        )
    return found


def _origin(cutoff: Any, keywords: dict[str, Any]) -> Any:
    if cutoff.chosen:
        return "chosen"
    return "given" if "threshold" in keywords else "two-valued"


def _is_repeat(cutoff: Any, earlier: Collection[Operating]) -> bool:
    """Tell whether another rule has already given the one point of a two-valued score."""
    return cutoff.category is not None and any(each.cutoff == cutoff for each in earlier)


def _frozen(job: Job, curve: Curve, how: dict[str, Any]) -> tuple[Operating, ...]:
    """Apply the cut-offs of the training rows, unchanged."""
    if job.learnt is None:
        return ()
    found = []
    for earlier in job.learnt.cutoffs:
        cutoff = curve.cutoff(threshold=earlier.cutoff, **how)
        was_chosen = earlier.origin == "chosen"
        found.append(
            Operating(
                cutoff=cutoff,
                origin="learnt" if was_chosen else earlier.origin,
                criterion=earlier.criterion,
                learnt_on=job.learnt.group if was_chosen else None,
                restated=_restated(job, cutoff),
            )
        )
    return tuple(found)


def _restated(job: Job, cutoff: Any) -> Any:
    prevalence = job.options.prevalence
    return None if prevalence is None else cutoff.at_prevalence(prevalence)


def _keywords(rule: Any, score: str, options: Options) -> dict[str, Any]:
    """Give the keywords of `Curve.cutoff` for a rule; none if it is not a rule for this score."""
    if callable(rule):
        return {"criterion": rule}
    if (threshold := as_number(rule)) is not None:
        return {"threshold": threshold}
    name, value = sides(str(rule))
    number = as_number(value)
    if name == _GREY_ZONE and (number is not None or not value):
        return {"criterion": name, "floor": number if value else 0.95}
    if not value and name in CRITERIA:
        # A prevalence alone restates predictive values; it moves a cut-off only beside a cost.
        priced = name == "cost" or (name in _WITH_COST and options.cost is not None)
        costs = {"cost": options.cost, "prevalence": options.prevalence} if priced else {}
        # At another prevalence, the least cost is the weighted Youden index.
        return {"criterion": "youden" if name == "cost" and options.prevalence else name} | costs
    if name in _FLOORS and number is not None:
        if not 0 <= number <= 1:
            raise InputError(
                "A rate lies between 0 and 1: write {option}, not {rule!r}.",
                option=Option("cutoff", f"{name}=0.9"),
                rule=rule,
                about="cutoff",
            )
        return {name: number}
    if value and named_columns(name, [score]):
        return {"threshold": value if number is None else number}
    return {}
