"""One number for a training library, and curves from its fitted estimators."""
