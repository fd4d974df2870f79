"""The slices of the data in which a model does worst."""
