"""One module per group of rows of the speed table; each has ``rows(quick)``."""
