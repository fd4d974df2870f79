"""The source of the rank-sum test."""

from rocwise.results.method import Reference

MANN_1947 = Reference(
    "mann1947",
    "Mann HB, Whitney DR. On a test of whether one of two random variables is stochastically "
    "larger than the other. Ann Math Stat. 1947;18(1):50-60.",
)
