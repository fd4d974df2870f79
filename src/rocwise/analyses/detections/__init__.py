"""Detections, among which a missed object has no row."""
