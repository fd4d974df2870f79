"""The convex hull of a curve, and its smoothed forms."""
