"""The sources for the comparison of classifiers."""

from rocwise.results.method import Reference

PROVOST_2001 = Reference(
    "provost2001",
    "Provost F, Fawcett T. Robust classification for imprecise environments. Mach Learn. "
    "2001;42(3):203-231.",
)
LEISENRING_2000 = Reference(
    "leisenring2000",
    "Leisenring W, Alonzo T, Pepe MS. Comparisons of predictive values of binary medical "
    "diagnostic tests for paired designs. Biometrics. 2000;56(2):345-351.",
)
