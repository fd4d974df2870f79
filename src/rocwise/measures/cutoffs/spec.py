"""The cut-offs of a curve: chosen here, given by the user, or learnt on the training rows."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rocwise.errors import InputError
from rocwise.i18n import N_, Listing, Option
from rocwise.measures.cutoffs.reported import ReportedCutoff
from rocwise.results.caution import Caution
from rocwise.results.rates import SYNONYMS, own_name
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Findings, Part, Result
from rocwise.study.job import Job
from rocwise.study.kinds import TWO_CLASSES, StudyKind
from rocwise.study.options import Options
from rocwise.study.settings import (
    CUTOFFS,
    Form,
    as_number,
    option,
    positive_number,
    proportion,
    rule,
    sides,
)
from rocwise.study.spec import AnalysisSpec
from rocwise.validation.names import named_columns

if TYPE_CHECKING:
    from rocwise.curve import Curve
    from rocwise.measures.cutoffs.grey_zone import GreyZone
    from rocwise.measures.cutoffs.result import Cutoff

GREY_ZONE: Part[GreyZone] = Part("grey_zone")
MOST_SCORES = 100
_USES: tuple[Any, ...] = ("rule-out", "rule-in")


_FLOORS = ("sensitivity", "specificity", "fpr", "ppv", "npv", "budget")


_WITH_COST = ("youden", "top-left", "cost")


_GREY_ZONE = "grey-zone"


_RULES = {
    "": N_("Highest Youden index"),
    "top-left": N_("Closest to the top-left corner"),
    "specificity=": N_("Specificity of at least…"),
    "sensitivity=": N_("Sensitivity of at least…"),
    "top=": N_("The highest-ranked, at most…"),
    "=": N_("A cut-off that I give…"),
    "grey-zone": N_("Rule-out and rule-in cut-offs"),
    "none": N_("No cut-off"),
}


class CutoffOptions(Options):
    cutoff: tuple[Any, ...] = option(
        CUTOFFS,
        "RULE",
        N_(
            "A criterion (youden by default), a floor such as specificity=0.9, "
            "a given threshold such as 0.5 or COL=0.5, the top=100 rows, a budget=0.01 of them, "
            "grey-zone, or none."
        ),
        rule,
        many=True,
        none_excludes=("cost", "beta", "confidence"),
        applies=("curve", "timed", "readers"),
        form=Form(
            N_("Cut-off rule"),
            "menu",
            _RULES,
            example="0.9",
            each=N_("Give a marker its own cut-off"),
        ),
    )
    confidence: float | None = option(
        CUTOFFS,
        "SHARE",
        N_("The probability with which a cut-off's floor or budget must hold on new rows."),
        proportion,
        needs=("cutoff",),
        applies=("curve",),
        form=Form(N_("Confidence that the floor holds"), "text", example="0.95"),
    )
    cost: float | None = option(
        CUTOFFS,
        "RATIO",
        N_("The cost of a missed case, in false alarms."),
        positive_number,
        applies=("curve", "timed"),
        form=Form(N_("Cost of a missed case, in false alarms"), "text", example="5"),
    )
    beta: float | None = option(
        CUTOFFS,
        "NUMBER",
        N_("The weight of recall in the F-score; 1 by default."),
        positive_number,
        applies=("curve", "timed", "labels"),
    )


def _check(cohort: Cohort, given: Options) -> None:
    """Refuse a rule that is not known, and the options that no rule would use."""
    from rocwise.measures.cutoffs.criteria import CRITERIA

    options, scores = given.of(CutoffOptions), [each.name for each in cohort.predictors]
    for each in options.cutoff:
        if not (each == "none" or any(_keywords(each, score, options) for score in scores)):
            raise InputError(
                "{rule!r} is not a cut-off rule. Give one of {criteria}; a floor on one of "
                "{floors}, as in {floor}; or a threshold, as in {given} or {named}.",
                rule=each,
                criteria=Listing([*CRITERIA, _GREY_ZONE, "none"], most=20),
                floors=Listing(_FLOORS),
                floor=Option("cutoff", "specificity=0.9"),
                given=Option("cutoff", 0.5),
                named=Option("cutoff", f"{next(iter(scores))}=0.5"),
                about="cutoff",
            )
    if options.confidence is not None:
        from rocwise.measures.cutoffs.guarantee import check_guaranteed

        for each in options.cutoff:
            name = own_name(sides(str(each))[0])
            check_guaranteed("sensitivity" if name == _GREY_ZONE else name)
    if options.cost is not None and options.cutoff and set(options.cutoff).isdisjoint(_WITH_COST):
        raise InputError(
            "{option} applies only to the cut-off rules {rules}.",
            option=Option("cost"),
            rules=Listing(_WITH_COST),
            about="cost",
        )


def _measure(job: Job, result: Result) -> None:
    if (curve := result.curve) is None:
        return
    options = job.options.of(CutoffOptions)
    how = options.resampling | {"beta": options.beta or 1}
    if options.standard and job.group.at is None and _allows_exact(curve):
        how["ci"] = "exact"
    if job.group.held_out:
        result.cutoffs = _frozen(job, curve, how)
        return
    if not options.cutoff and len(job.cohort.predictors) > MOST_SCORES:
        why = Caution(
            "many-cutoffs",
            "With over {n} scores, cut-offs are chosen only on request, as with {option}.",
            n=MOST_SCORES,
            option=Option("cutoff", "youden"),
        )
        job.cautions.append(why)
        return
    how["confidence"] = options.confidence
    rules = [_keywords(rule, job.predictor.name, options) for rule in options.cutoff]
    if not any(rules) and "none" not in options.cutoff:  # any thresholds are for other scores
        rules = [_keywords("youden", job.predictor.name, options)]
    for keywords in filter(None, rules):
        cutoffs: list[Any]
        if keywords.get("criterion") == _GREY_ZONE:
            floors = dict.fromkeys(("sensitivity", "specificity"), keywords["floor"])
            zone = job.attempt("cutoff", curve.grey_zone, **floors, **how)
            result.add(GREY_ZONE, zone)
            cutoffs = [] if zone is None else [zone.rule_out, zone.rule_in]
        else:
            cutoffs = [job.attempt("cutoff", curve.cutoff, **keywords, **how)]
        result.cutoffs += tuple(
            ReportedCutoff(
                cutoff=cutoff,
                origin=_origin(cutoff, keywords),
                criterion=cutoff.criterion,
                prevalence=options.prevalence,
                use=use if len(cutoffs) == len(_USES) else None,
                standard=options.standard,
            )
            for cutoff, use in zip(cutoffs, _USES, strict=False)
            if cutoff is not None and not _is_repeat(cutoff, result.cutoffs)
        )


def _allows_exact(curve: Curve) -> bool:
    from rocwise.points.rate_intervals import MOST_EXACT

    sizes = curve.source.sizes
    return not curve.source.weighted and sizes.clusters is None and sizes.n <= MOST_EXACT


def _origin(cutoff: Cutoff, keywords: dict[str, Any]) -> Any:
    if cutoff.chosen:
        return "chosen"
    return "given" if "threshold" in keywords else "two-valued"


def _is_repeat(cutoff: Cutoff, earlier: Collection[ReportedCutoff]) -> bool:
    """Tell whether another rule has already given the one point of a two-valued score."""
    return cutoff.category is not None and any(each.cutoff == cutoff for each in earlier)


def _frozen(job: Job, curve: Curve, how: dict[str, Any]) -> tuple[ReportedCutoff, ...]:
    """Apply the cut-offs of the training rows, unchanged."""
    if job.learnt is None:
        return ()
    found = []
    for earlier in job.learnt.cutoffs:
        cutoff = curve.cutoff(threshold=earlier.cutoff, **how)
        was_chosen = earlier.origin == "chosen"
        found.append(
            replace(
                earlier,
                cutoff=cutoff,
                origin="learnt" if was_chosen else earlier.origin,
                learnt_on=job.learnt.group if was_chosen else None,
            )
        )
    return tuple(found)


def _keywords(rule: Any, score: str, options: CutoffOptions) -> dict[str, Any]:
    """Give the keywords of `Curve.cutoff` for a rule; none if it is not a rule for this score."""
    from rocwise.measures.cutoffs.criteria import CRITERIA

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
    if name in ("top", "budget", *SYNONYMS) and value and named_columns(name, [score]):
        return {"threshold": value if number is None else number}
    if name == "top" and number is not None:
        return {name: number}
    if own_name(name) in _FLOORS and number is not None:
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


def _cautions(result: Result, findings: Findings) -> Iterator[Caution]:
    if any(each.origin == "chosen" for each in result.cutoffs) and not result.group.training:
        yield Caution(
            "cutoff-chosen",
            "The cut-off was chosen on these rows, so its rates are optimistic. Confirm it on "
            "other data.",
        )
    if result.cutoffs and findings.options.prevalence is None:
        yield Caution(
            "sample-prevalence",
            "Predictive values and accuracy hold only where the condition is as common as in "
            "these rows. To restate them for another population, use {option}.",
            option=Option("prevalence"),
        )


_KIND = StudyKind(
    key="markers",
    place=10,
    title=N_("Markers or scores, against a diagnosis"),
    summary=N_("ROC curves, cut-offs, and markers compared or combined"),
    table=N_(
        "One row per patient, with a column for the true outcome and a column for each marker."
    ),
    analysis=("cutoff", "by", "combine"),
    omits=("select", "impute", "spline", "nomogram", "optimism", "hosmer_lemeshow"),
    subjects=("curve",),
    outcome=TWO_CLASSES,
    markers=N_("Markers"),
    has_demo=True,
)
SPEC = AnalysisSpec(
    package=__package__,
    options=CutoffOptions,
    check=_check,
    measure=_measure,
    cautions=_cautions,
    kinds=(_KIND,),
)
