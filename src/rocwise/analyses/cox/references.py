"""The sources for Cox regression."""

from rocwise.results.method import Reference

COX_1972 = Reference(
    "cox1972",
    "Cox DR. Regression models and life-tables. J R Stat Soc Series B. 1972;34(2):187-220.",
)
EFRON_1977 = Reference(
    "efron1977",
    "Efron B. The efficiency of Cox's likelihood function for censored data. J Am Stat Assoc. "
    "1977;72(359):557-565.",
)
GRAMBSCH_1994 = Reference(
    "grambsch1994",
    "Grambsch PM, Therneau TM. Proportional hazards tests and diagnostics based on weighted "
    "residuals. Biometrika. 1994;81(3):515-526.",
)
BENICHOU_1990 = Reference(
    "benichou1990",
    "Benichou J, Gail MH. Estimates of absolute cause-specific risk in cohort studies. "
    "Biometrics. 1990;46(3):813-826.",
)
LIN_1989 = Reference(
    "lin1989",
    "Lin DY, Wei LJ. The robust inference for the Cox proportional hazards model. J Am Stat "
    "Assoc. 1989;84(408):1074-1078.",
)
