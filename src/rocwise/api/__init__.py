"""What users hold: thin objects over the statistics."""
