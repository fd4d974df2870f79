"""The sources for survival curves and their tests."""

from rocwise.results.method import Reference

KAPLAN_1958 = Reference(
    "kaplan1958",
    "Kaplan EL, Meier P. Nonparametric estimation from incomplete observations. J Am Stat Assoc. "
    "1958;53(282):457-481.",
)
MANTEL_1966 = Reference(
    "mantel1966",
    "Mantel N. Evaluation of survival data and two new rank order statistics arising in its "
    "consideration. Cancer Chemother Rep. 1966;50(3):163-170.",
)
GRAY_1988 = Reference(
    "gray1988",
    "Gray RJ. A class of K-sample tests for comparing the cumulative incidence of a competing "
    "risk. Ann Stat. 1988;16(3):1141-1154.",
)
BROOKMEYER_1982 = Reference(
    "brookmeyer1982",
    "Brookmeyer R, Crowley J. A confidence interval for the median survival time. Biometrics. "
    "1982;38(1):29-41.",
)
LAUSEN_1992 = Reference(
    "lausen1992",
    "Lausen B, Schumacher M. Maximally selected rank statistics. Biometrics. 1992;48(1):73-85.",
)
WORSLEY_1982 = Reference(
    "worsley1982",
    "Worsley KJ. An improved Bonferroni inequality and applications. Biometrika. "
    "1982;69(2):297-302.",
)
LIN_2016 = Reference(
    "lin2016",
    "Lin DY, Dai L, Cheng G, Sailer MO. On confidence intervals for the hazard ratio in "
    "randomized clinical trials. Biometrics. 2016;72(4):1098-1102.",
)
SCHEMPER_1996 = Reference(
    "schemper1996",
    "Schemper M, Smith TL. A note on quantifying follow-up in studies of failure time. Control "
    "Clin Trials. 1996;17(4):343-346.",
)
