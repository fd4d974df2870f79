"""The AUC of every column of a wide table, with false-discovery rates."""
