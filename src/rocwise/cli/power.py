"""``rocwise power``."""

from typing import Any

from rocwise.cli.parsing import Command, Flag, switch
from rocwise.cli.printing import print_json
from rocwise.i18n import N_
from rocwise.study.repeat import flag
from rocwise.study.settings import Setting, number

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


def command() -> Command:
    sides = ("two-sided", "greater", "less")
    flags = [
        Flag([flag(name)], Setting(_STUDY, "NUMBER", text, number))
        for name, text in _NUMBERS.items()
    ]
    alternative = Setting(_STUDY, "SIDE", N_("The alternative hypothesis."), choices=sides)
    method = Setting(
        _STUDY,
        "NAME",
        N_("The variance formula; obuchowski for the test of one AUC, otherwise delong."),
        choices=("delong", "obuchowski"),
    )
    return Command(
        "power",
        N_("Find a sample size, a power or a detectable AUC: give two of them."),
        [
            *flags,
            Flag(["--alternative"], alternative, sides[0]),
            Flag(["--method"], method),
            switch("--json", N_("Print only JSON.")),
        ],
        _power,
        examples=[
            "rocwise power --auc 0.75 --power 0.8",
            "rocwise power --auc 0.85 --versus 0.75 --n-positive 100",
            "rocwise power --auc 0.8 --width 0.1 --ratio 3",
        ],
    )


def _power(json: bool, lang: str | None, **given: Any) -> None:
    from rocwise.analyses.power.planning import power
    from rocwise.study.record import SCHEMA, plain

    found = power(**{name: value for name, value in given.items() if value is not None})
    if json:
        print_json({"schema": SCHEMA} | plain(found))
    else:
        print(found)
