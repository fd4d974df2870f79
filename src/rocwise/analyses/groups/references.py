"""The source of the test between models over cross-validation folds."""

from rocwise.results.method import Reference

NADEAU_2003 = Reference(
    "nadeau2003",
    "Nadeau C, Bengio Y. Inference for the generalization error. Mach Learn. 2003;52(3):239-281.",
)
