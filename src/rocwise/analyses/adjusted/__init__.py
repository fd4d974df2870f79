"""ROC curves that are adjusted for covariates."""
