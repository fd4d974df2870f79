"""Timings beside the peers, and the coverage study."""
