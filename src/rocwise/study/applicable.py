"""Refusing the options that do not apply, so that none is ever ignored."""

from collections import Counter
from collections.abc import Sequence

from rocwise.errors import InputError
from rocwise.i18n import N_, Listing, Message, Option
from rocwise.study.cohort import Cohort
from rocwise.study.options import Options
from rocwise.study.spec import subjects_of
from rocwise.validation.options import at_odds, needs_too


def check_options(options: Options) -> None:
    """Refuse options that are incomplete or at odds, before the table is read."""
    given = options.given()
    settings = {name: options.settings()[name] for name in given}
    options.check_columns_named()
    for name, setting in settings.items():
        if setting.needs and given.keys().isdisjoint(setting.needs):
            raise needs_too(Option(name), _either(setting.needs), name)
    for name, setting in settings.items():
        if other := next((each for each in setting.excludes if each in given), None):
            raise at_odds(Option(other), Option(name))
        if setting.none_excludes and "none" in given[name]:
            other = next((each for each in setting.none_excludes if each in given), name)
            if other != name or len(given[name]) > 1:
                raise at_odds(Option(other, given[other]), Option(name, "none"))
    options.style  # noqa: B018 (making it checks it)


def check_applicable(options: Options, cohort: Cohort) -> None:
    """Refuse options that nothing in this cohort would use."""
    subjects, known = count_subjects(cohort), subjects_of(options)
    if options.fits_model and not subjects:  # a model of covariates gives a score
        subjects[cohort.design.subject_of("score")] += 1
    settings = {name: options.settings()[name] for name in options.given()}
    for name, setting in settings.items():
        if setting.applies and subjects.keys().isdisjoint(setting.applies):
            other = N_("covariates alone") if options.covariate else cohort.design.title
            names = [known[key].name for key in subjects if key in known] or [other]
            raise InputError(
                "{option} does not apply to {subject}. Leave it out.",
                option=Option(name),
                subject=Listing(map(Message, names)),
                about=name,
            )
    for name, setting in settings.items():
        if setting.several:
            check_several(name, cohort)


def check_several(option: str, cohort: Cohort, value: str | None = None) -> None:
    """Refuse an option, or a value of it, unless two or more predictors are of one kind."""
    if max(count_subjects(cohort).values(), default=0) < 2:
        raise InputError(
            "{option} needs two or more scores.", option=Option(option, value), about=option
        )


def count_subjects(cohort: Cohort) -> Counter[str]:
    """Count the columns and models that the user named, by their kind of subject."""
    named = (each for each in cohort.predictors if not each.fitted)
    return Counter(cohort.design.subject_of(each.kind) for each in named)


def _either(names: Sequence[str]) -> object:
    first, *others = names
    if not others:
        return Option(first)
    return Message("{first} or {second}", first=Option(first), second=_either(others))
