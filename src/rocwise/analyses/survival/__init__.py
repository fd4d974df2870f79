"""Outcomes that are followed over time and may be censored."""
