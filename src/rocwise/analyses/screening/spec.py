"""A table of very many scores, each of which gets an AUC, a p value and a place in a ranking."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from rocwise.errors import InputError
from rocwise.i18n import N_, Option
from rocwise.study.cohort import Cohort, Predictor
from rocwise.study.design import Design, Reading
from rocwise.study.findings import Findings, Group, Part
from rocwise.study.kinds import Outcome, StudyKind
from rocwise.study.options import Options
from rocwise.study.settings import LOOK, WHAT, Form, option, path
from rocwise.study.spec import AnalysisSpec
from rocwise.validation.column import Numbers

if TYPE_CHECKING:
    from rocwise.analyses.screening.result import Screen
    from rocwise.io.files import Table

SCREEN: Part[Screen] = Part("screen")
MOST_CURVES = 200  # more scores are screened unasked
# The options that a screen follows, beside those for the look of a report.
_FOLLOWED = {
    *("screen", "samples", "truth", "scores", "positive", "negative", "lower", "where"),
    *("missing", "missing_code", "independent", "group_sheet", "sheet", "header_row", "rows"),
    *("encoding", "decimal", "memory", "methods", "ci", "level", "replicates", "seed"),
    "value_names",
}


def _path(name: str, given: Any) -> str:
    if not isinstance(given, str | os.PathLike):
        raise InputError("{option} must be the path of a table.", option=Option(name), about=name)
    return path(name, given)


class ScreenOptions(Options):
    screen: bool = option(
        WHAT,
        "",
        N_(
            "Only rank the scores by AUC, with false-discovery rates. More than 200 scores are "
            "screened unasked."
        ),
        in_memory=True,
        form=Form(N_("Screening many genes or markers")),
    )
    no_screen: bool = option(
        WHAT,
        "",
        N_("Give every score its full analysis, however many there are."),
        excludes=("screen",),
    )
    samples: str | None = option(
        WHAT,
        "FILE",
        N_(
            "A second table, with the name and the outcome of each sample. The first may then "
            "have genes in rows and samples in columns."
        ),
        _path,
        excludes=("group_column", "group_sheet"),
        in_memory=True,
        form=Form(N_("A table of the samples' groups"), "file"),
    )

    def check_columns_named(self) -> None:
        if self.truth is None or not self.screens:
            super().check_columns_named()
        if self.screens and (other := self.beyond_a_screen()):
            raise InputError(
                "{option} does not apply to a screen. Leave it out, or name the few scores that "
                "need it in {scores}, without {screen}.",
                option=other,
                scores=Option("scores"),
                screen=Option("screen", True),
                about=other.name,
            )

    @property
    def screens(self) -> bool:
        """Whether a screen was asked for, as it is by a table of samples with no score named."""
        return self.screen or bool(self.samples and not self.scores and not self.no_screen)

    def beyond_a_screen(self) -> Option | None:
        """Give an option that a screen would not follow, if there is one."""
        if self.ci == "bootstrap":
            return Option("ci", self.ci)
        others = (name for name in self.given() if name not in _FOLLOWED)
        return next((Option(name) for name in others if self.settings()[name].topic != LOOK), None)


def _extend(table: Table, options: Options) -> Table:
    if (path := options.of(ScreenOptions).samples) is None:
        return table
    from rocwise.analyses.screening.samples import join_samples
    from rocwise.io.files import open_table

    samples = open_table(path, needs=[options.truth] if options.truth else [])
    return join_samples(table, samples).following(table.conventions)


class ScreenDesign(Design):
    """All scores are one predictor, whose one column is a matrix. Its ``words`` are their names."""

    key = "screen"
    title = N_("Screening by AUC")
    sample = N_("We analysed {n} subjects.")

    def applies(self, reading: Reading) -> bool:
        options = reading.options.of(ScreenOptions)
        if options.screens or len(reading.table.columns) <= MOST_CURVES or not options.scores:
            return options.screens
        if options.beyond_a_screen():
            return False
        from rocwise.analyses.screening.table import score_places

        n = len(score_places(reading.table, options.scores, [reading.truth.name]))
        classes = len(reading.truth.values)  # a column for each would be a model
        return n > MOST_CURVES and n != classes * len(options.scores)

    def read(self, reading: Reading) -> Cohort:
        from rocwise.analyses.screening.matrix import no_scores
        from rocwise.analyses.screening.table import read_scores

        table, options, truth = reading.table, reading.options, reading.truth
        measured = getattr(table, "scores", table.columns)
        taken = {truth.name, *set(table.columns).difference(measured)}
        values, names, cautions = read_scores(table, options.scores or ["*"], taken)
        if not names:
            raise no_scores()
        matrix = Numbers("scores", values, None, dict(enumerate(names)), cautions)
        cohort = Cohort(self, truth, (Predictor("scores", "score", (matrix,)),), {})
        if options.positive or options.negative or len(truth.counts()) <= 2:
            return self._with_outcome(cohort, options)
        return replace(cohort, classes=tuple(truth.counts()))

    def groups(self, cohort: Cohort, options: Options) -> list[tuple[Group, Cohort]]:
        return []


def _conclude(findings: Findings, cohort: Cohort, groups: Mapping[Group, Cohort]) -> None:
    if not isinstance(cohort.design, ScreenDesign):
        return
    from rocwise.analyses.screening.result import screen
    from rocwise.validation.names import match_columns

    options, (matrix,) = findings.options, cohort.predictors[0].columns
    names = list(matrix.words.values())
    lower = [name for each in options.lower for name in match_columns(each, names, about="lower")]
    is_textbook = options.standard and "ci" not in options.given()
    found = screen(
        cohort.truth,
        matrix.values,
        names,
        **({} if cohort.positive is None else cohort.outcome),
        lower=lower,
        ci=cast(Any, "delong" if is_textbook else options.ci),
        level=options.level,
        missing="raise" if options.missing == "raise" else "drop",
    )
    findings.add(SCREEN, replace(found, input_cautions=matrix.cautions))


_KIND = StudyKind(
    key="screen",
    place=85,
    title=N_("Screening many genes or markers"),
    summary=N_("The AUC of each, false-discovery rates and a volcano plot"),
    table=N_(
        "One row per sample, with its group and a column for each marker. Or one row per gene "
        "and a column for each sample: you are then asked for a second table, of their groups."
    ),
    only=_FOLLOWED - {"missing", "replicates", "seed"},
    implies={"screen": True},
    outcome=Outcome(can_stay_apart=True),
    ranks_all=True,
    outcome_file="samples",
)

SPEC = AnalysisSpec(
    package=__package__,
    options=ScreenOptions,
    figures=("ranking", "volcano"),
    kinds=(_KIND,),
    design=ScreenDesign(),
    extend=_extend,
    conclude=_conclude,
)
