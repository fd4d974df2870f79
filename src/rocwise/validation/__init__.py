"""Checks at the door: labels, numbers and missing values."""
