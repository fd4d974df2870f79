"""Confidence bands, and the curve read at a fixed rate."""
