"""The fixed settings of multiple imputation, which the report states too."""

USUAL_IMPUTATIONS, MOST_IMPUTATIONS = 20, 200
IMPUTATIONS_IN_RESAMPLE = 3
CYCLES, DONORS = 5, 5
