"""Exact curves from a stream of batches."""
