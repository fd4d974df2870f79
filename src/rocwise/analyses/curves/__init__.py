"""The curve of a score against two classes, and the figures of curves."""
