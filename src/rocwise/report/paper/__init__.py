"""The methods and results of a paper, written from what really ran."""
