"""The sources for the analysis of a censored outcome."""

from rocwise.results.method import Reference

AALEN_1978 = Reference(
    "aalen1978",
    "Aalen OO, Johansen S. An empirical transition matrix for non-homogeneous Markov chains based "
    "on censored observations. Scand J Stat. 1978;5(3):141-150.",
)
BLANCHE_2013 = Reference(
    "blanche2013",
    "Blanche P, Dartigues JF, Jacqmin-Gadda H. Estimating and comparing time-dependent areas "
    "under receiver operating characteristic curves for censored event times with competing "
    "risks. Stat Med. 2013;32(30):5381-5397.",
)
BLANCHE_2013_REVIEW = Reference(
    "blanche2013review",
    "Blanche P, Dartigues JF, Jacqmin-Gadda H. Review and comparison of ROC curve estimators for "
    "a time-dependent outcome with marker-dependent censoring. Biom J. 2013;55(5):687-704.",
)
HARRELL_1982 = Reference(
    "harrell1982",
    "Harrell FE Jr, Califf RM, Pryor DB, Lee KL, Rosati RA. Evaluating the yield of medical "
    "tests. JAMA. 1982;247(18):2543-2546.",
)
WOLBERS = Reference(
    "wolbers2009",
    "Wolbers M, Koller MT, Witteman JCM, Steyerberg EW. Prognostic models with competing risks: "
    "methods and application to coronary risk prediction. Epidemiology. 2009;20(4):555-561.",
)
