"""``rocwise power``, which needs no table."""

from typing import Any

from rocwise.i18n import N_
from rocwise.study.kinds import StudyKind
from rocwise.study.settings import Form, Setting, number
from rocwise.study.spec import AnalysisSpec, Subcommand

_STUDY = N_("The planned study")


def _number(help: str, label: str, example: str) -> Setting:
    return Setting(_STUDY, "NUMBER", help, number, form=Form(label, "text", example=example))


_SIDES = {"": N_("Two-sided"), "greater": N_("Greater"), "less": N_("Less")}
_SETTINGS = {
    "auc": _number(N_("The AUC that you expect."), N_("Expected AUC"), "0.85"),
    "sensitivity": _number(
        N_("In place of an AUC, the sensitivity that you expect."),
        N_("Expected sensitivity"),
        "0.9",
    ),
    "specificity": _number(
        N_("In place of an AUC, the specificity that you expect."),
        N_("Expected specificity"),
        "0.85",
    ),
    "width": _number(
        N_("The full width wanted of the interval, in place of a test: 0.1 is ±0.05."),
        N_("Full width of the interval (0.1 is ±0.05)"),
        "0.1",
    ),
    "prevalence": _number(
        N_("The share of the subjects who will have the condition."),
        N_("Expected prevalence"),
        "0.2",
    ),
    "dropout": _number(N_("The share who will be lost."), N_("Drop-out"), "0.1"),
    "power": _number(N_("The wanted power, such as 0.8."), N_("Power of the test"), "0.8"),
    "null": _number(N_("The value to test it against; 0.5 by default."), N_("Target value"), "0.5"),
    "versus": _number(
        N_("The AUC or the rate of a second test, to compare the two."),
        N_("Value of a second test"),
        "0.75",
    ),
    "correlation": _number(
        N_("The correlation of the two; by default 0.5 for scores and 0 for yes/no tests."),
        N_("Correlation of the two tests"),
        "0.3",
    ),
    "n_positive": _number(
        N_("The number of subjects with the condition."), N_("Subjects with the condition"), "100"
    ),
    "ratio": _number(
        N_("The number of negatives for each positive; 1 by default."),
        N_("Negatives per positive"),
        "1",
    ),
    "alpha": _number(
        N_("The significance level; 0.05 by default."), N_("Significance level"), "0.05"
    ),
    "alternative": Setting(
        _STUDY,
        "SIDE",
        N_("The alternative hypothesis."),
        default="two-sided",
        choices=("two-sided", "greater", "less"),
        form=Form(N_("Alternative"), "menu", _SIDES),
    ),
    "method": Setting(
        _STUDY,
        "NAME",
        N_("The variance formula; obuchowski for the test of one AUC, otherwise delong."),
        choices=("delong", "obuchowski"),
    ),
}


def _run(**given: Any) -> Any:
    from rocwise.analyses.power.planning import power

    return power(**given)


_COMMAND = Subcommand(
    name="power",
    summary=N_("Find the sample size or the power for an AUC, a sensitivity or a specificity."),
    settings=_SETTINGS,
    run=_run,
    examples=[
        "rocwise power --auc 0.75 --power 0.8",
        "rocwise power --auc 0.85 --versus 0.75 --n-positive 100",
        "rocwise power --auc 0.8 --width 0.1 --ratio 3",
        "rocwise power --sensitivity 0.9 --width 0.1 --prevalence 0.2 --dropout 0.1",
        "rocwise power --sensitivity 0.9 --versus 0.8 --power 0.8 --prevalence 0.3",
    ],
)
_KIND = StudyKind(
    key="power",
    place=130,
    title=N_("The sample size of a planned study"),
    summary=N_("For an AUC, a sensitivity or a specificity; no file is needed"),
    table=N_(
        "Give the accuracy that you expect. Then give the width of the interval, or the power of a "
        "test, or the number of subjects to find the power."
    ),
    design=(
        "auc",
        "sensitivity",
        "specificity",
        "width",
        "power",
        "n_positive",
        "null",
        "versus",
        "prevalence",
        "dropout",
    ),
    command=_COMMAND.name,
)
SPEC = AnalysisSpec(
    package=__package__,
    commands=(_COMMAND,),
    kinds=(_KIND,),
)
