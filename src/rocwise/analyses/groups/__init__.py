"""Subgroups and cross-validation folds."""
