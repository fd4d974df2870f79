"""The sources for the accuracy of yes/no tests."""

from rocwise.results.method import Reference

SIMEL_1991 = Reference(
    "simel1991",
    "Simel DL, Samsa GP, Matchar DB. Likelihood ratios with confidence: sample size estimation for "
    "diagnostic test studies. J Clin Epidemiol. 1991;44(8):763-770.",
)
