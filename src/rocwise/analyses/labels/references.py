"""The sources for the comparison of classifiers."""

from rocwise.results.method import Reference

PROVOST_2001 = Reference(
    "provost2001",
    "Provost F, Fawcett T. Robust classification for imprecise environments. Mach Learn. "
    "2001;42(3):203-231.",
)
