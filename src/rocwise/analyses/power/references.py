"""The sources for sample sizes."""

from rocwise.results.method import Reference

BUDERER_1996 = Reference(
    "buderer1996",
    "Buderer NM. Statistical methodology: I. Incorporating the prevalence of disease into the "
    "sample size calculation for sensitivity and specificity. Acad Emerg Med. 1996;3(9):895-900.",
)
CONNOR_1987 = Reference(
    "connor1987",
    "Connor RJ. Sample size for testing differences in proportions for the paired-sample design. "
    "Biometrics. 1987;43(1):207-211.",
)
OBUCHOWSKI_2004 = Reference(
    "obuchowski2004",
    "Obuchowski NA, Lieber ML, Wians FH Jr. ROC curves in clinical chemistry: uses, misuses, and "
    "possible solutions. Clin Chem. 2004;50(7):1118-1125.",
)
