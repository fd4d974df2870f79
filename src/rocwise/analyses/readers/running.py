"""The analysis of a reader study that the options of `rocwise.analyze` ask for."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocwise.analyses.comparison.spec import ComparisonOptions
from rocwise.analyses.readers.accuracy import ReaderKeywords, Request
from rocwise.analyses.readers.findings import Accuracy, accuracy_in, design_of
from rocwise.analyses.readers.layout import Layout, arrange
from rocwise.analyses.readers.options import ReaderOptions
from rocwise.analyses.readers.panels import Panels
from rocwise.analyses.readers.plan import ReaderPlan
from rocwise.analyses.readers.result import ReaderStudy
from rocwise.analyses.readers.tests import hypothesis
from rocwise.errors import InputError
from rocwise.i18n import Option
from rocwise.measures.cutoffs.spec import CutoffOptions
from rocwise.results.arrays import Ints
from rocwise.results.caution import Caution
from rocwise.study.cohort import Cohort
from rocwise.study.job import blaming
from rocwise.study.settings import as_number, sides


@dataclass(frozen=True)
class ReaderFindings:
    """The study, its AUC, the sensitivity and specificity at each rating, and any plan."""

    study: ReaderStudy
    auc: Accuracy
    rates: tuple[Accuracy, ...]
    plan: ReaderPlan | None

    @property
    def measures(self) -> tuple[Accuracy, ...]:
        return self.auc, *self.rates

    @property
    def cautions(self) -> tuple[Caution, ...]:
        parts: list[Any] = [self.study, *self.measures, *filter(None, [self.plan])]
        return tuple(dict.fromkeys(caution for part in parts for caution in part.cautions))

    def to_dict(self) -> dict[str, Any]:
        further = {"rates": self.rates, "plan": self.plan}
        return design_of(self.study.panels) | self.auc.to_dict() | further


def study_of(
    cohort: Cohort, options: ReaderOptions, row_numbers: Ints | None = None
) -> ReaderStudy:
    ratings = [each.columns[0] for each in cohort.predictors]
    layout = Layout(
        truth=cohort.truth,
        ratings=ratings,
        lower=[each.lower for each in cohort.predictors],
        reader=cohort.roles.get("reader"),
        case=cohort.roles.get("case"),
        modality=cohort.roles.get("modality"),
        modalities=options.modalities,
        algorithm=options.algorithm,
        row_numbers=np.arange(1, len(cohort.truth) + 1) if row_numbers is None else row_numbers,
    )
    panels = Panels(arrange(layout, **cohort.outcome), options.algorithm)
    return ReaderStudy(panels, tuple(caution for each in ratings for caution in each.cautions))


def analyse(cohort: Cohort, options: ReaderOptions) -> ReaderFindings:
    """A margin and a one-sided alternative are for the AUC alone."""
    study, margin = study_of(cohort, options), options.of(ComparisonOptions).margin
    how = ReaderKeywords(
        readers="fixed" if options.fixed == "readers" else "random",
        cases="fixed" if options.fixed == "cases" else "random",
        covariance=options.covariance,
        ci="standard" if options.standard else "auto",
        level=options.level,
    )
    asked = hypothesis(options.alternative, margin)  # type: ignore[arg-type]
    if asked[0] != "two-sided" and len(study.modalities) < 2 and study.panels.algorithm is None:
        name = "alternative" if margin is None else "margin"
        raise InputError(
            "{option} needs two modalities, or an algorithm.", option=Option(name), about=name
        )
    auc = accuracy_in(study.panels, request := Request(**how), asked)
    request = replace(request, algorithm_threshold=options.algorithm_threshold)
    with blaming("cutoff", options):
        rates = tuple(
            accuracy_in(study.panels, replace(request, metric=metric, threshold=threshold))
            for threshold in _thresholds(study, options)
            for metric in ("sensitivity", "specificity")
        )
    plan = None
    if options.plan is not None:
        sizes = {"n_readers": options.plan_readers, "n_cases": options.plan_cases}
        with blaming("plan", options):
            plan = study.power(
                options.plan, power=options.plan_power, margin=margin, **sizes, **how
            )
    return ReaderFindings(study, auc, rates, plan)


def _thresholds(study: ReaderStudy, options: ReaderOptions) -> list[Any]:
    """Give the ratings that count as positive. Readers who say only yes or no need none given."""
    rules, scale = options.of(CutoffOptions).cutoff, study.panels.scale
    curve = study.curve(study.panels.by_modality[study.modalities[0]][0], study.modalities[0])
    words = curve.reading.words
    if not rules and len(scale) == 2:
        positive = min(scale) if curve.lower else max(scale)
        return [words.get(positive, positive)]
    if not rules and options.algorithm_threshold is not None:
        raise InputError(
            "{option} needs {needed} as well.",
            option=Option("algorithm_threshold"),
            needed=Option("cutoff"),
        )
    found = []
    for rule in (rule for rule in rules if rule != "none"):
        value = sides(str(rule))[1]
        if (threshold := as_number(rule)) is None and not (words and value):
            raise InputError(
                "In a reader study, {option} takes the rating from which a case counts as "
                "positive, as in {example}; not {rule!r}.",
                option=Option("cutoff"),
                example=Option("cutoff", 3),
                rule=rule,
            )
        found.append(value if threshold is None else threshold)
    return list(dict.fromkeys(found))
