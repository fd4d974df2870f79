"""Meta-analysis of the 2x2 tables of several studies."""
