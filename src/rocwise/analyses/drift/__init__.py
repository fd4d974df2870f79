"""A metric over time, against a reference period."""
