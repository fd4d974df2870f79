"""One score against a censored outcome, at each horizon."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from rocwise.analyses.survival.time_unit import (
    DAYS_IN,
    convert,
    in_one_unit,
    read_horizon,
    read_unit,
    unit_in_name,
    unit_name,
)
from rocwise.errors import InputError
from rocwise.i18n import N_, Listing, Option
from rocwise.study.cohort import Cohort
from rocwise.study.design import Design, Reading
from rocwise.study.findings import Group, Part, Result
from rocwise.study.job import Job, blaming
from rocwise.study.kinds import Outcome, StudyKind
from rocwise.study.options import Options
from rocwise.study.settings import KINDS, Form, Role, label, option
from rocwise.study.spec import AnalysisSpec, Subject
from rocwise.validation.column import Labels, Numbers
from rocwise.validation.outcome import one_or_several

if TYPE_CHECKING:
    from rocwise.analyses.survival.over_time import TimeAuc
    from rocwise.io.files import Column, Table

MOST_SHARING = 8  # scores that share one model of censoring; the work grows with their square
_MOST_YEARS = 10  # larger horizons, such as 12 or 36, are seldom meant as years

MODEL_SUBJECT = "cox"  # what a model of the scores is, given follow-up
FOLLOW_UP = Part[Any]("follow_up")
OVER_TIME: "Part[TimeAuc]" = Part("over_time")

_UNITS = {
    "": N_("Choose…"),
    "days": N_("Days"),
    "weeks": N_("Weeks"),
    "months": N_("Months"),
    "years": N_("Years"),
}

_CONTROLS = {"": N_("All without the event"), "event-free": N_("Only those free of any event")}


_CENSORING = {
    "": N_("Chosen from the data"),
    "kaplan-meier": N_("Kaplan-Meier"),
    "cox": N_("Cox model on the markers"),
}


class SurvivalOptions(Options):
    time: str | None = option(
        KINDS,
        "COL",
        N_("Follow-up time. The outcome is then 1 for an event, 0 if censored."),
        needs=("at",),
        excludes=("total_positives", "predicted", "soft", "fold", "gauc"),
        in_memory=True,
        role=Role(N_("Follow-up time"), "numbers"),
        form=Form(N_("Follow-up time"), "menu", offer="numbers"),
    )
    time_unit: str | None = option(
        KINDS,
        "UNIT",
        N_("The unit of the follow-up time: days, weeks, months, years or another word."),
        read_unit,
        needs=("time",),
        form=Form(N_("Unit of the follow-up time"), "menu", _UNITS, required_by="time"),
    )
    at: tuple[Any, ...] = option(
        KINDS,
        "TIME",
        N_("A horizon, in the unit of the follow-up or with its own, as in 1y,3y,5y."),
        read_horizon,
        many=True,
        commas=True,
        needs=("time",),
        form=Form(N_("Time points"), "text", example=N_("1y, 3y, 5y")),
    )
    competing: tuple[Any, ...] = option(
        KINDS,
        "VALUE",
        N_(
            "With follow-up, an outcome that rules out the event, such as death from another cause."
        ),
        label,
        many=True,
        needs=("time",),
        form=Form(N_("Competing event")),
    )
    controls: Literal["all", "event-free"] = option(
        KINDS,
        "WHO",
        N_("Whether the controls are all without the event, or only those free of any event."),
        default="all",
        choices=("all", "event-free"),
        needs=("competing",),
        form=Form(N_("Controls, if events compete"), "menu", _CONTROLS),
    )
    censoring: Literal["auto", "kaplan-meier", "cox"] = option(
        KINDS,
        "MODEL",
        N_("The censoring weights; by default a Cox model if censoring depends on the scores."),
        default="auto",
        choices=("auto", "kaplan-meier", "cox"),
        needs=("time",),
        form=Form(N_("Censoring weights"), "menu", _CENSORING),
    )

    def check_columns_named(self) -> None:
        """Follow-up alone gives survival curves, so it needs no score."""
        if self.time is None or self.truth is None or len(self.count) > 1:
            super().check_columns_named()

    @property
    def weighting(self) -> dict[str, Any]:
        """The keywords that say who the controls are, and how everybody is weighted."""
        is_textbook = self.standard and self.censoring == "auto"
        return {
            "controls": self.controls,
            "censoring": "kaplan-meier" if is_textbook else self.censoring,
        }

    @property
    def outcome_values(self) -> tuple[Any, ...]:
        return (*super().outcome_values, *self.competing)


class SurvivalDesign(Design):
    key = "survival"
    subject = "timed"
    title = N_("Time-dependent ROC analysis")
    performance = N_("Prognostic performance")
    sample = N_("We analysed {n} subjects, of whom {positives:,} had the event.")
    clustered_sample = N_("We analysed {n} observations, of which {positives:,} had the event.")
    sides = N_("event is {positive}; censored is {negative}")
    third = N_("a competing event is {value}")

    def applies(self, reading: Reading) -> bool:
        return reading.options.of(SurvivalOptions).time is not None

    def suggest(self, table: "Table", columns: Sequence["Column"]) -> dict[str, dict[str, Any]]:
        from rocwise.analyses.survival.recognising import suggestions

        return suggestions(table, columns)

    def subject_of(self, kind: str) -> str:
        return MODEL_SUBJECT if kind == "combination" else super().subject_of(kind)

    def read_classes(self, truth: Labels, options: Options) -> tuple[Any, ...]:
        from rocwise.validation.follow_up import event_outcome

        named = options.positive or None, options.negative or None
        with blaming("truth", options):
            *both, competing = event_outcome(truth, *named, options.of(SurvivalOptions).competing)
        return (*map(one_or_several, both), *competing)

    def groups(self, cohort: Cohort, options: Options) -> list[tuple[Group, Cohort]]:
        groups, own = super().groups(cohort, options), options.of(SurvivalOptions)
        return [
            (replace(group, at=at, time_unit=own.time_unit), rows)
            for at in dict.fromkeys(own.at)
            for group, rows in groups
        ]


def _prepare(cohort: Cohort, given: Options) -> tuple[Cohort, Options]:
    """Put the follow-up and the horizons in one unit, which is the one that the report uses."""
    options = given.of(SurvivalOptions)
    if options.time is None:
        return cohort, given
    from rocwise.validation.follow_up import check_times

    time = cohort.roles["time"]
    check_times(time)
    unit = options.time_unit or unit_in_name(time.name)
    horizons, shown = in_one_unit(options.at, unit, time.name)
    if options.time_unit and horizons == options.at:
        _check_not_years(horizons, options.time_unit, time)
    if horizons == options.at:
        return cohort, given
    if unit and shown:
        converted = replace(time, values=convert(time.values.astype(float), unit, shown))
        cohort = replace(cohort, roles={**cohort.roles, "time": converted})
    return cohort, given.replace(at=horizons, time_unit=shown)


def _check_not_years(horizons: tuple[float, ...], unit: str, time: Numbers) -> None:
    """Stop at bare numbers that may have been meant as years, such as 1, 3, 5 beside months."""
    if unit not in DAYS_IN or unit == "years":
        return
    longest = convert(float(time.values.max()), unit, "years")
    if 0 < max(horizons) <= _MOST_YEARS and min(horizons) <= longest:
        raise InputError(
            "{name} is in {unit}, so the times {times} could mean {unit} or years. Write the unit "
            "after each: {years} or {own}.",
            name=time.name,
            unit=unit_name(unit),
            times=Listing(f"{at:g}" for at in horizons),
            years=Option("at", ",".join(f"{at:g}y" for at in horizons)),
            own=Option("at", ",".join(f"{at:g}{unit[0]}" for at in horizons)),
            about="at",
        )


def _build(job: Job) -> Result:
    """Find the time-dependent ROC. What spans the whole follow-up goes with the first horizon."""
    from rocwise.analyses.survival.time_roc import time_roc

    cohort, options, predictor = job.cohort, job.options.of(SurvivalOptions), job.predictor
    assert job.group.at is not None
    curve = time_roc(
        cohort.roles["time"],
        cohort.truth,
        predictor.columns[0],
        at=job.group.at,
        time_unit=job.group.time_unit,
        competing=cohort.classes[2:],
        censoring_by=_other_scores(job),
        lower=predictor.lower,
        **options.weighting,
        **cohort.outcome,
        **cohort.sampling,
    )
    result = job.curve_result(curve)
    result.add(FOLLOW_UP, curve.follow_up())
    if job.group.at == options.at[0]:
        result.add_measure("c_index", curve.concordance(level=options.level))
        if job.group.by is None:
            result.add(OVER_TIME, job.attempt("time", curve.auc_over_time, level=options.level))
    return result


def _other_scores(job: Job) -> list[Any]:
    """Give the other complete scores, since censoring that depends on one biases them all."""
    scores = (each for each in job.cohort.predictors if not each.fitted)
    others = [each.columns[0] for each in scores if each is not job.predictor]
    return [each for each in others if each.missing is None] if len(others) < MOST_SHARING else []


_EVENT = Outcome(
    prompt=N_("Choose the column that says whether the event happened…"),
    question=N_("Which value is the event?"),
    sides={"positive": N_("Event"), "negative": N_("Censored"), "competing": N_("Competing event")},
    unmarked=N_("Mark each value of {name} as the event, censoring or a competing event."),
    can_cut=False,
)
_KIND = StudyKind(
    key="follow-up",
    place=30,
    title=N_("Follow-up and survival"),
    summary=N_("Kaplan-Meier, time-dependent ROC, Cox regression and competing risks"),
    table=N_(
        "One row per patient, with the length of follow-up, whether the event happened, and any "
        "markers or groups."
    ),
    defined_by=("time",),
    design=("time", "time_unit", "at", "by", "covariate"),
    analysis=("cutoff", "combine", "model", "nomogram"),
    subjects=("timed",),
    outcome=_EVENT,
    markers=N_("Markers"),
)
SPEC = AnalysisSpec(
    package=__package__,
    options=SurvivalOptions,
    figures=("time", "horizons"),
    prepare=_prepare,
    design=SurvivalDesign(),
    subjects={"timed": Subject(N_("a time-dependent ROC"), _build)},
    kinds=(_KIND,),
)
