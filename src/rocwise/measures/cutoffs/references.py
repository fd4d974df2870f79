"""The sources for the choice of a cut-off."""

from rocwise.results.method import Reference

EFRON_1997 = Reference(
    "efron1997",
    "Efron B, Tibshirani R. Improvements on cross-validation: the .632+ bootstrap method. J Am "
    "Stat Assoc. 1997;92(438):548-560.",
)
YOUDEN_1950 = Reference(
    "youden1950",
    "Youden WJ. Index for rating diagnostic tests. Cancer. 1950;3(1):32-35.",
)
