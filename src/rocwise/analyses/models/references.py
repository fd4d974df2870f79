"""The sources for the fitting of a combination."""

from rocwise.results.method import Reference

FIRTH_1993 = Reference(
    "firth1993",
    "Firth D. Bias reduction of maximum likelihood estimates. Biometrika. 1993;80(1):27-38.",
)
