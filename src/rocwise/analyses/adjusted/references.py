"""The sources for covariate adjustment."""

from rocwise.results.method import Reference

FARAGGI_2003 = Reference(
    "faraggi2003",
    "Faraggi D. Adjusting receiver operating characteristic curves and related indices for "
    "covariates. J R Stat Soc Ser D. 2003;52(2):179-192.",
)
JANES_2009 = Reference(
    "janes2009",
    "Janes H, Pepe MS. Adjusting for covariate effects on classification accuracy using the "
    "covariate-adjusted receiver operating characteristic curve. Biometrika. 2009;96(2):371-382.",
)
TOSTESON_1988 = Reference(
    "tosteson1988",
    "Tosteson AN, Begg CB. A general regression methodology for ROC curve estimation. Med Decis "
    "Making. 1988;8(3):204-215.",
)
