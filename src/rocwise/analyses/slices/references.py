"""The source of the control of false discoveries."""

from rocwise.results.method import Reference

BENJAMINI_1995 = Reference(
    "benjamini1995",
    "Benjamini Y, Hochberg Y. Controlling the false discovery rate: a practical and powerful "
    "approach to multiple testing. J R Stat Soc Series B. 1995;57(1):289-300.",
)
