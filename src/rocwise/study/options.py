"""The options of an analysis. Each is defined here once: keyword, flag, help and default."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, Self

from rocwise.errors import InputError
from rocwise.i18n import LANGUAGES, N_, Option
from rocwise.points.rates import RATES
from rocwise.results.chart_style import FIGURE_KINDS, LEGEND_PLACES, Style
from rocwise.study.settings import (
    Setting,
    codes,
    condition,
    label,
    millimetres,
    number,
    option,
    pair,
    positive_number,
    rate_range,
    row_number,
    rule,
    share,
    sides,
)
from rocwise.validation.options import check_whole

WHAT = N_("What to analyse")
ROWS = N_("Rows and the file")
GROUPS = N_("Groups")
CUTOFFS = N_("Cut-offs")
AREAS = N_("Areas and curves")
TESTS = N_("Intervals and tests")
MODELS = N_("Risk models")
KINDS = N_("Follow-up and detections")
LOOK = N_("Figures and language")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `rocwise.analyze`. Where there may be several, give one value or a list.

    >>> Options(truth="sepsis", scores="pct", where={"ward": ["A", "B"]}).given()
    {'truth': 'sepsis', 'scores': ('pct',), 'where': ('ward=A', 'ward=B')}
    """

    truth: str | None = option(WHAT, "COL", N_("The column with the true outcome."))
    scores: tuple[str, ...] = option(
        WHAT,
        "COL",
        N_(
            'A score column, or a pattern such as "p_*". With more than two classes, '
            "a pattern is one model with a column per class."
        ),
        many=True,
    )
    predicted: tuple[str, ...] = option(
        WHAT, "COL", N_("A column of predicted classes, or a pattern."), many=True
    )
    positive: tuple[Any, ...] = option(
        WHAT,
        "VALUE",
        N_("The outcome that means 'has the condition', or a comparison such as \">=3\"."),
        label,
        many=True,
    )
    negative: tuple[Any, ...] = option(
        WHAT, "VALUE", N_("An outcome that means 'does not have it'."), label, many=True
    )
    lower: tuple[str, ...] = option(
        WHAT, "COL", N_("A score whose low values mean positive."), many=True
    )
    levels: tuple[Any, ...] = option(
        WHAT,
        "A,B,...",
        N_("The ratings of a text score, lowest first. Repeat it for another scale."),
        label,
        many=True,
        commas=True,
    )
    classes: tuple[Any, ...] = option(
        WHAT,
        "A,B,...",
        N_("Three or more classes, in the order in which a single marker should rise."),
        label,
        many=True,
        commas=True,
    )
    soft: bool = option(WHAT, "", N_("The outcome is each row's share of being positive."))

    where: tuple[str, ...] = option(
        ROWS,
        "COL=VALUE",
        N_('Use only the rows with this value, or that meet a comparison such as "age>=40".'),
        condition,
        many=True,
    )
    missing: str = option(
        ROWS,
        "HOW",
        N_("Use the rows complete for all scores, each score's own rows, or stop."),
        default="drop",
        choices=("drop", "each", "raise"),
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
    )
    count: tuple[str, ...] = option(
        ROWS,
        "COL",
        N_("How many subjects a row stands for. With no outcome column, give one per class."),
        many=True,
    )
    weight: str | None = option(ROWS, "COL", N_("Sampling weights."))
    cluster: str | None = option(ROWS, "COL", N_("The patient or site that several rows share."))
    independent: bool = option(
        ROWS, "", N_("Each row is a different subject, although a column of IDs repeats.")
    )
    group_column: tuple[str, ...] = option(
        ROWS, "COL", N_("A column of one group's measurements. Give one per group."), many=True
    )
    group_sheet: tuple[str, ...] = option(
        ROWS, "NAME", N_("A sheet of one group's subjects. Give one per group."), many=True
    )
    sheet: str | int | None = option(ROWS, "NAME", N_("The sheet of a workbook."), label)
    header_row: int | None = option(
        ROWS, "N", N_("The row of the column names, if it is not found rightly."), row_number
    )
    rows: str | None = option(
        ROWS,
        "WHICH",
        N_("Of a sheet with filtered or hidden rows, use the visible ones or all."),
        choices=("visible", "all"),
    )
    encoding: str | None = option(ROWS, "NAME", N_("The encoding of a text file, such as gbk."))
    decimal: str | None = option(
        ROWS,
        "MARK",
        N_("The decimal mark, where 1.234 or 1,234 can be read in two ways."),
        choices=("point", "comma"),
    )
    memory: str | None = option(
        ROWS, "SIZE", N_("A table that would need more is worked on in batches; 4GB by default.")
    )

    by: str | None = option(GROUPS, "COL", N_("Subgroups, with a test between them."))
    gauc: str | None = option(
        GROUPS,
        "WEIGHT",
        N_("The mean AUC of the subgroups. Over 30 are given only as this mean, by size."),
        choices=("size", "positives", "pairs", "equal"),
    )
    split: str | None = option(
        GROUPS, "COL", N_("Train and test sets. Cut-offs are learnt on the training rows.")
    )
    train: str | float | None = option(
        GROUPS, "VALUE", N_("The value that marks the training rows."), label
    )
    fold: str | None = option(GROUPS, "COL", N_("Cross-validation folds."))

    cutoff: tuple[Any, ...] = option(
        CUTOFFS,
        "RULE",
        N_(
            "A criterion (youden by default), a floor such as specificity=0.9, "
            "a given threshold such as 0.5 or COL=0.5, grey-zone, or none."
        ),
        rule,
        many=True,
    )
    prevalence: float | None = option(
        CUTOFFS, "SHARE", N_("The prevalence at which to restate predictive values."), share
    )
    cost: float | None = option(
        CUTOFFS, "RATIO", N_("The cost of a missed case, in false alarms."), positive_number
    )
    beta: float | None = option(
        CUTOFFS, "NUMBER", N_("The weight of recall in the F-score; 1 by default."), positive_number
    )

    partial_auc: str | None = option(
        AREAS,
        "RATE=A:B",
        N_("A partial AUC, such as fpr=0:0.1, specificity=0.9:1 or sensitivity=0.9:1."),
        rate_range,
    )
    partial_scale: str = option(
        AREAS,
        "SCALE",
        N_("The scale of the partial AUC."),
        default="mcclish",
        choices=("mcclish", "raw", "mean"),
    )
    pr_area: tuple[str, ...] = option(
        AREAS,
        "METHOD",
        N_("The area under the precision-recall curve; step is average precision."),
        choices=("step", "integral", "davis-goadrich"),
        many=True,
    )
    measure: tuple[str, ...] = option(
        AREAS,
        "NAME",
        N_("A further summary of the curve."),
        choices=("gini", "ks", "eer"),
        many=True,
    )
    hull: bool = option(AREAS, "", N_("The convex hull and its area."))
    smooth: str | None = option(
        AREAS, "METHOD", N_("A smoothed curve and its area."), choices=("binormal", "kernel")
    )
    band: str | None = option(
        AREAS, "KIND", N_("A confidence band."), choices=("pointwise", "simultaneous")
    )

    ci: str = option(
        TESTS,
        "METHOD",
        N_("The interval of the AUC."),
        default="hybrid",
        choices=("hybrid", "logit", "delong", "bootstrap"),
    )
    level: float = option(TESTS, "SHARE", N_("The confidence level."), share, 0.95)
    compare: tuple[str, ...] = option(
        TESTS,
        "METRIC",
        N_(
            "What to compare: auc (the default), partial_auc, pr_auc, venkatraman, mcnemar, "
            "specificity=0.9 (sensitivity there), sensitivity=0.9 (specificity there), or none."
        ),
        rule,
        many=True,
    )
    alternative: str = option(
        TESTS,
        "SIDE",
        N_("The alternative hypothesis, for the first score minus the second."),
        default="two-sided",
        choices=("two-sided", "greater", "less"),
    )
    margin: float | None = option(
        TESTS, "NUMBER", N_("Test that the first score is no worse by more than this."), number
    )
    replicates: int = option(TESTS, "N", N_("The number of resamples."), number, 2000)
    seed: int = option(TESTS, "N", N_("The seed of all resampling."), number, 0)

    combine: bool = option(MODELS, "", N_("Combine the scores by logistic regression."))
    categorical: tuple[str, ...] = option(
        MODELS, "COL", N_("A category to combine with the scores, such as race 1, 2, 3."), many=True
    )
    reference: tuple[str, ...] = option(
        MODELS,
        "COL=LEVEL",
        N_("The level of a category that the others are set against; by default the commonest."),
        pair,
        many=True,
    )
    calibration: bool = option(MODELS, "", N_("Check the calibration of predicted risks."))
    decision: bool = option(MODELS, "", N_("Decision curves: the net benefit of predicted risks."))
    nri: bool = option(MODELS, "", N_("NRI and IDI of each later score against the first."))
    risks: tuple[float, ...] = option(
        MODELS,
        "A,B,...",
        N_("The categories of the NRI, or else the span of decision curves."),
        share,
        many=True,
        commas=True,
    )

    time: str | None = option(
        KINDS, "COL", N_("Follow-up time. The outcome is then 1 for an event, 0 if censored.")
    )
    at: tuple[float, ...] = option(
        KINDS, "TIME", N_("A horizon for the time-dependent ROC."), number, many=True, commas=True
    )
    competing: tuple[Any, ...] = option(
        KINDS,
        "VALUE",
        N_(
            "With follow-up, an outcome that rules out the event, such as death from another cause."
        ),
        label,
        many=True,
    )
    controls: str = option(
        KINDS,
        "WHO",
        N_("Whether the controls are all without the event, or only those free of any event."),
        default="all",
        choices=("all", "event-free"),
    )
    censoring: str = option(
        KINDS,
        "MODEL",
        N_("The censoring weights; by default a Cox model if censoring depends on the scores."),
        default="auto",
        choices=("auto", "kaplan-meier", "cox"),
    )
    total_positives: int | None = option(
        KINDS, "N", N_("The number of objects, when a missed one has no row."), number
    )
    false_positives: tuple[float, ...] = option(
        KINDS,
        "N",
        N_("Give the detection rate at this many false positives (per image, if counted so)."),
        number,
        many=True,
        commas=True,
    )
    images: int | None = option(
        KINDS, "N", N_("The number of images, to count false positives per image."), number
    )

    figure: tuple[str, ...] = option(
        LOOK, "KIND", N_("Add a figure."), choices=FIGURE_KINDS, many=True
    )
    rates: tuple[str, ...] = option(
        LOOK,
        "A,B,...",
        N_("The rates to draw against the threshold."),
        choices=tuple(RATES),
        many=True,
        commas=True,
    )
    title: str | None = option(LOOK, "TEXT", N_("A title for the report and its figures."))
    names: tuple[str, ...] = option(
        LOOK, "OLD=NEW", N_("Rename a score or the outcome in the report."), pair, many=True
    )
    colors: tuple[str, ...] = option(
        LOOK, "A,B,...", N_("The colours of the curves."), many=True, commas=True
    )
    colormap: str | None = option(LOOK, "NAME", N_("The colours of thresholds, such as rainbow."))
    size: float | tuple[float, ...] | None = option(
        LOOK, "MM", N_("The width, such as 85, or 170x120."), millimetres
    )
    font: str | None = option(LOOK, "NAME", N_("The font family."))
    font_size: float | None = option(LOOK, "POINTS", N_("The size of axis labels."), number)
    legend: str | None = option(
        LOOK, "PLACE", N_("Where the legend stands."), choices=LEGEND_PLACES
    )
    dpi: int | None = option(LOOK, "N", N_("The resolution of PNG and TIFF files."), number)
    lang: str | None = option(
        LOOK, "CODE", N_("The language; that of the system by default."), choices=LANGUAGES
    )

    def __new__(cls, **keywords: Any) -> Self:
        known = cls.__dataclass_fields__
        for name in keywords.keys() - known.keys():
            from difflib import get_close_matches

            raise InputError(
                "There is no option {flag}. Did you mean {nearest}?",
                flag=Option(name),
                nearest=Option(get_close_matches(name, known, n=1, cutoff=0)[0]),
                about=name,
            )
        return super().__new__(cls)

    def __post_init__(self) -> None:
        if isinstance(self.lower, bool):
            object.__setattr__(self, "lower", self.scores if self.lower else ())
        for name, setting, default in settings():
            given = getattr(self, name)
            unset = given is None or given is default
            object.__setattr__(self, name, default if unset else setting.value(name, given))
        for name in {"calibration", "decision"}.intersection(self.figure):
            object.__setattr__(self, name, True)
        if self.rates and "rates" not in self.figure:
            object.__setattr__(self, "figure", (*self.figure, "rates"))
        check_whole("replicates", self.replicates, 1)
        check_whole("seed", self.seed, 0)

    def given(self) -> dict[str, Any]:
        """Give the options that differ from their defaults."""
        values = ((name, getattr(self, name), default) for name, _, default in settings())
        return {name: value for name, value, default in values if value != default}

    @property
    def resampling(self) -> dict[str, Any]:
        """The keywords that every interval takes."""
        return {"level": self.level, "replicates": self.replicates, "seed": self.seed}

    @property
    def partial(self) -> dict[str, tuple[float, ...]]:
        """The range of the partial AUC, as the keyword ``fpr`` or ``sensitivity``."""
        if self.partial_auc is None:
            return {}
        rate, limits = sides(self.partial_auc)
        low, high = map(float, limits.split(":"))
        if rate == "specificity":
            return {"fpr": (round(1 - high, 15), round(1 - low, 15))}
        return {rate: (low, high)}

    @property
    def style(self) -> Style:
        """The look of the figures."""
        given: dict[str, Any] = self.given() | {"names": dict(map(sides, self.names))}
        return Style(**{f.name: given[f.name] for f in fields(Style) if f.name in given})


def settings() -> Iterator[tuple[str, Setting, Any]]:
    """Give the name, the declaration and the default of every option."""
    return ((f.name, f.metadata["setting"], f.default) for f in fields(Options))
