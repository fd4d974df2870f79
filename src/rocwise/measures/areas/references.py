"""The sources for the areas and their intervals."""

from rocwise.results.method import Reference

BOYD_2013 = Reference(
    "boyd2013",
    "Boyd K, Eng KH, Page CD. Area under the precision-recall curve: point estimates and "
    "confidence intervals. In: Machine Learning and Knowledge Discovery in Databases. Berlin: "
    "Springer; 2013:451-466.",
)
DAVIS_2006 = Reference(
    "davis2006",
    "Davis J, Goadrich M. The relationship between precision-recall and ROC curves. In: "
    "Proceedings of the 23rd International Conference on Machine Learning; 2006:233-240.",
)
DELONG_1988 = Reference(
    "delong1988",
    "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated "
    "receiver operating characteristic curves: a nonparametric approach. Biometrics. "
    "1988;44(3):837-845.",
)
HANLEY_1982 = Reference(
    "hanley1982",
    "Hanley JA, McNeil BJ. The meaning and use of the area under a receiver operating "
    "characteristic (ROC) curve. Radiology. 1982;143(1):29-36.",
)
KEILWAGEN_2014 = Reference(
    "keilwagen2014",
    "Keilwagen J, Grosse I, Grau J. Area under precision-recall curves for weighted and "
    "unweighted data. PLoS One. 2014;9(3):e92209.",
)
MCCLISH_1989 = Reference(
    "mcclish1989",
    "McClish DK. Analyzing a portion of the ROC curve. Med Decis Making. 1989;9(3):190-195.",
)
NEWCOMBE_2006 = Reference(
    "newcombe2006",
    "Newcombe RG. Confidence intervals for an effect size measure based on the Mann-Whitney "
    "statistic. Part 2: asymptotic methods and evaluation. Stat Med. 2006;25(4):559-573.",
)
