"""Regression models that combine several markers into one risk."""
