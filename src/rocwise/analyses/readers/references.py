"""The sources for reader studies."""

from rocwise.results.method import Reference

BANERJEE_1961 = Reference(
    "banerjee1961",
    "Banerjee S. On confidence interval for two-means problem based on separate estimates of "
    "variances and tabulated values of t-table. Sankhya A. 1961;23(4):359-378.",
)
HILLIS_2007 = Reference(
    "hillis2007",
    "Hillis SL. A comparison of denominator degrees of freedom methods for multiple observer ROC "
    "analysis. Stat Med. 2007;26(3):596-619.",
)
HILLIS_2011 = Reference(
    "hillis2011",
    "Hillis SL, Obuchowski NA, Berbaum KS. Power estimation for multireader ROC methods: an "
    "updated and unified approach. Acad Radiol. 2011;18(2):129-142.",
)
OBUCHOWSKI_1995 = Reference(
    "obuchowski1995",
    "Obuchowski NA, Rockette HE. Hypothesis testing of diagnostic accuracy for multiple readers "
    "and multiple tests: an ANOVA approach with dependent observations. Commun Stat Simul Comput. "
    "1995;24(2):285-308.",
)
