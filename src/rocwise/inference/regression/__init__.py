"""Fitting logistic and Cox regressions."""
