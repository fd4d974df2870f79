"""Multiple imputation of the missing predictors of a model, with Rubin's rules."""
