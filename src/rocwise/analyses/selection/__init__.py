"""Selecting the predictors of a model: the LASSO, screening and backward elimination."""
