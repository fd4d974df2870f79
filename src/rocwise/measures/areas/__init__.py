"""The areas under a curve, and its other one-number summaries."""
