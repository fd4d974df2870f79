"""The nomogram of a model, its points and its risk calculator."""
