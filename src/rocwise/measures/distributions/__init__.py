"""The distribution of a score in each class."""
