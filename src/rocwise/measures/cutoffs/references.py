"""The sources for the choice of a cut-off."""

from rocwise.results.method import Reference

COSTE_2003 = Reference(
    "coste2003",
    "Coste J, Pouchot J. A grey zone for quantitative diagnostic and screening tests. Int J "
    "Epidemiol. 2003;32(2):304-313.",
)
EFRON_1997 = Reference(
    "efron1997",
    "Efron B, Tibshirani R. Improvements on cross-validation: the .632+ bootstrap method. J Am "
    "Stat Assoc. 1997;92(438):548-560.",
)
MERCALDO_2007 = Reference(
    "mercaldo2007",
    "Mercaldo ND, Lau KF, Zhou XH. Confidence intervals for predictive values with an emphasis to "
    "case-control studies. Stat Med. 2007;26(10):2170-2183.",
)
YOUDEN_1950 = Reference(
    "youden1950",
    "Youden WJ. Index for rating diagnostic tests. Cancer. 1950;3(1):32-35.",
)
TONG_2018 = Reference(
    "tong2018",
    "Tong X, Feng Y, Li JJ. Neyman-Pearson classification algorithms and NP receiver operating "
    "characteristics. Sci Adv. 2018;4(2):eaao1659.",
)
