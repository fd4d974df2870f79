"""``rocwise power``, which needs no table."""

from typing import Any

from rocwise.i18n import N_
from rocwise.study.settings import Setting, number
from rocwise.study.spec import AnalysisSpec, Subcommand

_STUDY = N_("The planned study")


_NUMBERS = {
    "auc": N_("The AUC that you expect."),
    "null": N_("The AUC to test it against; 0.5 by default."),
    "versus": N_("The AUC of a second score, to compare the two."),
    "correlation": N_("The correlation of the two scores; 0.5 by default, 0 for separate samples."),
    "width": N_("The wanted width of the interval, in place of a test."),
    "n_positive": N_("The number of subjects with the condition."),
    "ratio": N_("The number of negatives for each positive; 1 by default."),
    "power": N_("The wanted power, such as 0.8."),
    "alpha": N_("The significance level; 0.05 by default."),
}

_SETTINGS = {name: Setting(_STUDY, "NUMBER", help, number) for name, help in _NUMBERS.items()} | {
    "alternative": Setting(
        _STUDY,
        "SIDE",
        N_("The alternative hypothesis."),
        default="two-sided",
        choices=("two-sided", "greater", "less"),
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
    summary=N_("Find a sample size, a power or a detectable AUC: give two of them."),
    settings=_SETTINGS,
    run=_run,
    examples=[
        "rocwise power --auc 0.75 --power 0.8",
        "rocwise power --auc 0.85 --versus 0.75 --n-positive 100",
        "rocwise power --auc 0.8 --width 0.1 --ratio 3",
    ],
)
SPEC = AnalysisSpec(package=__package__, commands=(_COMMAND,))
