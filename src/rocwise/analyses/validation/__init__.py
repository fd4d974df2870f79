"""Validating a model: its optimism, its fit, and how it does on other files."""
