"""Agreement between columns of ratings, in a table that needs no outcome."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, Literal

import numpy as np

from rocwise.errors import InputError
from rocwise.i18n import N_, Option
from rocwise.study.cohort import Cohort, Predictor
from rocwise.study.design import Design, Reading
from rocwise.study.findings import Findings, Group, Part
from rocwise.study.kinds import StudyKind
from rocwise.study.options import Options
from rocwise.study.settings import WHAT, Form, option
from rocwise.study.spec import AnalysisSpec
from rocwise.validation.column import Numbers

if TYPE_CHECKING:
    from rocwise.analyses.agreement.result import Agreement

AGREEMENT: "Part[tuple[Agreement, ...]]" = Part("agreement")
MOST_RATERS = 12
# The options that need an outcome, which a study without one therefore refuses.
OF_OUTCOME = (
    *("truth", "scores", "predicted", "positive", "negative", "lower", "soft", "covariate"),
    *("group_column", "group_sheet", "by", "split", "fold", "baseline"),
)

_WEIGHTS = {"": N_("None"), "linear": N_("Linear"), "quadratic": N_("Quadratic")}


class AgreementOptions(Options):
    agreement: tuple[str, ...] = option(
        WHAT,
        "COL",
        N_("A test or rater whose agreement with the others is wanted, with no outcome column."),
        many=True,
        excludes=OF_OUTCOME,
        in_memory=True,
        form=Form(
            N_("Agreement between, with no outcome"),
            "boxes",
            offer="categories",
            takes_columns=True,
        ),
    )
    kappa_weights: Literal["linear", "quadratic"] | None = option(
        WHAT,
        "KIND",
        N_("Weighted kappa, for ordered ratings."),
        choices=("linear", "quadratic"),
        needs=("agreement",),
        form=Form(N_("Weights of kappa"), "menu", _WEIGHTS),
    )

    def check_columns_named(self) -> None:
        if not self.agreement:
            super().check_columns_named()
        elif len(self.count) > 1:
            raise InputError("{flag} can be given only once.", flag=Option("count"), about="count")

    @property
    def further_names(self) -> tuple[str, ...]:
        return (*super().further_names, *self.agreement)


class NoOutcome(Design):
    """A table in which nothing is judged against an outcome, so that it has no results."""

    sample = ""

    def groups(self, cohort: Cohort, options: Options) -> list[tuple[Group, Cohort]]:
        return []

    def cohort_of(self, reading: Reading, predictors: tuple[Predictor, ...] = ()) -> Cohort:
        return Cohort(self, Numbers("", np.zeros(reading.table.height)), predictors, reading.roles)


class AgreementDesign(NoOutcome):
    key = "agreement"
    title = N_("Agreement")

    def applies(self, reading: Reading) -> bool:
        return bool(reading.options.of(AgreementOptions).agreement)

    def read(self, reading: Reading) -> Cohort:
        from rocwise.io.files.ratings import known_order

        table, options = reading.table, reading.options.of(AgreementOptions)
        taken = {column.name for column in reading.roles.values()}
        from rocwise.study.predictors import matching_columns

        names = matching_columns(table, options.agreement, taken, "agreement")
        if not 2 <= len(names) <= MOST_RATERS:
            raise InputError(
                "Name from 2 to {most} different columns, each with its own {option}.",
                most=MOST_RATERS,
                option=Option("agreement"),
                about="agreement",
            )
        # A dash beside plus signs is the negative grade, and not a missing value.
        seen = {value for name in names for value in table.labels(name, named=["-"]).values}
        has_plus = any("+" in str(value) for value in known_order(seen))
        named = options.levels or ["-"] * has_plus
        columns = (table.labels(name, named=named, about="agreement") for name in names)
        return self.cohort_of(reading, tuple(Predictor(c.name, "rater", (c,)) for c in columns))


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    if not isinstance(cohort.design, AgreementDesign):
        return
    from rocwise.analyses.agreement.result import agreement

    options = findings.options.of(AgreementOptions)
    found = (
        agreement(
            first.columns[0],
            second.columns[0],
            weights=options.kappa_weights,
            levels=options.levels or None,
            level=options.level,
            **cohort.sampling,
        )
        for first, second in combinations(cohort.predictors, 2)
    )
    findings.add(AGREEMENT, tuple(replace(e, ci="wald") if options.standard else e for e in found))


_KIND = StudyKind(
    key="agreement",
    place=60,
    title=N_("Agreement between tests or raters"),
    summary=N_("Kappa and agreement, with no reference standard"),
    table=N_("One row per patient, with a column for each test or rater."),
    defined_by=("agreement",),
    design=("agreement", "kappa_weights", "levels"),
    omits=("replicates", "seed", "missing", "validate"),
)
SPEC = AnalysisSpec(
    package=__package__,
    options=AgreementOptions,
    figures=("agreement",),
    design=AgreementDesign(),
    conclude=_conclude,
    kinds=(_KIND,),
)
