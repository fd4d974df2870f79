"""The options that every analysis shares. Each analysis declares its own in a subclass."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeVar

from rocwise.errors import InputError
from rocwise.i18n import LANGUAGES, N_, Option
from rocwise.results.chart_style import LEGEND_PLACES, Style
from rocwise.study.settings import (
    CUTOFFS,
    GROUPS,
    LOOK,
    MODELS,
    ROWS,
    TESTS,
    TOPICS,
    WHAT,
    Form,
    Role,
    Setting,
    codes,
    condition,
    label,
    millimetres,
    number,
    option,
    pair,
    proportion,
    row_number,
    sides,
)
from rocwise.validation.options import check_whole
from rocwise.validation.outcome import listed

if TYPE_CHECKING:
    from rocwise.results.arrays import Bools
    from rocwise.study.spec import AnalysisSpec

Own = TypeVar("Own", bound="Options")

_MISSING = {"": N_("Only complete rows"), "each": N_("Each marker's own rows")}


_INTERVALS = {
    "": N_("DeLong-Newcombe hybrid"),
    "logit": N_("DeLong, logit scale"),
    "delong": N_("DeLong, symmetric"),
    "bootstrap": N_("Bootstrap"),
}


_METHODS = {"": N_("Recommended"), "standard": N_("Textbook, as in SPSS and MedCalc")}


_DECIMALS = {"": N_("Automatic"), "point": N_("Point (1.5)"), "comma": N_("Comma (1,5)")}


_FONTS = {name: name for name in ("Arial", "Times New Roman", "Helvetica", "SimSun", "SimHei")}


_LEGENDS = {
    "": N_("Automatic"),
    "lower right": N_("Lower right"),
    "lower left": N_("Lower left"),
    "upper right": N_("Upper right"),
    "upper left": N_("Upper left"),
    "right": N_("Right of the figure"),
    "below": N_("Below the figure"),
    "none": N_("None"),
}


class Options:
    """The keywords of `rocwise.analyze`. Where there may be several, give one value or a list.

    The options of a study belong to one class that inherits from those of all the ``analyses``.
    So an analysis may extend a method here by overriding it and calling ``super()``.

    >>> Options(truth="sepsis", scores="pct", where={"ward": ["A", "B"]}).given()
    {'truth': 'sepsis', 'scores': ('pct',), 'where': ('ward=A', 'ward=B')}
    """

    analyses: ClassVar[tuple["AnalysisSpec", ...]] = ()

    truth: str | None = option(
        WHAT, "COL", N_("The column with the true outcome."), form=Form(N_("Outcome"))
    )
    scores: tuple[str, ...] = option(
        WHAT,
        "COL",
        N_(
            'A score column, or a pattern such as "p_*". With more than two classes, '
            "a pattern is one model with a column per class."
        ),
        many=True,
        form=Form(N_("Markers")),
    )
    predicted: tuple[str, ...] = option(
        WHAT,
        "COL",
        N_("A column of predicted classes, or a pattern."),
        many=True,
        in_memory=True,
        form=Form(
            N_("Test results or predicted classes"), "boxes", offer="categories", takes_columns=True
        ),
    )
    positive: tuple[Any, ...] = option(
        WHAT,
        "VALUE",
        N_("The outcome that means 'has the condition', or a comparison such as \">=3\"."),
        label,
        many=True,
        form=Form(N_("Positive")),
    )
    negative: tuple[Any, ...] = option(
        WHAT,
        "VALUE",
        N_("An outcome that means 'does not have it'."),
        label,
        many=True,
        form=Form(N_("Negative")),
    )
    lower: tuple[str, ...] = option(
        WHAT, "COL", N_("A score whose low values mean positive."), many=True, form=Form(N_("Low"))
    )
    levels: tuple[Any, ...] = option(
        WHAT,
        "A,B,...",
        N_("The ratings of a text score, lowest first. Repeat it for another scale."),
        label,
        many=True,
        commas=True,
        in_memory=True,
        form=Form(N_("Text ratings, lowest first"), "text", example="-, +, ++"),
    )
    classes: tuple[Any, ...] = option(
        WHAT,
        "A,B,...",
        N_("Three or more classes, in the order in which a single marker should rise."),
        label,
        many=True,
        commas=True,
        applies=("model", "marker", "labels"),
        form=Form(N_("Order of the classes")),
    )
    soft: bool = option(
        WHAT,
        "",
        N_("The outcome is each row's share of being positive."),
        needs=("truth",),
        excludes=("positive", "negative", "classes", "predicted"),
        in_memory=True,
    )
    covariate: tuple[str, ...] = option(
        WHAT,
        "COL",
        N_(
            "A characteristic such as age or sex, for the baseline table and the models. It gets "
            "no ROC curve."
        ),
        many=True,
        in_memory=True,
        form=Form(N_("Covariates"), "boxes", offer="columns", takes_columns=True),
    )
    value_names: tuple[str, ...] = option(
        WHAT,
        "COL:OLD=NEW",
        N_("Rename a value of the outcome or a subgroup, as in sex:1=Male."),
        pair,
        many=True,
        in_memory=True,
        form=Form(N_("Names of the values")),
    )

    where: tuple[str, ...] = option(
        ROWS,
        "COL=VALUE",
        N_('Use only the rows with this value, or that meet a comparison such as "age>=40".'),
        condition,
        many=True,
        form=Form(N_("Only rows with"), "text", offer="values", example=N_("age>=40; sex=F")),
    )
    missing: str = option(
        ROWS,
        "HOW",
        N_("Use the rows complete for all scores, each score's own rows, or stop."),
        default="drop",
        choices=("drop", "each", "raise"),
        form=Form(N_("Missing values"), "menu", _MISSING),
    )
    missing_code: tuple[str, ...] = option(
        ROWS,
        "CODE",
        N_(
            "A number that stands for a missing value, such as 999, or COL=999 for one column. "
            "COL=none says that the column's values were all measured."
        ),
        codes,
        many=True,
        form=Form(N_("Codes for missing values"), "text", example="999; CRP=-9"),
    )
    count: tuple[str, ...] = option(
        ROWS,
        "COL",
        N_("How many subjects a row stands for. With no outcome column, give one per class."),
        many=True,
        role=Role(N_("Counts"), "numbers"),
        form=Form(N_("Subjects per row"), "menu", offer="numbers"),
    )
    weight: str | None = option(
        ROWS,
        "COL",
        N_("Sampling weights."),
        role=Role(N_("Weights"), "numbers"),
        form=Form(N_("Sampling weights"), "menu", offer="numbers"),
    )
    cluster: str | None = option(
        ROWS,
        "COL",
        N_("The patient or site that several rows share."),
        in_memory=True,
        role=Role(N_("Clusters"), "labels"),
        form=Form(N_("Patient, if rows repeat"), "menu", offer="columns"),
    )
    independent: bool = option(
        ROWS,
        "",
        N_("Each row is a different subject, although a column of IDs repeats."),
        excludes=("cluster",),
        form=Form(N_("Each row is a different subject"), "switch"),
    )
    group_column: tuple[str, ...] = option(
        ROWS,
        "COL",
        N_("A column of one group's measurements. Give one per group."),
        many=True,
        excludes=("group_sheet", "count", "predicted", "soft"),
        in_memory=True,
        form=Form(N_("A column for each group")),
    )
    group_sheet: tuple[str, ...] = option(
        ROWS,
        "NAME",
        N_("A sheet of one group's subjects. Give one per group."),
        many=True,
        excludes=("sheet", "soft"),
        in_memory=True,
        form=Form(N_("A sheet for each group")),
    )
    sheet: str | int | None = option(
        ROWS, "NAME", N_("The sheet of a workbook."), label, in_memory=True, form=Form(N_("Sheet"))
    )
    header_row: int | None = option(
        ROWS,
        "N",
        N_("The row of the column names, if it is not found rightly."),
        row_number,
        in_memory=True,
        form=Form(N_("Header row")),
    )
    rows: str | None = option(
        ROWS,
        "WHICH",
        N_("Of a sheet with filtered or hidden rows, use the visible ones or all."),
        choices=("visible", "all"),
        form=Form(
            N_("Hidden rows"), choices={"visible": N_("Leave them out"), "all": N_("Include them")}
        ),
    )
    encoding: str | None = option(
        ROWS, "NAME", N_("The encoding of a text file, such as gbk."), form=Form(N_("Encoding"))
    )
    decimal: str | None = option(
        ROWS,
        "MARK",
        N_("The decimal mark, where 1.234 or 1,234 can be read in two ways."),
        choices=("point", "comma"),
        form=Form(N_("Decimal mark"), "menu", _DECIMALS),
    )
    memory: str | None = option(
        ROWS, "SIZE", N_("A table that would need more is worked on in batches; 4GB by default.")
    )

    by: str | None = option(
        GROUPS,
        "COL",
        N_("Subgroups, with a test between them."),
        role=Role(N_("Subgroups"), "labels"),
        form=Form(N_("Subgroups"), "menu", offer="categories"),
    )
    split: str | None = option(
        GROUPS,
        "COL",
        N_("Train and test sets. Cut-offs are learnt on the training rows."),
        role=Role(N_("Data sets"), "labels"),
        form=Form(N_("Training and test sets"), "menu", offer="categories"),
    )
    train: str | float | None = option(
        GROUPS,
        "VALUE",
        N_("The value that marks the training rows."),
        label,
        needs=("split",),
        form=Form(N_("Value of the training rows"), "text"),
    )

    prevalence: float | None = option(
        CUTOFFS,
        "SHARE",
        N_("The prevalence at which to restate predictive values."),
        proportion,
        applies=("curve", "timed", "labels"),
        form=Form(N_("Prevalence, for predictive values"), "text", example="0.05"),
    )

    methods: Literal["recommended", "standard"] = option(
        TESTS,
        "WHICH",
        N_("With standard, use the textbook intervals and tests that SPSS, MedCalc and R print."),
        default="recommended",
        choices=("recommended", "standard"),
        form=Form(N_("Statistical methods"), "menu", _METHODS),
    )
    ci: Literal["hybrid", "logit", "delong", "bootstrap"] = option(
        TESTS,
        "METHOD",
        N_("The interval of the AUC."),
        default="hybrid",
        choices=("hybrid", "logit", "delong", "bootstrap"),
        applies=("curve", "timed", "model", "marker"),
        form=Form(N_("Interval of the AUC"), "menu", _INTERVALS),
    )
    level: float = option(
        TESTS,
        "SHARE",
        N_("The confidence level."),
        proportion,
        0.95,
        form=Form(N_("Confidence level"), "text", example="0.95"),
    )
    alternative: str = option(
        TESTS,
        "SIDE",
        N_("The alternative hypothesis, for the first score minus the second."),
        default="two-sided",
        choices=("two-sided", "greater", "less"),
        applies=("curve", "timed", "model", "marker", "labels", "readers"),
    )
    replicates: int = option(
        TESTS,
        "N",
        N_("The number of resamples."),
        number,
        2000,
        form=Form(N_("Number of resamples"), "text", example="2000"),
    )
    seed: int = option(
        TESTS,
        "N",
        N_("The seed of all resampling."),
        number,
        0,
        form=Form(N_("Seed"), "text", example="0"),
    )

    categorical: tuple[str, ...] = option(
        MODELS,
        "COL",
        N_("A category to combine with the scores, such as race 1, 2, 3."),
        many=True,
        needs=("covariate", "adjust"),
        form=Form(N_("Categories to combine with them"), "boxes", offer="categories"),
    )
    reference: tuple[str, ...] = option(
        MODELS,
        "COL=LEVEL",
        N_("The level of a category that the others are set against; by default the commonest."),
        pair,
        many=True,
        needs=("covariate",),
        form=Form(N_("Reference level"), "menu", {"": N_("The commonest")}, "levels"),
    )

    full: bool = option(LOOK, "", N_("Print the supplement's tables in the terminal too."))
    figure: tuple[str, ...] = option(LOOK, "KIND", N_("Add a figure."), many=True)
    title: str | None = option(
        LOOK, "TEXT", N_("A title for the report and its figures."), form=Form(N_("Title"), "text")
    )
    names: tuple[str, ...] = option(
        LOOK,
        "OLD=NEW",
        N_("Rename a score or the outcome in the report."),
        pair,
        many=True,
        form=Form(N_("Curve names")),
    )
    colors: tuple[str, ...] = option(
        LOOK,
        "A,B,...",
        N_("The colours of the curves."),
        many=True,
        commas=True,
        form=Form(N_("My own colours for the curves"), "colors"),
    )
    colormap: str | None = option(LOOK, "NAME", N_("The colours of thresholds, such as rainbow."))
    size: float | tuple[float, ...] | None = option(
        LOOK,
        "MM",
        N_("The width, such as 85, or 170x120."),
        millimetres,
        form=Form(N_("Width, or width × height (mm)"), "text", example="170x120"),
    )
    font: str | None = option(
        LOOK, "NAME", N_("The font family."), form=Form(N_("Font"), "text", _FONTS, example="Arial")
    )
    font_size: float | None = option(
        LOOK,
        "POINTS",
        N_("The size of axis labels."),
        number,
        form=Form(N_("Font size (points)"), "text", example="9"),
    )
    legend: str | None = option(
        LOOK,
        "PLACE",
        N_("Where the legend stands."),
        choices=LEGEND_PLACES,
        form=Form(N_("Legend"), "menu", _LEGENDS),
    )
    dpi: int | None = option(
        LOOK,
        "N",
        N_("The resolution of PNG and TIFF files."),
        number,
        form=Form(N_("Resolution (dpi)"), "text", example="600"),
    )
    lang: str | None = option(
        LOOK, "CODE", N_("The language; that of the system by default."), choices=LANGUAGES
    )

    def __init__(self, **keywords: Any) -> None:
        settings = self.settings()
        for name in keywords.keys() - settings.keys():
            raise _unknown(name, settings)
        if isinstance(keywords.get("lower"), bool):
            keywords["lower"] = keywords.get("scores") if keywords["lower"] else None
        for name, setting in settings.items():
            given = keywords.get(name)
            is_unset = given is None or given is setting.unset
            vars(self)[name] = setting.unset if is_unset else setting.value(name, given)
        vars(self).update(self.implied())
        check_whole("replicates", self.replicates, 1)
        check_whole("seed", self.seed, 0)

    @classmethod
    @cache
    def settings(cls) -> dict[str, Setting]:
        """Give the declaration of every option, by topic."""
        declared = (item for each in reversed(cls.__mro__) for item in vars(each).items())
        found = {name: value for name, value in declared if isinstance(value, Setting)}
        return dict(sorted(found.items(), key=lambda item: TOPICS.index(item[1].topic)))

    def of(self, kind: type[Own]) -> Own:
        """Give these options with the type that shows those of one analysis."""
        assert isinstance(self, kind)
        return self

    def given(self) -> dict[str, Any]:
        """Give the options that differ from their defaults."""
        settings = self.settings()
        return {name: v for name, v in vars(self).items() if v != settings[name].unset}

    def replace(self, **changes: Any) -> Self:
        """Give a copy with some options changed."""
        return type(self)(**self.given() | changes)

    def implied(self) -> dict[str, Any]:
        """Give the values that some options imply for others."""
        return {}

    def check_columns_named(self) -> None:
        """Refuse options that leave nothing to analyse."""
        if self.truth is None and len(self.count) < 2:
            raise InputError(
                "Name the column with the true outcome in {truth}; it is never guessed. "
                "For a table with a count per class, name each of those columns in {count}.",
                truth=Option("truth"),
                count=Option("count"),
                about="truth",
            )
        if self.truth is not None and len(self.count) > 1:
            raise InputError(
                "Several {count} columns stand for the classes, so leave out {truth}.",
                count=Option("count"),
                truth=Option("truth"),
                about="count",
            )
        if not (self.scores or self.predicted or self.covariate or self.further_names):
            raise InputError(
                "Name a score in {scores}, or a column of predicted classes in {predicted}.",
                scores=Option("scores"),
                predicted=Option("predicted"),
                about="scores",
            )

    @property
    def roles(self) -> dict[str, str]:
        """The name of the column that each option with a role was given."""
        given = {name: listed(value) for name, value in self.given().items()}
        roles = (name for name in given if self.settings()[name].role)
        single = (name for name in roles if name not in self.covariate_roles)
        return {role: given[role][0] for role in single if len(given[role]) == 1}

    @property
    def covariate_roles(self) -> dict[str, tuple[str, ...]]:
        """The names and patterns that each option with the role of covariates was given."""
        roles = {name: self.settings()[name].role for name in self.given()}
        return {
            k: vars(self)[k] for k, role in roles.items() if role and role.read_as == "covariates"
        }

    @property
    def roles_with_gaps(self) -> tuple[str, ...]:
        """The options in whose columns a row may lack a value."""
        roles = {name: self.settings()[name].role for name in self.given()}
        return tuple(name for name, role in roles.items() if role and role.allows_gaps)

    @property
    def outcome_values(self) -> tuple[Any, ...]:
        """The values of the outcome that the options name."""
        return (*self.positive, *self.negative, *self.classes)

    @property
    def fits_model(self) -> bool:
        """Whether the scores enter a model, so that some of them may be categories."""
        return False

    @property
    def further_names(self) -> tuple[str, ...]:
        """Texts in an analysis's own options that may name columns, which are then loaded."""
        return ()

    def model_columns(self, columns: Sequence[str], covariates: Sequence[str]) -> list[str]:
        """Give those of a table's ``columns`` that enter a model, apart from the scores.

        A row needs a value in each. One that has no other part is read as a covariate.
        """
        return []

    @property
    def fitting(self) -> dict[str, Any]:
        """The keywords that analyses add to the fitting of every model."""
        return {}

    @property
    def repeats_rows(self) -> bool:
        """Whether the table may hold the same subject once in each of several runs."""
        return False

    def check_runs(self, table: Any, cohort: Any) -> None:
        """Stop if the table seems to hold several runs that the options do not tell apart."""

    def pooled_rows(self, cohort: Any) -> "Bools | None":
        """Mark the rows of the run that stands for all, if the others are not pooled with it."""
        return None

    @property
    def standard(self) -> bool:
        """Whether to use the textbook methods throughout."""
        return self.methods == "standard"

    @property
    def resampling(self) -> dict[str, Any]:
        """The keywords that every interval takes."""
        return {"level": self.level, "replicates": self.replicates, "seed": self.seed}

    @property
    def style(self) -> Style:
        """The look of the figures."""
        given: dict[str, Any] = self.given() | {"names": dict(map(sides, self.names))}
        return Style(**{f.name: given[f.name] for f in fields(Style) if f.name in given})

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"Options cannot be changed; use replace({name}=...).")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Options) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"Options({', '.join(f'{name}={v!r}' for name, v in self.given().items())})"


def _unknown(name: str, known: Iterable[str]) -> InputError:
    from difflib import get_close_matches

    return InputError(
        "There is no option {flag}. Did you mean {nearest}?",
        flag=Option(name),
        nearest=Option(get_close_matches(name, known, n=1, cutoff=0)[0]),
        about=name,
    )
