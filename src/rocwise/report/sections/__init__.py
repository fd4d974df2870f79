"""The sections of a report. Each is a function from a `Report` to its blocks."""
