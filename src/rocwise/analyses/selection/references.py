"""The sources for the selection of predictors."""

from rocwise.results.method import Reference

TIBSHIRANI_1996 = Reference(
    "tibshirani1996",
    "Tibshirani R. Regression shrinkage and selection via the lasso. J R Stat Soc Series B. "
    "1996;58(1):267-288.",
)
