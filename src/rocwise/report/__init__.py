"""One outline, rendered in several formats."""
