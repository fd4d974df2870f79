"""The options of a reader study."""

from typing import Any, Literal

from rocwise.i18n import N_
from rocwise.study.options import Options
from rocwise.study.settings import READERS, Form, Reader, Role, label, number, option, proportion
from rocwise.validation.options import check_whole

# Any of these makes a study a reader study.
NAMING = ("reader", "case", "modalities")
_AT_ODDS = (
    *("predicted", "soft", "count", "weight", "cluster", "independent", "group_column"),
    *("by", "split", "fold", "time", "total_positives", "covariate", "baseline"),
)
_FIXED = {"": N_("Neither"), "readers": N_("Readers"), "cases": N_("Cases")}


def _whole(least: int, most: int) -> Reader:
    def read(name: str, given: Any) -> float:
        check_whole(name, value := number(name, given), least, most)
        return value

    return read


class ReaderOptions(Options):
    reader: str | None = option(
        READERS,
        "COL",
        N_("Who gave the rating, in a reader study. Without it, each score is a reader."),
        needs=("case",),
        excludes=_AT_ODDS,
        in_memory=True,
        role=Role(N_("Readers"), "labels"),
        form=Form(N_("Reader"), "menu", offer="columns"),
    )
    case: str | None = option(
        READERS,
        "COL",
        N_("The case that was rated, in a reader study."),
        excludes=_AT_ODDS,
        in_memory=True,
        role=Role(N_("Cases"), "labels"),
        form=Form(N_("Case that was read"), "menu", offer="columns"),
    )
    modality: str | None = option(
        READERS,
        "COL",
        N_("How the case was read, such as CT or MRI, or with or without AI."),
        needs=("case",),
        role=Role(N_("Modalities"), "labels"),
        form=Form(N_("Modality"), "menu", offer="categories"),
    )
    modalities: tuple[Any, ...] = option(
        READERS,
        "A,B,...",
        N_(
            "The modalities, in the order in which they are compared. With a row per case, each "
            "score's name begins or ends with one, as in R1_aided."
        ),
        label,
        many=True,
        commas=True,
        excludes=_AT_ODDS,
        in_memory=True,
        form=Form(N_("Modalities, in order"), "text", example=N_("aided, unaided")),
    )
    algorithm: Any = option(
        READERS,
        "NAME",
        N_("The reader that is an algorithm, to be compared with the mean of the others."),
        label,
        needs=NAMING,
        form=Form(N_("Reader that is an algorithm"), "text", example="AI"),
    )
    algorithm_threshold: float | None = option(
        READERS,
        "NUMBER",
        N_("The algorithm's cut-off, if its scores are not on the readers' scale."),
        number,
        needs=("algorithm",),
        form=Form(N_("Cut-off of the algorithm"), "text", example="0.5"),
    )
    fixed: Literal["readers", "cases"] | None = option(
        READERS,
        "WHICH",
        N_("Draw conclusions about these readers, or these cases, and not about others like them."),
        choices=("readers", "cases"),
        needs=NAMING,
        form=Form(N_("Taken as fixed"), "menu", _FIXED),
    )
    covariance: Literal["jackknife", "delong"] = option(
        READERS,
        "METHOD",
        N_("How the covariances between readers' AUCs are estimated."),
        default="jackknife",
        choices=("jackknife", "delong"),
        needs=NAMING,
    )
    plan: float | None = option(
        READERS,
        "DIFFERENCE",
        N_("Take this reader study as a pilot, and plan one that detects this difference in AUC."),
        number,
        needs=NAMING,
        form=Form(N_("Plan a study for this difference in AUC"), "text", example="0.05"),
    )
    plan_power: float = option(
        READERS,
        "SHARE",
        N_("The power of the planned reader study."),
        proportion,
        0.8,
        needs=("plan",),
        form=Form(N_("Power of that study"), "text", example="0.8"),
    )
    plan_readers: int | None = option(
        READERS,
        "N",
        N_("The readers of the planned study; by default as many as in the pilot, if enough."),
        _whole(4, 100),
        needs=("plan",),
        form=Form(N_("Readers in that study"), "text", example="10"),
    )
    plan_cases: int | None = option(
        READERS,
        "N",
        N_("The cases of the planned study, if their number is set."),
        _whole(20, 100_000),
        needs=("plan",),
    )

    def implied(self) -> dict[str, Any]:
        """In a wide table, a case that one reader did not see still counts for the others."""
        is_long = self.reader and len(self.scores) == 1 and "*" not in self.scores[0]
        is_wide = (self.case or self.modalities) and not is_long
        return super().implied() | (
            {"missing": "each"} if is_wide and self.missing == "drop" else {}
        )
