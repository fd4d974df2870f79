"""Flat metrics for experiment trackers, and requirements on them."""
