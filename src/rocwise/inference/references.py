"""The sources for intervals and tests in general."""

from rocwise.results.method import Reference

CLOPPER_1934 = Reference(
    "clopper1934",
    "Clopper CJ, Pearson ES. The use of confidence or fiducial limits illustrated in the case of "
    "the binomial. Biometrika. 1934;26(4):404-413.",
)
EFRON_1993 = Reference(
    "efron1993",
    "Efron B, Tibshirani RJ. An Introduction to the Bootstrap. New York: Chapman & Hall; 1993.",
)
FAY_2021 = Reference(
    "fay2021",
    "Fay MP, Lumbard K. Confidence intervals for difference in proportions for matched pairs "
    "compatible with exact McNemar's or sign tests. Stat Med. 2021;40(5):1147-1159.",
)
HOLM_1979 = Reference(
    "holm1979",
    "Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat. "
    "1979;6(2):65-70.",
)
MCNEMAR_1947 = Reference(
    "mcnemar1947",
    "McNemar Q. Note on the sampling error of the difference between correlated proportions or "
    "percentages. Psychometrika. 1947;12(2):153-157.",
)
OBUCHOWSKI_1997 = Reference(
    "obuchowski1997",
    "Obuchowski NA. Nonparametric analysis of clustered ROC curve data. Biometrics. "
    "1997;53(2):567-578.",
)
WILSON_1927 = Reference(
    "wilson1927",
    "Wilson EB. Probable inference, the law of succession, and statistical inference. J Am Stat "
    "Assoc. 1927;22(158):209-212.",
)
ZOU_2008 = Reference(
    "zou2008",
    "Zou GY, Donner A. Construction of confidence limits about effect measures: a general "
    "approach. Stat Med. 2008;27(10):1693-1702.",
)
BENJAMINI_1995 = Reference(
    "benjamini1995",
    "Benjamini Y, Hochberg Y. Controlling the false discovery rate: a practical and powerful "
    "approach to multiple testing. J R Stat Soc Series B. 1995;57(1):289-300.",
)
