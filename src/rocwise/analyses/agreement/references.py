"""The sources for agreement."""

from rocwise.results.method import Reference

COHEN_1960 = Reference(
    "cohen1960",
    "Cohen J. A coefficient of agreement for nominal scales. Educ Psychol Meas. 1960;20(1):37-46.",
)
COHEN_1968 = Reference(
    "cohen1968",
    "Cohen J. Weighted kappa: nominal scale agreement with provision for scaled disagreement or "
    "partial credit. Psychol Bull. 1968;70(4):213-220.",
)
FLEISS_1969 = Reference(
    "fleiss1969",
    "Fleiss JL, Cohen J, Everitt BS. Large sample standard errors of kappa and weighted kappa. "
    "Psychol Bull. 1969;72(5):323-327.",
)
