"""From a statistic to its standard error, interval and test."""
