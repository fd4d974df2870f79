"""Validating input: labels, numbers and missing values."""
