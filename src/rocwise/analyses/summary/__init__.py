"""The main findings, in a table and a few sentences."""
