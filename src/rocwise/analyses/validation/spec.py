"""Validating a study's models: by the bootstrap, by a test of fit, and on other files."""

import os
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from rocwise.errors import InputError
from rocwise.i18n import N_, Option, _
from rocwise.measures.calibration.wanted import no_probabilities
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Findings, Group, Part, Result, fitted_models
from rocwise.study.job import Job, attempt
from rocwise.study.options import Options
from rocwise.study.settings import GROUPS, MODELS, Form, option, path
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.analyses.validation.goodness_of_fit import HosmerLemeshow
    from rocwise.analyses.validation.result import Optimism
    from rocwise.io.files import Table

OPTIMISM: "Part[Optimism]" = Part("optimism")
HOSMER_LEMESHOW: "Part[HosmerLemeshow]" = Part("hosmer_lemeshow")


def _path(name: str, given: Any) -> str:
    if not isinstance(given, str | os.PathLike):
        raise InputError(
            "{option} takes the path of a file. Put data frames end to end, and name the column "
            "that marks their sets in {split}.",
            option=Option(name),
            split=Option("split"),
            about=name,
        )
    return path(name, given)


class ValidationOptions(Options):
    validate: tuple[str, ...] = option(
        GROUPS,
        "FILE",
        N_("A table of other subjects, on which the frozen models and cut-offs are judged."),
        _path,
        many=True,
        excludes=("group_column", "group_sheet", "fold"),
        in_memory=True,
        form=Form(N_("Second table, for external validation"), "file"),
    )
    optimism: bool = option(
        MODELS,
        "",
        N_("Correct each model's AUC, calibration slope and Brier score by the bootstrap."),
        needs=("combine", "model"),
        form=Form(N_("Bootstrap validation of the model"), "switch"),
    )
    hosmer_lemeshow: bool = option(
        MODELS,
        "",
        N_("Test the predicted risks by Hosmer and Lemeshow's test."),
        applies=("curve",),
        excludes=("weight", "cluster", "soft"),
        in_memory=True,
        form=Form(N_("Hosmer-Lemeshow test"), "switch"),
    )

    @property
    def roles(self) -> dict[str, str]:
        return ({"split": _("Data set")} if self.validate else {}) | super().roles


def _extend(table: "Table", options: Options) -> "Table":
    if not (paths := options.of(ValidationOptions).validate):
        return table
    from rocwise.analyses.validation.files import with_other_files

    return with_other_files(table, paths, options)


def _measure(job: Job, result: Result) -> None:
    options, curve = job.options.of(ValidationOptions), result.curve
    is_risk = result.fitted or not options.fits_model
    if (
        options.hosmer_lemeshow
        and is_risk
        and curve
        and curve.is_probability
        and job.group.by is None
    ):
        from rocwise.analyses.validation.goodness_of_fit import hosmer_lemeshow

        result.add(HOSMER_LEMESHOW, job.attempt("hosmer_lemeshow", hosmer_lemeshow, curve))


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    options = findings.options.of(ValidationOptions)
    curves = (result.curve for result in findings.results if result.curve is not None)
    if options.hosmer_lemeshow and not any(curve.is_probability for curve in curves):
        raise no_probabilities("hosmer_lemeshow")
    how: dict[str, Any] = {
        "method": "harrell" if options.standard else "auto",
        "seed": options.seed,
    }
    how["replicates"] = options.given().get("replicates")
    for result, model in fitted_models(findings.results) if options.optimism else ():
        work = partial(model.optimism, **how)
        result.add(OPTIMISM, attempt(options, findings.general, "optimism", work))


SPEC = AnalysisSpec(
    package=__package__,
    options=ValidationOptions,
    extend=_extend,
    measure=_measure,
    conclude=_conclude,
)
