"""The sources for the fitting of a combination."""

from rocwise.results.method import Reference

FIRTH_1993 = Reference(
    "firth1993",
    "Firth D. Bias reduction of maximum likelihood estimates. Biometrika. 1993;80(1):27-38.",
)
FOX_1992 = Reference(
    "fox1992",
    "Fox J, Monette G. Generalized collinearity diagnostics. J Am Stat Assoc. "
    "1992;87(417):178-183.",
)
HARRELL_2015 = Reference(
    "harrell2015",
    "Harrell FE. Regression Modeling Strategies. 2nd ed. Cham: Springer; 2015.",
)
DEMLER_2012 = Reference(
    "demler2012",
    "Demler OV, Pencina MJ, D'Agostino RB. Misuse of DeLong test to compare AUCs for nested "
    "models. Stat Med. 2012;31(23):2577-2587.",
)
CORDEIRO_1983 = Reference(
    "cordeiro1983",
    "Cordeiro GM. Improved likelihood ratio statistics for generalized linear models. J R Stat Soc "
    "Series B. 1983;45(3):404-413.",
)
MANCL_2001 = Reference(
    "mancl2001",
    "Mancl LA, DeRouen TA. A covariance estimator for GEE with improved small-sample properties. "
    "Biometrics. 2001;57(1):126-134.",
)
