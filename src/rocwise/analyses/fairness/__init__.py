"""Gaps between groups in their error rates and rankings."""
