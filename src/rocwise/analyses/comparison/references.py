"""The sources for the tests of whole curves."""

from rocwise.results.method import Reference

VENKATRAMAN_1996 = Reference(
    "venkatraman1996",
    "Venkatraman ES, Begg CB. A distribution-free procedure for comparing receiver operating "
    "characteristic curves from a paired experiment. Biometrika. 1996;83(4):835-848.",
)
VENKATRAMAN_2000 = Reference(
    "venkatraman2000",
    "Venkatraman ES. A permutation test to compare receiver operating characteristic curves. "
    "Biometrics. 2000;56(4):1134-1138.",
)
