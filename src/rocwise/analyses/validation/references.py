"""The sources for the validation of a model."""

from rocwise.results.method import Reference

HARRELL_1996 = Reference(
    "harrell1996",
    "Harrell FE, Lee KL, Mark DB. Multivariable prognostic models: issues in developing models, "
    "evaluating assumptions and adequacy, and measuring and reducing errors. Stat Med. "
    "1996;15(4):361-387.",
)
HOSMER_1980 = Reference(
    "hosmer1980",
    "Hosmer DW, Lemeshow S. Goodness of fit tests for the multiple logistic regression model. "
    "Commun Stat Theory Methods. 1980;9(10):1043-1069.",
)
