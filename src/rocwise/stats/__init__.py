"""One statistic to a file, each a function of the tally or of its rows."""
