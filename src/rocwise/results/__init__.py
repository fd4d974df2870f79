"""Frozen results: what the statistics return and the reports show."""
