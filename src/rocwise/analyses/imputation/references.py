"""The sources for multiple imputation."""

from rocwise.results.method import Reference

RUBIN_1987 = Reference(
    "rubin1987", "Rubin DB. Multiple Imputation for Nonresponse in Surveys. New York: Wiley; 1987."
)
LI_1991 = Reference(
    "li1991",
    "Li KH, Raghunathan TE, Rubin DB. Large-sample significance levels from multiply imputed data "
    "using moment-based statistics and an F reference distribution. J Am Stat Assoc. "
    "1991;86(416):1065-1073.",
)
VAN_BUUREN_2018 = Reference(
    "vanbuuren2018",
    "van Buuren S. Flexible Imputation of Missing Data. 2nd ed. Boca Raton: CRC Press; 2018.",
)
WHITE_2009 = Reference(
    "white2009",
    "White IR, Royston P. Imputing missing covariate values for the Cox model. Stat Med. "
    "2009;28(15):1982-1998.",
)
WOOD_2008 = Reference(
    "wood2008",
    "Wood AM, White IR, Royston P. How should variable selection be performed with multiply "
    "imputed data? Stat Med. 2008;27(17):3227-3246.",
)
