"""From a table and options to findings."""
