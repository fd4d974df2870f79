"""The papers behind the baseline table."""

from rocwise.results.method import Reference

AUSTIN_2009 = Reference(
    "austin2009",
    "Austin PC. Balance diagnostics for comparing the distribution of baseline covariates between "
    "treatment groups in propensity-score matched samples. Stat Med. 2009;28(25):3083-3107.",
)
YANG_2012 = Reference(
    "yang2012",
    "Yang D, Dalton JE. A unified approach to measuring the effect size between two groups using "
    "SAS. SAS Global Forum. 2012; paper 335-2012.",
)
